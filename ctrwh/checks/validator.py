"""Runs expectations in a worker process, and executes the SQL that it sends back."""

import atexit
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ctrwh.checks.protocol import (
    QUERY_ARGUMENT,
    QUERY_EXPECTATION,
    Channel,
    CursorCall,
    Failure,
    IsRowWise,
    Validate,
    ValidationResult,
)
from ctrwh.checks.suites import read_user_expectation_types
from ctrwh.core.errors import CtrwhError, QueryError
from ctrwh.storage.project import Project

if TYPE_CHECKING:
    import duckdb


class Worker:
    """A `ctrwh.checks.worker` process. It starts on demand, and serves every warehouse until this process exits."""

    def __init__(self, *arguments: str) -> None:
        self._command = [sys.executable, "-P", "-m", "ctrwh.checks.worker", *arguments]
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.RLock()
        atexit.register(self.stop)

    def start(self) -> Channel:
        """Start the process unless it is running, and return at once."""
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self.stop()
                search_path = os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path if entry)
                self._process = subprocess.Popen(
                    self._command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env=os.environ | {"PYTHONPATH": search_path, "OPENBLAS_NUM_THREADS": "1"},
                )
            assert self._process.stdout and self._process.stdin
            return Channel(self._process.stdout, self._process.stdin)

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:  # Leaving the block closes the pipes and waits.
                process.kill()

    def send_request(self, request: Validate | IsRowWise, connection: duckdb.DuckDBPyConnection) -> Any:
        """Return the result of `request`, making the worker's cursor calls on `connection`."""
        with self._lock:
            channel = self.start()
            try:
                channel.send(request)
                while isinstance(reply := channel.receive(), CursorCall):
                    channel.send(_execute_call(connection, reply))
            except BaseException as error:
                self.stop()  # It is in the middle of a request.
                if isinstance(error, EOFError | OSError):
                    raise CtrwhError("the process that runs Great Expectations ended unexpectedly") from error
                raise
        if isinstance(reply, Failure):
            raise CtrwhError(reply.message)
        return reply


QUERY_WORKER = Worker("--queries-only")  # All built-in checks are queries, and this one starts twice as fast.
GENERAL_WORKER = Worker()


def start_workers(project: Project) -> None:
    """Start the workers that the checks of `project` need, so that they import while the caller loads and builds."""
    QUERY_WORKER.start()
    with suppress(CtrwhError):  # A malformed suite is reported when the checks run.
        if read_user_expectation_types(project) - {QUERY_EXPECTATION}:
            GENERAL_WORKER.start()


class ExpectationValidator:
    """Validates the data of one connection. Each method raises CtrwhError if its expectation cannot be run."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection

    def validate_query(self, query: str) -> ValidationResult:
        """Expect the compiled `query` to return no rows."""
        return QUERY_WORKER.send_request(Validate(None, QUERY_EXPECTATION, {QUERY_ARGUMENT: query}), self._connection)

    def validate_view(self, view: str, expectation_type: str, kwargs: dict[str, Any]) -> ValidationResult:
        return GENERAL_WORKER.send_request(Validate(view, expectation_type, kwargs), self._connection)

    def is_row_wise(self, expectation_type: str, kwargs: dict[str, Any]) -> bool:
        """Return whether the expectation's result for one week's rows is independent of the other weeks."""
        if "mostly" in kwargs:
            return False
        if expectation_type == "expect_compound_columns_to_be_unique":
            return "week" in (kwargs.get("column_list") or ())
        return GENERAL_WORKER.send_request(IsRowWise(expectation_type), self._connection)


def _execute_call(connection: duckdb.DuckDBPyConnection, call: CursorCall) -> Any:
    from ctrwh.engines.duckdb_engine import translate_duckdb_errors

    try:
        with translate_duckdb_errors():
            result = getattr(connection, call.method)(*call.arguments)
    except QueryError as error:
        return Failure(error.message)
    if call.method == "execute":  # The reply is the cursor's description, without DuckDB's unpicklable types.
        return [(name, str(sql_type), *rest) for name, sql_type, *rest in connection.description]
    return result
