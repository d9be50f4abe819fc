"""The registry of the report's sections. To add one, write a module with `build_section` and list it in SECTIONS."""

from collections.abc import Callable
from dataclasses import dataclass

from ctrwh.report.blocks import Section
from ctrwh.report.data import ReportData
from ctrwh.report.sections import (
    alerts,
    breakdown,
    changes,
    coverage,
    forecast,
    hierarchy,
    methods,
    recommendations,
    replay,
    terms,
    volume,
    wasted_spend,
    words,
)


@dataclass(frozen=True)
class SectionEntry:
    id: str  # On the page.
    build_section: Callable[[ReportData], Section | None]  # None leaves the section out.
    highlight_rank: int = 9  # The first screen lists the sections' highlights in this order.
    is_appendix: bool = False  # Collapsed at the end of the page, and left out for clients.
    reads_whole_warehouse: bool = False  # Left out of a slice's report, which cannot read its tables.

    def applies_to(self, data: ReportData) -> bool:
        return not (self.is_appendix and data.is_for_client) and not (self.reads_whole_warehouse and data.is_slice)


SECTIONS = (
    SectionEntry("actions", recommendations.build_section, highlight_rank=4),
    SectionEntry("alerts", alerts.build_section, highlight_rank=2),
    SectionEntry("campaigns", breakdown.build_section, highlight_rank=1),
    SectionEntry("changes", changes.build_section),
    SectionEntry("terms", terms.build_section, highlight_rank=3),
    SectionEntry("waste", wasted_spend.build_section),
    SectionEntry("word-ctr", words.build_section, is_appendix=True),
    SectionEntry("hierarchy", hierarchy.build_section, is_appendix=True, reads_whole_warehouse=True),
    SectionEntry("forecast", forecast.build_section, is_appendix=True, reads_whole_warehouse=True),
    SectionEntry("methods", methods.build_section, is_appendix=True, reads_whole_warehouse=True),
    SectionEntry("volume", volume.build_section, is_appendix=True, reads_whole_warehouse=True),
    SectionEntry("replay", replay.build_section, is_appendix=True, reads_whole_warehouse=True),
    SectionEntry("data", coverage.build_section, is_appendix=True, reads_whole_warehouse=True),
)
