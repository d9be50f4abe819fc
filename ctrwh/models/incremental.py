"""A proof that a by-week query can run on a few weeks at a time.

Each row of an intermediate result is assigned to a week. The proof tracks which columns equal that week, and how many
earlier weeks of each table the row depends on. It is conservative: what it cannot prove is computed whole.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from sqlglot import exp

from ctrwh.models.model import ALL_WEEKS
from ctrwh.models.parser import find_cte, find_tables, get_table_name
from ctrwh.models.week_offsets import find_lower_bound, get_frame_days, split_conjuncts, strip_date_casts

SUPPORTED_CLAUSES = {
    "expressions",
    "from_",
    "joins",
    "where",
    "group",
    "having",
    "qualify",
    "windows",
    "order",
    "distinct",
    "with_",
}
type LookBacks = dict[str, int]  # The number of earlier weeks that a row depends on, by table.
type ColumnKey = tuple[str, str]  # A table's alias and a column's name.


class CrossWeekError(Exception):
    """A construct whose rows for one week may depend on any other week."""

    def __init__(self, node: exp.Expr, reason: str) -> None:
        super().__init__(reason)
        while not (lines := [child.meta["line"] for child in node.walk() if "line" in child.meta]) and node.parent:
            node = node.parent
        self.line, self.reason = min(lines, default=1), reason


@dataclass
class RowSet:
    """The result of a query. With no `look_backs`, it reads no table that has weeks."""

    columns: list[tuple[str, bool]] = field(default_factory=list)  # Each name, and whether it equals the row's week.
    look_backs: LookBacks = field(default_factory=dict)
    has_unknown_columns: bool = False


@dataclass
class Scope:
    """The tables of a FROM clause, joined."""

    tables: dict[str, RowSet] = field(default_factory=dict)
    week_columns: set[ColumnKey] = field(default_factory=set)  # The alias of a column merged by USING is "".
    merged_names: set[str] = field(default_factory=set)
    look_backs: LookBacks = field(default_factory=dict)

    def resolve_column(self, node: exp.Expr) -> ColumnKey | None:
        node = strip_date_casts(node)
        if not isinstance(node, exp.Column):
            return None
        name = node.name.lower()
        if node.table or name in self.merged_names:
            return node.table.lower(), name
        return next(((alias, name) for alias, table in self.tables.items() if name in dict(table.columns)), None)

    def is_week(self, node: exp.Expr) -> bool:
        return self.resolve_column(node) in self.week_columns


def infer_look_backs(
    query: exp.Expr, columns: Mapping[str, Sequence[str]], weekly_tables: Collection[str]
) -> LookBacks:
    """Return the look-back that `query` needs on each of `weekly_tables`, or raise `CrossWeekError`.

    `columns` has the column names of the tables that it reads. All weeks are assumed to start on the same weekday.
    """
    result = Analyzer(columns, weekly_tables).analyze_query(query)
    if not next((is_week for name, is_week in result.columns if name == "week"), False):
        column = next(
            (selected for selected in getattr(query, "selects", []) if selected.alias_or_name.lower() == "week"), query
        )
        raise CrossWeekError(column, "the column `week` is not the unchanged week of an input row")
    return result.look_backs


@dataclass
class Analyzer:
    columns: Mapping[str, Sequence[str]]
    weekly_tables: Collection[str]

    def analyze_query(self, query: exp.Expr) -> RowSet:
        if not self._reads_weeks(query, set()):
            names = [column.alias_or_name.lower() for column in getattr(query, "selects", [])]
            return RowSet([(name, False) for name in names], has_unknown_columns=not names or "*" in names)
        for clause in ("limit", "offset", "sample", "pivots"):
            if node := query.args.get(clause):
                raise CrossWeekError(
                    node if isinstance(node, exp.Expr) else query, "a limit, sample or pivot spans weeks"
                )
        if isinstance(query, exp.Subquery):
            return _rename_columns(self.analyze_query(query.this), query)
        if isinstance(query, exp.Table):
            return _rename_columns(self._analyze_table(query), query)
        if isinstance(query, exp.SetOperation):
            return self._analyze_set_operation(query)
        if isinstance(query, exp.Select) and {key for key, value in query.args.items() if value} <= SUPPORTED_CLAUSES:
            return self._analyze_select(query)
        raise CrossWeekError(query, "this construct may span weeks")

    def _reads_weeks(self, node: exp.Expr, visited_ctes: set[int]) -> bool:
        if any(get_table_name(table) in self.weekly_tables for table in find_tables(node)):
            return True
        ctes = {id(cte): cte for table in node.find_all(exp.Table) if (cte := find_cte(table))}
        return any(
            self._reads_weeks(cte, visited_ctes | ctes.keys()) for key, cte in ctes.items() if key not in visited_ctes
        )

    def _analyze_table(self, table: exp.Table) -> RowSet:
        if cte := find_cte(table):
            if cte.parent and cte.parent.args.get("recursive"):
                raise CrossWeekError(cte, "a recursive CTE may span weeks")
            return _rename_columns(self.analyze_query(cte.this), cte)
        if not isinstance(table.this, exp.Identifier):
            raise CrossWeekError(table, "a table function may span weeks")
        name = get_table_name(table)
        return RowSet([(column.lower(), column.lower() == "week") for column in self.columns[name]], {name: 0})

    def _analyze_source(self, source: exp.Expr) -> RowSet:
        if isinstance(source, exp.Table) and not self._reads_weeks(source, set()):
            if cte := find_cte(source):
                return _rename_columns(self.analyze_query(cte.this), cte)
            names = self.columns.get(get_table_name(source), ())
            return RowSet([(name.lower(), False) for name in names], has_unknown_columns=not names)
        return self.analyze_query(source)

    def _analyze_set_operation(self, query: exp.SetOperation) -> RowSet:
        left, right = self.analyze_query(query.left), self.analyze_query(query.right)
        if not left.look_backs or not right.look_backs or left.has_unknown_columns or right.has_unknown_columns:
            raise CrossWeekError(
                query.right, "each side of a set operation must list columns of tables that have weeks"
            )
        other_columns = (
            [(name, dict(right.columns).get(name, False)) for name, _ in left.columns]
            if query.args.get("by_name")
            else right.columns
        )
        columns = [
            (name, is_week and is_other_week)
            for (name, is_week), (_, is_other_week) in zip(left.columns, other_columns, strict=False)
        ]
        return RowSet(columns, _merge_look_backs(left.look_backs, right.look_backs))

    def _analyze_select(self, select: exp.Select) -> RowSet:
        scope = self._join_sources(select)
        expressions = [
            node
            for key, value in select.args.items()
            if key not in ("from_", "joins", "with_")
            for node in _as_list(value)
        ]
        expressions += [join.args["on"] for join in select.args.get("joins") or [] if join.args.get("on")]
        nodes = [node for root in expressions for node in root.walk(prune=lambda node: isinstance(node, exp.Query))]
        for subquery in (node for node in nodes if isinstance(node, exp.Query) and self._reads_weeks(node, set())):
            scope.look_backs = _merge_look_backs(scope.look_backs, self._analyze_subquery(subquery, scope))
        if group := select.args.get("group"):
            keys = [_resolve_reference(key, select, scope) for key in group.expressions]
            if not group.args.get("all"):
                scope.week_columns &= {scope.resolve_column(key) for key in keys}
            if not scope.week_columns:
                raise CrossWeekError(group, "`group by` does not include the week")
        elif aggregate := next(
            (node for node in nodes if isinstance(node, exp.AggFunc) and not node.find_ancestor(exp.Window)), None
        ):
            raise CrossWeekError(aggregate, "an aggregate with no `group by week` spans weeks")
        distinct_keys = (distinct := select.args.get("distinct")) and distinct.args.get("on")
        if distinct_keys and not any(
            scope.is_week(_resolve_reference(key, select, scope))
            for key in distinct_keys.expressions or [distinct_keys]
        ):
            raise CrossWeekError(distinct_keys, "`distinct on` does not include the week")
        windows = [node for node in nodes if isinstance(node, exp.Window) and node.arg_key != "windows"]
        weeks = max((_analyze_window(window, select, scope) for window in windows), default=0)
        has_unknown_columns = select.is_star and any(table.has_unknown_columns for table in scope.tables.values())
        return RowSet(
            list(_project_columns(select, scope)), _extend_look_backs(scope.look_backs, weeks), has_unknown_columns
        )

    def _join_sources(self, select: exp.Select) -> Scope:
        if not select.args.get("from_"):
            raise CrossWeekError(select, "a subquery spans weeks")
        first_source = select.args["from_"].this
        if joins := first_source.args.pop("joins", None):  # sqlglot nests them so in a query that starts with FROM.
            select.set("joins", [*joins, *(select.args.get("joins") or [])])
        scope = Scope()
        for join in [None, *(select.args.get("joins") or [])]:
            source = join.this if join else first_source
            if source.args.get("joins"):
                raise CrossWeekError(source, "joins in parentheses may span weeks")
            self._add_source(scope, source, join, select.args.get("where"))
        if not scope.look_backs:
            raise CrossWeekError(select, "only a subquery reads a table that has weeks")
        return scope

    def _add_source(self, scope: Scope, source: exp.Expr, join: exp.Join | None, where: exp.Where | None) -> None:
        alias, table = source.alias_or_name.lower() or str(len(scope.tables)), self._analyze_source(source)
        side, kind, method = (join.text(key).lower() if join else "" for key in ("side", "kind", "method"))
        using = {name.name.lower() for name in (join.args.get("using") or [] if join else [])}
        if method == "natural":
            using = {
                name for name, _ in table.columns if any(name in dict(other.columns) for other in scope.tables.values())
            }
        shared_weeks = {name for name in using if scope.is_week(exp.column(name))}
        new_weeks = {name for name, is_week in table.columns if is_week}
        new_columns = {(alias, name) for name in new_weeks} | {("", name) for name in new_weeks & using}
        is_filter = kind in ("semi", "anti")
        scope.tables[alias], scope.merged_names = table, scope.merged_names | using
        scope.week_columns |= {("", name) for name in shared_weeks}
        if method not in ("", "natural") and (table.look_backs or method != "asof"):
            raise CrossWeekError(source, "an as-of or positional join may span weeks")
        if not table.look_backs:
            if scope.look_backs and side in ("right", "full"):
                raise CrossWeekError(source, "an outer join keeps rows that belong to no week")
        elif not scope.look_backs:
            if side in ("left", "full") or is_filter:
                raise CrossWeekError(source, "a table with no weeks is matched against all weeks")
            scope.week_columns, scope.look_backs = new_columns, table.look_backs
        else:
            conditions = split_conjuncts(join.args.get("on") if join else None)
            conditions += split_conjuncts(where.this) if where and not side and not is_filter else []
            days = (
                0
                if shared_weeks & new_weeks
                else find_lower_bound(conditions, lambda node: scope.resolve_column(node) in new_columns, scope.is_week)
            )
            if days is None or (days and side in ("right", "full")):
                raise CrossWeekError(source, "the join does not match each week with the same or earlier weeks")
            if side in ("right", "full"):
                scope.week_columns = (
                    new_columns if side == "right" else {("", name) for name in shared_weeks & new_weeks}
                )
            elif not days and not side and not is_filter:
                scope.week_columns |= new_columns
            scope.look_backs = _merge_look_backs(scope.look_backs, _extend_look_backs(table.look_backs, days // 7))
        if is_filter:
            scope.tables[alias] = RowSet()

    def _analyze_subquery(self, subquery: exp.Expr, outer: Scope) -> LookBacks:
        """A subquery in an expression must read one table, with its weeks bounded by the outer row's week."""
        select = subquery.unnest()
        if isinstance(select, exp.Select) and select.args.get("from_") and select.args.get("where"):
            source = select.args["from_"].this
            others = [node for key, value in select.args.items() if key != "from_" for node in _as_list(value)]
            if not (
                select.args.get("joins")
                or source.args.get("joins")
                or any(self._reads_weeks(node, set()) for node in others)
            ):
                inner = Scope()
                self._add_source(inner, source, None, None)

                def is_outer_week(node: exp.Expr) -> bool:
                    column = strip_date_casts(node)
                    return outer.is_week(node) and column.text("table").lower() not in ("", *inner.tables)

                days = find_lower_bound(split_conjuncts(select.args["where"].this), inner.is_week, is_outer_week)
                if days is not None:
                    return _extend_look_backs(inner.look_backs, days // 7)
        raise CrossWeekError(subquery, "a subquery is not limited to the same or earlier weeks")


def _analyze_window(window: exp.Window, select: exp.Select, scope: Scope) -> int:
    """Return the number of earlier weeks that the frame of `window` can hold."""
    definitions = {definition.name.lower(): definition for definition in select.args.get("windows") or []}
    chain = [window]
    while base := definitions.pop(chain[-1].text("alias").lower(), None):
        chain.append(base)
    partition, order, frame = (
        next((definition.args[key] for definition in chain if definition.args.get(key)), None)
        for key in ("partition_by", "order", "spec")
    )
    if any(scope.is_week(key) for key in partition or []):
        return 0
    if order and scope.is_week((first_key := order.expressions[0]).this) and not first_key.args.get("desc"):
        days = get_frame_days(window.this, frame)
        if days is not None:
            return days // 7
    raise CrossWeekError(window, "a window is neither partitioned by week nor limited to earlier weeks")


def _project_columns(select: exp.Select, scope: Scope) -> Iterator[tuple[str, bool]]:
    for column in select.selects:
        if column.find(exp.Columns) or (column.is_star and column.text("table").lower() not in ("", *scope.tables)):
            raise CrossWeekError(column, "its columns cannot be listed")
        if not column.is_star:
            yield column.alias_or_name.lower(), scope.is_week(column.unalias())
            continue
        star = column if isinstance(column, exp.Star) else column.this
        if any(star.args.get(key) for key in ("rename", "ilike")):
            raise CrossWeekError(column, "its columns cannot be listed")
        skipped = {excluded.name.lower() for excluded in star.args.get("except_") or []}
        replaced = {replacement.alias.lower() for replacement in star.args.get("replace") or []}
        for alias in [column.text("table").lower()] if column.text("table") else scope.tables:
            for name, _ in scope.tables[alias].columns:
                is_merged = name in scope.merged_names and not column.text("table")
                if name not in skipped:
                    yield name, ("" if is_merged else alias, name) in scope.week_columns and name not in replaced
                    skipped |= {name} if is_merged else set()


def _resolve_reference(key: exp.Expr, select: exp.Select, scope: Scope) -> exp.Expr:
    """Return the expression that `key` names by its position or alias in the select list, or else `key`."""
    if key.is_int and not select.is_star and 0 < key.to_py() <= len(select.selects):
        return select.selects[key.to_py() - 1].unalias()
    if isinstance(key, exp.Column) and scope.resolve_column(key) is None:
        return next(
            (selected.unalias() for selected in select.selects if selected.alias.lower() == key.name.lower()), key
        )
    return key


def _rename_columns(rows: RowSet, node: exp.Expr) -> RowSet:
    """Apply the column list of an alias, as in `t (a, b)`. A repeated name is its first column."""
    names = [name.lower() for name in node.alias_column_names]
    columns: list[tuple[str, bool]] = []
    for index, (name, is_week) in enumerate(rows.columns):
        name = names[index] if index < len(names) else name
        columns.append((name, is_week and name not in dict(columns) and not (names and rows.has_unknown_columns)))
    return RowSet(columns, rows.look_backs, rows.has_unknown_columns)


def _merge_look_backs(first: LookBacks, second: LookBacks) -> LookBacks:
    return {table: max(first.get(table, 0), second.get(table, 0)) for table in first | second}


def _extend_look_backs(look_backs: LookBacks, weeks: int) -> LookBacks:
    return {table: min(count + weeks, ALL_WEEKS) for table, count in look_backs.items()}


def _as_list(value: object) -> list[exp.Expr]:
    return [node for node in (value if isinstance(value, list) else [value]) if isinstance(node, exp.Expr)]
