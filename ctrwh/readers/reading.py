"""Reading a file or a frame for the commands that do not store it, with the formats and the messages of `load`."""

import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ctrwh.core.errors import UsageError
from ctrwh.core.settings import Settings
from ctrwh.readers.cells import CellReader, Projection
from ctrwh.readers.columns import locate_columns, reject_duplicate_names, require_columns
from ctrwh.readers.containers import Member
from ctrwh.readers.decoding import create_decoding_error, decode_to_utf8
from ctrwh.readers.dimensions import get_spellings
from ctrwh.readers.errors import InvalidFileError, format_value
from ctrwh.readers.inputs import Input, get_input_name, is_frame, resolve_inputs
from ctrwh.readers.labels import get_total_label_pattern
from ctrwh.readers.opening import TableSelector, select_sheets
from ctrwh.readers.options import MAX_CELL_LENGTH, ReadOptions
from ctrwh.readers.platforms import TERM_COLUMNS, detect_platform, get_column_keys, normalize_name
from ctrwh.readers.table import Column, RawTable
from ctrwh.readers.workspace import Workspace, open_workspace

if TYPE_CHECKING:
    import polars as pl

TERM_CONTEXT_COLUMNS = ("campaign", "ad_group", "match_type")


def read_table(
    settings: Settings, data: Any, required: Mapping[str, str], optional: Mapping[str, str] | None = None
) -> pl.DataFrame:
    """Read named columns of a file or a frame, in the order of its rows.

    `required` and `optional` map a column's name to its type: text, term (normalised as at load), count, number or rate
    (0 to 1). A required column may have no empty cell. An optional one that the input lacks is not in the result.
    """
    types = {**required, **(optional or {})}
    candidates = [(name, normalize_name(name)) for name in types]

    def match(table: RawTable) -> dict[str, Column]:
        return _locate_required(table, candidates, list(required))

    with _open_input(settings, data) as (workspace, source):
        frame, _ = _read_columns(settings, workspace, source, candidates, match, types, list(required))
    if frame.is_empty():
        raise InvalidFileError(f"{source.name} has a header and no rows.")
    return frame


def read_terms(settings: Settings, data: Any) -> pl.DataFrame:
    """Read `term` as it is written, in order, with the `campaign`, `ad_group` and `match_type` that the input has.

    `data` is a frame, any file that `load` reads, or one term a line: in a .txt file, or on standard input as "-".
    Blank terms and an export's total rows are left out.
    """
    import polars as pl

    name = get_input_name(data)
    with _open_input(settings, data) as (workspace, source):
        if is_frame(data) or source.path.suffix.lower() not in ("", ".txt") or source.path.is_dir():
            frame = _read_term_table(settings, workspace, source, is_frame(data))
        else:
            frame = pl.DataFrame({"term": _read_lines(workspace, name, source)}, schema={"term": pl.String})
    if frame.is_empty():
        raise InvalidFileError(f"{name} holds no terms.")
    return frame


@contextmanager
def _open_input(settings: Settings, data: Any) -> Iterator[tuple[Workspace, Input]]:
    with resolve_inputs([data]) as inputs, open_workspace(settings) as workspace:
        if len(inputs) != 1:
            raise UsageError(f"Expected one file or frame, and got {len(inputs)}.")
        yield workspace, inputs[0]


def _read_term_table(settings: Settings, workspace: Workspace, source: Input, from_frame: bool) -> pl.DataFrame:
    import polars as pl

    column_keys = get_column_keys("plain")
    candidates = [("term", key) for name in TERM_COLUMNS for key in column_keys[name]]
    candidates += [(name, key) for name in TERM_CONTEXT_COLUMNS for key in column_keys[name]]

    def match(table: RawTable) -> dict[str, Column]:
        if from_frame and len(table.columns) == 1:
            return {"term": table.columns[0]}
        try:
            return _locate_required(table, candidates, ["term"])
        except InvalidFileError as error:
            hint = " A plain list, with one term a line, needs a name that ends in .txt." * (not from_frame)
            raise InvalidFileError(f"{error}{hint}") from None

    frame, cells = _read_columns(settings, workspace, source, candidates, match, {}, required=())
    table = cells.parts[0][0]
    platform = detect_platform(table.names, table.title)
    if "match_type" in frame.columns:
        spellings = get_spellings("match_type", cells.get_header_name("match_type"), platform)
        frame = frame.with_columns(pl.col("match_type").str.to_lowercase().replace(spellings))
    is_total = pl.col("term").str.contains(get_total_label_pattern()) & pl.col("term").str.contains(r"^\P{Ll}")
    return frame.filter(pl.col("term").is_not_null() & ~(is_total & (platform.name != "plain")))


def _locate_required(
    table: RawTable, candidates: Sequence[tuple[str, str]], required: Sequence[str]
) -> dict[str, Column]:
    columns = locate_columns(table, candidates, {})
    require_columns(table, set(columns), required, can_map=False)
    reject_duplicate_names(table, set(columns.values()))
    return columns


def _read_columns(
    settings: Settings,
    workspace: Workspace,
    source: Input,
    candidates: Sequence[tuple[str, str]],
    match: Callable[[RawTable], dict[str, Column]],
    types: Mapping[str, str],
    required: Sequence[str],
) -> tuple[pl.DataFrame, CellReader]:
    """Type the columns that `match` finds among `candidates`. One that is not in `types` is text."""

    def plan(_: bool) -> Projection:
        projection = cells.create_projection(required)
        projection.aside = cells.build_blank_aside()
        return projection

    options = ReadOptions(decimal=settings.load.decimal, max_unpacked_bytes=settings.load.max_unpacked_gb * 1e9)
    parts = TableSelector(workspace, source, options, (key for _, key in candidates)).select(match)
    select_sheets([table for table, _ in parts])
    cells = CellReader(workspace, parts, types, options)
    names = ", ".join(cells.types)
    workspace.connection.execute("set preserve_insertion_order = true")
    cells.execute(plan, lambda rows: f"create or replace table typed_rows as select {names}, is_data from {rows}")
    return workspace.connection.sql(f"select {names} from typed_rows where is_data").pl(), cells


def _read_lines(workspace: Workspace, name: str, source: Input) -> list[str]:
    """Read one term a line, after the header `term` if there is one."""
    if source.path == Path("-"):
        with (path := workspace.create_path()).open("wb") as stream:
            shutil.copyfileobj(sys.stdin.buffer, stream)
    else:
        (path,) = source.list_files()
    try:
        lines = decode_to_utf8(workspace, Member(name, path), None)[0].read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise create_decoding_error(name, error) from None
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_CELL_LENGTH or "\0" in line:
            cause = "is not text" if "\0" in line else f"is longer than {MAX_CELL_LENGTH:,} characters"
            raise InvalidFileError(f"{name}, line {number:,}: {format_value(line)} {cause}. Give one term a line.")
    has_header = lines[0].strip().lower() == "term"
    return [term for line in lines[has_header:] if (term := line.strip())]
