"""Fixtures that read a file into canonical rows, without the cost of storing it."""

from dataclasses import dataclass

import pytest

from ctrwh.core.settings import Settings
from ctrwh.readers import InputFile, InvalidFileError, ReadOptions, open_file, open_workspace, resolve_inputs


@dataclass
class ReadResult:
    file: InputFile
    columns: list[str]
    rows: list[dict]

    def select(self, columns, aside=None):
        """Return the sorted values of `columns` in the rows with this `aside`: tuples, or scalars for one column."""
        names = columns.split(", ")
        rows = sorted((tuple(row[name] for name in names) for row in self.rows if row["aside"] == aside), key=_sort_key)
        return rows if len(names) > 1 else [value for (value,) in rows]


def _sort_key(row):
    return [(value is None, str(value) if isinstance(value, dict) else value) for value in row]


@pytest.fixture(scope="session")
def workspace():
    with open_workspace(Settings(threads=1)) as workspace:
        yield workspace


@pytest.fixture(scope="session")
def read_input(workspace):
    def read_input(data, saved_mappings=(), **options):
        with resolve_inputs([data]) as (source,):
            file = open_file(workspace, source, ReadOptions(**options), saved_mappings)
            columns = file.execute_over_rows(
                lambda rows: f"create or replace table result as {rows}", file.get_first_weekday()
            )
        cursor = workspace.connection.execute("from result")
        names = [name for name, *_ in cursor.description]
        assert sorted(names) == sorted(columns)
        return ReadResult(file, columns, [dict(zip(names, row, strict=True)) for row in cursor.fetchall()])

    return read_input


@pytest.fixture
def write_lines(tmp_path):
    def write_lines(*lines, name="file.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes("".join(f"{line}\n" for line in lines).encode(encoding))
        return path

    return write_lines


@pytest.fixture
def read_lines(read_input, write_lines):
    return lambda *lines, **options: read_input(write_lines(*lines), **options)


@pytest.fixture
def get_error(read_lines):
    def get_error(*lines, **options):
        with pytest.raises(InvalidFileError) as caught:
            read_lines(*lines, **options)
        return str(caught.value)

    return get_error


@pytest.fixture
def write_workbook(tmp_path):
    import xlsxwriter

    def write_workbook(sheets, name="book.xlsx"):
        """`sheets` maps a name to lines of comma-separated cells. A cell such as #N/A becomes a failed formula."""
        with xlsxwriter.Workbook(tmp_path / name, {"strings_to_numbers": True}) as workbook:
            for sheet_name, lines in sheets.items():
                sheet = workbook.add_worksheet(sheet_name)
                for row, line in enumerate(lines):
                    for column, cell in enumerate(line.split(",")):
                        if cell.startswith("#"):
                            sheet.write_formula(row, column, "=1/0", None, cell)
                        else:
                            sheet.write(row, column, cell)
        return tmp_path / name

    return write_workbook
