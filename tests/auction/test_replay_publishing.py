import polars as pl
import pytest

import ctrwh
from ctrwh.auction.replaying import TABLES

MARKET = pl.DataFrame({"search": ["a", "a"], "ad": ["x", "y"], "bid": [1.0, 2.0], "clickability": [0.2, 0.1]})


def load_week(warehouse, day):
    (warehouse.root / "week.csv").write_text(f"week,term,impressions,clicks\n{day},shoes,100,3\n{day},boots,200,9\n")
    warehouse.load(warehouse.root / "week.csv")


def count_weeks(warehouse):
    return warehouse.sql("select count(distinct week) from performance").item()


@pytest.fixture
def built_twice(warehouse):
    for day in ("2026-02-02", "2026-02-09"):
        load_week(warehouse, day)
        warehouse.build(["performance"], skip_checks=True)
    return warehouse


def test_next_scheduled_run_is_a_no_op(warehouse):
    load_week(warehouse, "2026-02-02")
    first = warehouse.run()
    assert first.reports
    state = (warehouse.root / "runs/state.json").read_text()
    warehouse.replay(MARKET, episodes=5)
    second = warehouse.run()
    assert (second.published, second.reports, second.exit_code) == (False, [], 0)
    assert (warehouse.root / "runs/state.json").read_text() == state


def test_replay_preserves_a_rollback(built_twice):
    built_twice.rollback()
    ctrwh.open(built_twice.root, {"pooled.enabled": False}).replay(MARKET, episodes=5)
    assert built_twice.build(skip_checks=True).held
    assert count_weeks(built_twice) == 1
    assert built_twice.sql("from replay_runs").height == 1


def test_replays_do_not_prune_the_rollback_target(built_twice):
    for _ in range(built_twice.project.settings.keep_builds + 1):
        built_twice.replay(MARKET, episodes=1)
    built_twice.rollback()
    assert count_weeks(built_twice) == 1


def test_replay_ignores_pending_loads_settings_and_broken_models(built_twice):
    settings = built_twice.sql("from settings")
    load_week(built_twice, "2026-02-16")
    (built_twice.root / "sql").mkdir()
    (built_twice.root / "sql/broken.sql").write_text("select from where")
    ctrwh.open(built_twice.root, {"pooled.enabled": False}).replay(MARKET, episodes=5)
    assert count_weeks(built_twice) == 2
    assert built_twice.sql("from settings").equals(settings)


def test_replay_tables_are_not_stale_after_a_replay(warehouse):
    warehouse.replay(MARKET, episodes=5)
    assert not warehouse.build(TABLES, skip_checks=True).is_new


def test_report_shows_the_latest_replay(warehouse):
    load_week(warehouse, "2026-02-02")
    warehouse.build(skip_checks=True)
    for c in (1, 3):
        warehouse.replay(MARKET, c=c, episodes=5)
    page = warehouse.report().html.read_text("utf-8")
    assert "paper C=3" in page
    assert "Revenue against efficiency, in equilibrium" in page
    assert "paper C=1" not in page
