"""The actions to take this week."""

from ctrwh.core.formatting import AMOUNT, COUNT, MONEY, Format
from ctrwh.recommendations.notes import (
    describe_accounts,
    describe_action,
    describe_reason,
    describe_totals,
    format_probability,
)
from ctrwh.report.blocks import Column, Section, Table
from ctrwh.report.data import ReportData


def build_section(data: ReportData) -> Section | None:
    if not data.is_latest or not data.has_measure("cost") or data.get_total("conversions") is None:
        return None
    prefix = "slice." if data.is_slice else ""
    accounts = data.read_rows(f"{prefix}recommendation_status", None)
    actions = data.read_rows(f"{prefix}recommendations", None)
    notes = describe_accounts(accounts)
    if not any(account["status"] == "ready" for account in accounts):
        return Section("Actions", "What to do this week", " ".join(notes))
    columns = [
        Column("instruction", "Action", compute=describe_action),
        *([Column("advertiser", "Advertiser", visibility="wide")] if len(accounts) > 1 else []),
        Column("campaign", "Campaign", visibility="wide"),
        Column("ad_group", "Ad group"),
        Column("term", "Term", visibility="workbook"),
        Column("match_type", "Match type", visibility="workbook"),
        Column("suggested_bid", "Suggested bid", MONEY, "workbook"),
        Column("clicks", "Clicks", COUNT, "workbook"),
        Column("cost", "Cost", MONEY, "workbook"),
        Column("conversions", "Conversions", AMOUNT, "workbook"),
        Column("probability", "Probability", Format(format_probability, "0%"), "wide"),
        Column("weekly_impact", "Gain a week", MONEY),
        Column("reason", "Reason", Format(str), "workbook"),
    ]
    rows = [action | dict.fromkeys(("reason", "note"), describe_reason(action)) for action in actions]
    table = Table("Actions", "recommendations", columns, rows, visible_row_count=5, in_summary=True)
    totals = describe_totals(actions, accounts)
    return Section("Actions", "What to do this week", totals, [table, " ".join(notes)], [totals] if actions else [])
