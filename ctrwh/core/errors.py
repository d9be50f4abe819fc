"""Errors that a user can correct. The command line prints their message without a traceback."""

import sys
from collections.abc import Iterable


class CtrwhError(Exception):
    """A refused input, a failed model or a failed check."""

    exit_code = 1


class UsageError(CtrwhError):
    """An invalid option or setting."""

    exit_code = 2


class QueryError(CtrwhError):
    """An engine rejected a query or failed to run it. `line` is within the query, if the engine reports one."""

    def __init__(self, message: str, line: int | None = None, file: str | None = None) -> None:
        super().__init__(f"{file}, line {line}: {message}" if file else message)
        self.message, self.line, self.file = message, line, file


class UnresolvedNameError(QueryError):
    """A query names a table, column or function that the database lacks."""


class StorageError(QueryError):
    """An engine could not read or write a file."""


def is_interrupt(error: BaseException | None) -> bool:
    """Return whether `error` results from Ctrl-C. DuckDB and SQLAlchemy wrap KeyboardInterrupt in their own types."""
    duckdb = sys.modules.get("duckdb")
    while error is not None:
        if isinstance(error, KeyboardInterrupt) or (duckdb and isinstance(error, duckdb.InterruptException)):
            return True
        if type(error) is RuntimeError and error.args == ("Query interrupted",):  # DuckDB gives this no type.
            return True
        error = error.__cause__ or error.__context__
    return False


def suggest_name(name: str, candidates: Iterable[str]) -> str:
    """Return " Did you mean X?" for the candidate closest to `name`, or "" if none is close."""
    from difflib import get_close_matches

    return "".join(f" Did you mean {match}?" for match in get_close_matches(name.lower(), list(candidates), n=1))
