"""Why cost, CPA and CTR changed from the previous period."""

from functools import partial

from ctrwh.core.formatting import COUNT, PERCENTAGE_POINTS, RATE, SIGNED_MONEY
from ctrwh.report.blocks import Column, Section, Table, TableGroup, Tone
from ctrwh.report.causes import CAUSE_NAMES, read_causes
from ctrwh.report.columns import MEASURES, TERM_COLUMN, list_reported_measures
from ctrwh.report.data import ReportData, Row


def build_section(data: ReportData) -> Section | None:
    measures = [key for key in ("cost", "cpa", "ctr") if key in list_reported_measures(data)]
    if data.is_tracking_broken and "cpa" in measures:
        measures.remove("cpa")
    tables = [table for key in measures if _has_changed(data, key) and (table := _build_cause_table(data, key)).rows]
    if not tables:
        return None
    note = "Each table's causes add up to its change. “The same terms” are those with traffic in both periods."
    drivers = [_build_driver_table(data)] if measures == ["ctr"] else []
    lead = f"Against {data.selection.previous}."
    return Section("Why it changed", "Why it changed", lead, [TableGroup(tables), note, *drivers])


def _has_changed(data: ReportData, key: str) -> bool:
    format_value, totals = MEASURES[key].format, data.headline[key]
    if totals["previous"] is None or totals["observed"] is None:
        return False
    return format_value(totals["previous"]) != format_value(totals["observed"])


def _build_cause_table(data: ReportData, key: str) -> Table:
    measure, totals = MEASURES[key], data.headline[key]
    effect_format = PERCENTAGE_POINTS if key == "ctr" else SIGNED_MONEY
    rows = [
        row | {"name": CAUSE_NAMES[row["cause"]]}
        for row in read_causes(data, key)
        if effect_format(row["effect"]) != effect_format(0)
    ]
    columns = [
        Column("name", "Cause"),
        Column("terms", "Terms", COUNT, "workbook"),
        Column(
            "effect",
            "Points" if key == "ctr" else data.currency or "Effect",
            effect_format,
            style="bar",
            get_tone=partial(_get_tone, key),
        ),
    ]
    title = f"{measure.name}: {measure.format(totals['previous'])} to {measure.format(totals['observed'])}"
    return Table(f"{measure.name} change", f"reporting.{key}_change", columns, rows, title)


def _build_driver_table(data: ReportData) -> Table:
    columns = [
        TERM_COLUMN,
        Column("previous_impressions", "Impressions before", COUNT, "wide"),
        Column("impressions", "Impressions now", COUNT, "wide"),
        Column("previous_ctr", "CTR before", RATE),
        Column("ctr", "CTR now", RATE),
        Column("effect", "Effect, points", PERCENTAGE_POINTS, get_tone=partial(_get_tone, "ctr")),
    ]
    rows = data.read_rows("reporting.ctr_drivers")
    return Table("CTR change by term", "reporting.ctr_drivers", columns, rows, "The terms that moved CTR most", 5)


def _get_tone(key: str, row: Row) -> Tone:
    return MEASURES[key].get_tone(row["effect"])
