"""Reading any file or frame as typed rows. Everything particular to a platform, a format or a language ends here.

    inputs, containers                           paths, globs, frames and archives -> plain files
    formats, delimited, json_records, decoding   a plain file -> tables of untyped cells
    opening, columns, platforms, search_console  a table's header -> its platform and our columns
    cells, numbers, dates, periods               cells -> strictly typed values
    performance, labels, dimensions              typed values -> canonical performance rows

`open_file` serves `load`. `read_table` and `read_terms` serve the commands that read a file without storing it.
"""

from ctrwh.readers.dates import DateRange, get_week_start
from ctrwh.readers.errors import InvalidFileError, TruncatedFileError, format_value
from ctrwh.readers.input_file import InputFile, open_file
from ctrwh.readers.inputs import Input, compute_digest, get_input_name, is_data_file, is_frame, resolve_inputs
from ctrwh.readers.labels import (
    HIDDEN,
    NOTE_PREFIX,
    TOTAL_PREFIX,
    get_account_total_rank,
    get_subtotal_pattern,
    is_detail_total,
    is_footer,
    is_hidden_total,
    parse_row_count,
)
from ctrwh.readers.options import ReadOptions, parse_period
from ctrwh.readers.platforms import list_layouts
from ctrwh.readers.reading import read_table, read_terms
from ctrwh.readers.workspace import Workspace, open_workspace

__all__ = [
    "HIDDEN",
    "NOTE_PREFIX",
    "TOTAL_PREFIX",
    "DateRange",
    "Input",
    "InputFile",
    "InvalidFileError",
    "ReadOptions",
    "TruncatedFileError",
    "Workspace",
    "compute_digest",
    "format_value",
    "get_account_total_rank",
    "get_input_name",
    "get_subtotal_pattern",
    "get_week_start",
    "is_data_file",
    "is_detail_total",
    "is_footer",
    "is_frame",
    "is_hidden_total",
    "list_layouts",
    "open_file",
    "open_workspace",
    "parse_period",
    "parse_row_count",
    "read_table",
    "read_terms",
    "resolve_inputs",
]
