"""The measures by campaign, source, advertiser and device, and for brand terms against the others."""

from datetime import date

from ctrwh.core.formatting import COUNT, DATE, SHARE, format_money, quote_text, truncate_text
from ctrwh.report.blocks import Column, Section, Table
from ctrwh.report.columns import VOLUME_NOUNS, describe_volume_share, get_volume_measure, list_metric_columns
from ctrwh.report.data import ReportData, Row

DIMENSIONS = ("campaign", "advertiser", "source", "device")
MIN_NOTABLE_CHANGE = 0.1  # Of the account's cost or clicks, for the first screen to say where it changed.
MIN_NOTABLE_SHARE_GAP = 0.02
MIN_CONVERSIONS = 30  # In the account, for campaigns' shares of them to be worth a sentence.


def build_section(data: ReportData) -> Section | None:
    rows = data.read_rows("reporting.breakdown", None)
    columns = list_metric_columns(data)
    last_days = _get_last_days(data)
    tables = []
    for dimension in DIMENSIONS:
        members = [row for row in rows if row["dimension"] == dimension and _is_active(row)]
        if sum(not row["is_hidden"] for row in members) > 1:
            named = [_label_row(data, row, last_days.get((row["advertiser"], row["name"]))) for row in members]
            name = f"{dimension.title()}s"
            tables.append(
                Table(name, "reporting.breakdown", [Column("name", dimension.title()), *columns], named, name)
            )
    if data.settings.report.brand and len(segments := data.read_rows("reporting.brand_split")) > 1:
        named = [row | {"name": row["segment"].title(), "cpc": row["cost_per_click"]} for row in segments]
        tables.append(
            Table("Brand", "reporting.brand_split", [Column("name", "Terms"), *columns], named, "Brand and other terms")
        )
    if not tables:
        return None
    title, tables[0].title = tables[0].title, ""
    return Section(tables[0].name, title, blocks=tables, highlights=[_describe_campaigns(data)])


def find_driver_campaign(data: ReportData) -> Row | None:
    """Return the campaign that did most to change the account's cost, or its clicks, if that changed notably."""
    key = get_volume_measure(data)
    change = data.headline[key]["change"] or 0
    driver = max(_list_campaigns(data), key=lambda row: _compute_difference(row, key) * change, default=None)
    return (
        driver
        if driver and abs(change) >= MIN_NOTABLE_CHANGE and _compute_difference(driver, key) * change > 0
        else None
    )


def _list_campaigns(data: ReportData) -> list[Row]:
    """Return the named campaigns whose data cover the period, or none if there is only one."""
    rows = data.read_rows("reporting.breakdown", None)
    campaigns = [row for row in rows if row["dimension"] == "campaign" and row["name"] is not None]
    last_days = _get_last_days(data)
    campaigns = [row for row in campaigns if (row["advertiser"], row["name"]) not in last_days]
    return campaigns if len(campaigns) > 1 else []


def _get_last_days(data: ReportData) -> dict[tuple[str | None, str | None], date]:
    """Return the last covered day of each (advertiser, campaign) whose files end before the period does."""
    rows = (row for row in data.missing_campaigns if row["source"] in data.selection.sources)
    return {(row["advertiser"], row["campaign"]): row["last_day"] for row in rows}


def _compute_difference(row: Row, key: str) -> float:
    return float((row[key] or 0) - (row[f"previous_{key}"] or 0))


def _is_active(row: Row) -> bool:
    return any(row[key] for key in ("clicks", "cost", "previous_clicks")) or bool(row["impressions"] and row["name"])


def _label_row(data: ReportData, row: Row, last_day: date | None) -> Row:
    name = "Unnamed search terms" if row["is_hidden"] else "Not given" if row["name"] is None else row["name"]
    if last_day and row["dimension"] == "campaign" and not row["is_hidden"]:
        note = f"No data after {DATE(last_day)}"
        return row | {"name": name, "note": note, "previous_cost": None, "previous_clicks": None}
    has_note = row["advertiser"] and len(data.advertisers) > 1
    return row | {"name": name, "note": truncate_text(row["advertiser"]) if has_note else None}


def _describe_campaigns(data: ReportData) -> str:
    """Return which campaign drove a notable change in volume, or else weighs most on efficiency, or else is largest."""
    key, campaigns = get_volume_measure(data), _list_campaigns(data)
    if driver := find_driver_campaign(data):
        before, after = driver[f"previous_{key}"] or 0, driver[key] or 0
        amounts = (format_money(before), data.format_money(after)) if key == "cost" else (COUNT(before), COUNT(after))
        return (
            f"{VOLUME_NOUNS[key].capitalize()} {'rose' if after > before else 'fell'} most in the campaign"
            f" {_format_campaign_name(data, driver)}, from {amounts[0]} to {amounts[1]}."
        )
    if not campaigns or not data.get_total(key) or data.is_incomplete:
        return ""
    largest = max(campaigns, key=lambda row: row[key] or 0)
    return _describe_least_efficient_campaign(data, campaigns) or (
        f"The largest campaign, {_format_campaign_name(data, largest)}, took {describe_volume_share(data, largest)}."
    )


def _describe_least_efficient_campaign(data: ReportData, campaigns: list[Row]) -> str:
    """Return which campaign's share of the cost most exceeds its share of the value, or else of the conversions."""
    key, noun = ("conversion_value", "value") if data.get_total("conversion_value") else ("conversions", "conversions")
    tracked = [row for row in campaigns if row["cost"] is not None and row[key] is not None]
    total_cost, total_result = (sum(row[name] for row in tracked) for name in ("cost", key))
    if (
        data.is_tracking_broken
        or not total_cost
        or not total_result
        or (data.get_total("conversions") or 0) < MIN_CONVERSIONS
    ):
        return ""
    worst = max(tracked, key=lambda row: row["cost"] / total_cost - row[key] / total_result)
    cost_share, result_share = worst["cost"] / total_cost, worst[key] / total_result
    if cost_share - result_share < MIN_NOTABLE_SHARE_GAP:
        return ""
    return (
        f"Among the campaigns, {_format_campaign_name(data, worst)} took {SHARE(cost_share)} of the spend"
        f"{data.named_terms_phrase} but brought {SHARE(result_share)} of"
        f" {'their' if data.named_terms_phrase else 'the'} {noun}."
    )


def _format_campaign_name(data: ReportData, row: Row) -> str:
    shows_advertiser = row["advertiser"] and len(data.advertisers) > 1
    return quote_text(row["name"]) + (f" of {quote_text(row['advertiser'])}" if shows_advertiser else "")
