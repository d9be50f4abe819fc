"""Running sums that are saved with the build, so that a new week need not read the old ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from ctrwh.core.hashing import compute_digest
from ctrwh.execution.session import Relation, Session

MIN_DATE = date(1900, 1, 1)
CHECKPOINT_LAG = 2  # A checkpoint leaves out the last weeks, which platforms often restate.


@dataclass(frozen=True)
class Checkpoint:
    """The `rows` whose column `as_of` equals `as_of` sum all that is dated before that day."""

    rows: Relation
    as_of: date = MIN_DATE


def compute_fingerprint(week_fingerprints: Mapping[str, str], as_of: date) -> str:
    """Return one fingerprint for the weeks before `as_of`."""
    return compute_digest({week: value for week, value in week_fingerprints.items() if "" < week < as_of.isoformat()})


def restore_checkpoint(
    session: Session, table: str, week_fingerprints: Mapping[str, str], max_date: date = date.max
) -> Checkpoint:
    """Return the sums saved in `table`, or none if they are later than `max_date` or their weeks have changed."""
    for as_of, fingerprint in session.fetch_rows(f"select as_of, fingerprint from {table} limit 1"):
        if as_of <= max_date and fingerprint == compute_fingerprint(week_fingerprints, as_of):
            return Checkpoint(session.get_relation(table), as_of)
    return Checkpoint(session.get_relation(table))


def get_checkpoint_date(dates: Sequence[date]) -> date:
    """Return the `as_of` to save, given the ascending `dates` of the counts."""
    return dates[-CHECKPOINT_LAG] if len(dates) > CHECKPOINT_LAG else MIN_DATE
