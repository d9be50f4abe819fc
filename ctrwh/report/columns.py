"""The measures' names and formats, and the columns that the report's tables share."""

from dataclasses import dataclass
from functools import partial

from ctrwh.core.formatting import AMOUNT, CHANGE, COUNT, MONEY, RATE, RATIO, SHARE, Format
from ctrwh.report.blocks import Column, Tone, Visibility
from ctrwh.report.data import ReportData, Row


@dataclass(frozen=True)
class Measure:
    name: str
    format: Format
    polarity: int  # 1 if a rise is good, -1 if it is bad, 0 if it is neither.
    is_money: bool = False

    def get_tone(self, change: float | None) -> Tone:
        signed_change = self.polarity * (change or 0)
        return "good" if signed_change > 0 else "bad" if signed_change < 0 else ""


MEASURES = {
    "cost": Measure("Cost", MONEY, 0, is_money=True),
    "conversions": Measure("Conversions", AMOUNT, 1),
    "cpa": Measure("CPA", MONEY, -1, is_money=True),
    "conversion_value": Measure("Conv. value", MONEY, 1, is_money=True),
    "roas": Measure("ROAS", RATIO, 1),
    "acos": Measure("ACOS", SHARE, -1),
    "impressions": Measure("Impressions", COUNT, 1),
    "clicks": Measure("Clicks", COUNT, 1),
    "ctr": Measure("CTR", RATE, 1),
    "cpc": Measure("CPC", MONEY, -1, is_money=True),
    "conversion_rate": Measure("Conv. rate", RATE, 1),
}
TABLE_ORDER = (
    "cost",
    "impressions",
    "clicks",
    "ctr",
    "cpc",
    "conversions",
    "conversion_rate",
    "cpa",
    "conversion_value",
    "roas",
    "acos",
)
VOLUME_NOUNS = {"cost": "spend", "clicks": "clicks"}
TERM_COLUMN = Column("term", "Term")


def get_volume_measure(data: ReportData) -> str:
    """Return the measure by which campaigns and terms are ranked: cost, or clicks if there is none."""
    return "cost" if data.has_measure("cost") else "clicks"


def describe_volume_share(data: ReportData, row: Row) -> str:
    """Return a row's share of the cost or the clicks of the named terms, such as "12% of the spend"."""
    key = get_volume_measure(data)
    hidden = data.hidden_traffic.get(key) or 0
    share = (row[key] or 0) / ((data.get_total(key) or 0) - hidden or 1)
    return f"{SHARE(share)} of the {VOLUME_NOUNS[key]}" + data.named_terms_phrase


def list_reported_measures(data: ReportData) -> list[str]:
    """Return the keys of MEASURES that this account has, and that its export does not bias."""
    omitted = {"roas" if data.uses_acos else "acos"}
    if not data.has_impressions:
        omitted |= {"impressions", "ctr"}
    if not data.has_measure("conversion_value"):
        omitted |= {"conversion_value", "roas", "acos"}
    if not data.has_measure("cost"):
        omitted |= {"cost", "cpc", "cpa"}
    return [key for key in MEASURES if key in data.headline and key not in omitted]


def list_metric_columns(data: ReportData, has_change: bool = True) -> list[Column]:
    """Return a column for each reported measure, for rows that have the measures of `reporting.top_terms`.

    A phone shows cost, conversions and one measure of efficiency. `has_change` adds the change in cost, or in clicks.
    """
    reported = list_reported_measures(data)
    volume_key = get_volume_measure(data)
    efficiency_key = next((key for key in ("roas", "acos", "cpa", "ctr") if key in reported), "cpc")
    columns = []
    for key in (key for key in TABLE_ORDER if key in reported):
        visibility: Visibility = "always" if key in (volume_key, "conversions", efficiency_key) else "wide"
        if key == "impressions" and "conversions" in reported:
            visibility = "workbook"
        columns.append(_create_measure_column(data, key, visibility))
        if key == volume_key and has_change and data.selection.previous:
            columns.append(
                Column(
                    "change", "Change", CHANGE, "wide", compute=lambda row: _compute_relative_change(row, volume_key)
                )
            )
    if efficiency_key in reported:  # Only rows with a previous value show it.
        measure, get_previous = MEASURES[efficiency_key], partial(_get_measure, efficiency_key, prefix="previous_")
        columns.append(Column("before", f"{measure.name} before", measure.format, "wide", compute=get_previous))
    return columns


def _get_measure(key: str, row: Row, prefix: str = "") -> float | None:
    if key == "acos":
        return 1 / roas if (roas := row.get(f"{prefix}roas")) else None
    return row.get(prefix + key)


def _create_measure_column(data: ReportData, key: str, visibility: Visibility) -> Column:
    measure, target, get_value = MEASURES[key], data.headline[key]["target"], partial(_get_measure, key)

    def get_tone(row: Row) -> Tone:
        value = get_value(row)
        return "" if target is None or value is None else measure.get_tone(value - target)

    heading = measure.name if target is None else f"{measure.name} (target {measure.format(target)})"
    return Column(key, heading, measure.format, visibility, compute=get_value, get_tone=get_tone)


def _compute_relative_change(row: Row, key: str) -> float | None:
    previous = row.get(f"previous_{key}")
    return (row[key] or 0) / previous - 1 if previous else None
