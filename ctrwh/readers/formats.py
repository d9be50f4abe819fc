"""Opening a plain file as tables, by its format: delimited text, JSON, Parquet or a workbook."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import Any

from ctrwh.core.sql import quote_identifier
from ctrwh.readers.containers import Member
from ctrwh.readers.decoding import decode_to_utf8, read_head
from ctrwh.readers.delimited import open_delimited
from ctrwh.readers.errors import InvalidFileError, TruncatedFileError, get_first_line
from ctrwh.readers.inputs import DATE_VALUE
from ctrwh.readers.json_records import expand_envelope, open_json
from ctrwh.readers.options import MAX_COLUMNS, ReadOptions
from ctrwh.readers.table import Column, HeaderScorer, RawTable, quote_path
from ctrwh.readers.workspace import Workspace

SHEET_BATCH_ROWS = 50_000
CELL_ERRORS = {"Div0": "#DIV/0!", "NA": "#N/A", "Name": "#NAME?", "Num": "#NUM!", "Ref": "#REF!", "Value": "#VALUE!"}


def open_tables(
    workspace: Workspace, member: Member, options: ReadOptions, score_header: HeaderScorer, header: Sequence[str] = ()
) -> list[RawTable]:
    """Return a member's table, or its sheets, or nothing if it is blank."""
    if member.format == "parquet":
        tables = [_open_parquet(workspace, member)]
    elif member.format == "workbook":
        tables = list(_open_sheets(workspace, member, options.sheet, score_header, header))
    else:
        tables = list(_open_text(workspace, member, options.encoding, score_header, header))
    for table in tables:
        expand_envelope(workspace, table)
        if len(table.columns) > MAX_COLUMNS:
            raise InvalidFileError(
                f"{table.name} has {len(table.columns):,} columns, and the limit is {MAX_COLUMNS:,}. Export fewer."
            )
        partitions = _merge_date_partitions(member.partitions).items()
        table.partitions = [Column.from_constant(key, value) for key, value in partitions if key not in table.names]
        table.partition_dates = " ".join(filter(DATE_VALUE.fullmatch, member.partitions.values()))
        table.archive = member.name if table.sheet else member.archive
    return tables


def _merge_date_partitions(partitions: dict[str, str]) -> dict[str, str]:
    """Turn year=2026/month=2/day=3 into one date, year=2026/month=2 into one month, and dt= into date=."""
    merged = {"date" if key in ("dt", "ds") else key: value for key, value in partitions.items()}
    if merged.get("year", "").isdecimal() and merged.get("month", "").isdecimal():
        month = f"{merged.pop('year')}-{merged.pop('month'):0>2}"
        merged |= {"date": f"{month}-{merged.pop('day'):0>2}"} if "day" in merged else {"month": month}
    return merged


def _open_text(
    workspace: Workspace, member: Member, encoding: str | None, score_header: HeaderScorer, header: Sequence[str]
) -> Iterator[RawTable]:
    path, encoding = decode_to_utf8(workspace, member, encoding)
    if re.match(r'\s*(\[\s*[{\]]|\{\s*["}])', read_head(path)):
        table = open_json(workspace, member.name, path)
    else:
        table = open_delimited(workspace, member.name, path, score_header, header)
    if table:
        table.encoding = encoding
        yield table


def _open_parquet(workspace: Workspace, member: Member) -> RawTable:
    import duckdb

    relation = f"read_parquet({quote_path(member.path)}, hive_partitioning = false)"
    try:
        description = workspace.connection.execute(f"from {relation} limit 0").description
    except duckdb.InterruptException:
        raise
    except duckdb.Error as error:
        cause = get_first_line(error).replace(str(member.path), member.name)
        raise TruncatedFileError(f"{member.name} is not a whole Parquet file. Was it cut short? ({cause})") from None
    fields = (_flatten_field(name, quote_identifier(name), data_type) for name, data_type, *_ in description)
    return RawTable(member.name, [column for columns in fields for column in columns], relation)


def _flatten_field(name: str, sql: str, data_type: Any) -> Iterator[Column]:
    if data_type.id == "struct":
        for child, child_type in data_type.children:
            yield from _flatten_field(f"{name}.{child}", f"({sql}).{quote_identifier(child)}", child_type)
    elif "int" in data_type.id and data_type.id != "interval":
        yield Column(name, sql, "integer")
    elif data_type.id in ("float", "double", "decimal"):
        yield Column(name, sql, "number")
    elif data_type.id == "date":
        yield Column(name, sql, "date")
    elif data_type.id.startswith("timestamp"):
        yield Column(name, f"cast({sql} as timestamp)", "timestamp")
    else:
        yield Column(name, f"decode({sql})" if data_type.id == "blob" else f"cast({sql} as varchar)")


def _open_sheets(
    workspace: Workspace, member: Member, requested: str | None, score_header: HeaderScorer, header: Sequence[str]
) -> Iterator[RawTable]:
    import fastexcel

    try:
        workbook = fastexcel.read_excel(member.path.read_bytes())
        sheets = workbook.sheet_names
        if requested is not None and requested not in sheets:
            raise InvalidFileError(f"{member.name} has no sheet {requested!r}. Its sheets are: {', '.join(sheets)}.")
        for sheet in sheets if requested is None else [requested]:
            path = workspace.create_path()
            with path.open("w", encoding="utf-8", newline="") as stream:
                rows = _read_sheet_rows(workbook.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string"))
                csv.writer(stream, lineterminator="\n").writerows(rows)
            name = member.name if len(sheets) == 1 else f"{member.name}, sheet {sheet!r}"
            if table := open_delimited(workspace, name, path, score_header, header):
                table.sheet = sheet
                yield table
    except fastexcel.FastExcelError as error:
        raise InvalidFileError(
            f"{member.name} cannot be read as a workbook ({get_first_line(error)}). Save it as CSV."
        ) from None


def _read_sheet_rows(sheet: Any) -> Iterator[list[str]]:
    """Yield a sheet's rows as a spreadsheet would save them, in which a failed formula is text such as #DIV/0!."""
    cells, errors = sheet.to_arrow_with_errors()
    error_texts = {
        error.offset_position: next(
            (text for name, text in CELL_ERRORS.items() if f"({name})" in error.detail), "#ERROR!"
        )
        for error in (errors.errors if errors else ())
    }
    for start in range(0, cells.num_rows, SHEET_BATCH_ROWS):
        columns = (column.to_pylist() for column in cells.slice(start, SHEET_BATCH_ROWS).columns)
        for row_index, row in enumerate(zip(*columns, strict=True), start):
            yield [
                " ".join(cell.splitlines()) if cell else error_texts.get((row_index, column_index), "")
                for column_index, cell in enumerate(row)
            ]
