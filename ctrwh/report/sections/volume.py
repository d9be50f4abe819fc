"""Figures 1 and 2 and table 1 of Regelson and Fain (2006), on the warehouse's data."""

from ctrwh.core.charts import Chart, Series, create_log_axis
from ctrwh.core.formatting import COUNT, P_VALUE, SHARE
from ctrwh.report.blocks import Block, Charts, Column, Section, Table
from ctrwh.report.data import ReportData, Row


def build_section(data: ReportData) -> Section | None:
    period = data.selection.period
    is_whole_period = data.selection.is_all_rows or (period and period.week)
    if (
        not is_whole_period
        or not data.has_impressions
        or not (volumes := data.read_rows("reporting.week_volumes", None))
    ):
        return None
    term_axis = create_log_axis([row["terms"] for row in volumes], "Terms")
    charts = [
        Chart(
            title,
            create_log_axis([row[key] for row in volumes], axis_title),
            term_axis,
            [Series([(row[key], row["terms"]) for row in volumes], style="dots")],
        )
        for title, key, axis_title in (
            ("How many terms had each volume", "volume", "Impressions"),
            ("The same, commonest volume first", "frequency_rank", "Rank of the volume's frequency"),
        )
    ]
    lead = "The figures of Regelson and Fain (2006), drawn from this period's rows in scope."
    blocks: list[Block] = [Charts(charts), _build_decile_table(data), _build_pair_table(data)]
    return Section("Volume", "Volume, position and CTR", lead, blocks)


def _build_decile_table(data: ReportData) -> Table:
    cells = data.read_rows("reporting.week_deciles", None)
    rows: dict[int, Row] = {}
    for cell in cells:
        rows.setdefault(cell["decile"], {"decile": cell["decile"]})[str(cell["position"] or 0)] = cell["relative_ctr"]
    columns = [
        Column(str(position), f"Position {position}" if position else "Any position", SHARE, style="heat")
        for position in sorted({cell["position"] or 0 for cell in cells})
    ]
    title = "CTR by volume and position, relative to the highest"
    first_column = Column("decile", "Volume decile, rarest first", COUNT)
    return Table("Deciles", "reporting.week_deciles", [first_column, *columns], list(rows.values()), title)


def _build_pair_table(data: ReportData) -> Table:
    rows = sorted(
        (row for row in data.read_rows("term_pair_tests", None) if row["p_value"] is not None),
        key=lambda row: (row["p_value"], row["position"] or 0, row["term_a"], row["term_b"]),
    )
    columns = [
        Column("term_a", "Term"),
        Column("term_b", "Other term"),
        Column("position", "Position", COUNT, "wide"),
        Column("advertisers_a", "Advertisers", COUNT, "wide"),
        Column("advertisers_b", "Other's advertisers", COUNT, "wide"),
        Column("p_value", "p-value", P_VALUE),
    ]
    title = "Do two terms' advertisers get different CTRs? Rank-sum tests over all loaded weeks"
    return Table("Term pairs", "term_pair_tests", columns, rows, title, 5)
