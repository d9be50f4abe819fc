"""The first screen: the opening sentences, and a card for each measure."""

import math
from dataclasses import dataclass

from ctrwh.core.charts import Axis, Chart, Series, create_linear_axis
from ctrwh.core.formatting import (
    CHANGE,
    COUNT,
    RATE,
    SHARE,
    format_compact,
    format_count,
    format_date_range,
    format_money,
    format_number,
    join_words,
    quote_text,
)
from ctrwh.report.blocks import Column, Table, Tone
from ctrwh.report.causes import describe_main_cause
from ctrwh.report.columns import MEASURES, list_reported_measures
from ctrwh.report.data import ReportData, Row

Z_90 = 1.645
MIN_TREND_POINTS = 3


@dataclass
class Card:
    name: str
    value: str
    change: str
    change_tone: Tone
    previous: str
    target: str  # Such as "12% above the target of 50.00".
    target_tone: Tone
    chart: Chart | None


def describe_totals(data: ReportData) -> str:
    """Return the opening sentence: what was spent or shown, and what it brought."""
    if not any(data.get_total(key) for key in ("impressions", "clicks", "cost")):
        return "There was no traffic in this period."
    comparison = f" {data.comparison_phrase}"

    def describe_total(key: str, noun: str = "") -> str:
        nonlocal comparison
        row = data.headline[key]
        text = format_count(row["observed"] or 0, noun) if noun else data.format_money(row["observed"] or 0)
        if row["change"] is not None:
            text, comparison = f"{text} ({CHANGE(row['change'])}{comparison})", ""
        return text

    if data.has_measure("cost"):
        opening = f"Spend of {describe_total('cost')} brought"
    else:
        opening = (
            f"{describe_total('impressions', 'impression')} brought" if data.has_impressions else "The listed terms had"
        )
    results = [describe_total("clicks", "click")]
    if data.get_total("conversions") is not None:
        results.append(describe_total("conversions", "conversion"))
    value = f" worth {describe_total('conversion_value')}" if data.get_total("conversion_value") else ""
    return f"{opening} {join_words(results)}{value}."


def describe_tracking(data: ReportData) -> list[str]:
    """Return a warning for each of the first accounts whose conversions have stopped."""
    sentences = []
    for row in data.read_rows("reporting.tracking_warnings")[:2]:
        names = [row["advertiser"] if len(data.advertisers) > 1 else None, row["source"] if data.sources[1:] else None]
        account = "".join(f" in {quote_text(name)}" for name in names if name)
        sentences.append(
            f"Conversion tracking may be broken{account}: {format_count(row['clicks'], 'click')} in"
            f" {format_date_range(row['gap_start'], row['period_end'])} recorded no conversion, where about"
            f" {COUNT(row['expected_conversions'])} would be usual."
        )
    return sentences


def describe_efficiency(data: ReportData) -> str:
    """Return how ROAS and CPA moved, or else CPC and CTR, against any target and with the main cause."""
    reported = [key for key in list_reported_measures(data) if data.get_total(key) is not None]
    keys: list[str] = [key for key in ("roas", "acos", "cpa") if key in reported and not data.is_tracking_broken]
    keys = keys or [key for key in ("cpc", "ctr") if key in reported]
    if not keys:
        return ""
    sentence = join_words([_describe_measure(data, key) for key in keys])
    change = data.headline[keys[-1]]["change"]
    if change is None and keys[-1] == "cpa":
        cpc, conversion_rate = data.format_money(data.get_total("cpc") or 0), RATE(data.get_total("conversion_rate"))
        return f"{sentence}, with a CPC of {cpc} and a conversion rate of {conversion_rate}."
    if change is None or abs(change) < 0.05 or keys[-1] not in ("cpa", "ctr"):
        return f"{sentence}."
    events = "conversions" if keys[-1] == "cpa" else "clicks"
    counts = data.headline[events]["observed"], data.headline[events]["previous"]
    if change > -1 and min(counts) > 0 and abs(math.log1p(change)) < Z_90 * math.sqrt(1 / counts[0] + 1 / counts[1]):
        return f"{sentence}. That change in {MEASURES[keys[-1]].name} could be down to chance."
    return f"{sentence}{describe_main_cause(data, keys[-1])}."


def _describe_measure(data: ReportData, key: str) -> str:
    measure, row = MEASURES[key], data.headline[key]
    format_value = format_money if measure.is_money else measure.format
    format_with_unit = data.format_money if measure.is_money else measure.format
    if row["previous"] is None:
        text = f"was {format_with_unit(row['observed'])}"
    elif format_value(row["previous"]) == format_value(row["observed"]) or abs(row["change"] or 1) < 0.01:
        text = f"was steady at {format_with_unit(row['observed'])}"
    else:
        verb = "rose" if row["observed"] > row["previous"] else "fell"
        text = f"{verb} from {format_value(row['previous'])} to {format_with_unit(row['observed'])}"
    return f"{measure.name} {text}" + ("" if row["target"] is None else f" (target {format_value(row['target'])})")


