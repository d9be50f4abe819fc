"""The driver of `pooled.scores`: predict each stale week from those before it, and refit on the way.

Every date's result depends only on the counts before it, so the order of loading changes nothing.
"""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import groupby

from ctrwh.core.sql import quote_literal
from ctrwh.estimation.checkpoints import compute_fingerprint, get_checkpoint_date, restore_checkpoint
from ctrwh.estimation.history import SAVED_COMPONENTS, SAVED_EFFECTS, SAVED_SUMS, History
from ctrwh.estimation.recency import RecencyFit
from ctrwh.estimation.regression import Fits
from ctrwh.execution.context import BuildContext
from ctrwh.execution.session import Relation

STEPS = "pooled/steps/weekly/"
RECENCY_SAMPLE_SIZE = 20_000  # Cells a week.


def predict_weeks(context: BuildContext) -> dict[str, Relation]:
    history, fingerprints = History(context), context.get_week_fingerprints(context.model.name)
    stale_weeks = set(context.stale_weeks).intersection(history.predicted_weeks)
    fits = history.load_fits(fingerprints)
    recency = RecencyFit.load(context, set(history.predicted_weeks) - stale_weeks)
    missing_fit_dates = set(history.fit_dates) - fits.components.keys()
    predictions = context.materialize(Relation(f"({context.model.empty_query})"))
    if not (dates := stale_weeks | missing_fit_dates):
        return {"predictions": predictions}

    checkpoint = restore_checkpoint(context, SAVED_SUMS, fingerprints, min(dates))
    if (checkpoint_date := get_checkpoint_date(history.reference_dates)) > checkpoint.as_of:
        dates.add(checkpoint_date)
    design = history.load_design(checkpoint)
    for batch, sums in history.iterate_sums(checkpoint, sorted(dates), includes_current=True):
        if fit_dates := [day for day in batch if day in missing_fit_dates]:
            fits = _save_fits(context, fits, history.fit_effects(sums, design, fit_dates), fingerprints)
        if weeks := [day for day in batch if day in stale_weeks]:
            evidence = history.compute_evidence(sums, design, fits, weeks, includes_current=True).cells
            context.append_rows(predictions, _predict_batch(context, evidence, weeks, fits, recency))
        if checkpoint_date in batch and checkpoint_date > checkpoint.as_of:
            fingerprint = compute_fingerprint(fingerprints, checkpoint_date)
            context.write_output(
                SAVED_SUMS,
                context.bind_step(
                    STEPS + "checkpoint", decayed_sums=sums, as_of=checkpoint_date, fingerprint=fingerprint
                ),
            )
    recency.save(context)
    return {"predictions": predictions}


def _predict_batch(
    context: BuildContext, evidence: Relation, weeks: Sequence[date], fits: Fits, recency: RecencyFit
) -> Relation:
    """Return the predictions for `weeks`, after adding their errors to `recency`, where only later weeks read them."""
    cells = context.run_step(STEPS + "current_cells", cells=evidence)
    sample = context.run_step(STEPS + "sampled_cells", cells=cells, size=RECENCY_SAMPLE_SIZE)
    for fit_date, fit_weeks in groupby(weeks, fits.get_fit_date):
        recency.add_weeks(context, sample, list(fit_weeks), fit_date)
    rates = context.run_step(STEPS + "cell_predictions", cells=recency.bind_rates(context, cells, weeks))
    listed_rows = context.bind_step(STEPS + "listed_rows", cells=rates, since=weeks[0], until=weeks[-1])
    return context.bind_step(STEPS + "term_predictions", cells=rates, listed_rows=listed_rows)


def _save_fits(context: BuildContext, saved: Fits, new: Fits, fingerprints: Mapping[str, str]) -> Fits:
    """Save the `new` fits in place of all but the `saved` ones, and return both."""
    kept_dates = ", ".join(map(quote_literal, saved.components))
    for table in (SAVED_EFFECTS, SAVED_COMPONENTS):
        context.delete_output_rows(table, f"fit_date not in ({kept_dates})" if kept_dates else "true")
    rows = []
    for day, components in new.components.items():
        fit = {"fit_date": day, "fingerprint": compute_fingerprint(fingerprints, day)}
        rows += [fit | {"factor": factor, **component._asdict()} for factor, component in components.items()]
    context.write_output(SAVED_COMPONENTS, context.import_rows(rows), append=True)
    return Fits(context.write_output(SAVED_EFFECTS, new.effects, append=True), saved.components | new.components)
