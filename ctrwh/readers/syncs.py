"""Airbyte appends each sync to a table, so a row may be there several times. Its latest version counts."""

import re

from ctrwh.readers.columns import Layout
from ctrwh.readers.platforms import normalize_name
from ctrwh.readers.table import Column

SYNC_SPAN_MS = 60_000  # A sync stamps each row as it reads it, so rows that are this close in time are of one sync.
LATEST_VERSION_CONDITION = (
    f"coalesce(synced_at, 0) >= max(coalesce(synced_at, 0)) over (partition by row_key) - {SYNC_SPAN_MS}"
)
# The keys of columns that are not loaded: those that can change between syncs, and numbers that identify a row.
MUTABLE_KEY = re.compile(r"^(airbyte|ab|metrics)|(status|state|labels?|urls?|bid|micros|score)$|quality|budget")
IDENTIFYING_KEY = re.compile(r"^segments|^(?!airbyte|ab).*(id|hour|resourcename)$(?<!bid)")
MUTABLE_COLUMNS = (
    *("impressions", "clicks", "bid", "cost", "currency", "conversions", "conversion_value"),
    *("term_status", "is_negative", "is_deleted", "synced_at"),
)


def create_row_key(layout: Layout) -> Column:
    """Return a column that is equal in all versions of a row: its dimensions, including those that are not loaded."""
    roles = {column.name: name for name, column in layout.columns.items()}
    columns = {normalize_name(column.name): column for column in layout.table.all_columns}
    cells = []
    for key, column in sorted(columns.items()):
        role = roles.get(column.name)
        is_name_of_id = key.endswith("name") and re.sub("(descriptive)?name$", "id", key) in columns
        if is_name_of_id or role in MUTABLE_COLUMNS:
            continue
        if role or IDENTIFYING_KEY.search(key):
            cells.append(f"clean_term({column.text_sql})")
        elif not MUTABLE_KEY.search(key):
            cells.append(f"read_non_numeric({column.text_sql})")
    return Column("row key", f"md5(cast([{', '.join(cells)}] as varchar))")
