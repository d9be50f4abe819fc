"""Alerts: the changes that are too large for noise."""

from collections.abc import Sequence

from ctrwh.core.formatting import (
    AMOUNT,
    COUNT,
    DATE,
    P_VALUE,
    SHARE,
    SIGNED_MONEY,
    format_count,
    format_money,
    quote_text,
    truncate_text,
)
from ctrwh.report.blocks import Column, Section, Table, Tone
from ctrwh.report.columns import MEASURES
from ctrwh.report.data import ReportData, Row
from ctrwh.report.sections.breakdown import find_driver_campaign

MAX_HIGHLIGHTS = 2
MIN_HIGHLIGHT_SHARE = 0.01  # Of the period's cost, for the impact of an alert on the first screen.
METRIC_NAMES = {"conversion_rate": "conversion rate", "impressions": "impressions", "cost": "spend"}


def build_section(data: ReportData) -> Section | None:
    if not (alerts := data.read_rows("reporting.period_alerts")):
        if not data.is_incomplete and data.read_row("reporting/steps/test_count")["tests"]:
            return Section("", "", highlights=["No single term moved beyond its usual variation."])
        return None
    columns = [
        Column("label", "Term or campaign"),
        Column("subject", "Kind", visibility="workbook"),
        Column("campaign", "Campaign", visibility="workbook"),
        Column("week", "Week of", DATE, "workbook"),
        Column("change", "Change", get_tone=_get_tone),
        Column("observed", "Observed", AMOUNT),
        Column("expected", "Expected", AMOUNT),
        Column("cost_impact", "Cost impact", SIGNED_MONEY, "wide"),
        *([] if data.is_for_client else [Column("q_value", "q-value", P_VALUE, "workbook")]),
    ]
    rows = [_build_row(data, alert) for alert in alerts]
    table = Table("Alerts", "reporting.period_alerts", columns, rows, visible_row_count=6, in_summary=True)
    notes = []
    if any(alert["cost_impact"] is not None for alert in alerts):
        notes.append(
            "Cost impact is the change in spend, or else the usual cost of the clicks, conversions or impressions"
            " that were gained or lost."
        )
    if not data.is_for_client:
        notes.append(
            f"On average at most {100 * data.settings.report.false_discovery_rate:g}% of a week's alerts are noise."
        )
    highlights = [_describe_subject(data, group) for group in list_highlighted_alerts(data)]
    lead = "Changes beyond the usual week-to-week variation."
    return Section("Alerts", "Alerts", lead, [table, " ".join(notes)], highlights)


def list_highlighted_alerts(data: ReportData) -> list[list[Row]]:
    """Return the alerts of each subject that the first screen names: the first term, then others, clusters last."""
    driver = find_driver_campaign(data) or {}
    groups: dict[tuple[object, ...], list[Row]] = {}
    for alert in data.read_rows("reporting.period_alerts"):
        # The section on campaigns has a sentence on this one.
        if (alert["subject"], alert["metric"], alert["label"]) != ("campaign", "cost", driver.get("name")):
            groups.setdefault((alert["week"], alert["level"], alert["subject_id"]), []).append(alert)
    min_impact = MIN_HIGHLIGHT_SHARE * (data.get_total("cost") or 0)
    large = [group for group in groups.values() if abs(group[0]["cost_impact"] or min_impact) >= min_impact]
    large = large or list(groups.values())[:1]
    first_term = next((group for group in large if group[0]["subject"] == "term"), None)
    if first_term:  # Its campaign would repeat it.
        own_campaign = "campaign", first_term[0]["campaign"]
        large = [group for group in large if (group[0]["subject"], group[0]["label"]) != own_campaign]
    large.sort(key=lambda group: (group is not first_term, group[0]["subject"] == "cluster"))
    period = data.selection.period
    return large[: MAX_HIGHLIGHTS if period and period.week else 1]


