"""Everything that one report says, ready for the writers."""

import hashlib
import re
from dataclasses import dataclass

from ctrwh.core.formatting import join_words, quote_text, truncate_text
from ctrwh.report import overview
from ctrwh.report.blocks import Section, Table
from ctrwh.report.caveats import SYNTHETIC_SOURCE, describe_missing_traffic, list_caveats
from ctrwh.report.data import ReportData
from ctrwh.report.sections import SECTIONS

# The values of `sources.platform` that can stand for an account's name. The others name a file layout.
AD_PLATFORMS = (
    "Amazon Ads",
    "Apple Search Ads",
    "Google Ads",
    "Google Search Console",
    "Microsoft Advertising",
    "Yandex Direct",
)


@dataclass
class Contents:
    file_stem: str
    title: str
    account_name: str
    slice_name: str  # Such as: campaign “Spring”. Empty for the whole warehouse.
    period: str
    last_day: str  # ISO, to sort by.
    previous_period: str
    comparison: str  # The previous period, or why there is none.
    is_for_client: bool
    is_synthetic: bool
    build_id: str  # Empty unless the reader is an analyst who may see the whole warehouse.
    coverage_warnings: list[str]
    opening: str
    tracking_warnings: list[str]
    highlights: list[str]
    caveats: list[str]
    cards: list[overview.Card]
    chart_note: str
    totals: dict[str, float | None]
    totals_table: Table
    sections: dict[str, Section]  # By their id on the page.
    appendices: dict[str, Section]

    @property
    def sentences(self) -> list[str]:
        """The first screen as plain text."""
        return [*self.coverage_warnings, self.opening, *self.tracking_warnings, *self.highlights, *self.caveats]

    def list_titled_tables(self) -> list[tuple[str, Table]]:
        """Return every table that has rows, with its own title or else its section's."""
        sections = [
            Section("", self.title, blocks=[self.totals_table]),
            *self.sections.values(),
            *self.appendices.values(),
        ]
        return [(table.title or section.title, table) for section in sections for table in section.list_tables()]


def build_contents(data: ReportData) -> Contents:
    built = [
        (entry, section) for entry in SECTIONS if entry.applies_to(data) and (section := entry.build_section(data))
    ]
    highlights = [
        overview.describe_efficiency(data),
        *(text for _, section in sorted(built, key=lambda pair: pair[0].highlight_rank) for text in section.highlights),
        overview.describe_forecast_gap(data),
    ]
    period = data.selection.period
    period_name = str(period or "All loaded rows")
    filters = data.options.filters
    account_name = _get_account_name(data)
    slice_name = ", ".join(f"{column} {quote_text(name)}" for column, name in filters.items())
    title = ", ".join(filter(None, [f"Search report: {period_name}", slice_name]))
    if data.is_for_client:
        slice_name = _describe_client_slice(data, account_name)
        title = ", ".join(filter(None, [f"{account_name or 'Search'} report: {period_name}", slice_name]))
    return Contents(
        file_stem=_get_file_stem(data),
        title=title,
        account_name=account_name,
        slice_name=slice_name,
        period=period_name,
        last_day=str(period.end if period else ""),
        previous_period=str(data.selection.previous or ""),
        comparison=_describe_comparison(data),
        is_for_client=data.is_for_client,
        is_synthetic=SYNTHETIC_SOURCE in data.selection.sources,
        build_id="" if data.is_for_client or data.is_slice else data.build.id,
        coverage_warnings=describe_missing_traffic(data),
        opening=overview.describe_totals(data),
        tracking_warnings=overview.describe_tracking(data),
        highlights=[text for text in highlights if text],
        caveats=list_caveats(data),
        cards=overview.build_cards(data),
        chart_note=overview.describe_trend_charts(data),
        totals={measure: data.get_total(measure) for measure in ("clicks", "cost", "conversions")},
        totals_table=overview.build_totals_table(data),
        sections={entry.id: section for entry, section in built if section.is_visible and not entry.is_appendix},
        appendices={entry.id: section for entry, section in built if section.is_visible and entry.is_appendix},
    )


def _describe_comparison(data: ReportData) -> str:
    if data.selection.previous:
        return f"against {data.selection.previous}"
    if data.is_incomplete:
        return "incomplete, so not compared"
    if data.selection.empty_previous:
        return f"no traffic in {data.selection.empty_previous} to compare with"
    return "no complete earlier period to compare with"


def _describe_client_slice(data: ReportData, account_name: str) -> str:
    """Return the filters that `account_name` does not imply. A source named after its platform shows the platform."""
    parts = []
    for column, name in data.options.filters.items():
        platforms = [platform for platform in _list_platforms(data) if name.split("_")[0] in platform.lower().split()]
        if column == "source" and platforms:
            parts += [platform for platform in platforms if platform != account_name]
        elif name != account_name:
            parts.append(f"{column} {quote_text(name)}")
    return ", ".join(parts)


def _list_platforms(data: ReportData) -> list[str]:
    return sorted({name for source in data.sources for name in AD_PLATFORMS if name in source["platform"]})


def _get_account_name(data: ReportData) -> str:
    """Return the setting `report.account_name`, or else the one advertiser's name, or else the platforms'."""
    [advertiser] = data.advertisers if len(data.advertisers) == 1 else [None]
    own_name = data.options.advertiser or data.settings.report.account_name or advertiser
    return truncate_text(own_name or join_words(_list_platforms(data)))


def _get_file_stem(data: ReportData) -> str:
    """Return a name that is safe on any file system, and differs between any two reports."""
    period, options = data.selection.period, data.options
    if period is None:
        parts = ["all"]
    elif period.week:
        parts = [str(period.week)]
    elif data.selection.is_all_rows and options.parse_date_range() is None:
        parts = ["all", str(period.start), str(period.end)]
    elif period.is_whole_months and period.day_count <= 31:
        parts = [f"{period.start:%Y-%m}"]
    else:
        parts = [str(period.start), "to", str(period.end)]
    for column, name in options.filters.items():
        slug = re.sub(r"[^a-z0-9]+", "-", name.lower())[:40].strip("-")
        parts += [column, slug, hashlib.sha256(name.encode()).hexdigest()[:6]]
    parts += ["vs-year" * (options.compare == "year"), "client" * data.is_for_client]
    return "-".join(filter(None, parts))
