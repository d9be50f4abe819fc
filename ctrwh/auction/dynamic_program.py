"""The advertiser's dynamic programme (section 3 of Li, Mahdian and McAfee), and Gittins indices as a case of it.

Let z be the bid per impression and G(z) = E max(z - p, 0) the gain from bidding it against the rivals' price p. The
paper's equations then read (1 - δ) U = G(z) and z + δ U = y, where y = v λ̂ + δ E[U after one more impression]. So U
is a function of y alone, in closed form for uniform and for empirical prices, and one backward sweep solves them all.

A sweep has a finite horizon. Valuing the terminal states as if learning ended there gives a lower bound; valuing them
as if the clickability were revealed gives an upper bound. Their distance is the stated error.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit
from numba.extending import register_jitable

from ctrwh.auction.jit import compile_function

TOLERANCE = 1e-6  # The horizon stops growing at this relative error in the bid and the utility.
LEARNING_TOLERANCE = 1e-4  # The same for the value of learning, which may be a tiny part of the bid.
MAX_STATES = 300_000_000  # States in one sweep; about a second.
MAX_HORIZON = 1_000_000


@dataclass(frozen=True)
class RivalPrices:
    """The best rival's price per impression: uniform between two `points`, or equally likely at each (ascending)."""

    points: np.ndarray
    is_uniform: bool = False

    def compute_gains(self) -> np.ndarray:
        """Return G at each of the empirical points."""
        count = len(self.points)
        return np.append(0.0, np.cumsum(np.diff(self.points) * np.arange(1, count) / count))


@dataclass(frozen=True)
class Solution:
    """One state's solution. The exact bid and utility lie above those given, by at most their errors."""

    bid: float
    utility: float
    bid_error: float
    utility_error: float
    horizon: int


@register_jitable
def compute_beta_sd(a: float, b: float) -> float:
    """Return the standard deviation of Beta(a, b)."""
    return math.sqrt(a * b / (a + b + 1)) / (a + b)


@njit(inline="always")
def _compute_uniform_gain(z: float, low: float, high: float) -> float:
    clipped = min(max(z, low), high) - low
    return clipped * clipped / (2 * (high - low)) + max(z - high, 0.0)


@njit(inline="always")
def _bound_terminal_utility(
    a: float, b: float, value: float, is_revealed: bool, points: Any, gains: Any, is_uniform: bool
) -> float:
    """Return a bound on (1 - δ) U in Beta(a, b). G is convex with slope at most 1, which caps revelation's gain."""
    z = value * a / (a + b)
    value_sd = value * compute_beta_sd(a, b) if is_revealed else 0.0
    if is_uniform:
        return _compute_uniform_gain(z, points[0], points[1]) + min(value_sd, value_sd**2 / (points[1] - points[0])) / 2
    lower_count = np.searchsorted(points, z)
    gain = gains[lower_count - 1] + (z - points[lower_count - 1]) * lower_count / len(points) if lower_count else 0.0
    return gain + value_sd / 2


@compile_function
def _run_backward_induction(
    a: float, b: float, value: float, discount: float, prices: Any, first: Any, last: Any, is_revealed: bool
) -> tuple[float, float]:
    """Return y and U in Beta(a, b), solving the states with `first[n]` to `last[n]` clicks in n more impressions."""
    points, gains, is_uniform = prices
    annuity_factor = discount / (1 - discount)
    knots = points + annuity_factor * gains
    low, width = points[0], points[-1] - points[0]
    next_utilities, utilities = np.zeros(last.max() + 2), np.zeros(last.max() + 2)
    solved_first, solved_last, y = 0, -1, 0.0

    for n in range(len(first) - 1, -1, -1):
        start, end = first[n], last[n] + 1
        for unsolved in (range(start, min(solved_first, end + 1)), range(max(solved_last + 1, start), end + 1)):
            for k in unsolved:
                next_utilities[k] = _bound_terminal_utility(
                    a + k, b + n + 1 - k, value, is_revealed, points, gains, is_uniform
                ) / (1 - discount)
        row, next_row, step = utilities[start:end], next_utilities[start : end + 1], 1 / (a + b + n)
        for i in range(len(row)):
            mean = (a + start + i) * step
            row[i] = value * mean + discount * (next_row[i] + mean * (next_row[i + 1] - next_row[i]))
        y = utilities[0]

        if is_uniform:
            max_excess = width * (1 + annuity_factor / 2)  # Beyond it the ad always wins.
            for i in range(len(row)):
                excess = min(max(row[i] - low, 0.0), max_excess)
                above_low = 2 * excess / (1 + math.sqrt(1 + 2 * annuity_factor / width * excess))
                row[i] = above_low**2 / (2 * width * (1 - discount)) + max(row[i] - low - max_excess, 0.0)
        elif len(points) == 1:
            for i in range(len(row)):
                row[i] = max(row[i] - low, 0.0)
        else:
            for i in range(len(row)):
                lower_count = np.searchsorted(knots, row[i])
                win_probability = lower_count / len(points)
                rise = (row[i] - knots[lower_count - 1]) * win_probability / (1 + annuity_factor * win_probability)
                row[i] = (gains[lower_count - 1] + rise) / (1 - discount) if lower_count else 0.0
        next_utilities, utilities, solved_first, solved_last = utilities, next_utilities, start, end - 1
    return y, next_utilities[0]


