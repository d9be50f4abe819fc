"""The parameters of recency and of the intervals, fitted online to the errors of past predictions.

Each predicted week gives normal equations, linearised at the parameters of its fit date. The parameters of a later
date solve their discounted sum with a normal prior: recursive Gauss-Newton, which reads no week twice.
"""

import json
import math
from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple, Self

import numpy as np

from ctrwh.execution.context import BuildContext
from ctrwh.execution.session import Relation, Session

SAVED_EQUATIONS = "pooled.recency_sums"
FORGETTING_FACTOR = 0.9  # The weight of a week's equations relative to the next week's.
MAX_DEVIATION = 3.5  # From the prior mean, in prior standard deviations.


class Parameter(NamedTuple):
    name: str
    starting_value: float
    prior_sd: float  # On the scale on which it is fitted.
    meaning: str
    is_logarithmic: bool = False
    minimum: float = -math.inf

    def encode(self, value: float) -> float:
        return math.log(value) if self.is_logarithmic else value

    def decode(self, fitted: float) -> float:
        return math.exp(fitted) if self.is_logarithmic else max(fitted, self.minimum)


RECENCY_PARAMETERS = (
    Parameter("log_bias", 0, 0.03, "Added to the log of every rate, to correct a bias that all predictions share."),
    Parameter("trend_weight", 0.5, 0.4, "The power of the whole account's recent trend that carries on."),
    Parameter("medium_variance", 0.08, 1, "Relative variance of a rate in its last weeks around its long run.", True),
    Parameter("short_variance", 0.05, 1, "Relative variance of a rate in its last days around its last weeks.", True),
    Parameter("volume_trend_slope", 0, 0.05, "How the log rate moves with the log of a recent change in impressions."),
    Parameter("uncertainty_slope", 0, 0.2, "How the log rate moves with its posterior variance: a bias of new terms."),
    Parameter("prior_scale", 1, 0.15, "Multiplies the posterior variance in the interval of a new term.", minimum=0.5),
    Parameter("history_scale", 1, 0.3, "Multiplies that of a term with much history.", minimum=0.3),
    Parameter("drift_scale", 0.2, 0.3, "Multiplies that of a cell's recent change.", minimum=0),
    Parameter("weekly_variance", 0.01, 0.03, "Relative variance of a week's rate that nothing predicts.", minimum=5e-4),
)
PRIOR_MEANS = np.array([parameter.encode(parameter.starting_value) for parameter in RECENCY_PARAMETERS])
PRIOR_SDS = np.array([parameter.prior_sd for parameter in RECENCY_PARAMETERS])


class RecencyFit:
    def __init__(self, equations: dict[date, np.ndarray]) -> None:
        self._equations = equations  # By week: the information matrix, with the information vector as a last column.

    @classmethod
    def load(cls, session: Session, weeks: Collection[date]) -> Self:
        """Return the fit to the saved equations of `weeks`."""
        rows = session.fetch_rows(session.get_relation(SAVED_EQUATIONS))
        return cls({week: np.array(json.loads(text)) for week, text in rows if week in weeks})

    def save(self, context: BuildContext) -> None:
        context.delete_output_rows(SAVED_EQUATIONS, "true")
        if rows := [{"week": week, "equations": json.dumps(each.tolist())} for week, each in self._equations.items()]:
            context.write_output(SAVED_EQUATIONS, context.import_rows(rows), append=True)

    def compute_posterior(self, as_of: date) -> tuple[np.ndarray, np.ndarray]:
        """Return the mean and the precision matrix, on the fitted scale, given the weeks before `as_of`."""
        total = np.zeros((len(PRIOR_MEANS), len(PRIOR_MEANS) + 1))
        for week in sorted(week for week in self._equations if week < as_of):
            total = FORGETTING_FACTOR * total + self._equations[week]
        precision = total[:, :-1] + np.diag(PRIOR_SDS**-2.0)
        mean = np.linalg.solve(precision, total[:, -1] + PRIOR_MEANS / PRIOR_SDS**2)
        return mean.clip(PRIOR_MEANS - MAX_DEVIATION * PRIOR_SDS, PRIOR_MEANS + MAX_DEVIATION * PRIOR_SDS), precision

    def get_values(self, as_of: date) -> dict[str, float]:
        mean, _ = self.compute_posterior(as_of)
        return {each.name: float(each.decode(value)) for each, value in zip(RECENCY_PARAMETERS, mean, strict=True)}

    def bind_rates(
        self, session: Session, cells: Relation, dates: Sequence[date], as_of: date | None = None
    ) -> Relation:
        """Return the rates of `cells` on each of `dates`, under the parameters of that date or else of `as_of`."""
        parameters = session.import_rows([{"as_of": day} | self.get_values(as_of or day) for day in dates])
        return session.bind_step("pooled/steps/history/recent_rates", cells=cells, parameters=parameters)

    def add_weeks(self, session: Session, cells: Relation, weeks: Sequence[date], fit_date: date) -> None:
        """Add the equations of the `cells` of `weeks`, linearised at the parameters of `fit_date`."""
        values = self.get_values(fit_date)
        point = np.array([parameter.encode(values[parameter.name]) for parameter in RECENCY_PARAMETERS])
        sums = session.bind_step(
            "pooled/steps/weekly/scoring_sums", cells=self.bind_rates(session, cells, weeks, fit_date)
        )
        for week, index, score, information in session.fetch_rows(sums):
            equations = self._equations.setdefault(week, np.zeros((len(point), len(point) + 1)))
            equations[index] = [*information, score + point @ information]
