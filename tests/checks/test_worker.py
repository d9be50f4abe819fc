"""The process that runs Great Expectations."""

import os
import signal
import subprocess
import sys
import threading

import duckdb
import pytest
from check_cases import load_rows, make_rows

from ctrwh.checks.protocol import QUERY_ARGUMENT, QUERY_EXPECTATION
from ctrwh.checks.runner import CheckRunner
from ctrwh.checks.suites import Check
from ctrwh.checks.validator import QUERY_WORKER, ExpectationValidator
from ctrwh.models.library import read_models

AUDIT_HOOK = """
import os, sys
def record_network_call(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto", "socket.sendmsg"):
        open(os.environ["AUDIT_LOG"], "a").write(event + "\\n")
        raise OSError("no network in this test")
sys.addaudithook(record_network_call)
open(os.environ["AUDIT_LOG"], "a").write("started\\n")
"""
COMMANDS = """
import sys
from ctrwh.cli import main
assert main(["build", "weeks"]) == main(["check"]) == 0
assert "great_expectations" not in sys.modules
"""


def test_only_the_workers_import_great_expectations_and_no_process_uses_the_network(warehouse, tmp_path):
    load_rows(warehouse, make_rows([5]))
    (warehouse.root / "checks").mkdir()
    (warehouse.root / "checks/weeks.yml").write_text(
        "name: mine\nmeta: {table: weeks}\nexpectations: [{type: expect_table_row_count_to_equal, kwargs: {value: 1}}]"
    )
    (tmp_path / "sitecustomize.py").write_text(AUDIT_HOOK)
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "AUDIT_LOG": str(tmp_path / "audit.log")}
    subprocess.run([sys.executable, "-c", COMMANDS], cwd=warehouse.root, env=environment, check=True)
    assert (tmp_path / "audit.log").read_text().split() == ["started"] * 3


def test_a_stopped_worker_restarts():
    validator = ExpectationValidator(duckdb.connect())
    assert validator.validate_query("from range(3)").failing_rows == 3
    QUERY_WORKER.stop()
    assert validator.validate_query("from range(0)").success


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_interrupts_an_endless_check_and_the_next_check_runs(warehouse):
    def run_query_check(query):
        return runner.run_check(Check(query, "", "weeks", QUERY_EXPECTATION, {QUERY_ARGUMENT: query}), "test")[0]

    connection = duckdb.connect(config={"threads": 2})
    connection.execute("create table weeks as select range::varchar as term from range(11_000)")
    runner = CheckRunner(warehouse.project, connection, read_models(warehouse.project))
    assert run_query_check("from range(0)").success
    previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        run_query_check("from {batch}, range(10_000_000_000) where hash(term, range) = 1")
    signal.signal(signal.SIGINT, previous_handler)
    assert run_query_check("from range(2)").failing_rows == 2
