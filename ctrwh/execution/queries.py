"""Users' ad-hoc SQL on the published build, which may read any file but change nothing that ctrwh stores."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ctrwh.core.errors import CtrwhError, QueryError
from ctrwh.core.sql import quote_literal
from ctrwh.execution.session import Session, open_session
from ctrwh.storage.project import Project
from ctrwh.storage.protection import require_unprotected

if TYPE_CHECKING:
    import polars as pl

# The other DuckDB settings are locked, because some name a file to write.
UNLOCKED_SETTINGS = (
    "TimeZone",
    "Calendar",
    "threads",
    "memory_limit",
    "max_memory",
    "default_order",
    "default_null_order",
    "preserve_insertion_order",
    "integer_division",
)
WRITE_STATEMENTS = {"INSERT", "UPDATE", "DELETE", "CREATE", "ALTER", "DROP", "MERGE_INTO"}
URL_SCHEME = re.compile(r"^(\w{2,}:(//)?)+")


def run_query(project: Project, query: str, parameters: Sequence[Any] | Mapping[str, Any] | None) -> pl.DataFrame:
    with open_query_session(project) as session:
        return run_guarded(session, query, lambda: session.fetch_frame(query, parameters))


@contextmanager
def open_query_session(project: Project) -> Iterator[Session]:
    with open_session(project) as session:
        session.connection.execute(
            f"set allowed_configs = {quote_literal(UNLOCKED_SETTINGS)}; set lock_configuration = true"
        )
        yield session


def run_guarded[T](session: Session, query: str, execute: Callable[[], T]) -> T:
    """Return `execute()`, which runs `query`, unless the query could write a protected path."""
    from ctrwh.engines.duckdb_engine import translate_duckdb_errors
    from ctrwh.engines.interrupts import run_interruptibly

    with translate_duckdb_errors():
        statements = session.connection.extract_statements(query)
    for statement in statements:
        if statement.type.name != "SELECT":
            for path in _find_written_paths(statement.query):
                require_unprotected(session.project.root, Path(URL_SCHEME.sub("", path)))
    try:
        with translate_duckdb_errors():
            return run_interruptibly(session.connection, execute)
    except QueryError as error:
        if WRITE_STATEMENTS.isdisjoint(statement.type.name for statement in statements):
            raise
        raise CtrwhError(
            f"{error}\nQueries only read. To keep a table, save its SELECT as sql/NAME.sql and build."
        ) from None


def _find_written_paths(statement: str) -> Iterator[str]:
    """Yield the target of each COPY TO, EXPORT and ATTACH in `statement`, also inside EXPLAIN or PREPARE."""
    from sqlglot.dialects.duckdb import DuckDB
    from sqlglot.errors import TokenError
    from sqlglot.tokens import TokenType

    try:  # After an opening parenthesis, sqlglot tokenises even the statements that it does not know.
        tokens = DuckDB().tokenize(f"({statement}")[1:]
    except TokenError:
        raise CtrwhError("The statement has a quote or a comment that is never closed.") from None
    words, strings, depth = [], [], 0  # `words` has the tokens outside parentheses, with "'" for a string.
    for token in tokens:
        depth += (token.token_type == TokenType.L_PAREN) - (token.token_type == TokenType.R_PAREN)
        is_string = token.token_type == TokenType.STRING
        if token.text.lower() == "filename_pattern":
            raise CtrwhError("COPY cannot take FILENAME_PATTERN here, because the pattern may name another directory.")
        if not depth:
            words.append(
                "'" if is_string else "name" if token.token_type == TokenType.IDENTIFIER else token.text.lower()
            )
            strings += [token.text] * is_string
    outline = re.sub(r"^(explain( analy[sz]e| verbose| \))* |prepare \S+ (\) )?as )+", "", " ".join(words))
    if not re.match(r"(attach|export|import)\b|copy .*\bto\b", outline) or outline.startswith("copy from database"):
        return
    if not re.match(
        r"(attach( or replace| database| if not exists)*|export database( \S+ to)?|copy [^']*? to) '($| [a-z);])",
        outline,
    ):
        raise CtrwhError(
            "Give the path of COPY, EXPORT or ATTACH as one quoted string. IMPORT DATABASE is not available."
        )
    yield strings[0]
