"""The terms that cost money and did not convert."""

from ctrwh.core.formatting import AMOUNT, COUNT, MONEY, SHARE, format_count
from ctrwh.report.blocks import Column, Section, Table
from ctrwh.report.columns import TERM_COLUMN
from ctrwh.report.data import ReportData


def build_section(data: ReportData) -> Section | None:
    if not data.has_measure("cost") or data.get_total("conversions") is None or data.is_tracking_broken:
        return None
    sums = data.sum_terms("reporting.wasted_spend")
    rows = data.read_rows("reporting.wasted_spend")
    if not any(row["average_conversions"] for row in rows):  # No term converted, or all did.
        return None
    share, chance_share = (cost / rows[0]["window_cost"] for cost in (sums["cost"], rows[0]["window_chance_cost"]))
    converted_ids = {row["term_id"] for row in data.read_rows("reporting/steps/later_conversions", None)}
    rows = [row | {"note": "Converted after this period" if row["term_id"] in converted_ids else None} for row in rows]
    columns = [
        TERM_COLUMN,
        Column("campaign", "Campaign", visibility="workbook"),
        Column("cost", "Cost", MONEY),
        Column("clicks", "Clicks", COUNT),
        Column("average_conversions", "Conversions at the average rate", AMOUNT, "wide"),
        Column("chance_of_none", "Chance of none", SHARE),
        Column("note", "Note", visibility="workbook"),
    ]
    lead = (
        f"{format_count(sums['terms'], 'term')} cost {data.format_money(sums['cost'])} and did not convert:"
        f" {SHARE(share)} of the spend{data.named_terms_phrase}."
        f" Chance alone would leave {SHARE(chance_share)} without a conversion."
    )
    note = (
        "Where the chance of none is high, an average term could as well have had none: it is too early to exclude it."
    )
    title = ", ".join(filter(None, ["Spend without conversions", str(data.selection.window or "")]))
    table = Table("No conversions", "reporting.wasted_spend", columns, rows, visible_row_count=5)
    return Section("No conversions", title, lead, [table, note])
