"""Which rolling downloads are out of use, resolved from the latest period backwards."""

from ctrwh.execution.partitions import NO_WEEK
from ctrwh.execution.session import Relation, Session

STEPS = "loading/steps/overlaps"


def resolve_overlaps(session: Session) -> dict[str, Relation]:
    """The driver of staging.overlapped_periods."""
    if NO_WEEK not in session.store.count_rows_by_week(["performance"]):
        return {"slices": Relation(f"({session.models['stored.replacements'].empty_query})")}
    return {"slices": find_overlapped_slices(session)}


def find_overlapped_slices(session: Session, last_load_id: int | None = None) -> Relation:
    """Return the step overlapped_slices, for the loads up to `last_load_id` or else for all."""
    last_load_id = len(session.store.loads) if last_load_id is None else last_load_id
    periods = session.run_step(f"{STEPS}/ranked_periods", last_load_id=last_load_id)
    keys = session.run_step(f"{STEPS}/campaign_keys", ranked_periods=periods)
    overlaps = session.run_step(f"{STEPS}/period_overlaps", ranked_periods=periods, campaign_keys=keys)
    superseded = session.run_step(f"{STEPS}/superseded_periods", period_overlaps=overlaps)
    while session.count_rows(overlaps):
        overlaps = session.run_step(
            f"{STEPS}/unresolved_overlaps", period_overlaps=overlaps, superseded_periods=superseded
        )
        session.append_rows(superseded, session.bind_step(f"{STEPS}/superseded_periods", period_overlaps=overlaps))
    return session.bind_step(
        f"{STEPS}/overlapped_slices", superseded_periods=superseded, ranked_periods=periods, campaign_keys=keys
    )
