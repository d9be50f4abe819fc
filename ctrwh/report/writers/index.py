"""reports/index.html, from a small record of each report under reports/.index/."""

from contextlib import suppress
from pathlib import Path

import msgspec

from ctrwh.core.files import write_atomically
from ctrwh.report.contents import Contents
from ctrwh.report.writers.page import render_template


class IndexEntry(msgspec.Struct):
    last_day: str
    period: str
    subject: str
    clicks: float | None = None
    cost: float | None = None
    conversions: float | None = None


def update_index(contents: Contents, directory: Path) -> None:
    """Record `contents`, and list the reports whose page is still in `directory`, newest first."""
    remarks = [
        contents.slice_name,
        contents.previous_period and f"against {contents.previous_period}",
        f"for the client {contents.account_name}".rstrip() * contents.is_for_client,
        "synthetic" * contents.is_synthetic,
    ]
    entry = IndexEntry(contents.last_day, contents.period, ", ".join(filter(None, remarks)), **contents.totals)
    write_atomically(directory / ".index" / f"{contents.file_stem}.json", msgspec.json.encode(entry))
    entries = []
    for path in sorted((directory / ".index").glob("[!.]*.json"), key=lambda path: path.stem):
        if (directory / f"{path.stem}.html").exists():
            with suppress(msgspec.DecodeError):  # A damaged record is left out until its report is written again.
                entries.append((path.stem, msgspec.json.decode(path.read_bytes(), type=IndexEntry)))
    entries.sort(key=lambda pair: pair[1].last_day, reverse=True)
    write_atomically(directory / "index.html", render_template("index.html", title="Reports", entries=entries))
