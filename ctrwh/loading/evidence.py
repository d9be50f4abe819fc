"""Whether two files hold the same traffic, judged by the rows that they have for the same days and slices.

A platform repeats its settled days almost exactly, and rows do not vanish from its last days, which may still grow.
Another account, another segment or another part of a log has other rows, or figures that differ both ways.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from ctrwh.core.formatting import format_count

MAX_WITHDRAWN_CLICKS = 10  # A platform may withdraw so many as invalid, with their rows.
MAX_NOISE_IMPRESSIONS = 5  # A difference of so few is never evidence.
MAX_MISSING_IMPRESSION_SHARE = 0.05  # Where rows are required not to vanish.
MAX_MISSING_ROW_SHARE = 0.1
MIN_TESTED_ROWS = 8  # For a test on the distribution of the differences.
MIN_CHI_SQUARE = 0.5  # Per row. Independent Poisson samples give 1, and overdispersed ones more.
MAX_RATE_RATIO = 3  # Between two downloads of nearly the same days.
MIN_ROLLING_IMPRESSIONS = 100


@dataclass(frozen=True)
class RowComparison:
    """Sums over some old rows, from the step replacement/row_comparison. A missing row has no counterpart."""

    row_count: int = 0
    missing_rows: int = 0
    decreased_rows: int = 0
    increased_rows: int = 0
    other_attribute_rows: int = 0
    impressions: float = 0
    missing_impressions: float = 0
    identical_impressions: float = 0
    decrease: float = 0
    increase: float = 0
    chi_square: float = 0
    clicks: float = 0
    missing_clicks: float = 0

    def __add__(self, other: RowComparison) -> RowComparison:
        return RowComparison(*(getattr(self, field.name) + getattr(other, field.name) for field in fields(self)))

    @property
    def matched_rows(self) -> int:
        return self.row_count - self.missing_rows

    @property
    def old_impressions(self) -> float:
        """The impressions of the old rows that have a counterpart."""
        return self.impressions - self.missing_impressions

    @property
    def new_impressions(self) -> float:
        """The impressions of those counterparts."""
        return self.old_impressions + self.increase - self.decrease

    @property
    def is_mostly_identical(self) -> bool:
        return self.identical_impressions >= self.impressions / 2 > 0

    @property
    def is_complete(self) -> bool:
        """Whether practically every old row has a counterpart."""
        return (
            self.missing_impressions <= MAX_MISSING_IMPRESSION_SHARE * self.impressions
            and self.missing_rows <= MAX_MISSING_ROW_SHARE * self.row_count
        )

    @property
    def is_independent_sample(self) -> bool:
        """Whether the figures differ in both directions, by as much as sampling would make them."""
        return (
            self.matched_rows >= MIN_TESTED_ROWS
            and min(self.decreased_rows, self.increased_rows) >= self.matched_rows / 5
            and self.chi_square >= MIN_CHI_SQUARE * self.matched_rows
        )


@dataclass(frozen=True)
class ComparisonContext:
    max_lost_share: float  # The setting load.most_lost.
    is_later_download: bool  # The new file ends after the old one.
    may_be_filtered: bool  # The new file has a dimension that the old one lacks, so it may hold only some values.
    is_untimed_log: bool  # Each row is one impression, with no time to tell it from another.
    max_growth: float  # The factor by which the old file's open days can have grown.


def find_restatement_conflict(settled: RowComparison, open_: RowComparison, context: ComparisonContext) -> str | None:
    """Return why the new rows are no restatement of the old ones, or None if they are one.

    `settled` compares the old file's earlier days, and `open_` its last ones. The reason continues "... but ".
    """
    total = settled + open_
    if conflict := _find_loss(total, context):
        return conflict
    if not total.impressions or settled.is_mostly_identical or total.is_mostly_identical:
        return None
    if total.other_attribute_rows == total.matched_rows:
        return "has other values in the kept columns"
    tested = settled if settled.impressions else open_
    tolerance = max(context.max_lost_share * tested.impressions, MAX_NOISE_IMPRESSIONS)
    is_close = tested.decrease + tested.increase <= tolerance
    if settled.impressions:
        is_restated = is_close and not tested.is_independent_sample
    elif context.is_untimed_log:
        is_restated = not tested.decrease and context.is_later_download
    elif context.is_later_download:
        is_restated = True
    else:
        is_growth = tested.decrease <= tolerance and tested.increase <= (context.max_growth - 1) * tested.impressions
        is_restated = is_growth and not tested.is_independent_sample
    if not is_restated:
        return f"has other figures: {_describe_change(tested)}"
    if not tested.is_complete and not (is_close and tested.matched_rows >= MIN_TESTED_ROWS):
        return f"lacks {format_count(tested.missing_rows, 'row')} and has other figures: {_describe_change(tested)}"
    return None


def find_rolling_conflict(rows: RowComparison, day_counts: Sequence[int]) -> str | None:
    """Return why two downloads of overlapping periods are not one account's, or None if they may be.

    `day_counts` are the days of the old period, of the new one, and of both.
    """
    old_days, new_days, shared_days = day_counts
    if rows.impressions < MIN_ROLLING_IMPRESSIONS:
        return None
    if rows.old_impressions / rows.impressions < shared_days / old_days / 2:
        return f"lacks the rows with {rows.missing_impressions / rows.impressions:.0%} of its impressions"
    rate_ratio = rows.new_impressions / new_days / (rows.old_impressions / old_days)
    if shared_days >= 0.75 * max(old_days, new_days) and not 1 / MAX_RATE_RATIO <= rate_ratio <= MAX_RATE_RATIO:
        return f"has other figures: {_describe_change(rows)}"
    return None


def _find_loss(total: RowComparison, context: ComparisonContext) -> str | None:
    net_decrease = max(total.decrease - total.increase, 0)
    has_shrunk = context.may_be_filtered or net_decrease > total.old_impressions / 2
    lost = total.missing_impressions + (net_decrease if has_shrunk else 0)
    max_share = min(context.max_lost_share, MAX_MISSING_IMPRESSION_SHARE if context.may_be_filtered else 1)
    if lost > max_share * total.impressions:
        impressions = format_count(round(total.impressions), "impression")
        return f"lacks {lost / total.impressions:.0%} of the {impressions} that it would replace"
    if total.missing_clicks > max(2 * context.max_lost_share * total.clicks, MAX_WITHDRAWN_CLICKS):
        clicks = format_count(round(total.clicks), "click")
        return f"lacks {total.missing_clicks / total.clicks:.0%} of the {clicks} that it would replace"
    return None


def _describe_change(rows: RowComparison) -> str:
    return (
        f"{rows.decreased_rows + rows.increased_rows:,} of {format_count(rows.matched_rows, 'shared row')} differ, "
        f"with {rows.new_impressions:,.0f} impressions in place of {rows.old_impressions:,.0f}"
    )
