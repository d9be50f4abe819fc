"""The Markdown summary: the first screen's sentences, and the first rows of the tables that ask for it."""

import re

from ctrwh.core.text import sanitize_text
from ctrwh.report.blocks import Table
from ctrwh.report.contents import Contents

MAX_SUMMARY_ROWS = 5


def render_summary(contents: Contents) -> str:
    lines = [f"# {escape_markdown(contents.title)}", "", *(f"- {escape_markdown(text)}" for text in contents.sentences)]
    for _, table in contents.list_titled_tables():
        if table.in_summary:
            lines += ["", f"## {table.name}", "", *_render_table(table)]
    stem = contents.file_stem
    return "\n".join([*lines, "", f"The whole report: [page]({stem}.html), [workbook]({stem}.xlsx).", ""])


def escape_markdown(text: str) -> str:
    """Return `text` in a form that Markdown, and the chat tools that read it, show literally."""
    text = sanitize_text(text, single_line=True).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"([\\`*_\[\]|~$@])", r"\\\1", text)


def _render_table(table: Table) -> list[str]:
    columns = [column for column in table.columns if column.visibility != "workbook"]
    lines = [
        [escape_markdown(column.heading) for column in columns],
        ["---" if column.format.is_text else "---:" for column in columns],
    ]
    for row in table.rows[:MAX_SUMMARY_ROWS]:
        lines.append([escape_markdown(column.format_cell(row)) for column in columns])
        lines[-1][0] += f" ({escape_markdown(row['note'])})" if row.get("note") else ""
    return [f"| {' | '.join(cells)} |" for cells in lines]
