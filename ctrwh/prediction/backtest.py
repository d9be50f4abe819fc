"""Past forecasts of clicks against what followed."""

import polars as pl

from ctrwh.core.errors import CtrwhError, UsageError
from ctrwh.estimation.forecast import compute_past_forecasts
from ctrwh.execution.session import Session
from ctrwh.prediction.predict import require_estimates

STEPS = "pooled/steps/backtest/"


def backtest_forecasts(session: Session, week_count: int | None = None) -> pl.DataFrame:
    """Return a row of errors for each of the last `week_count` weeks, or with None for all that can be tested."""
    if week_count is not None and (not isinstance(week_count, int) or week_count < 1):
        raise UsageError(f"weeks is a whole number from 1, not {week_count!r}.")
    with require_estimates(session):
        weeks = [week for (week,) in session.fetch_rows(session.bind_step(STEPS + "weeks"))]
        if not weeks:
            raise CtrwhError(
                "A backtest needs a complete week and at least four days of the week before it. "
                "Load a report by day or by week that covers them."
            )
        errors = [
            session.fetch_frame(session.bind_step(STEPS + "errors", forecasts=forecasts, weeks=batch))
            for batch, forecasts in compute_past_forecasts(session, weeks[-(week_count or 0) :])
        ]
    return pl.concat(errors).sort("week")


def summarize_errors(weeks: pl.DataFrame) -> dict[str, float | None]:
    """Return the columns of `backtest_forecasts` over all its `weeks` together."""
    terms, interval_terms = pl.col("terms"), pl.col("interval_terms")
    return weeks.select(
        pl.col("terms", "clicks", "expected_clicks", "naive_clicks", "interval_terms").sum(),
        ((pl.col("rmse", "naive_rmse") ** 2 * terms).sum() / terms.sum()).sqrt(),
        ((pl.col("coverage") * interval_terms).sum() / interval_terms.sum()).fill_nan(None),
    ).row(0, named=True)