def _compute_click_band(a: float, b: float, horizon: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the lowest and highest click counts that Beta(a, b) can plausibly reach, by number of impressions."""
    n = np.arange(horizon, dtype=float)
    rate = a / (a + b)
    half_width = 10 * np.sqrt(n * rate * (1 - rate) * (a + b + n) / (a + b + 1)) + 10 * n / (a + b) + 10
    return np.maximum(n * rate - half_width, 0).astype(np.int64), np.minimum(n * rate + half_width, n).astype(np.int64)


def _list_horizons(a: float, b: float, discount: float, max_states: int) -> list[int]:
    """Return doubling horizons, until discounting makes the rest negligible or a sweep would exceed `max_states`."""
    first, last = _compute_click_band(a, b, min(math.ceil(20 / (1 - discount)), MAX_HORIZON))
    max_horizon = int(np.searchsorted(np.cumsum(last - first + 1), max_states))
    return [max_horizon >> halvings for halvings in range(max(max_horizon.bit_length() - 7, 0), -1, -1)]


def compute_optimal_bid(a: float, b: float, value: float, discount: float, prices: RivalPrices) -> Solution:
    """Return the optimal bid of an advertiser whose clickability is Beta(a, b) and who values a click at `value`."""
    a, b, value, discount = float(a), float(b), float(value), float(discount)
    mean = a / (a + b)
    price_distribution = prices.points, prices.compute_gains(), prices.is_uniform
    search_cost = 1 if prices.is_uniform else 2 * len(prices.points).bit_length()
    for horizon in _list_horizons(a, b, discount, MAX_STATES // search_cost):
        band = _compute_click_band(a, b, horizon)
        (y, utility), (high_y, high_utility) = (
            _run_backward_induction(a, b, value, discount, price_distribution, *band, is_revealed)
            for is_revealed in (False, True)
        )
        bid = max((y - discount * utility) / mean, value)
        error = max((high_y - discount * high_utility) / mean - bid, 0.0)
        max_error = min(TOLERANCE * bid, LEARNING_TOLERANCE * (bid - value) + 1e-12 * bid)
        if error <= max_error and high_utility - utility <= TOLERANCE * max(utility, value * mean):
            break
    return Solution(bid, utility, error, max(high_utility - utility, 0.0), horizon)


def _compute_advantage(a: float, b: float, discount: float, price: float, band: Any, is_revealed: bool) -> float:
    """Return the gain from showing the ad at least once more, against one rival who always sets `price`."""
    return (
        _run_backward_induction(a, b, 1.0, discount, (np.array([price]), np.zeros(1), False), *band, is_revealed)[0]
        - price
    )


def compute_gittins_lower_bound(a: float, b: float, discount: float, horizon: int, tolerance: float) -> float:
    """Return the break-even price of showing the ad, to within `tolerance` standard deviations of Beta(a, b).

    The advantage is convex and falling in the price, so secant steps from the left never overshoot. States whose mean
    is many standard deviations from the price are left unsolved: there, learning changes no decision.
    """
    n = np.arange(horizon, dtype=float)

    def compute_advantage(price: float) -> float:
        centre, half_width = price * (a + b + n) - a, 5 * np.sqrt(price * (1 - price) * (a + b + n)) + 5
        band = [np.clip(edge, 0, n).astype(np.int64) for edge in (centre - half_width, centre + half_width)]
        return _compute_advantage(a, b, discount, price, band, False)

    price = a / (a + b)
    gain = compute_advantage(price)
    step = gain * (1 - discount)  # The advantage falls no faster than 1 / (1 - δ).
    while step > 0 and price + step < 1:
        price, previous_gain, gain = price + step, gain, compute_advantage(price + step)
        step = step * gain / (previous_gain - gain) if previous_gain > gain > 0 else 0.0
        if step < tolerance * compute_beta_sd(a, b):
            return price + step
    return price


def compute_gittins_index(a: float, b: float, discount: float) -> tuple[float, float]:
    """Return the Gittins index of Beta(a, b), and a bound on how far the true index exceeds it."""
    a, b, discount = float(a), float(b), float(discount)
    horizon = _list_horizons(a, b, discount, MAX_STATES)[-1]
    index = compute_gittins_lower_bound(a, b, discount, horizon, 1e-8)
    band, error = _compute_click_band(a, b, horizon), TOLERANCE * index
    while index + error < 1 and (gain := _compute_advantage(a, b, discount, index + error, band, True)) > 0:
        if gain < 9 * error:  # The advantage falls at least as fast as the price rises.
            return index, error + gain
        error *= 10
    return index, min(error, 1 - index)
