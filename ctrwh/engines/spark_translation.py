"""Translating the models' SQL from DuckDB's dialect to Spark's, and refusing what would not survive that."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

import sqlglot
from sqlglot import exp, transforms
from sqlglot.generators.spark import SparkGenerator

from ctrwh.models.parser import DUCKDB

# Macros whose DuckDB definition has no counterpart in Spark, with one in Spark's dialect that gives the same values.
SPARK_MACROS = {
    "stable_hash(content)": (
        "cast(conv(hex(reverse(unhex(substr(md5(content), 1, 16)))), 16, -10) as bigint) & 9223372036854775807"
    ),
    "add_days(start_day, n)": "date_add(start_day, cast(n as int))",
}
UNPORTABLE_SYNTAX: dict[type[exp.Expr], str] = {
    exp.Pivot: "PIVOT and UNPIVOT",
    exp.Comprehension: "a list comprehension",
    exp.Columns: "COLUMNS(...)",
    exp.ArgMax: "arg_max, which treats nulls differently",
    exp.ArgMin: "arg_min, which treats nulls differently",
    exp.Rand: "random()",
    exp.PercentileCont: "quantile_cont",
    exp.Quantile: "quantile",
}
UNPORTABLE_FUNCTIONS = ("hash", "lgamma", "gamma", "read_parquet", "read_csv", "md5_number_lower", "nfc_normalize")


class Spark4(SparkGenerator):
    """Spark 4 runs nested CTEs and QUALIFY itself. sqlglot's rewrites of them confuse names that repeat."""

    EXPRESSIONS_WITHOUT_NESTED_CTES: ClassVar = set()
    TRANSFORMS = SparkGenerator.TRANSFORMS | {
        exp.Select: transforms.preprocess([transforms.eliminate_distinct_on, transforms.unnest_to_explode])
    }


class Translator:
    def __init__(self, macros: Mapping[str, str]) -> None:
        self._macros: dict[str, tuple[list[str], exp.Expr]] = {}
        for definition in macros.values():
            macro = sqlglot.parse_one(f"create macro {definition}", DUCKDB)
            self._define_macro(
                macro.this.this.name, [parameter.name for parameter in macro.this.expressions], macro.expression
            )
        for signature, body in SPARK_MACROS.items():
            name, _, parameters = signature.rstrip(")").partition("(")
            self._define_macro(name, parameters.split(", "), sqlglot.parse_one(body, "spark"))

    def expand_macros(self, sql: str) -> exp.Expr:
        """Parse a query and write out its macros."""
        return self._expand_tree(sqlglot.parse_one(sql, DUCKDB))

    def generate_spark_sql(self, query: exp.Expr) -> str:
        """Write an expanded query in Spark's dialect."""
        for node in reversed(list(query.dfs())):
            if (changed := _rewrite_for_spark(node)) is not node:
                node.replace(changed)
        writer = Spark4(dialect="spark", comments=False, unsupported_level=sqlglot.ErrorLevel.RAISE)
        return writer.generate(query, copy=False)

    def _define_macro(self, name: str, parameters: list[str], body: exp.Expr) -> None:
        self._macros[name.lower()] = [parameter.lower() for parameter in parameters], body

    def _expand_tree(self, tree: exp.Expr) -> exp.Expr:
        holder = exp.Paren(this=tree)
        for call in reversed(list(holder.find_all(exp.Anonymous, bfs=False))):
            if call.name.lower() in self._macros:
                parameters, definition = self._macros[call.name.lower()]
                arguments = dict(zip(parameters, call.expressions, strict=True))
                body = exp.Paren(this=self._expand_tree(definition.copy()))
                for column in list(body.find_all(exp.Column)):
                    if not column.table and column.name.lower() in arguments:
                        column.replace(_parenthesize(arguments[column.name.lower()].copy()))
                call.replace(_parenthesize(body.this))
        return holder.this.pop()


def get_spark_name(name: str) -> str:
    """Spark's temporary views have no schema, so it becomes part of the name."""
    return name.removeprefix("main.").replace(".", "__")


