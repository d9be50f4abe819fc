"""The words and clusters whose terms are clicked more or less often than average ones."""

from ctrwh.core.formatting import AMOUNT, COUNT, RATE, SIGNED_AMOUNT
from ctrwh.report.blocks import Column, Section, Table
from ctrwh.report.columns import MEASURES
from ctrwh.report.data import ReportData

EVIDENCE_NOTES = {"few terms": "A few terms make most of the gap", "may be chance": "May be chance"}


def build_section(data: ReportData) -> Section | None:
    """Return the section only for accounts without conversions, which have no better measure of a word."""
    if not data.has_impressions or data.has_measure("conversions"):
        return None
    columns = [
        Column("label", "Word or cluster"),
        Column("kind", "Kind", visibility="wide"),
        Column("evidence", "Evidence", visibility="workbook"),
        Column("terms", "Terms", COUNT, "wide"),
        Column("ctr", "CTR", RATE, "wide"),
        Column("clicks", "Clicks", COUNT),
        Column("average_clicks", "Expected", AMOUNT),
        Column(
            "extra_clicks",
            "Difference",
            SIGNED_AMOUNT,
            style="bar",
            get_tone=lambda row: MEASURES["clicks"].get_tone(row["extra_clicks"]),
        ),
    ]
    rows = [row | {"note": EVIDENCE_NOTES.get(row["evidence"])} for row in data.read_rows("reporting.standouts")]
    title = ", ".join(filter(None, ["CTR by word and cluster", str(data.selection.window or "")]))
    lead = "Their terms got more or fewer clicks than average terms would in the same positions."
    return Section("Words", title, lead, [Table("Words and clusters", "reporting.standouts", columns, rows)])
