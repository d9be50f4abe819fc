"""How well each method predicted CTR."""

from ctrwh.core.formatting import SCORE
from ctrwh.report.blocks import Column, Section, Table
from ctrwh.report.data import ReportData

ERROR_BUCKETS = {"mean_error": "all", "error_b1": "B1", "error_b2": "B2", "error_b3": "B3", "error_novel": "novel"}


def build_section(data: ReportData) -> Section | None:
    if not (methods := [row for row in data.read_rows("reporting.method_table") if row["coverage"] == 1]):
        return None
    keys = [*ERROR_BUCKETS, "deviance", "week_deviance"]
    lowest = {key: min((row[key] for row in methods if row[key] is not None), default=None) for key in keys}
    rows = [
        row | {"label": f"{row['method']}. {row['name']}", "marked": [key for key in keys if row[key] == lowest[key]]}
        for row in methods
    ]
    columns = [
        Column("label", "Method"),
        Column("deviance", "Deviance", SCORE),
        Column("week_deviance", "Deviance this week", SCORE),
        Column("calibration", "Calibration", SCORE, "wide"),
        *(Column(key, f"Error, {bucket}", SCORE, "wide") for key, bucket in ERROR_BUCKETS.items()),
    ]
    best = min(methods, key=lambda row: row["deviance"])
    lead = f"Over all loaded weeks, method {best['method']} ({best['name']}) has the lowest deviance."
    note = (
        "Lower is better, and calibration is best at 1. The error is Regelson and Fain's, which rewards guessing low."
        " B1, B2 and B3 had up to 10, up to 50 and over 50 impressions the week before, and novel terms none. Method 11"
        " also reads where the week's impressions were served. The command evaluate says which gaps may be chance."
    )
    table = Table("Methods", "reporting.method_table", columns, rows, visible_row_count=20)
    return Section("Methods", "How the predictions did", lead, [table, note])
