"""A check's SQL: the tables that it reads, and whether its result for one week depends on other weeks."""

from collections.abc import Iterable

from ctrwh.checks.protocol import QUERY_ARGUMENT, QUERY_EXPECTATION
from ctrwh.checks.suites import Check
from ctrwh.core.errors import CtrwhError
from ctrwh.core.sql import quote_table
from ctrwh.models.library import PACKAGE_CACHE_PATH, parse_texts
from ctrwh.models.model import Model
from ctrwh.storage.project import Project

ROW_WISE_CLAUSES = {"expressions", "from_", "where", "order"}  # These cannot relate one row to another.


def parse_built_in_queries(checks: Iterable[Check], project: Project) -> dict[str, Model]:
    """Return the queries of `checks` by check name. They are cached, so that a build need not import sqlglot."""
    queries = {check.name: _format_query(check) for check in checks}
    texts = {f"check {name.replace('.', ' ')}": query for name, query in queries.items()}
    cache_paths = [PACKAGE_CACHE_PATH.with_name("checks.json"), project.builds_directory / "built-in-checks.json"]
    return dict(zip(queries, parse_texts(texts, cache_paths), strict=True))


def parse_query(check: Check) -> Model:
    from ctrwh.models.parser import parse_model

    return parse_model("its query", _format_query(check))


def is_row_filter(check: Check) -> bool:
    """Return whether the query selects rows of its table independently of each other, and keeps their `week`."""
    from sqlglot import exp, parse_one

    query = parse_one(_format_query(check), "duckdb")
    if not isinstance(query, exp.Select) or not {key for key, value in query.args.items() if value} <= ROW_WISE_CLAUSES:
        return False
    cross_row_nodes = query.find_all(exp.Query, exp.Window, exp.AggFunc, exp.TableSample, exp.Pivot)
    if any(node is not query for node in cross_row_nodes):
        return False
    return any(column.sql().lower() in ("*", "week") for column in query.selects)


def _format_query(check: Check) -> str:
    if check.type != QUERY_EXPECTATION:
        raise CtrwhError(f"a query needs the type {QUERY_EXPECTATION}, not {check.type}")
    if check.kwargs.keys() != {QUERY_ARGUMENT}:
        raise CtrwhError(f"it takes only {QUERY_ARGUMENT}, so put any condition in the query")
    try:
        return str(check.kwargs[QUERY_ARGUMENT]).format(batch=quote_table(check.table))
    except LookupError, ValueError, AttributeError:
        raise CtrwhError("only {batch} may stand in braces, so double any others") from None
