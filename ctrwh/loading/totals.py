"""What a file's rows add up to, and whether that agrees with the totals that the file states."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from ctrwh.core.formatting import format_count
from ctrwh.readers import (
    HIDDEN,
    NOTE_PREFIX,
    TOTAL_PREFIX,
    format_value,
    get_account_total_rank,
    is_detail_total,
    is_footer,
    is_hidden_total,
    parse_row_count,
)

type Counts = tuple[int, int]  # Impressions and clicks.
MEASURES = ("impressions", "clicks", "cost", "conversions", "conversion_value")


@dataclass(frozen=True)
class RowGroup:
    """A row of the step summaries/row_groups."""

    load_id: int
    source: str
    week: date | None
    period_start: date | None
    period_end: date | None
    currency: str | None
    channel: str | None
    aside: str | None
    advertiser: str | None
    campaign: str | None
    segment: str | None
    row_count: int
    impressions: int
    clicks: int
    cost: float | None
    conversions: float | None
    conversion_value: float | None
    positioned_rows: int
    unclicked_rows: int
    small_rows: int
    max_impressions: int
    max_clicks: int


@dataclass
class Reconciliation:
    listed: list[RowGroup]  # The rows with a term.
    hidden: list[RowGroup] = field(default_factory=list)
    account_totals: list[RowGroup] = field(default_factory=list)
    agreements: list[str] = field(default_factory=list)
    disagreements: list[str] = field(default_factory=list)
    is_truncated: bool = False  # Whether the rows fall short of what the file states.
    notices: list[str] = field(default_factory=list)


def sum_counts(groups: Sequence[RowGroup]) -> Counts:
    return sum(group.impressions for group in groups), sum(group.clicks for group in groups)


def sum_by_currency(amounts: Iterable[tuple[str | None, float | None]]) -> dict[str, float]:
    """Sum pairs of currency and amount, with "" for a currency that is not named."""
    totals: dict[str, float] = defaultdict(float)
    for currency, amount in amounts:
        if amount is not None:
            totals[currency or ""] += amount
    return dict(totals)


def reconcile_totals(groups: Sequence[RowGroup], titles: Sequence[str] = ()) -> Reconciliation:
    """Classify the rows without a term, and compare the others with the file's total rows and row count."""
    result = Reconciliation([group for group in groups if group.aside is None])
    by_label: dict[tuple[str, bool], list[RowGroup]] = defaultdict(list)
    for group in groups:  # One label may have a total for each day and another for the whole file.
        if group.aside == HIDDEN:
            by_label[HIDDEN, group.period_start is not None].append(group)
        elif group.aside and group.aside.startswith(TOTAL_PREFIX):
            by_label[group.aside.removeprefix(TOTAL_PREFIX), group.period_start is not None].append(_count_once(group))

    hidden_totals: dict[str, list[RowGroup]] = {}
    account_totals: dict[int, list[RowGroup]] = {}
    stated_totals: list[tuple[str, Counts]] = []
    for (label, _), rows in sorted(by_label.items(), key=lambda item: item[0]):  # Dated totals come last, and win.
        may_be_total = not any(row.campaign or row.channel == "organic" for row in rows)  # Else it is traffic.
        if label == HIDDEN and may_be_total and sum_counts(rows) == sum_counts(result.listed):
            stated_totals.append(("a row with no term", sum_counts(rows)))
        elif label == HIDDEN:
            result.hidden += rows
        elif is_hidden_total(label):
            hidden_totals[label] = rows
        else:
            stated_totals.append((label, sum_counts(rows)))
            if (rank := get_account_total_rank(label)) is not None:
                account_totals[rank] = rows
    result.hidden += [group for rows in hidden_totals.values() for group in rows]
    result.account_totals = account_totals[min(account_totals)] if account_totals else []
    _compare_totals(result, stated_totals)
    _compare_row_count(result, groups, titles)
    return result


def is_clicked_only(listed: Sequence[RowGroup], platform_omits_unclicked: bool) -> bool:
    """Return whether rows without a click seem to be omitted. Most small rows of a complete report have none."""
    unclicked_rows = sum(group.unclicked_rows for group in listed)
    if platform_omits_unclicked:
        return unclicked_rows < sum(group.row_count for group in listed) / 2
    small_rows = sum(group.small_rows for group in listed)
    return small_rows >= 20 and unclicked_rows <= small_rows / 20


def _count_once(total: RowGroup) -> RowGroup:
    """Halve a total that the file gives twice: a report by device has each one whole, and again for each device."""
    if not total.impressions + total.clicks or sum_counts([total]) != (2 * total.max_impressions, 2 * total.max_clicks):
        return total
    amounts = {name: getattr(total, name) and getattr(total, name) / 2 for name in MEASURES[2:]}
    return replace(total, impressions=total.max_impressions, clicks=total.max_clicks, **amounts)


def _compare_totals(result: Reconciliation, stated_totals: Sequence[tuple[str, Counts]]) -> None:
    """The rows must add up to one of the totals, if any of those is a total of the rows and not of the account."""
    listed = sum_counts(result.listed)
    totals = sorted(stated_totals, key=lambda total: (not is_detail_total(total[0]), total[1], total[0]))
    detail_totals = [total for total in totals if is_detail_total(total[0])]
    if labels := [label for label, counts in totals if counts in (listed, sum_counts(result.listed + result.hidden))]:
        result.agreements.append(f"its own total, {format_value(labels[0])}")
    elif detail_totals:
        label, (impressions, clicks) = min(detail_totals, key=lambda total: abs(total[1][0] - listed[0]))
        result.is_truncated = listed[0] < impressions
        result.disagreements.append(
            f"its rows add up to {format_count(listed[0], 'impression')} and {format_count(listed[1], 'click')}, "
            f"but its row {format_value(label)} says {impressions:,} and {clicks:,}"
        )
    elif totals and not result.account_totals:
        result.notices.append(
            f"Skipped total rows that are not the sum of its own, such as {format_value(totals[0][0])}."
        )


def _compare_row_count(result: Reconciliation, groups: Sequence[RowGroup], titles: Sequence[str]) -> None:
    notes = [
        (group.aside.removeprefix(NOTE_PREFIX), group.row_count)
        for group in groups
        if group.aside and group.aside.startswith(NOTE_PREFIX) and group.aside != NOTE_PREFIX
    ]
    lines = [*((title, 1) for title in titles), *notes]
    if stated_counts := [count * repeats for line, repeats in lines if (count := parse_row_count(line)) is not None]:
        row_count = sum(group.row_count for group in groups if group.aside in (None, HIDDEN))
        if row_count < sum(stated_counts):
            result.is_truncated = True
            result.disagreements.append(
                f"it says that it has {format_count(sum(stated_counts), 'row')}, and has {row_count:,}"
            )
        elif row_count == sum(stated_counts):
            result.agreements.append(f"its count of {format_count(row_count, 'row')}")
    if skipped := sorted({note for note, _ in notes if not is_footer(note)}):
        result.notices.append(
            f"Skipped {format_count(len(skipped), 'line')} with no counts, such as {format_value(skipped[0])}."
        )
