"""A report's files: the page, the workbook, the Markdown summary, and the index of all reports."""

from collections.abc import Sequence
from pathlib import Path

from ctrwh.core.errors import CtrwhError
from ctrwh.core.files import write_atomically
from ctrwh.report.contents import Contents
from ctrwh.report.writers.index import update_index
from ctrwh.report.writers.markdown import render_summary
from ctrwh.report.writers.page import render_page
from ctrwh.report.writers.workbook import render_workbook


def write_files(contents: Contents, warnings: Sequence[str], directory: Path) -> tuple[str, tuple[Path, Path, Path]]:
    """Write the report into `directory`. Return its page, and the paths of the page, the workbook and the summary."""
    page_path, workbook_path, summary_path = (
        directory / f"{contents.file_stem}.{suffix}" for suffix in ("html", "xlsx", "md")
    )
    page = render_page(contents, warnings)
    try:
        write_atomically(workbook_path, render_workbook(contents))
        write_atomically(summary_path, render_summary(contents))
        write_atomically(page_path, page)
        update_index(contents, directory)
    except OSError as error:
        raise CtrwhError(
            f"The report could not be written in {directory}: {error.strerror}."
            f" If {workbook_path.name} is open, close it."
        ) from None
    return page, (page_path, workbook_path, summary_path)
