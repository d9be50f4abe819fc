"""Delimited text. Python finds the header in the first lines; DuckDB streams the rest, with every cell as text."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from ctrwh.core.sql import quote_literal
from ctrwh.readers.decoding import create_decoding_error, read_head
from ctrwh.readers.errors import InvalidFileError
from ctrwh.readers.options import MAX_LINE_LENGTH
from ctrwh.readers.table import Column, HeaderScorer, RawTable, quote_path
from ctrwh.readers.workspace import Workspace

SEPARATORS = ",\t;|"
MAX_TITLE_ROWS = 50
TOO_MANY_CELLS = "there are more cells than the header's {}. Quote any value that holds the separator."


@dataclass(kw_only=True)
class DelimitedTable(RawTable):
    workspace: Workspace
    path: Path
    skipped_rows: int  # The title and the header.
    is_repaired: bool = False

    def __post_init__(self) -> None:
        # One spare column catches a row with too many cells. An empty cell is '', and only an absent one is null.
        columns = ", ".join(f"c{index}: 'varchar'" for index in range(self.width + 1))
        self.relation = (
            f"read_csv({quote_path(self.path)}, columns = {{{columns}}}, skip = {self.skipped_rows}, header = false, "
            f"delim = {quote_literal(self.separator)}, quote = '\"', escape = '\"', null_padding = true, "
            "nullstr = chr(1), auto_detect = false, compression = 'none', hive_partitioning = false)"
        )
        last_named = max((index for index, column in enumerate(self.columns[: self.width]) if column.name), default=0)
        self.is_short_sql, self.is_long_sql = f"c{last_named} is null", f"trim(c{self.width}) <> ''"

    def locate_row(self, row_number: int) -> str:
        with self._open_rows() as rows:
            deque(islice(filter(None, rows), row_number), maxlen=0)
            return f"{self.name}, {'row' if self.sheet else 'line'} {rows.line_num:,}"

    def read_rows(self, limit: int, from_start: bool = False) -> list[list[str]]:
        with self._open_rows(from_start) as rows:
            return list(islice(filter(any, rows), limit))

    def repair(self) -> bool:
        """Copy the file without the mixed line ends, loose quotes and line breaks in cells that DuckDB rejects."""
        if self.is_repaired:
            return False
        path = self.workspace.create_path()
        with self._open_rows() as rows, path.open("w", encoding="utf-8", newline="") as stream:
            writer = csv.writer(stream, delimiter=self.separator, lineterminator="\n")
            skipped_lines = line_number = rows.line_num
            stream.write("title\n" * skipped_lines)
            for row in rows:
                location = f"{self.name}, line {line_number + 1:,}"
                if any(map(str.strip, row[self.width :])):
                    raise InvalidFileError(f"{location}: {TOO_MANY_CELLS.format(self.width)}")
                if rows.line_num > line_number + 1:
                    if any("\n" in cell and cell.count(self.separator) >= max(self.width - 1, 1) for cell in row):
                        raise InvalidFileError(f"{location}: a quote opens and is not closed. Close it.")
                    row = [cell.replace("\n", " ") for cell in row]
                writer.writerow(row[: self.width])
                stream.write("\n" * (rows.line_num - line_number - 1))  # Every line keeps its number.
                line_number = rows.line_num
        self.path, self.skipped_rows, self.is_repaired = path, skipped_lines, True
        self.__post_init__()
        return True

    @contextmanager
    def _open_rows(self, from_start: bool = False) -> Iterator[Any]:
        """Yield a CSV reader that is positioned after the header, unless `from_start` is set."""
        with self.path.open(encoding="utf-8-sig") as stream:

            def read_lines() -> Iterator[str]:
                while line := stream.readline(MAX_LINE_LENGTH + 1):
                    if len(line) > MAX_LINE_LENGTH:
                        raise csv.Error(f"a line is longer than {MAX_LINE_LENGTH:,} characters")
                    yield self._escape_loose_quotes(line) if self.separator == "\t" and '"' in line else line

            rows = csv.reader(read_lines(), delimiter=self.separator, skipinitialspace=True)
            try:
                deque(islice(rows, 0 if from_start else self.skipped_rows), maxlen=0)
                yield rows
            except csv.Error as error:
                raise InvalidFileError(f"{self.name}, line {rows.line_num:,}: {error}. Is a quote left open?") from None
            except UnicodeDecodeError as error:
                raise create_decoding_error(self.name, error) from None

    def _escape_loose_quotes(self, line: str) -> str:
        """Tab-separated values often have no quoting, so a lone quote in a complete row is part of its cell."""
        *cells, last_cell = line.split("\t")
        if len(cells) + 1 != self.width:
            return line
        escaped = ('"' + cell.replace('"', '""') + '"' if cell.count('"') % 2 else cell for cell in cells)
        return "\t".join([*escaped, last_cell])


def open_delimited(
    workspace: Workspace, name: str, path: Path, score_header: HeaderScorer, header: Sequence[str] = ()
) -> DelimitedTable | None:
    """Open a UTF-8 file, or return None if it is blank. `header` names the columns of a file that has none."""
    head = read_head(path)
    rows_by_separator = {separator: _parse_first_rows(head, separator) for separator in SEPARATORS}
    candidates = [
        ((score_header(row), sum(map(bool, row)) > 1, -index), separator, index)
        for separator, rows in rows_by_separator.items()
        for index, row in enumerate(rows)
        if any(row)
    ]
    if not candidates:
        return None
    if header:
        matching = (separator for separator, rows in rows_by_separator.items() if len(header) in map(len, rows))
        separator, index, skipped_rows = next(matching, SEPARATORS[0]), 0, 0
    else:
        _, separator, index = max(candidates, key=lambda candidate: candidate[0])
        header, skipped_rows = rows_by_separator[separator][index], index + 1
    table = DelimitedTable(
        name=name,
        columns=[Column(column_name, f"c{column_index}") for column_index, column_name in enumerate(header)],
        relation="",
        title=[", ".join(filter(None, row)) for row in rows_by_separator[separator][:index] if any(row)],
        separator=separator,
        workspace=workspace,
        path=path,
        width=len(header),
        skipped_rows=skipped_rows,
    )
    if len(set(re.findall(r"\r\n?|\n", head[:-1]))) > 1:  # DuckDB may then read no row at all, and raise nothing.
        table.repair()
    return table


def _parse_first_rows(head: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    reader = csv.reader(io.StringIO(head, None), delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):  # The wrong separator can make one cell longer than the reader's limit.
        for row in islice(reader, MAX_TITLE_ROWS):
            rows.append([cell.strip() for cell in row])
    return rows
