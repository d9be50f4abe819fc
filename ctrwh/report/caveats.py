"""What a reader must know about the figures, and what the operator must know about the build."""

from datetime import date

from ctrwh.core.formatting import SHARE, format_count, format_date_range, join_words, quote_text
from ctrwh.execution.session import Session
from ctrwh.report.data import ReportData, Row

SYNTHETIC_SOURCE = "synthetic"
MAX_LISTED_NAMES = 3


def list_caveats(data: ReportData) -> list[str]:
    """Return the sentences on what the figures cover. They read only `data`, so they are safe in a slice."""
    caveats = [_describe_hidden_traffic(data), _describe_clicked_only(data), *_describe_coverage(data)]
    included = data.calendar.list_rows_in(data.selection.period)
    if currencies := sorted({currency for rows in included for currency in rows.other_currencies}):
        caveats.append(f"Spend in {join_words(currencies)} is left out; its clicks and conversions are counted.")
    if _may_lack_conversions(data):
        caveats.append("Conversions for the last days may still rise, because platforms credit some of them late.")
    if data.selection.empty_previous:
        caveats.append(f"There was no traffic in {data.selection.empty_previous}, so nothing is compared.")
    elif data.options.compare == "year" and not data.selection.previous and not data.is_incomplete:
        caveats.append("There is no data from a year before to compare with.")
    if SYNTHETIC_SOURCE in data.selection.sources:
        caveats.append("This data is synthetic: it was generated, and shows no real market.")
    return [caveat for caveat in caveats if caveat]


def describe_missing_traffic(data: ReportData) -> list[str]:
    """Return a warning if files that held a material share of the traffic end before the period does."""
    if not data.has_missing_traffic:
        return []
    names_by_day: dict[date, list[str]] = {}
    for row in data.missing_campaigns:
        names, name = names_by_day.setdefault(row["last_day"], []), _format_missing_name(row)
        if name not in names:
            names.append(name)
    clauses = []
    for day, names in sorted(names_by_day.items()):
        omitted_count = len(names) - MAX_LISTED_NAMES
        others = [format_count(omitted_count, "other")] if omitted_count > 0 else []
        clauses.append(f"{join_words(names[:MAX_LISTED_NAMES] + others)} after {format_date_range(day, day)}")
    consequence = " So the totals are incomplete, and are not compared with an earlier period." * data.is_incomplete
    return [f"These figures lack {'; and '.join(clauses)}, where their loaded data end.{consequence}"]


def _format_missing_name(row: Row) -> str:
    if row["is_whole_source"]:
        return f"the source {quote_text(row['source'])}"
    if row["campaign"] is None:
        return f"the advertiser {quote_text(row['advertiser'])}" if row["advertiser"] else "the rows with no campaign"
    return f"the campaign {quote_text(row['campaign'])}"


def _may_lack_conversions(data: ReportData) -> bool:
    """Return whether the conversion rate fell notably, in a period that ends with the data or shortly before."""
    period, change = data.selection.period, data.headline.get("conversion_rate", {}).get("change")
    if period is None or change is None or change > -0.05 or data.is_tracking_broken:
        return False
    return (data.calendar.get_extent().end - period.end).days < data.settings.recommend.conversion_lag_days


def _describe_hidden_traffic(data: ReportData) -> str:
    if not data.selection.includes_hidden:
        rows = [rows for rows in data.calendar.source_periods if rows.source in data.selection.sources]
        share = sum(row.hidden_clicks for row in rows) / (sum(row.clicks for row in rows) or 1)
        return (
            f"These figures cover named search terms only. Unnamed ones took {SHARE(share)} of the exported clicks,"
            " and the export does not split them by date."
        )
    hidden = data.hidden_traffic
    key, noun = ("cost", "spend") if hidden.get("cost") else ("clicks", "clicks")
    if not hidden.get(key) or not (total := data.get_total(key)):
        return ""
    return (
        f"Totals include the search terms that the platform does not name, which took {SHARE(hidden[key] / total)} of"
        f" the {noun}. Figures for campaigns and terms do not."
    )


def _describe_clicked_only(data: ReportData) -> str:
    if data.has_impressions:
        return ""
    names = [quote_text(source["source"]) for source in data.sources if source["clicked_only"]]
    export = f"The export of {join_words(names)}" if data.sources[1:] else "The export"
    return f"{export} lists only rows that were clicked, so impressions and CTR are left out."


def _describe_coverage(data: ReportData) -> list[str]:
    selection, calendar = data.selection, data.calendar
    if selection.period is None:
        return []
    periods = [period for period in (selection.period, selection.previous) if period]
    sentences = []
    for period in (period for period in periods if not period.week):
        for source in selection.sources:
            if (day_count := len(calendar.list_covered_days(source, period))) < period.day_count:
                subject = f"{quote_text(source)} has" if selection.sources[1:] else "There is"
                sentences.append(f"{subject} data for {day_count} of the {period.day_count} days of {period}.")
    omitted = {
        rows.source
        for rows in calendar.source_periods
        if rows.source not in selection.sources and (not rows.period or any(map(rows.period.overlaps, periods)))
    }
    if omitted:
        names = join_words([quote_text(source) for source in sorted(omitted)])
        sentences.append(f"Left out, for lack of figures for just these dates: {names}.")
    return sentences


def read_check_results(session: Session, data: ReportData) -> list[Row]:
    """Return the build's check results, failures first, each with whether it `is_relevant` to the report's period."""
    if not data.build.checked or not session.has_table("check_results"):
        return []
    period = data.selection.period

    def is_relevant(check: Row) -> bool:
        if check["check"] == "stale_data":  # That no new week has arrived casts no doubt on a past period.
            return data.is_latest
        return (
            not period
            or not check["weeks"]
            or any(-7 < (week - period.start).days < period.day_count for week in check["weeks"])
        )

    checks = sorted(
        session.fetch_records(session.get_relation("check_results")), key=lambda row: (row["success"], row["check"])
    )
    return [check | {"is_relevant": is_relevant(check)} for check in checks]


def list_warnings(session: Session, data: ReportData) -> list[str]:
    """Return what the operator should look at before forwarding the report. It describes the whole warehouse."""
    warnings = describe_missing_traffic(data)
    if file_count := session.fetch_value(session.bind_step("reporting/steps/unbuilt_loads")):
        warnings.append(
            f"The build predates the loading or unloading of {format_count(file_count, 'file')}. Run `ctrwh build`."
        )
    checks = read_check_results(session, data)
    if not checks:
        warnings.append("This build was not checked.")
    failures = [check for check in checks if not check["success"]]
    if names := [check["check"].replace("_", " ") for check in failures if check["is_relevant"]]:
        scope = f", {len(names)} of them for this period" if len(names) < len(failures) else ""
        warnings.append(
            f"{len(failures)} of {format_count(len(checks), 'check')} gave a warning{scope}: {join_words(names)}."
        )
    return warnings
