"""The driver of `position_bias`: Newton's method on the log biases, with position 1 held at 1."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ctrwh.core.progress import print_notice
from ctrwh.execution.context import BuildContext
from ctrwh.execution.session import Relation, Session

STEPS = "pooled/steps/positions/"
MAX_AD_COUNT = 200_000
MAX_POSITION = 100
PRIOR_PRECISION = 0.01  # Just enough to hold a position that the data says nothing about.
MAX_STANDARD_ERROR = 0.5  # Of the log bias. Beyond it, a position counts as not identified.
MAX_ITERATIONS = 25
TOLERANCE = 1e-4
MAX_LISTED_POSITIONS = 8


class Bias(NamedTuple):
    bias: float
    standard_error: float = 0.0  # Of its logarithm.


def fit_position_biases(context: BuildContext) -> dict[str, Relation]:
    ads = context.run_step(STEPS + "moved_ads", size=MAX_AD_COUNT, max_position=MAX_POSITION)
    positions = context.run_step(STEPS + "positions", moved_ads=ads)
    rows = sorted(context.fetch_records(positions), key=lambda row: row["position"])
    starting_biases = {row["position"]: row["assumed_bias"] for row in rows if row["position"] > 1 and row["ads"]}
    fitted = _maximize_likelihood(context, ads, starting_biases) if starting_biases else {}
    identified = {position: fit for position, fit in fitted.items() if fit.standard_error <= MAX_STANDARD_ERROR}
    if unidentified := [str(row["position"]) for row in rows if row["position"] not in (1, *identified)]:
        listed = ", ".join(unidentified[:MAX_LISTED_POSITIONS]) + " and more" * (
            len(unidentified) > MAX_LISTED_POSITIONS
        )
        print_notice(f"Too few ads were seen in several positions to identify the bias of position {listed}.")
    return {"positions": positions, "biases": _import_biases(context, identified)}


def _maximize_likelihood(session: Session, ads: Relation, starting_biases: Mapping[int, float]) -> dict[int, Bias]:
    positions = list(starting_biases)
    log_biases = prior_means = np.log(list(starting_biases.values()))
    for _ in range(MAX_ITERATIONS):
        biases = dict(zip(positions, map(Bias, np.exp(log_biases)), strict=True))
        information, scores, score_covariance = _fetch_moments(session, ads, biases)
        covariance = np.linalg.inv(information + PRIOR_PRECISION * np.eye(len(positions)))
        step = covariance @ (scores.diagonal() - PRIOR_PRECISION * (log_biases - prior_means))
        log_biases = log_biases + step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < TOLERANCE:
            break
    # Where ads depart from the model, the sandwich estimate is the larger.
    variances = np.maximum(covariance.diagonal(), (covariance @ score_covariance @ covariance).diagonal())
    return dict(zip(positions, map(Bias, np.exp(log_biases), np.sqrt(variances), strict=True), strict=True))


def _fetch_moments(session: Session, ads: Relation, biases: Mapping[int, Bias]) -> np.ndarray:
    indexes = {position: index for index, position in enumerate(biases)}
    moments = np.zeros((3, len(biases), len(biases)))
    step = session.bind_step(STEPS + "bias_moments", moved_ads=ads, biases=_import_biases(session, biases))
    for row_position, column_position, *sums in session.fetch_rows(step):
        if 1 not in (row_position, column_position):
            moments[:, indexes[row_position], indexes[column_position]] = sums
    return moments


def _import_biases(session: Session, biases: Mapping[int, Bias]) -> Relation:
    return session.import_rows([{"position": key, **bias._asdict()} for key, bias in {1: Bias(1.0), **biases}.items()])
