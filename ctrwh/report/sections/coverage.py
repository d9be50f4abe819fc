"""The checks that gave a warning, and how fully the weeks and sources are covered."""

from ctrwh.core.formatting import COUNT, DATE, MONEY, SHARE, format_count
from ctrwh.core.text import sanitize_text
from ctrwh.report.blocks import Column, Section, Table
from ctrwh.report.caveats import read_check_results
from ctrwh.report.data import ReportData


def build_section(data: ReportData) -> Section | None:
    checks = read_check_results(data.session, data)
    failures = [
        {
            "name": check["check"].replace("_", " ").capitalize(),
            "concerns": "This period" if check["is_relevant"] else "Other weeks",
            "note": sanitize_text(check["message"], single_line=True),
        }
        for check in checks
        if not check["success"]
    ]
    check_columns = [
        Column("name", "Check"),
        Column("concerns", "Concerns"),
        Column("note", "Finding", visibility="workbook"),
    ]
    week_columns = [
        Column("week", "Week of", DATE),
        Column("days_covered", "Days covered", COUNT),
        Column("sources", "Sources", COUNT, "wide"),
        Column("impressions", "Impressions", COUNT, "wide"),
        Column("clicks", "Clicks", COUNT),
        Column("cost", "Cost", MONEY),
    ]
    weeks = [row | {"note": "" if row["complete"] else "Incomplete"} for row in data.read_rows("reporting.coverage")]
    source_columns = [
        Column("source", "Source"),
        Column("scope", "Scope of the predictions"),
        Column("scope_share", "Impressions in scope", SHARE, "wide"),
        Column("hidden_share", "Clicks on unnamed terms", SHARE),
        Column("currencies", "Currency", visibility="wide"),
    ]
    tables = [
        Table("Checks", "check_results", check_columns, failures, "Warnings"),
        Table("Weeks", "reporting.coverage", week_columns, weeks, "Weeks, named terms only", 4),
        Table("Source scopes", "sources", source_columns, data.sources, "Sources"),
    ]
    lead = f"{len(checks) - len(failures)} of {format_count(len(checks), 'check')} passed." if checks else ""
    return Section("Data", "Checks and coverage", lead, tables)
