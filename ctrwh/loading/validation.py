"""Refusing a performance file that is incomplete, or that holds some of its traffic twice."""

import math
from collections.abc import Sequence
from datetime import date

from ctrwh.core.formatting import format_count
from ctrwh.execution.session import Relation, Session
from ctrwh.loading.totals import Reconciliation, RowGroup, sum_counts
from ctrwh.readers import InputFile, InvalidFileError, TruncatedFileError, format_value, get_subtotal_pattern

STEPS = "loading/steps/validation"
MAX_SPREADSHEET_ROWS = 2**20


def validate_rows(session: Session, file: InputFile, rows: Relation, result: Reconciliation, accept: bool) -> None:
    """Raise `InvalidFileError` for a fault of `file`. With `accept`, its disagreements are only left in `result`."""
    row_count = sum(group.row_count for group in result.listed)
    if not row_count:
        raise InvalidFileError(f"{file.name} has a header and no row with a term. Export it again.")
    if file.has_click_types:  # Rows were merged, and the file's own totals may repeat impressions.
        result.disagreements, result.account_totals = [], []
    if result.disagreements and not accept:
        raise (TruncatedFileError if result.is_truncated else InvalidFileError)(
            f"{file.name} disagrees with itself: {'; '.join(result.disagreements)}. It may have been cut short, "
            "filtered or edited. Export it again, or load it as it is with --accept."
        )
    # Only a spreadsheet makes subtotals, and two terms with theirs are four rows.
    if 4 <= row_count <= MAX_SPREADSHEET_ROWS and not file.name.endswith(".parquet"):
        _reject_subtotals(session, file, rows, sum_counts(result.listed)[0])
    if repetition := _find_repeated_periods(session, rows, result.listed):
        if not accept:
            raise InvalidFileError(
                f"In {file.name}, {repetition}, as when one download is appended to another. "
                "Remove the copies, or count them all with --accept."
            )
        result.disagreements.append(repetition)


def _reject_subtotals(session: Session, file: InputFile, rows: Relation, impressions: int) -> None:
    subtotals = session.bind_step(
        f"{STEPS}/subtotals", stored_rows=rows, pattern=get_subtotal_pattern(), total_impressions=impressions
    )
    if label := session.fetch_value(subtotals):
        raise InvalidFileError(
            f"{file.name} has subtotal rows, such as {format_value(label)}, which would count their terms twice. "
            "Turn off the spreadsheet's subtotals, and save it again."
        )


def _find_repeated_periods(session: Session, rows: Relation, listed: Sequence[RowGroup]) -> str | None:
    """Describe the periods whose rows are all repeated. Every sum over such a period is a multiple of the repeats."""
    period_starts = [
        group.period_start or date.min
        for group in listed
        if group.small_rows < group.row_count
        and math.gcd(group.row_count, group.impressions, group.clicks, group.unclicked_rows, group.small_rows) > 1
    ]
    if not period_starts:
        return None
    repeated = session.bind_step(f"{STEPS}/repeated_periods", stored_rows=rows, period_starts=period_starts)
    for copy_count, first_day, last_day in session.fetch_rows(repeated):
        days = f" from {first_day} to {last_day}" if first_day else ""
        return f"every row{days} is repeated exactly, in {format_count(copy_count, 'extra row')}"
    return None
