"""Opening an input's tables, and selecting those that together are one report."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ctrwh.readers import search_console
from ctrwh.readers.columns import TIME_COLUMNS, Layout, match_header
from ctrwh.readers.containers import list_members
from ctrwh.readers.errors import InvalidFileError, TruncatedFileError
from ctrwh.readers.formats import open_tables
from ctrwh.readers.inputs import Input
from ctrwh.readers.options import MAX_COLUMNS, ReadOptions
from ctrwh.readers.platforms import Platform, detect_platform, get_platforms, list_candidates, normalize_name
from ctrwh.readers.table import RawTable
from ctrwh.readers.workspace import Workspace

# What earlier loads of one header were told or inferred: its "header" keys, "map", and optionally "keep" and "grain".
type SavedMapping = Mapping[str, Any]


@dataclass
class Report:
    """The tables of an input that are read, and what the others add."""

    layouts: list[Layout]
    header_keys: list[str]
    saved_mapping: SavedMapping  # The one for exactly this header, or an empty one.
    notices: list[str] = field(default_factory=list)
    site_totals: tuple[int, int] | None = None  # Search Console's impressions and clicks, with anonymised queries.


class TableSelector:
    """The tables of an input, which a caller matches against the columns that it needs."""

    def __init__(
        self,
        workspace: Workspace,
        source: Input,
        options: ReadOptions,
        known_keys: Iterable[str],
        header: Sequence[str] = (),
    ) -> None:
        self.known_keys = set(known_keys)
        self.tables = [
            table
            for member in list_members(workspace, source, options.max_unpacked_bytes)
            for table in open_tables(workspace, member, options, self._score_header, header)
        ]
        if not self.tables:
            raise TruncatedFileError(f"{source.name} is empty. Export it again.")
        self.skipped: list[RawTable] = []  # The tables of a zip or a workbook that do not match.

    def select[Match](self, match: Callable[[RawTable], Match]) -> list[tuple[RawTable, Match]]:
        """Return the tables for which `match` raises no error. In a directory, every table must match."""
        matched, errors = [], []
        for table in self.tables:
            try:
                matched.append((table, match(table)))
            except InvalidFileError as error:
                if table.archive is None:
                    raise
                self.skipped.append(table)
                errors.append((self._score_header(table.names), error))
        if not matched:
            raise max(errors, key=lambda scored: scored[0])[1]
        return [(table, result) for table, result in matched if not table.sheet or table.read_rows(1)] or matched[:1]

    def _score_header(self, row: Sequence[str]) -> int:
        return len({normalize_name(cell) for cell in row[:MAX_COLUMNS] if cell} & self.known_keys)


def select_sheets(tables: Sequence[RawTable], platform: Platform | None = None) -> set[str]:
    """Return the sheets to read: each workbook's only one among `tables`, or those of the platform's best report."""
    sheets_by_workbook: dict[str | None, set[str]] = {}
    for table in tables:
        if table.sheet:
            sheets_by_workbook.setdefault(table.archive, set()).add(table.sheet)
    selected: set[str] = set()
    for workbook, sheets in sheets_by_workbook.items():
        if platform and (reports := [report for group in platform.sheet_groups if (report := sheets & set(group))]):
            selected |= {sheet for sheet in reports[0] if platform.superseded_sheets.get(sheet) not in sheets}
        elif len(sheets) == 1:
            selected |= sheets
        else:
            names = ", ".join(map(repr, sorted(sheets)))
            raise InvalidFileError(
                f"{workbook} has several sheets that could be loaded ({names}). Pick one with --sheet."
            )
    return selected


def open_report(
    workspace: Workspace, source: Input, options: ReadOptions, saved_mappings: Sequence[SavedMapping]
) -> Report:
    fixed_platform = get_platforms()[options.layout.replace("-", "_")] if options.layout else None
    known_keys = [key for _, key in list_candidates("plain")]
    for mapping in (options.columns, *(saved["map"] for saved in saved_mappings)):
        known_keys += map(normalize_name, mapping.values())
    selector = TableSelector(workspace, source, options, known_keys, fixed_platform.header if fixed_platform else ())
    notices: list[str] = []
    search_console.group_unzipped_export(selector.tables, source.name)
    selector.tables = [
        part for table in selector.tables for part in search_console.reshape_table(workspace, table, options, notices)
    ]

    def match(table: RawTable) -> Layout:
        platform = fixed_platform or detect_platform(table.names, table.title)
        keys = _get_header_keys(table)
        saved = _find_saved_mapping(saved_mappings, keys)
        keep = list({normalize_name(name): name for name in (*saved.get("keep", ()), *options.keep)}.values())
        saved_map: Mapping[str, str] = saved.get("map", {})
        try:
            layout = match_header(table, platform, {**saved_map, **options.columns}, keep)
        except InvalidFileError:  # The columns that were mapped may have come back in a slightly different header.
            maps = (other["map"] for other in reversed(saved_mappings) if other["map"] and not saved_map)
            saved_map = next((other for other in maps if set(map(normalize_name, other.values())) <= {*keys, ""}), {})
            if not saved_map:
                raise
            layout = match_header(table, platform, {**saved_map, **options.columns}, keep)
        recalled = [f"--map {name}={header}" for name, header in saved_map.items() if name not in options.columns]
        recalled += [f"--keep {name}" for name in keep if name not in options.keep]
        if recalled:
            notices.append(f"Read with {' '.join(recalled)}, as remembered.")
        return layout

    layouts = [layout for _, layout in selector.select(match)]
    platform = layouts[0].platform
    sheets = {None, *select_sheets([layout.table for layout in layouts], platform)}
    if other_sheets := [repr(layout.table.sheet) for layout in layouts if layout.table.sheet not in sheets]:
        notices.append(f"Left out {', '.join(other_sheets)}, as other reports. To load a sheet, give --sheet.")
    layouts = [layout for layout in layouts if layout.table.sheet in sheets]
    _require_same_columns(layouts)

    header_keys = _get_header_keys(layouts[0].table)
    report = Report(layouts, header_keys, _find_saved_mapping(saved_mappings, header_keys))
    if platform.name == "search_console":
        report.site_totals = search_console.apply_side_tables(layouts, selector.skipped, options)
    elif selector.skipped:
        notices.append(f"Skipped, for lack of the required columns: {'; '.join(t.name for t in selector.skipped)}.")
    report.notices = list(dict.fromkeys(notices))
    return report


def _get_header_keys(table: RawTable) -> list[str]:
    return sorted({normalize_name(name) for name in table.names})


def _find_saved_mapping(saved_mappings: Sequence[SavedMapping], header_keys: list[str]) -> SavedMapping:
    return next((saved for saved in reversed(saved_mappings) if list(saved["header"]) == header_keys), {})


def _require_same_columns(layouts: Sequence[Layout]) -> None:
    def get_signature(layout: Layout) -> tuple[object, ...]:
        decisive = [group[0] in layout.columns for group in (*TIME_COLUMNS, ["click"])]
        return layout.kind, layout.report_kind, layout.platform.name, layout.variants, decisive

    for layout in layouts[1:]:
        if get_signature(layout) != get_signature(layouts[0]):
            raise InvalidFileError(
                f"{layouts[0].table.name} and {layout.table.name} have different columns, so they are not parts of "
                "one file. Name the files to load one by one."
            )
