"""The report's tables as an .xlsx file."""

from functools import cache
from io import BytesIO
from typing import Any

import xlsxwriter

from ctrwh.report.contents import Contents

HEADER_ROW = 2
MAX_COLUMN_WIDTH = 60
WIDTH_SAMPLE_ROWS = 20


def render_workbook(contents: Contents) -> bytes:
    """Return a workbook with a sheet of the first screen's sentences, then a sheet for each table."""
    content = BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "nan_inf_to_errors": True}) as workbook:
        workbook.set_properties({"title": contents.title})
        title_style = workbook.add_format({"bold": True, "font_size": 14})
        note_style = workbook.add_format({"font_color": "#616e7c"})
        heading_style = workbook.add_format({"bold": True, "bottom": 1, "bg_color": "#eef2f6"})
        get_cell_style = cache(lambda number_format: workbook.add_format({"num_format": number_format}))

        sheet = workbook.add_worksheet("Summary")
        sheet.hide_gridlines(2)
        sheet.set_column(0, 0, 120, workbook.add_format({"text_wrap": True, "valign": "top"}))
        _write_cell(sheet, 0, 0, contents.title, title_style)
        for row_index, sentence in enumerate(contents.sentences, HEADER_ROW):
            _write_cell(sheet, row_index, 0, sentence, None)

        for title, table in contents.list_titled_tables():
            sheet = workbook.add_worksheet(table.name)
            _write_cell(sheet, 0, 0, title, title_style)
            origin = "" if contents.is_for_client else f" of {table.model}"
            sheet.write_string(1, 0, f"{table.describe_extent(len(table.rows)).capitalize()} rows{origin}.", note_style)
            for column_index, column in enumerate(table.columns):
                width = max(
                    len(column.heading), *(len(column.format_cell(row)) for row in table.rows[:WIDTH_SAMPLE_ROWS])
                )
                sheet.set_column(column_index, column_index, min(width + 4, MAX_COLUMN_WIDTH))
                sheet.write_string(HEADER_ROW, column_index, column.heading, heading_style)
                for row_index, row in enumerate(table.rows, HEADER_ROW + 1):
                    if (value := column.get_value(row)) is not None:
                        _write_cell(
                            sheet, row_index, column_index, value, get_cell_style(column.get_format(row).excel_format)
                        )
            sheet.freeze_panes(HEADER_ROW + 1, 1)
            sheet.autofilter(HEADER_ROW, 0, HEADER_ROW + len(table.rows), len(table.columns) - 1)
    return content.getvalue()


def _write_cell(sheet: Any, row_index: int, column_index: int, value: Any, style: Any) -> None:
    """Write text as text, so that no term becomes a formula or a link."""
    if not isinstance(value, str):
        sheet.write(row_index, column_index, value, style)
    elif value.startswith("<r>"):  # XlsxWriter would take it for markup of its own, and leave it unescaped.
        sheet.write_rich_string(row_index, column_index, "<", "r", value[2:], style)
    else:
        sheet.write_string(row_index, column_index, value, style)
