"""From the text of an SQL file to a `Model`, by way of sqlglot."""

import logging
import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from pathlib import PurePosixPath

from sqlglot import Dialect, exp
from sqlglot.errors import ParseError, TokenError
from sqlglot.tokens import Token, TokenType

from ctrwh.core.errors import CtrwhError
from ctrwh.core.hashing import compute_digest
from ctrwh.core.sql import quote_identifier
from ctrwh.models.header import apply_header
from ctrwh.models.model import BUILT_IN_PREFIX, INPUT_PREFIX, LINE_BREAK, FileSlot, Model, ParameterSlot, TableSlot

DUCKDB = Dialect.get_or_raise("duckdb")
FILE_FUNCTION = re.compile(r"read_\w+|parquet_\w+|sniff_csv|glob")
FILE_NAME = re.compile(r".+\.(csv|tsv|parquet|json|jsonl|ndjson)(\.gz|\.zst)?", re.IGNORECASE)
SYSTEM_SCHEMAS = ("information_schema", "pg_catalog")

logging.getLogger("sqlglot").setLevel(logging.ERROR)


def parse_model(file: str, text: str) -> Model:
    """Parse `text`. `file` is its path as messages show it."""
    tokens, statements = _parse_statements(file, text)
    model = Model(PurePosixPath(file).stem.lower(), file, compute_digest(text))
    model.identifiers, model.first_line = {token.text.lower() for token in tokens}, tokens[0].line if tokens else 1
    file_tokens = [] if model.is_built_in else list(_find_file_tokens(file, tokens, statements))
    model.files = sorted({token.text for token in file_tokens})
    tables = sorted(
        (table for statement in statements for table in find_tables(statement)),
        key=lambda table: table.this.meta["start"],
    )
    for table in tables:
        model.reads.setdefault(get_table_name(table), table.this.meta["line"])
    if statements and all(isinstance(statement, exp.Create) and statement.kind == "MACRO" for statement in statements):
        model.kind, model.name = "macros", file
        model.macros = dict(_extract_macros(text, tokens, statements))
        return model
    if len(statements) != 1 or not isinstance(query := statements[0], exp.Query):
        raise CtrwhError(f"{file}, line {model.first_line}: a model is one SELECT and nothing else.")
    if model.is_built_in and "/steps/" in file:
        model.kind, model.name = "step", file.removeprefix(BUILT_IN_PREFIX).removesuffix(".sql")
    model.columns = {column.alias_or_name: _get_comment(column) for column in query.selects or [exp.Star()]}
    apply_header(model, text)
    _validate_inputs(model)
    model.empty_query = _build_empty_query(query)
    model.template = list(_build_template(text, tokens, tables, file_tokens))
    return model


def find_tables(query: exp.Expr) -> Iterator[exp.Table]:
    """Yield the tables that `query` reads, as opposed to its own CTEs and table functions."""
    for table in query.find_all(exp.Table):
        is_named = isinstance(table.this, exp.Identifier) and not isinstance(
            table.parent, exp.UserDefinedFunction | exp.Create
        )
        if (
            is_named
            and table.db.lower() not in SYSTEM_SCHEMAS
            and not FILE_NAME.fullmatch(table.name)
            and not find_cte(table)
        ):
            yield table


def find_cte(table: exp.Table) -> exp.CTE | None:
    """Return the CTE that `table` names, if one is in scope."""
    name = table.name.lower()
    return None if table.db else next((cte for cte in _find_visible_ctes(table) if cte.alias.lower() == name), None)


def get_table_name(table: exp.Table) -> str:
    return (table.name if table.db.lower() in ("", "main") else f"{table.db}.{table.name}").lower()


def _parse_statements(file: str, text: str) -> tuple[list[Token], list[exp.Expr]]:
    try:
        tokens = DUCKDB.tokenize(text)
        statements = DUCKDB.parser().parse(tokens, text)
    except TokenError as error:
        line = text.count("\n", 0, getattr(error, "start", None) or len(text.rstrip())) + 1
        raise CtrwhError(f"{file}, line {line}: a quote or a comment is never closed.") from None
    except ParseError as error:
        first = error.errors[0]
        reason = re.sub(r"<Token .*?text: (.*?), line:.*>|<class '.*?\.(\w+)'>", r"\1\2", first["description"])
        raise CtrwhError(f"{file}, line {first['line']}: syntax error near {first['highlight']!r}: {reason}") from None
    return tokens, [statement for statement in statements if statement and not isinstance(statement, exp.Semicolon)]


