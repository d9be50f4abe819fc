"""The forecast that was issued for the week after the report's."""

from datetime import timedelta

from ctrwh.core.formatting import AMOUNT, COUNT, RATE, format_date_range
from ctrwh.report.blocks import Column, Section, Table
from ctrwh.report.columns import TERM_COLUMN
from ctrwh.report.data import ReportData


def build_section(data: ReportData) -> Section | None:
    period = data.selection.period
    if not (period and period.week) and not data.is_latest:
        return None
    columns = [
        TERM_COLUMN,
        Column("ctr", "CTR", RATE),
        Column("ctr_low", "CTR from", RATE, "wide"),
        Column("ctr_high", "CTR to", RATE, "wide"),
        Column("expected_impressions", "Impressions", COUNT, "wide"),
        Column("expected_clicks", "Clicks", AMOUNT),
        Column("clicks_low", "Clicks from", COUNT, "wide"),
        Column("clicks_high", "Clicks to", COUNT, "wide"),
    ]
    lead = "Each term's true CTR, estimated from its own clicks and from related terms'."
    if total := data.read_row("reporting.next_week"):
        lead = (
            f"For {format_date_range(total['week'], total['week'] + timedelta(days=6))}, expect about"
            f" {COUNT(total['expected_clicks'])} clicks from the known terms in scope. Other traffic comes on top."
        )
    table = Table("Forecast", "reporting.next_week_terms", columns, data.read_rows("reporting.next_week_terms"))
    scope = next(row["caveat"] for row in data.read_rows("caveats") if row["topic"] == "scope")
    note = f"Ranges are 90% intervals. {scope}"
    return Section("Forecast", "Next week's forecast", lead, [table, note]) if table.rows else None
