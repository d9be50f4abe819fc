"""Dates as people and platforms spell them. A file has few, so Python parses them and SQL looks them up."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from functools import cache

from ctrwh.readers.platforms import get_languages

type DateRange = tuple[date, date]  # The first and the last day.

MIN_YEAR, MAX_YEAR = 1990, 2099
SPREADSHEET_EPOCH = date(1899, 12, 30)

MONTH = r"[^\W\d_]{3,}\.?"
DAY = r"\d\d?(?:st|nd|rd|th|er|\.)?"
GAP = r"(?: de |[ -]|, )"
YEAR_MONTH = r"(?P<year>\d{4})(?:[-/]|\. ?| ?[年년] ?)(?P<month>\d\d?)"
DAY_AND_MONTH_NUMBERS = r"(?P<first>\d\d?)(?P<mark>[-/]|\. ?)(?P<second>\d\d?)(?P=mark)(?P<year>\d{4}|\d\d)"
FORMATS = (
    rf"{YEAR_MONTH}(?:[-/]|\. ?| ?[月월] ?)(?P<day>\d\d?)(?: ?[日일]|\.)?",
    DAY_AND_MONTH_NUMBERS,
    rf"(?P<day>{DAY}){GAP}(?P<month>{MONTH}){GAP}(?P<year>\d{{4}}|\d\d)(?: ?[гr]\.?)?",
    rf"(?P<month>{MONTH}) (?P<day>{DAY}),? ?(?<!\d)(?P<year>\d{{4}})",
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
)
TIME = r"(?:t|,? +)\d\d?:\d\d.*|\|\d.*"  # Microsoft writes the hour after a bar.
DECISIVE_VOTES = 1000  # A number above 12 outweighs any convention.


class AmbiguousDateError(Exception):
    """Raised with a date that can be read both day first and month first."""


def get_week_start(day: date, first_weekday: int) -> date:
    return day - timedelta((day.weekday() - first_weekday) % 7)


def detect_date_order(texts: Iterable[str]) -> str | None:
    """Return dmy or mdy, if a date in `texts` settles it. Dates with points are day first by convention."""
    votes: Counter[str] = Counter()
    for text in texts:
        for match in _compile_formats()[1].finditer(text):
            first, second = int(match["first"]), int(match["second"])
            if first > 12 >= second:
                votes["dmy"] += DECISIVE_VOTES
            elif second > 12 >= first:
                votes["mdy"] += DECISIVE_VOTES
            elif match["mark"].startswith(".") and second <= 12 and not votes["mdy"]:
                votes["dmy"] += 1
    return max(("dmy", "mdy"), key=votes.__getitem__) if votes else None


def detect_order_within(texts: Sequence[str], period: DateRange) -> str | None:
    """Return dmy or mdy, if only one puts every date in `period`. A week's label may come before the period's start."""
    first, last = period[0] - timedelta(6), period[1]
    orders = [
        order
        for order in ("dmy", "mdy")
        if all(first <= day <= last for text in texts if (day := parse_date(text, order)))
    ]
    return orders[0] if len(orders) == 1 else None


def parse_date(text: str, order: str | None) -> date | None:
    """Parse a cell's date, with or without a weekday before it and a time after it."""
    text = re.sub(TIME, "", _normalize_text(text))
    if re.fullmatch(r"[3-7]\d{4}(\.\d+)?", text):
        return _check_year(SPREADSHEET_EPOCH + timedelta(int(float(text))))
    for candidate in (text, re.sub(r"^[^\W\d_]+\.?,? ", "", text)):
        for pattern in _compile_formats():
            if (match := pattern.fullmatch(candidate)) and (day := _convert_match(match, order)):
                return day
    return None


def parse_iso_week(text: str) -> DateRange | None:
    if not (match := re.fullmatch(r"(\d{4})-?w(\d\d?)", _normalize_text(text))):
        return None
    try:
        monday = _check_year(date.fromisocalendar(int(match[1]), int(match[2]), 1))
    except ValueError:
        return None
    return (monday, monday + timedelta(6)) if monday else None


def parse_month(text: str, order: str | None) -> DateRange | None:
    """Parse a month such as `February 2026`, `2026-02`, `02/2026` or `2026年2月`, or any date in it."""
    text = _normalize_text(text)
    if match := re.fullmatch(rf"{YEAR_MONTH}(?: ?[月월]|\.)?", text) or re.fullmatch(
        r"(?P<month>\d\d?)[-/.](?P<year>\d{4})", text
    ):
        text = f"{match['year']}-{match['month']}-1"
    day = parse_date(text, order) or parse_date(f"1 {text}", order)
    return get_month_range(day) if day else None


def get_month_range(day: date) -> DateRange:
    first = day.replace(day=1)
    return first, (first + timedelta(31)).replace(day=1) - timedelta(1)


def parse_date_range(text: str, order: str | None) -> DateRange | None:
    """Parse the two dates in a text such as `January 17, 2024 - February 15, 2024` or `Jan 17 – Feb 15, 2024`."""
    text = _normalize_text(text)
    if short := re.search(rf"({MONTH}) (\d\d?) ?[-–—] ?({MONTH} )?(\d\d?), (\d{{4}})", text):
        text = f"{short[1]} {short[2]}, {short[5]} - {short[3] or short[1] + ' '}{short[4]}, {short[5]}"
    for pattern in _compile_formats()[:-1]:
        days = [day for match in pattern.finditer(text) if (day := _convert_match(match, order))]
        if len(days) == 2 and days[0] <= days[1]:
            return days[0], days[1]
    return None


@cache
def _compile_formats() -> list[re.Pattern[str]]:
    return [re.compile(rf"(?<!\d){date_format}(?!\d)") for date_format in FORMATS]


def _convert_match(match: re.Match[str], order: str | None) -> date | None:
    if "first" in match.groupdict():
        first, second = int(match["first"]), int(match["second"])
        if order is None and first != second and 0 < min(first, second) <= max(first, second) <= 12:
            raise AmbiguousDateError(match[0])
        month, day = (first, second) if order == "mdy" else (second, first)
    else:
        name = match["month"].rstrip(".")
        month, day = int(name) if name.isdecimal() else _find_month(name), int(re.sub(r"\D", "", match["day"]))
    year = int(match["year"])
    try:
        return _check_year(date(year + 2000 if year < 100 else year, month, day))
    except ValueError:
        return None


def _check_year(day: date) -> date | None:
    return day if MIN_YEAR <= day.year <= MAX_YEAR else None


def _normalize_text(text: str) -> str:
    return " ".join(text[:500].lower().split())


def _find_month(name: str) -> int:
    """Return the number of a month's name in the first language that has it, or 0."""
    month_numbers = (_get_month_numbers(language.locale) for language in get_languages())
    return next((numbers[name] for numbers in month_numbers if name in numbers), 0)


@cache
def _get_month_numbers(locale: str) -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        name.lower().rstrip("."): number
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, context, locale).items()
    }
