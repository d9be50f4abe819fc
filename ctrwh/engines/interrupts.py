"""Making Ctrl-C stop a DuckDB query."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

import duckdb

POLL_INTERVAL_SECONDS = 0.1


def run_interruptibly[T](connection: duckdb.DuckDBPyConnection, function: Callable[[], T]) -> T:
    """Return `function()`, which queries `connection`, or on Ctrl-C interrupt it and raise KeyboardInterrupt.

    DuckDB does not return to Python while one of its own threads runs a task, so the caller waits in another thread.
    """
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(function)
        try:
            while not wait([future], POLL_INTERVAL_SECONDS).done:
                pass
        finally:
            while not future.done():  # An interrupt between two queries has no effect, so it is repeated.
                connection.interrupt()
                wait([future], POLL_INTERVAL_SECONDS)
        return future.result()
