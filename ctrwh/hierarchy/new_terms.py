"""The driver of `rollups.unlisted_terms`. Without one, a model that reads itself takes a statement for each week."""

from datetime import date

from ctrwh.execution.context import BuildContext
from ctrwh.execution.session import Relation


def find_new_terms(context: BuildContext) -> dict[str, Relation]:
    """Find the first week of each term that is new in the stale weeks, which are always the latest ones."""
    model = context.model
    valid_weeks = sorted(
        set(map(date.fromisoformat, context.get_week_fingerprints(model.name))) - {*context.stale_weeks}
    )
    new_terms = context.run_step(
        "terms/steps/new_terms",
        earlier_terms=context.get_relation(model.name) if valid_weeks else Relation(f"({model.empty_query})"),
        valid_weeks=valid_weeks,
        first_week=min(context.stale_weeks, default=None),
    )
    return {"new_terms": new_terms}
