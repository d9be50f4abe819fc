"""The numerical part of one fit of the mixed model: L-BFGS for the effects, and Schall's update for their variances.

SQL evaluates the likelihood's derivatives at the effects that `MixedModelFit` proposes.
"""

import math
from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

FIXED_VARIANCES = {"intercept": 10.0, "covariate": 0.2}  # These two are single coefficients with a set prior.
PRIOR_DEGREES_OF_FREEDOM = 3  # How many levels a factor's prior variance counts for.
MAX_VARIANCE = 3.0
HISTORY_SIZE = 8  # The steps that L-BFGS remembers.
FIRST_STEP_SCALE = 0.25  # A diagonal Newton step overshoots, because a cell's effects all move at once.


class VarianceComponent(NamedTuple):
    variance: float
    degrees_of_freedom: float  # The effective number of levels behind the estimate.


type VarianceComponents = dict[str, VarianceComponent]  # By factor.


class RidgeMinimizer:
    """L-BFGS on a convex loss plus a ridge penalty. The caller evaluates the loss at `trial`, and calls `update`."""

    def __init__(self, size: int) -> None:
        self.solution = self.trial = self._gradient = np.zeros(size)
        self._history: deque[tuple[np.ndarray, np.ndarray]] = deque(maxlen=HISTORY_SIZE)

    def start_round(self, curvature: np.ndarray, precisions: np.ndarray) -> None:
        """Continue from `trial`, with a loss or a penalty that has changed. `curvature` is the Hessian's diagonal."""
        self._diagonal, self._precisions = curvature + precisions, precisions
        self.solution, self._loss, self._step_length = self.trial, math.inf, 1.0

    def update(self, loss: float, gradient: np.ndarray) -> None:
        """Accept `trial` if it lowers the penalised loss, and propose the next."""
        step, change = self.trial - self.solution, gradient - self._gradient
        if step @ change > 1e-14:
            self._history.append((step, change))
        if (penalized_loss := loss + self._precisions @ self.trial**2 / 2) < self._loss:
            self.solution, self._loss, self._gradient, self._step_length = self.trial, penalized_loss, gradient, 1.0
        else:
            self._step_length /= 2
        direction = self._compute_direction()
        self.trial = self.solution - self._step_length * direction / max(np.abs(direction).max(), 1)

    def _compute_direction(self) -> np.ndarray:
        """Return the inverse Hessian times the gradient, by the two-loop recursion with a diagonal preconditioner."""
        pairs = [(step, change + self._precisions * step) for step, change in self._history]
        direction, weights = self._gradient + self._precisions * self.solution, []
        for step, change in reversed(pairs):
            weights.append(step @ direction / (step @ change))
            direction = direction - weights[-1] * change
        scale = FIRST_STEP_SCALE
        if pairs:
            step, change = pairs[-1]
            scale = step @ change / (change @ (change / self._diagonal))
        direction = scale * direction / self._diagonal
        for (step, change), weight in zip(pairs, reversed(weights), strict=True):
            direction = direction + (weight - change @ direction / (step @ change)) * step
        return direction


class MixedModelFit:
    def __init__(self, coefficient_counts: Mapping[str, int], starting_variances: Mapping[str, float]) -> None:
        """`coefficient_counts` has each factor's number of coefficients, in the order of their indexes."""
        self._counts, self._starting_variances = coefficient_counts, starting_variances
        self.size = sum(coefficient_counts.values())
        self.components = {factor: VarianceComponent(value, 0.0) for factor, value in starting_variances.items()}
        self.effects, self.probe = RidgeMinimizer(self.size), RidgeMinimizer(self.size)
        self.posterior_variances = np.zeros(self.size)  # Of each effect, given the others.

    def start_round(self, curvature: np.ndarray) -> None:
        variances = [FIXED_VARIANCES.get(factor) or self.components[factor].variance for factor in self._counts]
        precisions = 1 / np.repeat(variances, list(self._counts.values()))
        self.posterior_variances = 1 / (curvature + precisions)
        self.effects.start_round(curvature, precisions)
        self.probe.start_round(curvature, precisions)

    def update_variances(self, noise_scores: np.ndarray, cell_deviance: float, cell_degrees_of_freedom: float) -> None:
        """Set each variance to its effects' sum of squares over their effective number (Schall, 1991).

        A factor with few levels is shrunk towards its starting variance, times a scale that all factors share.
        """
        sums = dict.fromkeys(self._starting_variances, (0.0, 0.0))
        sums["cell"], end = (cell_deviance, max(cell_degrees_of_freedom, 0)), 0
        for factor, count in self._counts.items():
            start, end = end, end + count
            if factor not in FIXED_VARIANCES:
                effects, degrees = self.effects.trial[start:end], self.probe.trial[start:end] @ noise_scores[start:end]
                sums[factor] = float(effects @ effects), min(max(degrees, 0), count)
        relative_squares = sum(squares / self._starting_variances[factor] for factor, (squares, _) in sums.items())
        scale = (1 + relative_squares) / (1 + sum(degrees for _, degrees in sums.values()))
        for factor, (squares, degrees) in sums.items():
            prior_squares = PRIOR_DEGREES_OF_FREEDOM * scale * self._starting_variances[factor]
            variance = min((squares + prior_squares) / (degrees + PRIOR_DEGREES_OF_FREEDOM), MAX_VARIANCE)
            self.components[factor] = VarianceComponent(float(variance), float(degrees))
