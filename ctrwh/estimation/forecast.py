"""The forecast: the driver of `pooled.term_estimates`, and the same computation as of past weeks."""

import math
from collections.abc import Iterator, Sequence
from datetime import date
from statistics import NormalDist
from typing import Any

import numpy as np

from ctrwh.estimation.checkpoints import MIN_DATE, Checkpoint, restore_checkpoint
from ctrwh.estimation.credibility import NESTED_FACTORS
from ctrwh.estimation.history import SAVED_SUMS, History
from ctrwh.estimation.optimizer import PRIOR_DEGREES_OF_FREEDOM, VarianceComponents
from ctrwh.estimation.recency import RECENCY_PARAMETERS, RecencyFit
from ctrwh.estimation.regression import FACTORS, import_dates
from ctrwh.execution.context import BuildContext
from ctrwh.execution.session import Relation, Session

STEPS = "pooled/steps/forecast/"
Z_90 = NormalDist().inv_cdf(0.95)


def compute_forecast(context: BuildContext) -> dict[str, Relation]:
    week: date = context.fetch_value(context.bind_step(STEPS + "horizon")) or MIN_DATE
    history, fingerprints = History(context), context.get_week_fingerprints("pooled.scores")
    checkpoint = restore_checkpoint(context, SAVED_SUMS, fingerprints, week)
    design = history.load_design(checkpoint)
    sums = history.compute_sums(checkpoint, [week], includes_undated=True)
    fits = history.load_fits(fingerprints)
    fit_date = max((day for day in history.fit_dates if day <= week), default=None)
    if history.has_undated_rows or fit_date is None or fit_date not in fits.components:
        fits, fit_date = history.fit_effects(sums, design, [week]), week
    recency = RecencyFit.load(context, set(history.predicted_weeks))
    evidence = history.compute_evidence(sums, design, fits, [week])
    cells = context.run_step(STEPS + "cell_forecasts", cells=recency.bind_rates(context, evidence.cells, [week]))

    def write_output(name: str, **arguments: Any) -> None:
        context.write_output(f"pooled.{name}", context.bind_step(STEPS + name, **arguments))

    write_output("forecast_effects", effects=fits.effects, fit_date=fit_date)
    write_output("account_estimates", cells=cells)
    write_output("context_estimates", cells=cells, contexts=history.contexts)
    write_output("cell_estimates", cells=cells)
    levels = {f"level{level}": nodes for level, nodes in evidence.nodes.items()}
    write_output("node_estimates", cells=cells, terms=design.terms, **levels)
    write_output("vocabulary", terms=design.terms)
    parameters = [*_describe_components(fits.components[fit_date]), *_describe_recency(recency, week)]
    context.write_output("pooled.fitted_parameters", context.import_rows(parameters))
    return {"forecasts": _bind_term_forecasts(context, cells, [week])}


def compute_past_forecasts(session: Session, weeks: Sequence[date]) -> Iterator[tuple[list[date], Relation]]:
    """Yield the ascending `weeks` of `pooled.scores` in batches, each with the forecasts made for them."""
    history, checkpoint = History(session), Checkpoint(session.get_relation(SAVED_SUMS))
    design, fits = history.load_design(checkpoint), history.load_fits()
    recency = RecencyFit.load(session, set(history.predicted_weeks))
    for batch, sums in history.iterate_sums(checkpoint, weeks):
        evidence = history.compute_evidence(sums, design, fits, batch).cells
        cells = session.bind_step(STEPS + "cell_forecasts", cells=recency.bind_rates(session, evidence, batch))
        yield batch, _bind_term_forecasts(session, cells, batch)


def _bind_term_forecasts(session: Session, cells: Relation, weeks: Sequence[date]) -> Relation:
    dates = import_dates(session, weeks)
    variances = session.bind_step(STEPS + "volume_variances", dates=dates, since=weeks[0], until=weeks[-1])
    return session.bind_step(STEPS + "term_forecasts", cells=cells, volume_variances=variances)


def _describe_components(components: VarianceComponents) -> Iterator[dict[str, Any]]:
    """Yield the rows of `pooled_parameters` for the variances. A variance's logarithm has a variance of 2 / df."""
    for factor, (starting_value, levels) in FACTORS.items():
        variance, degrees_of_freedom = components[factor]
        if not degrees_of_freedom and factor not in NESTED_FACTORS:  # The data has no such column, or one value.
            continue
        margin = math.exp(Z_90 * math.sqrt(2 / (degrees_of_freedom + PRIOR_DEGREES_OF_FREEDOM)))
        values = variance, variance / margin, variance * margin, starting_value
        yield _build_row(f"{factor}_variance", values, f"Variance of the log rate between {levels}.")


def _describe_recency(recency: RecencyFit, as_of: date) -> Iterator[dict[str, Any]]:
    means, precision = recency.compute_posterior(as_of)
    margins = Z_90 * np.sqrt(np.linalg.inv(precision).diagonal())
    for parameter, mean, margin in zip(RECENCY_PARAMETERS, means, margins, strict=True):
        values = *map(parameter.decode, (mean, mean - margin, mean + margin)), parameter.starting_value
        yield _build_row(parameter.name, values, parameter.meaning)


def _build_row(name: str, values: Sequence[float], meaning: str) -> dict[str, Any]:
    columns = zip(("value", "value_low", "value_high", "starting_value"), map(float, values), strict=True)
    return {"parameter": name, **dict(columns), "meaning": meaning}
