"""How far back, in days, a join condition or a window frame reaches from a row's week."""

from collections.abc import Callable, Iterator, Sequence

from sqlglot import exp

from ctrwh.models.model import ALL_WEEKS

ALL_DAYS = 7 * ALL_WEEKS
DAYS_PER_UNIT = {"day": 1, "week": 7}
# These ignore the frame, and read only the rows up to the current one.
PREFIX_FUNCTIONS = (exp.RowNumber, exp.Rank, exp.DenseRank, exp.Lag)
# These ignore the frame, and read later rows.
PARTITION_FUNCTIONS = ("lead", "ntile", "percent_rank", "cume_dist", "fill")
type ColumnTest = Callable[[exp.Expr], bool]


def strip_date_casts(node: exp.Expr) -> exp.Expr:
    while isinstance(node, exp.Paren) or (isinstance(node, exp.Cast) and node.to.is_type("date")):
        node = node.this
    return node


def split_conjuncts(condition: exp.Expr | None) -> list[exp.Expr]:
    if condition is None:
        return []
    condition = condition.this if isinstance(condition, exp.Paren) else condition
    return (
        [*split_conjuncts(condition.left), *split_conjuncts(condition.right)]
        if isinstance(condition, exp.And)
        else [condition]
    )


def find_lower_bound(conditions: Sequence[exp.Expr], is_other_week: ColumnTest, is_row_week: ColumnTest) -> int | None:
    """Return the most days by which `conditions` let the other week precede the row's, or None if it can follow it."""
    lower, upper = -ALL_DAYS, ALL_DAYS  # Bounds on the other week minus the row's week.
    for smaller, larger, gap in (
        inequality for condition in conditions for inequality in _list_inequalities(condition)
    ):
        (left, left_days), (right, right_days) = _split_offset(smaller), _split_offset(larger)
        if is_other_week(left) and is_row_week(right):
            upper = min(upper, right_days - left_days - gap)
        elif is_row_week(left) and is_other_week(right):
            lower = max(lower, left_days - right_days + gap)
    return max(-lower, 0) if upper <= 0 else None


def get_frame_days(function: exp.Expr, frame: exp.WindowSpec | None) -> int | None:
    """Return how many days back a window that is ordered by week reads, or None if it reads later weeks."""
    while isinstance(function, exp.Filter | exp.IgnoreNulls | exp.RespectNulls):
        function = function.this
    name = (
        function.name
        if isinstance(function, exp.Anonymous)
        else function.sql_name()
        if isinstance(function, exp.Func)
        else "fill"
    )
    if name.lower() in PARTITION_FUNCTIONS or function.find(exp.Order):
        return None
    if isinstance(function, PREFIX_FUNCTIONS):
        offset = function.args.get("offset")
        return ALL_DAYS if offset is None or (isinstance(offset, exp.Literal) and offset.is_int) else None
    if frame is None:
        return ALL_DAYS
    if "following" in (frame.text("start_side").lower(), frame.text("end_side").lower()):
        return None
    # A frame of ROWS has no limit in days, because a partition may skip weeks.
    start = frame.args.get("start")
    days = _parse_days(start) if frame.text("kind").lower() == "range" and isinstance(start, exp.Expr) else None
    return ALL_DAYS if days is None else days


def _list_inequalities(condition: exp.Expr) -> Iterator[tuple[exp.Expr, exp.Expr, int]]:
    """Yield each (a, b, gap) for which `condition` implies a + gap <= b."""
    if isinstance(condition, exp.Between) and not condition.args.get("symmetric"):
        yield condition.args["low"], condition.this, 0
        yield condition.this, condition.args["high"], 0
    if isinstance(condition, exp.EQ | exp.LT | exp.LTE):
        yield condition.left, condition.right, int(isinstance(condition, exp.LT))
    if isinstance(condition, exp.EQ | exp.GT | exp.GTE):
        yield condition.right, condition.left, int(isinstance(condition, exp.GT))


def _split_offset(node: exp.Expr) -> tuple[exp.Expr, int]:
    """Split `week + 7`, `week - interval 1 week` or `add_days(week, 7)` into the column and the days."""
    node = strip_date_casts(node)
    if isinstance(node, exp.Add | exp.Sub) and (days := _parse_days(node.right)) is not None:
        return node.left, days if isinstance(node, exp.Add) else -days
    is_add_days = isinstance(node, exp.Anonymous) and node.name.lower() == "add_days" and len(node.expressions) == 2
    if is_add_days and (days := _parse_days(node.expressions[1])) is not None:
        return node.expressions[0], days
    return node, 0


def _parse_days(node: exp.Expr) -> int | None:
    if isinstance(node, exp.Interval):
        unit = node.text("unit").lower().removesuffix("s")
        is_constant = isinstance(node.this, exp.Literal) and node.name.isdecimal()
        return int(node.name) * DAYS_PER_UNIT[unit] if is_constant and unit in DAYS_PER_UNIT else None
    return int(node.to_py()) if node.is_int else None
