"""The drivers of `pooled.ad_totals` and `clickability`."""

from datetime import date, timedelta

from ctrwh.estimation.checkpoints import (
    MIN_DATE,
    Checkpoint,
    compute_fingerprint,
    get_checkpoint_date,
    restore_checkpoint,
)
from ctrwh.execution.context import BuildContext
from ctrwh.execution.session import Relation

SAVED_TOTALS = "pooled.saved_ad_totals"


def sum_ad_totals(context: BuildContext) -> dict[str, Relation]:
    """Return each ad's all-time totals, without reading all history again."""
    fingerprints = context.get_week_fingerprints("staging.rows_in_use")
    weeks = sorted(date.fromisoformat(week) for week in fingerprints if week)

    def bind_sums(start: Checkpoint, as_of: date, includes_weekless: bool) -> Relation:
        return context.bind_step(
            "pooled/steps/ads/ad_sums",
            checkpoint=start.rows,
            since=start.as_of,
            as_of=as_of,
            includes_weekless=includes_weekless,
            fingerprint=compute_fingerprint(fingerprints, as_of),
        )

    checkpoint = restore_checkpoint(context, SAVED_TOTALS, fingerprints)
    if (as_of := get_checkpoint_date(weeks)) > checkpoint.as_of:
        checkpoint = Checkpoint(context.write_output(SAVED_TOTALS, bind_sums(checkpoint, as_of, False)), as_of)
    return {"sums": bind_sums(checkpoint, max(weeks, default=MIN_DATE) + timedelta(1), True)}


def estimate_unseen_terms(context: BuildContext) -> dict[str, Relation]:
    """Estimate only those unseen terms that have ads: a hierarchy file may list millions more."""
    terms = context.run_step("pooled/steps/clickability/unseen_terms")
    return {
        "unseen_rates": context.bind_model("pooled/steps/clickability/unseen_rates", {"pooled.unseen_terms": terms})
    }
