"""What a load did, as data and as text."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from ctrwh.core.formatting import format_count, join_words
from ctrwh.storage.load_record import LoadRecord

MAX_LISTED_ITEMS = 20


@dataclass
class LoadResult:
    path: Path
    status: str  # loaded, already loaded, unloaded (and so skipped, or just now) or refused.
    load_id: int | None = None
    kind: str | None = None  # performance, bids, hierarchy or predictions.
    platform: str | None = None
    report_kind: str | None = None
    sources: list[str] = field(default_factory=list)
    period_start: date | None = None
    period_end: date | None = None
    weeks: int = 0
    row_count: int = 0
    impressions: int | None = None
    clicks: int | None = None
    cost: dict[str, float] = field(default_factory=dict)  # By currency, with "" for one that is not named.
    conversions: float | None = None
    conversion_value: dict[str, float] = field(default_factory=dict)  # By currency.
    agreement: str | None = None  # Which of the file's own totals its rows agree with.
    hidden_impressions: int = 0
    hidden_clicks: int = 0
    hidden_cost: dict[str, float] = field(default_factory=dict)  # By currency.
    replaces: list[dict[str, Any]] = field(default_factory=list)  # Each has load_id, file, rows, impressions and cost.
    encoding: str | None = None  # None for a format that is not text.
    ignored_columns: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    error: str | None = None  # Why it was refused.
    is_truncated: bool = False  # Whether it was refused for ending early, as a file does that is still being copied.

    @classmethod
    def from_record(cls, path: Path, status: str, load: LoadRecord) -> LoadResult:
        values = {name: value for name, value in asdict(load).items() if name in cls.__dataclass_fields__}
        values |= {"replaces": [asdict(rows) for rows in load.replaces], "notices": list(load.notices)}
        return cls(path, status, **{name: value for name, value in values.items() if value is not None})

    def __str__(self) -> str:
        name = self.path.name
        if self.status == "refused":
            return f"Refused: {self.error}"
        if self.status == "already loaded":
            remedy = f"To read it with other options, first run `ctrwh unload {self.load_id}`."
            return f"{name} is already loaded, as load {self.load_id}. Nothing changed. {remedy}"
        if self.status == "unloaded":
            return f"{name} (load {self.load_id}) is unloaded. `ctrwh load` brings it back."
        if self.kind == "performance":
            lines = self._list_traffic_lines()
        else:
            lines = [("Read as", f"{self.kind}, {format_count(self.row_count, 'row')}")]
        if self.encoding:
            lines.insert(1, ("Encoding", self.encoding))
        if self.ignored_columns:
            remedy = " (store one with --keep COLUMN)" if self.kind == "performance" else ""
            lines.append(("Ignored", _join_items(self.ignored_columns) + remedy))
        lines += [("Note", notice) for notice in self.notices]
        return "\n".join([f"Loaded {name} as load {self.load_id}.", *(f"  {label:<9}{text}" for label, text in lines)])

    def _list_traffic_lines(self) -> list[tuple[str, str]]:
        impressions, clicks = self.impressions or 0, self.clicks or 0
        report_kind = (self.report_kind or "").replace("_", " ")
        period = f"{self.period_start} to {self.period_end}" if self.period_start else "none given"
        totals = [
            *(
                format_count(count, noun)
                for count, noun in ((self.row_count, "row"), (impressions, "impression"), (clicks, "click"))
            ),
            *_format_amounts("cost", self.cost),
        ]
        if self.conversions is not None:
            totals.append(
                f"{self.conversions:,.2f}".removesuffix(".00") + " conversion" + "s" * (self.conversions != 1)
            )
        lines = [
            ("Read as", f"{self.platform}, {report_kind}, source {', '.join(self.sources)}"),
            ("Period", period + (f", {format_count(self.weeks, 'week')}" if self.weeks else "")),
            ("Totals", ", ".join(totals + _format_amounts("value", self.conversion_value))),
            ("Checked", f"agrees with {self.agreement}" if self.agreement else "no total of its own confirms these"),
        ]
        measures = {
            "clicks": (self.hidden_clicks, clicks),
            "impressions": (self.hidden_impressions, impressions),
            "cost": (sum(self.hidden_cost.values()), sum(self.cost.values())),
        }
        if self.hidden_impressions or self.hidden_clicks:
            shares = [
                f"{hidden / (hidden + listed):.0%} of {name}"
                for name, (hidden, listed) in measures.items()
                if hidden > 0
            ]
            lines.append(("Hidden", f"{join_words(shares)} have no term, and count only in account_totals"))
        for replaced in self.replaces:
            rows = f"{format_count(replaced['rows'], 'row')} of load {replaced['load_id']} ({replaced['file']})"
            lines.append(("Replaced", f"{rows}, with {format_traffic(replaced['impressions'], replaced['cost'])}"))
        return lines


def format_traffic(impressions: int, cost: Mapping[str, float]) -> str:
    return " and ".join([format_count(impressions, "impression"), *_format_amounts("cost", cost)])


def _format_amounts(measure: str, amounts: Mapping[str, float]) -> list[str]:
    return [f"{measure} {amount:,.2f} {currency}".rstrip() for currency, amount in sorted(amounts.items())]


def _join_items(items: list[str]) -> str:
    omitted_count = len(items) - MAX_LISTED_ITEMS
    return ", ".join(items[:MAX_LISTED_ITEMS]) + (f" and {omitted_count:,} more" if omitted_count > 0 else "")
