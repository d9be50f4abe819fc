"""The options that control reading, and the limits on input."""

import codecs
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from ctrwh.core.errors import UsageError
from ctrwh.readers.dates import DateRange, parse_date_range
from ctrwh.readers.platforms import get_column_keys, list_layouts

MAX_COLUMNS = 1_000
MAX_CELL_LENGTH = 10_000
MAX_LINE_LENGTH = 1_000_000
MAX_WORKBOOK_BYTES = 1_000_000_000  # Unpacked. Neither a workbook nor a JSON document can be streamed.
MAX_JSON_DOCUMENT_BYTES = 250_000_000


@dataclass(frozen=True)
class ReadOptions:
    """The options of `ctrwh load` that say how to read a file. An invalid one raises `UsageError`."""

    columns: Mapping[str, str] = field(default_factory=dict)  # --map: our column to the file's; "" ignores one.
    keep: Sequence[str] = ()
    layout: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    dates: str = "auto"
    decimal: str = "auto"
    period: DateRange | None = None
    currency: str | None = None
    max_unpacked_bytes: float = 50e9

    def __post_init__(self) -> None:
        for column in self.columns:
            if column not in (known := [*get_column_keys("plain"), "source"]):
                raise UsageError(
                    f"--map takes OURS=THEIRS, and {column!r} is not one of our columns: {', '.join(known)}."
                )
        if self.layout and self.layout not in list_layouts():
            raise UsageError(f"--layout takes {' or '.join(list_layouts())}, not {self.layout!r}.")
        if self.currency is not None and not re.fullmatch("[A-Za-z]{3}", self.currency):
            raise UsageError(f"--currency takes a three-letter code, such as USD, not {self.currency!r}.")
        try:
            "".encode(codecs.lookup(self.encoding or "utf-8").name)
        except LookupError:
            raise UsageError(f"There is no encoding {self.encoding!r}. Try utf-8, utf-16 or cp1252.") from None


def parse_period(period: Sequence[date | str]) -> DateRange:
    """Parse the first and last day that --period gives."""
    text = " to ".join(str(day) for day in period)
    date_range = parse_date_range(text, "dmy") if all(str(day)[:4].isdigit() for day in period) else None
    if date_range is None:
        raise UsageError(f"--period takes a first and a last day, such as 2026-02-02 2026-02-08, not {text}.")
    return date_range
