"""Conversion rates: the same estimator as for CTR, with clicks as the exposure and conversions as the events."""

import math
from collections.abc import Sequence
from datetime import date

from ctrwh.estimation.checkpoints import MIN_DATE
from ctrwh.estimation.credibility import compute_posteriors
from ctrwh.estimation.regression import Design, fit_effects, import_dates
from ctrwh.execution.context import BuildContext
from ctrwh.execution.session import Relation, Session

STEPS = "pooled/steps/conversions/"
MAX_FIT_COUNT = 16
VARIANCE_SCALE = 0.5  # Conversion rates differ less between terms than CTRs do.


def build_conversion_estimates(context: BuildContext) -> dict[str, Relation]:
    cells = context.run_step(STEPS + "cells", dates=import_dates(context, [MIN_DATE]), has_cutoffs=False)
    if not context.count_rows(cells):
        return {"estimates": Relation(f"({context.model.empty_query})")}
    return {"estimates": _estimate_rates(context, cells, [MIN_DATE])}


def estimate_conversions(session: Session, cutoffs: Sequence[date]) -> Relation:
    """Return the columns of `conversion_estimates` for each `cutoff`, from the rows that end before that day."""
    dates = sorted(set(cutoffs))
    cells = session.run_step(STEPS + "cells", dates=import_dates(session, dates), has_cutoffs=True)
    return _estimate_rates(session, cells, dates)


def _estimate_rates(session: Session, cells: Relation, dates: Sequence[date]) -> Relation:
    design = Design.load(session, cells, session.bind_step(STEPS + "contexts", cells=cells))
    fits = fit_effects(session, cells, design, dates[:: math.ceil(len(dates) / MAX_FIT_COUNT)], VARIANCE_SCALE)
    posteriors = compute_posteriors(session, cells, design, fits, dates)
    return session.run_step(STEPS + "estimates", cells=posteriors.cells, terms=design.terms)
