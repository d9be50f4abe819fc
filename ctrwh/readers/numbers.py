"""A file's number format, detected once from the values that can be read only one way."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ctrwh.core.sql import quote_literal

OTHER_MARK = {".": ",", ",": "."}
GROUPING_SPACES = "\\s\u00a0\u202f'’"  # Marks that only ever group digits.


class AmbiguousDecimalError(Exception):
    """Raised with the column and the value of a number, such as 1.234, that can be read two ways."""


class NumberExample(NamedTuple):
    """A value with a point or a comma, which stands for all values of its shape in its column."""

    column: str
    value: str
    is_count: bool
    frequency: int


@dataclass(frozen=True)
class NumberFormat:
    decimal_mark: str = "."
    is_grouped: bool = False  # Whether the other mark may group digits.

    def build_parse_sql(self, cell: str, column_type: str) -> str:
        """Return SQL for a cell's count, number or rate, or null. A cast reads most cells, faster than a pattern."""
        with_point = f"case when {cell} not like '%.%' then replace({cell}, ',', '.') end"
        formatted = self._build_match_sql(
            f"strip_currency({cell})" if column_type == "number" else f"strip_cell({cell})"
        )
        if column_type == "rate":
            formatted = f"coalesce({formatted}, {self._build_match_sql(f'strip_percent({cell})')} / 100)"
        if column_type == "number":
            formatted = f"coalesce({formatted}, read_accounting_zero({cell}))"
        # Outside a CASE, DuckDB would compute the subexpressions that the patterns share for every row.
        plain = cell if self.decimal_mark == "." else with_point
        return f"coalesce(try_cast({plain} as double), case when {cell} <> '' then {formatted} end)"

    def _build_match_sql(self, text: str) -> str:
        group = f"[{GROUPING_SPACES}{OTHER_MARK[self.decimal_mark] if self.is_grouped else ''}]"
        integer_part = rf"\d*|[1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}}"
        pattern = rf"[-+]?(?:{integer_part})(?:[{self.decimal_mark}]\d*)?(?:[eE][-+]?\d+)?"
        return f"read_formatted_number({text}, {quote_literal(pattern)}, {quote_literal(group)}, '{self.decimal_mark}')"


def detect_number_format(examples: Iterable[NumberExample], expects_comma: bool) -> NumberFormat:
    """Take the decimal mark of the unambiguous values. Without any, use the counts and `expects_comma`."""
    votes: Counter[str] = Counter()
    ambiguous: dict[tuple[str, bool], NumberExample] = {}  # By mark, and by whether it is a count.
    for example in examples:
        match = re.search(rf"[.,]?\d(?:[\d.,{GROUPING_SPACES}]*\d)?", example.value)
        if not match or not (marks := re.findall("[.,]", match[0])):
            continue
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", match[0]):
            ambiguous.setdefault((marks[0], example.is_count), example)
        else:
            votes[OTHER_MARK[marks[-1]] if marks.count(marks[-1]) > 1 else marks[-1]] += example.frequency
    if votes:
        return NumberFormat("," if votes[","] > votes["."] else ".", is_grouped=True)
    if not ambiguous:
        return NumberFormat("," if expects_comma else ".")
    if (",", True) in ambiguous:  # A count has no fraction, so its mark groups digits.
        return NumberFormat(".", is_grouped=True)
    if expects_comma and ((".", True) in ambiguous or (".", False) not in ambiguous):
        return NumberFormat(",", is_grouped=True)
    if not expects_comma and ambiguous.keys() == {(".", False)}:
        return NumberFormat()
    example = next(iter(ambiguous.values()))
    raise AmbiguousDecimalError(example.column, example.value)