def describe_forecast_gap(data: ReportData) -> str:
    """Return how the clicks compare with the forecast that was issued for this week, if one was."""
    row = data.headline.get("clicks", {})
    if row.get("against_forecast") is None or data.has_missing_traffic:
        return ""
    gap = row["against_forecast"]
    is_whole_account = row["forecast_observed"] == row["observed"]
    subject = "Clicks came to" if is_whole_account else "Clicks on the traffic that was forecast came to"
    verdict = {"within": ", which is a usual gap", None: ""}.get(row["verdict"], ", which is an unusual gap")
    return (
        f"{subject} {COUNT(row['forecast_observed'])}, {SHARE(abs(gap))} {'above' if gap > 0 else 'below'} the"
        f" {COUNT(row['forecast'])} forecast before the week{verdict}."
    )


def build_cards(data: ReportData) -> list[Card]:
    return [_build_card(data, key) for key in list_reported_measures(data)]


def describe_trend_charts(data: ReportData) -> str:
    """Return a note if the cards' charts are by week while their figures are for another period."""
    period, trend = data.selection.period, data.read_rows("reporting.trend", None)
    is_weekly = len({row["week"] for row in trend} - {None}) >= MIN_TREND_POINTS
    return "The charts show each complete week." if is_weekly and not (period and period.week) else ""


def build_totals_table(data: ReportData) -> Table:
    value_headings = {
        "observed": "This period",
        "previous": "Previous period",
        "target": "Target",
        "forecast": "Forecast",
    }
    columns = [Column("name", "Measure"), *(Column(key, heading, COUNT) for key, heading in value_headings.items())]
    columns.insert(3, Column("change", "Change", CHANGE))
    columns += [
        Column("forecast_observed", "Observed on the traffic forecast", COUNT),
        Column("against_forecast", "Against forecast", CHANGE),
    ]
    rows = [
        data.headline[key]
        | {
            "name": MEASURES[key].name,
            "formats": dict.fromkeys([*value_headings, "forecast_observed"], MEASURES[key].format),
        }
        for key in list_reported_measures(data)
    ]
    if data.has_missing_traffic:  # The forecast covers the missing traffic too.
        columns = [column for column in columns if "forecast" not in column.key]
    return Table("Totals", "reporting.headline", columns, rows)


def _build_card(data: ReportData, key: str) -> Card:
    measure, row = MEASURES[key], data.headline[key]

    def format_value(value: float | None) -> str:
        return format_money(value) if measure.is_money and value is not None else measure.format(value)

    target = "" if row["target"] is None else f"Target {format_value(row['target'])}"
    if (gap := row["against_target"]) is not None:
        target = f"{SHARE(abs(gap))} {'above' if gap > 0 else 'below'} {target.lower()}"
    return Card(
        name=f"{measure.name}, {data.currency}" if measure.is_money and data.currency else measure.name,
        value=format_value(row["observed"]),
        change=_format_card_change(key, row),
        change_tone=measure.get_tone(row["change"]),
        previous="" if row["previous"] is None else format_value(row["previous"]),
        target=target,
        target_tone=measure.get_tone(gap),
        chart=_build_trend_chart(data, key),
    )


def _format_card_change(key: str, row: Row) -> str:
    """Return the change of a percentage in points, and that of any other measure as a relative change."""
    if row["change"] is None:
        return ""
    measure_format = MEASURES[key].format
    if measure_format not in (RATE, SHARE):
        return CHANGE(row["change"])
    points = 100 * (row["observed"] - row["previous"])
    return f"{format_number(points, 2 if measure_format == RATE else int(abs(points) < 9.5), signed=True)} points"


def _build_trend_chart(data: ReportData, key: str) -> Chart | None:
    measure, target = MEASURES[key], data.headline[key]["target"]
    rows = [row for row in data.read_rows("reporting.trend", None) if row["measure"] == key]
    if len(rows) < MIN_TREND_POINTS:
        return None

    def get_day(row: Row) -> int:
        return int(row["period_start"].toordinal())

    def format_tick(value: float) -> str:
        return f"{format_compact(100 * value)}%" if measure.format in (RATE, SHARE) else format_compact(value)

    points = [(get_day(row), row["observed"]) for row in rows]
    ticks = [(get_day(row), f"{row['period_start'].day} {row['period_start']:%b}") for row in (rows[0], rows[-1])]
    series = [Series(points), Series(points[-1:], style="dots")]
    if target is not None:
        series.insert(0, Series([(day, target) for day, _ in ticks], style="dashed", color_index=1))
    y_axis = create_linear_axis([0, target or 0, *(value for _, value in points)], format_tick=format_tick)
    return Chart(
        f"Trend of {measure.name}",
        Axis(ticks[0][0], ticks[1][0], ticks),
        Axis(y_axis.low, y_axis.high, [y_axis.ticks[0], y_axis.ticks[-1]]),
        series,
        tooltips=[
            (day, f"{format_date_range(row['period_start'], row['period_end'])}: {measure.format(value)}")
            for row, (day, value) in zip(rows, points, strict=True)
        ],
    )
