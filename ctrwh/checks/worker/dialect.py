"""A SQLAlchemy engine over the parent's DuckDB connection, through which Great Expectations reads tables in place."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import registry
from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.sql.compiler import SQLCompiler

from ctrwh.checks.protocol import Channel, CursorCall, Failure

COLUMN_TYPES = {
    name: getattr(sa, name) for name in ("BIGINT", "BOOLEAN", "DATE", "DOUBLE", "INTEGER", "TIMESTAMP", "VARCHAR")
}


class ProgrammingError(Exception):
    """The parent's connection raised. SQLAlchemy classifies a DB-API error by the name of its class."""


class RemoteConnection:
    """A DB-API connection and cursor in one, which forwards to the parent and never ends its transaction."""

    rowcount = -1

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self.description: Any = None
        self.last_error: str | None = None

    def cursor(self) -> RemoteConnection:
        return self

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> None:
        self.description = self._call_parent("execute", sql, parameters)

    def fetchone(self) -> Any:
        return self._call_parent("fetchone")

    def fetchmany(self, size: int = 1) -> Any:
        return self._call_parent("fetchmany", size)

    def fetchall(self) -> Any:
        return self._call_parent("fetchall")

    def close(self) -> None:
        """Do nothing: the connection and its pending result belong to the parent."""

    commit = rollback = close

    def _call_parent(self, method: str, *arguments: Any) -> Any:
        self._channel.send(CursorCall(method, arguments))
        reply = self._channel.receive()
        if isinstance(reply, Failure):
            self.last_error = reply.message
            raise ProgrammingError(reply.message)
        return reply


class _Compiler(SQLCompiler):
    """Compiles PostgreSQL's regular-expression operators to DuckDB's `regexp_matches`."""

    def visit_custom_op_binary(self, element: Any, operator: Any, **options: Any) -> str:
        if operator.opstring not in ("~", "!~"):
            return super().visit_custom_op_binary(element, operator, **options)
        matches = sa.func.regexp_matches(element.left, element.right)
        return self.process(matches if operator.opstring == "~" else sa.not_(matches), **options)


class Dialect(DefaultDialect):
    """The subset of a DuckDB dialect that reading needs."""

    name = "duckdb"
    default_paramstyle = "qmark"
    statement_compiler = _Compiler
    supports_native_boolean = True
    supports_native_decimal = True
    supports_statement_cache = False

    @classmethod
    def import_dbapi(cls) -> Any:
        return SimpleNamespace(paramstyle=cls.default_paramstyle, Error=ProgrammingError)

    def get_columns(self, connection: sa.Connection, table_name: str, schema: Any = None, **_: Any) -> list[Any]:
        columns: Sequence[Any] = connection.exec_driver_sql(f'describe "{table_name}"').fetchall()
        return [{"name": row[0], "type": COLUMN_TYPES.get(row[1], sa.types.NullType)()} for row in columns]


registry.register("ctrwh", __name__, "Dialect")


def create_engine(connection: RemoteConnection) -> sa.Engine:
    """Return an engine whose only connection is `connection`."""
    return sa.create_engine("ctrwh://", creator=lambda: connection, poolclass=sa.StaticPool)