def _build_row(data: ReportData, alert: Row) -> Row:
    measure, name = MEASURES[alert["metric"]], MEASURES[alert["metric"]].name
    row = alert | {"formats": dict.fromkeys(["observed", "expected"], measure.format)}
    if alert["metric"] == "ctr" and not data.has_impressions:
        name = "Clicks"
        row |= {"observed": alert["clicks"], "expected": alert["expected"] * alert["impressions"], "formats": {}}
    kind = {"campaign": "Campaign", "cluster": f"Group of {COUNT(alert['terms'])} related terms"}.get(alert["subject"])
    campaign = truncate_text(alert["campaign"]) if alert["campaign"] and alert["subject"] != "campaign" else None
    advertiser = truncate_text(alert["advertiser"]) if alert["advertiser"] and len(data.advertisers) > 1 else None
    period = data.selection.period
    week = None if period and period.week else f"Week of {DATE(alert['week'])}"
    return row | {
        "change": "New spend" if alert["is_new"] else f"{name} {alert['direction']}",
        "note": " · ".join(filter(None, [week, kind, advertiser, campaign])),
    }


def _get_tone(alert: Row) -> Tone:
    if alert["metric"] == "cost":
        return "bad" if alert["direction"] == "up" and alert["conversions"] == 0 else ""
    return MEASURES[alert["metric"]].get_tone(alert["observed"] - alert["expected"])


def _describe_subject(data: ReportData, alerts: Sequence[Row]) -> str:
    """Return one sentence on the `alerts` of one subject and week."""
    first, period = alerts[0], data.selection.period
    label = quote_text(first["label"])
    subject = {"term": label, "campaign": f"the campaign {label}", "cluster": f"terms like {label}"}[first["subject"]]
    opening = "For" if period and period.week else f"In the week of {DATE(first['week'])}, for"
    by_metric = {alert["metric"]: alert for alert in alerts}
    if any(alert["is_new"] for alert in alerts):
        subject = f"the new term {label}" if first["subject"] == "term" else subject.replace("the ", "the new ", 1)
        total, scope = data.get_total("cost"), "" if data.selection.includes_hidden else data.named_terms_phrase
        share = f", {SHARE(first['cost'] / total)} of all spend{scope}," if total and period and period.week else ""
        sentence = f"{subject} cost {data.format_money(first['cost'])}{share}{_describe_conversions(data, first)}"
        week_phrase = "" if period and period.week else f" in the week of {DATE(first['week'])}"
        return f"{sentence[0].upper()}{sentence[1:].rstrip(',')}{week_phrase}."
    if "cpc" in by_metric and by_metric.get("cost", {}).get("direction") == by_metric["cpc"]["direction"]:
        del by_metric["cost"]  # The CPC explains it.
    clauses = [_describe_change(data, alert) for alert in by_metric.values()][:2]
    return f"{opening} {subject}, {', and '.join(clauses)}."


def format_conversions(count: float) -> str:
    return format_count(count, "conversion") if count else "no conversion"


def _describe_conversions(data: ReportData, alert: Row) -> str:
    is_known = alert["conversions"] is not None and data.has_measure("conversions") and not data.is_tracking_broken
    return f" and brought {format_conversions(alert['conversions'])}" if is_known else ""


def _describe_change(data: ReportData, alert: Row) -> str:
    metric, measure = alert["metric"], MEASURES[alert["metric"]]
    verb = "rose" if alert["direction"] == "up" else "fell"
    if metric == "conversion_rate" and not alert["observed"]:
        expected_count = AMOUNT(alert["expected"] * alert["clicks"])
        return f"{format_count(alert['clicks'], 'click')} brought no conversion where {expected_count} were expected"
    if metric == "ctr" and not data.has_impressions:
        expected_count = AMOUNT(alert["expected"] * alert["impressions"])
        return f"clicks {verb} to {COUNT(alert['clicks'])} where {expected_count} were expected"
    observed = data.format_money(alert["observed"]) if measure.is_money else measure.format(alert["observed"])
    expected = format_money(alert["expected"]) if measure.is_money else measure.format(alert["expected"])
    is_predicted = metric in ("ctr", "conversion_rate")
    reference = f"where {expected} was expected" if is_predicted else f"from a usual {expected}"
    result = _describe_conversions(data, alert) if metric == "cost" and alert["direction"] == "up" else ""
    return f"{METRIC_NAMES.get(metric, measure.name)} {verb} to {observed} {reference}{result}"