def _extract_macros(text: str, tokens: list[Token], statements: list[exp.Expr]) -> Iterator[tuple[str, str]]:
    """Yield each macro's name, and its definition from the name on."""
    for statement in statements:
        name = statement.this.this.this
        remaining_tokens = [token for token in tokens if token.start >= name.meta["start"]]
        body = list(takewhile(lambda token: token.token_type != TokenType.SEMICOLON, remaining_tokens))
        yield name.name.lower(), text[body[0].start : body[-1].end + 1]


def _find_file_tokens(file: str, tokens: list[Token], statements: list[exp.Expr]) -> Iterator[Token]:
    """Yield the tokens that are paths of files, and refuse what would hide a dependency from the graph."""
    tokens_by_start = {token.start: token for token in tokens}
    for table in (table for statement in statements for table in statement.find_all(exp.Table)):
        if isinstance(table.this, exp.Identifier) and FILE_NAME.fullmatch(table.name):
            yield tokens_by_start[table.this.meta["start"]]
        elif isinstance(function := table.this, exp.Func):
            name = (function.name if isinstance(function, exp.Anonymous) else function.sql_name()).lower()
            arguments = [function.this] if isinstance(function, exp.ReadCSV) else function.expressions[:1]
            paths = [
                path
                for argument in arguments
                for path in (argument.expressions if isinstance(argument, exp.Array) else [argument])
            ]
            if name in ("query", "query_table") or (
                FILE_FUNCTION.fullmatch(name) and not all(path.is_string for path in paths)
            ):
                raise CtrwhError(
                    f"{file}: ctrwh cannot tell what {name}() reads. Name the table, or quote the file's path."
                )
            if FILE_FUNCTION.fullmatch(name):
                yield from (tokens_by_start[path.meta["start"]] for path in paths)
    for token in tokens:
        if token.token_type == TokenType.PARAMETER and token.text == "$":
            raise CtrwhError(
                f"{file}, line {token.line}: a model takes no $parameters. Read values from the table `settings`."
            )


def _validate_inputs(model: Model) -> None:
    used_inputs = {name.removeprefix(INPUT_PREFIX) for name in model.reads if name.startswith(INPUT_PREFIX)}
    if model.is_built_in and (mismatches := used_inputs ^ model.inputs.keys()):
        names = ", ".join(sorted(mismatches))
        raise CtrwhError(f"{model.file}: each `inputs.NAME` needs one `-- input NAME: ...` line. Unmatched: {names}.")


def _find_visible_ctes(node: exp.Expr) -> Iterator[exp.CTE]:
    while parent := node.parent:
        if isinstance(parent, exp.With):
            yield from parent.expressions if parent.recursive else parent.expressions[: node.index]
        elif (ctes := parent.args.get("with_")) and ctes is not node:
            yield from ctes.expressions
        node = parent


def _get_comment(column: exp.Expr) -> str:
    return " ".join(line.strip() for line in column.comments or [] if "noqa" not in line)


def _build_empty_query(query: exp.Query) -> str:
    def build_typed_null(column: exp.Expr) -> str:
        value = column.unalias()
        return f"cast(null as {value.to.sql(DUCKDB)})" if isinstance(value, exp.Cast) else "null"

    columns = (f"{build_typed_null(column)} as {quote_identifier(column.alias_or_name)}" for column in query.selects)
    return f"select {', '.join(columns)} where false"


def _build_template(
    text: str, tokens: list[Token], tables: list[exp.Table], file_tokens: list[Token]
) -> Iterator[str | TableSlot | ParameterSlot | FileSlot]:
    """Yield the query without its comments, split at each table, parameter and file path."""
    slots: dict[int, tuple[int, TableSlot | ParameterSlot | FileSlot]] = {
        token.start: (token.end, FileSlot(token.text)) for token in file_tokens
    }
    for table in tables:
        alias = "" if table.alias else f" as {quote_identifier(table.name)}"
        slots[table.parts[0].meta["start"]] = table.this.meta["end"], TableSlot(get_table_name(table), alias)
    for sign, name in pairwise(tokens):
        if sign.token_type == TokenType.PARAMETER and sign.text == "$":
            slots[sign.start] = name.end, ParameterSlot(name.text)
    sql, position = "", 0
    for token in tokens:
        if token.start < position or token.token_type == TokenType.SEMICOLON:
            continue
        gap = text[position : token.start]
        sql += LINE_BREAK * gap.count("\n") or " " * bool(gap)
        end, slot = slots.get(token.start, (token.end, None))
        if slot:
            yield from (sql, slot)
            sql = ""
        else:
            sql += text[token.start : end + 1]
        position = end + 1
    yield sql
