"""Numbers, dates and lists as text for people: the one formatter of the report, the charts and messages."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from ctrwh.core.text import sanitize_text

MAX_TEXT_LENGTH = 120
MISSING_VALUE = "–"


def format_number(value: float, decimals: int = 0, signed: bool = False) -> str:
    """Return `value` with thousands separators and a true minus sign. A value that rounds to zero has no sign."""
    digits = f"{abs(value):,.{decimals}f}"
    if not digits.strip("0."):
        return digits
    return ("−" if value < 0 else "+" * signed) + digits


def format_amount(value: float, signed: bool = False) -> str:
    """Return a count that may be fractional, with one decimal below 10."""
    return format_number(value, 1 if abs(value) < 10 and round(value, 1) != round(value) else 0, signed)


def format_money(value: float, signed: bool = False) -> str:
    """Return an amount of money for a sentence or a card, with two decimals below 100."""
    return format_number(value, 2 if 0 < abs(value) < 100 else 0, signed)


def format_percent(share: float, decimals: int, signed: bool = False) -> str:
    """Return the fraction `share` as a percentage."""
    return format_number(100 * share, decimals, signed) + "%"


def format_compact(value: float) -> str:
    """Return `value` to four significant digits with a magnitude suffix: 1.2M, 35k, 0.5."""
    magnitudes = ((1e9, "B"), (1e6, "M"), (1e3, "k"))
    magnitude, suffix = next((pair for pair in magnitudes if abs(value) >= pair[0]), (1, ""))
    return f"{value / magnitude:.4g}{suffix}".replace("-", "−")


def format_count(count: float, noun: str, plural: str = "") -> str:
    """Return `count` followed by `noun` in the matching number. `plural` defaults to `noun` + "s"."""
    digits = format_amount(count)
    return f"{digits} {noun if digits == '1' else plural or noun + 's'}"


def format_date_range(start: date, end: date) -> str:
    """Return the days from `start` to `end` inclusive, with no month or year repeated: 5–11 January 2026."""
    end_text = f"{end.day} {end:%B %Y}"
    if start == end:
        return end_text
    if start.year != end.year:
        return f"{start.day} {start:%B %Y} – {end_text}"
    return f"{start.day}–{end_text}" if start.month == end.month else f"{start.day} {start:%B} – {end_text}"


def truncate_text(text: object) -> str:
    """Return `text` on one line, sanitised, and cut to MAX_TEXT_LENGTH characters."""
    line = sanitize_text(str(text), single_line=True)
    return line if len(line) <= MAX_TEXT_LENGTH else line[: MAX_TEXT_LENGTH - 1] + "…"


def quote_text(text: str) -> str:
    """Return a user's `text`, truncated, in typographic quotation marks."""
    return f"“{truncate_text(text)}”"


def join_words(items: Sequence[str]) -> str:
    """Return `items` as an English list: a, b and c."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


@dataclass(frozen=True)
class Format:
    """A value's format as text, and the equivalent Excel number format. Calling it formats None and NaN as a dash."""

    format_value: Callable[[Any], str]
    excel_format: str = "@"

    @property
    def is_text(self) -> bool:
        return self.excel_format == "@"

    def __call__(self, value: Any) -> str:
        is_missing = value is None or (isinstance(value, float) and math.isnan(value))
        return MISSING_VALUE if is_missing else self.format_value(value)


TEXT = Format(truncate_text)
DATE = Format(lambda day: f"{day.day} {day:%b %Y}", "yyyy-mm-dd")
COUNT = Format(format_number, "#,##0")
AMOUNT = Format(format_amount, "#,##0.0")
SIGNED_AMOUNT = Format(lambda value: format_amount(value, signed=True), "+#,##0.0;-#,##0.0;0")
MONEY = Format(lambda value: format_number(value, 2), "#,##0.00")
SIGNED_MONEY = Format(lambda value: format_number(value, 2, signed=True), "+#,##0.00;-#,##0.00;0")
RATIO = Format(lambda value: format_number(value, 2), "0.00")
RATE = Format(lambda value: "<0.01%" if 0 < value < 5e-5 else format_percent(value, 2), "0.00%")
SHARE = Format(lambda value: format_percent(value, 1 if 0 < value < 0.095 else 0), "0.0%")
CHANGE = Format(lambda value: format_percent(value, 1 if abs(value) < 0.095 else 0, signed=True), "+0.0%;-0.0%;0%")
PERCENTAGE_POINTS = Format(lambda value: format_number(100 * value, 3, signed=True), "+0.000%;-0.000%;0%")
SCORE = Format(lambda value: format_number(value, 3), "0.000")
P_VALUE = Format(lambda value: "<0.001" if value < 0.001 else format_number(value, 3), "0.0000")
