"""Predictions for any term, and the backtest of the forecasts."""

from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

from ctrwh.api.base import ProjectHandle

if TYPE_CHECKING:
    import polars as pl

    from ctrwh.recommendations.backtest import RecommendationBacktest


@dataclass(frozen=True)
class Backtest:
    """The result of `Warehouse.backtest`."""

    forecasts: pl.DataFrame  # A row for each week: clicks, the two forecasts' totals and RMSEs, and interval coverage.
    summary: dict[str, float | None]  # The same columns, over all those weeks.
    recommendations: RecommendationBacktest | None  # What each rule would have saved, unless it was not requested.


class PredictionMethods(ProjectHandle):
    def predict(
        self,
        terms: Any = (),
        file: str | PathLike[str] | None = None,
        position: int | None = None,
        explain: bool = False,
        methods: bool = False,
        *,
        campaign: str | None = None,
        ad_group: str | None = None,
        match_type: str | None = None,
    ) -> "pl.DataFrame":
        """Return the forecast week's CTR with a 90% interval, for known and never-seen terms, in the order given.

        `terms` is a text, a list of texts, or a polars or pandas frame, Arrow table or DuckDB relation with a column
        for the term. `file` holds more terms. A frame or a file may have the columns `campaign`, `ad_group` and
        `match_type`, and the arguments of those names apply to the rows that have none. `position` gives the rate
        there instead of in scope. `explain` adds the words and clusters that moved the estimate and the share of each
        source of evidence, and `methods` the paper's ten predictions.
        """
        from ctrwh.execution.session import open_session
        from ctrwh.prediction.predict import PredictionRequest, predict_terms

        request = PredictionRequest(terms, file, position, explain, methods, campaign, ad_group, match_type)
        with open_session(self._get_upgraded_project()) as session:
            return session.fetch_frame(predict_terms(session, request))

    def backtest(self, weeks: int | None = None, *, recommendations: bool = True) -> Backtest:
        """Make each past week's forecast and recommendations from the data before it, and score them on that week.

        `weeks` limits the test to that many of the latest weeks. Without `recommendations`, only forecasts are tested.
        """
        from ctrwh.execution.session import open_session
        from ctrwh.prediction.backtest import backtest_forecasts, summarize_errors
        from ctrwh.recommendations.backtest import backtest_recommendations

        with open_session(self._get_upgraded_project()) as session:
            forecasts = backtest_forecasts(session, weeks)
            savings = backtest_recommendations(session, week_count=weeks) if recommendations else None
        return Backtest(forecasts, summarize_errors(forecasts), savings)
