"""The terms that cost most, earned most or are new; without costs, those with the most clicks."""

from ctrwh.core.formatting import COUNT, SIGNED_AMOUNT, format_count, quote_text
from ctrwh.report.blocks import Column, Section, Table
from ctrwh.report.columns import MEASURES, TERM_COLUMN, describe_volume_share, list_metric_columns
from ctrwh.report.data import ReportData, Row
from ctrwh.report.sections.alerts import format_conversions, list_highlighted_alerts
from ctrwh.report.sections.breakdown import MIN_NOTABLE_CHANGE

CAMPAIGN_COLUMN = Column("campaign", "Campaign", visibility="workbook")


def build_section(data: ReportData) -> Section | None:
    def build_table(model: str, name: str, title: str, visible_row_count: int, has_change: bool = True) -> Table:
        columns = [TERM_COLUMN, CAMPAIGN_COLUMN, *list_metric_columns(data, has_change)]
        return Table(name, model, columns, data.read_rows(model), title, visible_row_count)

    has_cost = data.has_measure("cost")
    if has_cost:
        tables = [build_table("reporting.costliest_terms", "Top terms", "Highest cost", 10)]
    else:
        tables = [build_table("reporting.top_terms", "Top terms", "Most clicks", 10)]
    if not tables[0].rows:
        return None
    converting: list[Row] = []
    if data.get_total("conversions") or data.get_total("conversion_value"):
        title = "Highest value" if data.get_total("conversion_value") else "Most conversions"
        tables.append(build_table("reporting.converting_terms", "Converting terms", title, 5))
        converting = list(tables[-1].rows)
        if {row["term"] for row in converting[:5]} <= {row["term"] for row in tables[0].rows[:10]}:
            tables[-1].visible_row_count = 0  # The first table shows them all.
    if data.selection.previous:
        if not has_cost:
            tables.append(_build_click_change_table(data))
        sums = data.sum_terms("reporting.new_terms")
        title = f"{format_count(sums['terms'], 'new term')}, with {describe_volume_share(data, sums)}"
        tables.append(build_table("reporting.new_terms", "New terms", title, 5, has_change=False))
    highlight = _describe_top_terms(data, tables[0].rows[0], converting[0] if converting else None)
    return Section(
        "Terms", "Terms", blocks=tables, highlights=["" if has_cost else _describe_click_driver(data), highlight]
    )


def _describe_click_driver(data: ReportData) -> str:
    """Return which term made a tenth or more of a notable change in clicks."""
    clicks = data.headline["clicks"]
    if abs(clicks["change"] or 0) < MIN_NOTABLE_CHANGE:
        return ""
    driver, change = data.read_row("reporting.click_changes"), clicks["observed"] - clicks["previous"]
    if driver.get("change", 0) / change < 0.1:
        return ""
    return (
        f"Clicks {'rose' if change > 0 else 'fell'} most for {quote_text(driver['term'])}, from"
        f" {COUNT(driver['previous_clicks'])} to {COUNT(driver['clicks'])}."
    )


def _build_click_change_table(data: ReportData) -> Table:
    columns = [
        TERM_COLUMN,
        Column("previous_clicks", "Clicks before", COUNT, "wide"),
        Column("clicks", "Clicks now", COUNT),
        Column(
            "change",
            "Change",
            SIGNED_AMOUNT,
            style="bar",
            get_tone=lambda row: MEASURES["clicks"].get_tone(row["change"]),
        ),
    ]
    rows = data.read_rows("reporting.click_changes")
    return Table("Click changes", "reporting.click_changes", columns, rows, "Most clicks gained or lost", 5)


def _describe_top_terms(data: ReportData, top_by_volume: Row, top_by_value: Row | None) -> str:
    """Describe the term with the highest cost or most clicks, and the one with the highest conversion value."""
    has_cost, sentences = data.has_measure("cost"), []
    if top_by_value:
        conversions = format_count(top_by_value["conversions"] or 0, "conversion")
        result = f"converted the most: {conversions}"
        if top_by_value["conversion_value"]:
            result = f"earned the most: {data.format_money(top_by_value['conversion_value'])}"
            result += f" from {conversions}" * bool(top_by_value["conversions"])
        if has_cost and top_by_value["term"] == top_by_volume["term"]:
            cost = data.format_money(top_by_value["cost"])
            return f"{quote_text(top_by_value['term'])} cost the most, {cost}, and also {result}."
        cost = f", for {data.format_money(top_by_value['cost'])} of spend" if top_by_value["cost"] else ""
        sentences.append(f"{quote_text(top_by_value['term'])} {result}{cost}.")
    cost_alerts = [alerts[0] for alerts in list_highlighted_alerts(data) if alerts[0]["metric"] == "cost"]
    period = data.selection.period  # An alert states one week's cost, which is the period's only if that is a week.
    is_stated = period and period.week and any(alert["term"] == top_by_volume["term"] for alert in cost_alerts)
    if has_cost and not is_stated:
        is_known = top_by_volume["conversions"] is not None and not data.is_tracking_broken
        result = f", for {format_conversions(top_by_volume['conversions'])}" if is_known else ""
        sentences.append(
            f"{quote_text(top_by_volume['term'])} cost the most: {data.format_money(top_by_volume['cost'])}{result}."
        )
    elif not has_cost and not top_by_value and top_by_volume["clicks"]:
        sentences.append(f"{quote_text(top_by_volume['term'])} had the most clicks: {COUNT(top_by_volume['clicks'])}.")
    return " ".join(sentences)
