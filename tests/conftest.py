import os
import signal
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

import ctrwh
from ctrwh.cli import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell starts background jobs with it ignored.


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def warehouse(tmp_path):
    directory = tmp_path / "project"
    directory.mkdir(exist_ok=True)
    return ctrwh.open(directory)


@pytest.fixture
def cli(tmp_path, capsys, monkeypatch):
    """Run the command line in this process, in the directory of the fixture `warehouse`."""
    (tmp_path / "project").mkdir(exist_ok=True)
    monkeypatch.chdir(tmp_path / "project")

    def run_command(*args):
        capsys.readouterr()
        try:
            code = main([str(argument) for argument in args])
        except SystemExit as error:
            code = error.code
        return Outcome(code, *capsys.readouterr())

    return run_command


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """A small synthetic warehouse, built on its true tree and shared by all tests. Do not change it."""
    from ctrwh.demo.market import generate_market

    base = tmp_path_factory.getbasetemp()
    warehouse = ctrwh.open((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "demo")
    with warehouse.project.lock():
        if not (warehouse.root / "warehouse.duckdb").exists():
            market = generate_market(warehouse.root / "synthetic", terms=1500, weeks=6, seed=1)
            warehouse.load(market.performance, market.bids, market.hierarchy, source="synthetic")
            warehouse.build(skip_checks=True)
    return warehouse
