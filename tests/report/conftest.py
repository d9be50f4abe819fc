import shutil

import polars as pl
import pytest
from report_cases import TREE, WEEKS, generate_week, load_rows

import ctrwh
from ctrwh.execution.session import open_session


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """Built, checked and replayed. Tests may write its reports, and change nothing else."""
    settings = {"report.brand": ["ACME"], "checks.stale_days": 100_000}
    warehouse = ctrwh.open(tmp_path_factory.mktemp("shop"), settings)
    load_rows(warehouse, "tree", TREE)
    load_rows(warehouse, "weeks", pl.concat(map(generate_week, WEEKS[:5])))
    warehouse.build(skip_checks=True)  # This issues a forecast for the sixth week.
    load_rows(warehouse, "latest", generate_week(WEEKS[5]))
    warehouse.build()
    warehouse.replay(episodes=40, replications=2)
    return warehouse


@pytest.fixture(scope="session")
def shop_report(shop):
    return shop.report()


@pytest.fixture(scope="module")
def session(shop):
    with open_session(shop.project) as session:
        yield session


@pytest.fixture
def shop_copy(shop, warehouse):
    """A copy of the shop in the `cli` fixture's directory."""
    ignored = shutil.ignore_patterns("reports")
    shutil.copytree(shop.root, warehouse.root, symlinks=True, dirs_exist_ok=True, ignore=ignored)
    return ctrwh.open(warehouse.root, shop.project.overrides)


@pytest.fixture(scope="session")
def undated_report(tmp_path_factory):
    """The report on one export with no date, position, group or cost."""
    warehouse = ctrwh.open(tmp_path_factory.mktemp("undated"))
    load_rows(warehouse, "export", generate_week(WEEKS[0]).group_by("term").agg(pl.sum("impressions", "clicks")))
    warehouse.build(skip_checks=True)
    return warehouse.report()
