"""The latest auction replay."""

from ctrwh.auction.figures import build_tradeoff_chart
from ctrwh.auction.presentation import describe_run, describe_verdict
from ctrwh.auction.results import read_latest_summary
from ctrwh.core.formatting import MONEY, Format, format_percent
from ctrwh.report.blocks import Block, Charts, Column, Section, Table
from ctrwh.report.data import ReportData

LIFT = Format(lambda lift: format_percent(lift, 2, signed=True), "+0.00%;-0.00%;0%")


def build_section(data: ReportData) -> Section | None:
    if (summary := read_latest_summary(data.session)) is None:
        return None
    columns = [
        Column("label", "Setting"),
        Column("expected_equilibrium_revenue", "Equilibrium revenue", MONEY, "wide"),
        Column("equilibrium_revenue_lift", "Revenue against plain GSP", LIFT),
        Column("equilibrium_efficiency", "Efficiency", MONEY, "wide"),
        Column("equilibrium_efficiency_lift", "Efficiency against plain GSP", LIFT),
        Column("expected_revenue", "Revenue with fixed bids (upper bound)", MONEY, "wide"),
        Column("revenue_lift", "That against plain GSP", LIFT),
    ]
    lead = " ".join([*describe_verdict(summary), *describe_run(summary.run)])
    table = Table("Replay", "replay_summary", columns, summary.settings)
    blocks: list[Block] = [Charts([build_tradeoff_chart(summary)]), table, summary.run["caveats"]]
    return Section("Replay", "The latest auction replay", lead, blocks)