def find_unportable_constructs(query: exp.Expr) -> Iterator[str]:
    """The constructs in an expanded query that Spark refuses, or runs with another meaning."""
    for node in query.walk():
        if type(node) in UNPORTABLE_SYNTAX:
            yield UNPORTABLE_SYNTAX[type(node)]
        elif isinstance(node, exp.Func) and (name := _get_function_name(node)) in UNPORTABLE_FUNCTIONS:
            yield f"{name}()"
        elif isinstance(node, exp.Union) and node.args.get("by_name"):
            yield "UNION BY NAME"
        elif isinstance(node, exp.Star) and node.args.get("replace") and _is_in_set_operation(node):
            yield "`* replace` in a set operation, as it would reorder the columns"
        elif isinstance(node, exp.Join) and node.method.lower() in ("asof", "positional"):
            yield f"an {node.method} join"
        elif isinstance(node, exp.With) and node.recursive:
            yield "a recursive CTE"
        elif isinstance(node, exp.Grouping) and len(node.expressions) > 1:
            yield "grouping() of several columns"
        elif isinstance(node, exp.RegexpReplace) and "g" not in node.text("modifiers"):
            yield "regexp_replace without 'g', as Spark replaces every match"
        elif isinstance(node, exp.Cast) and node.to.is_type(*exp.DataType.INTEGER_TYPES) and _is_fraction(node.this):
            yield "a fraction cast to an integer, which DuckDB rounds and Spark cuts; use floor() or round()"


def _get_function_name(call: exp.Func) -> str:
    """The same whether or not this release of sqlglot has a class for the function."""
    return (call.name if isinstance(call, exp.Anonymous) else call.sql_name()).lower()


def _is_in_set_operation(star: exp.Star) -> bool:
    return star.parent_select is not None and isinstance(star.parent_select.parent, exp.SetOperation)


def _is_fraction(node: exp.Expr) -> bool:
    node = node.unnest()
    if isinstance(node, exp.Add | exp.Sub | exp.Mul):
        return _is_fraction(node.left) or _is_fraction(node.right)
    return isinstance(node, exp.Div | exp.Avg | exp.Sqrt | exp.Ln | exp.Exp) or (node.is_number and not node.is_int)


def _parenthesize(node: exp.Expr) -> exp.Expr:
    return exp.Paren(this=node) if isinstance(node, exp.Binary | exp.Unary | exp.Predicate) else node


def _rewrite_for_spark(node: exp.Expr) -> exp.Expr:
    if isinstance(node, exp.Table) and node.db:
        if not node.alias:
            node.set("alias", exp.TableAlias(this=node.this.copy()))
        node.set("this", exp.to_identifier(get_spark_name(f"{node.db}.{node.name}"), quoted=True))
        node.set("db", None)
    elif isinstance(node, exp.Literal) and node.is_number and "." in node.name and "e" not in node.name.lower():
        return exp.Literal.number(f"{node.name}e0")  # Spark would compute in decimals of few digits.
    elif isinstance(node, exp.Bracket) and not node.args.get("offset") and not node.expressions[0].is_string:
        # Spark's brackets count from 0, and sqlglot shifts them only if it knows the types.
        index = node.expressions[0]
        if not isinstance(index, exp.Slice):
            return exp.Anonymous(this="element_at", expressions=[node.this, exp.cast(index, "int")])
    elif isinstance(node, exp.Floor | exp.Ceil):
        return exp.cast(node, "double")
    elif isinstance(node, exp.Window) and isinstance(node.this, exp.RowNumber | exp.Rank | exp.DenseRank | exp.Ntile):
        return exp.cast(node, "bigint")
    elif isinstance(node, exp.Order) and isinstance(node.parent, exp.Avg | exp.StddevSamp):
        return node.this  # The order only fixes the last digit's rounding, and Spark has no syntax for it.
    elif isinstance(node, exp.Select):
        # DuckDB zips the lists of several `unnest` columns, where Spark would cross them. They move to the first.
        if (
            len(
                unnested := [
                    column for column in node.selects if isinstance(column.unalias(), exp.Explode | exp.Unnest)
                ]
            )
            > 1
        ):
            lists = [column.unalias().this or column.unalias().expressions[0] for column in unnested]
            rows = exp.Anonymous(this="inline", expressions=[exp.Anonymous(this="arrays_zip", expressions=lists)])
            unnested[0].replace(exp.Aliases(this=rows, expressions=[column.args["alias"] for column in unnested]))
            for column in unnested[1:]:
                column.pop()
        # Spark has no `* replace`. The replaced columns move behind the others.
        for column in list(node.selects):
            star = column if isinstance(column, exp.Star) else column.this
            if isinstance(star, exp.Star) and (replacements := star.args.pop("replace", None)):
                excluded = [exp.column(replacement.alias) for replacement in replacements]
                star.set("except_", [*(star.args.get("except_") or []), *excluded])
                node.set("expressions", [*node.selects, *replacements])
    elif isinstance(node, exp.CTE):
        node.set("materialized", None)  # A hint to DuckDB's planner.
    elif isinstance(node, exp.Join) and node.kind in ("ANTI", "SEMI"):
        node.set("side", "LEFT")
    return node
