"""`bid`: what one advertiser should bid while the auctioneer is still learning its click-through rate."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

from ctrwh.auction.validation import MAX_BID, require_numba, validate_number
from ctrwh.core.errors import UsageError
from ctrwh.core.settings import Settings

MAX_DISCOUNT = 0.99999
MAX_COUNT = 1e12


@dataclass(frozen=True)
class Bid:
    optimal_bid: float  # Per click.
    value_of_learning: float  # The optimal bid less the value of a click.
    utility: float  # The discounted gain from all future auctions.
    gittins_index: float  # Of the posterior, as a click-through rate.
    estimated_ctr: float  # The posterior mean.
    bid_error: float  # The exact bid and value of learning are at most this far above those given.
    utility_error: float
    gittins_error: float
    horizon: int  # The number of future impressions that were solved for.


def solve_bid(
    settings: Settings,
    clicks: float,
    impressions: float,
    value: float,
    discount: float,
    *,
    prior: Sequence[float],
    price_range: Sequence[float] | None,
    prices: Any,
) -> Bid:
    """Solve the advertiser's dynamic programme for one slot. `Warehouse.bid` documents the arguments."""
    validate_number("impressions", impressions, 0, MAX_COUNT)
    validate_number("clicks", clicks, 0, impressions)
    validate_number("value", value, 1e-9, MAX_BID)
    validate_number("discount", discount, 0, MAX_DISCOUNT)
    if len(prior) != 2:
        raise UsageError(f"The prior is the two numbers A,B of a beta distribution, not {list(prior)}.")
    for parameter in prior:
        validate_number("Each number of the prior", parameter, 1e-6, MAX_COUNT)
    require_numba()
    points = _resolve_price_points(settings, price_range, prices)

    import numpy as np

    from ctrwh.auction.dynamic_program import RivalPrices, compute_gittins_index, compute_optimal_bid

    a, b = prior[0] + clicks, prior[1] + (impressions - clicks)
    solution = compute_optimal_bid(
        a, b, value, discount, RivalPrices(np.array(points, float), is_uniform=prices is None)
    )
    index, index_error = compute_gittins_index(a, b, discount)
    errors = solution.bid_error, solution.utility_error, index_error
    return Bid(solution.bid, solution.bid - value, solution.utility, index, a / (a + b), *errors, solution.horizon)


def _resolve_price_points(settings: Settings, price_range: Sequence[float] | None, prices: Any) -> list[float]:
    """Return `prices` in ascending order or, if that is None, the two ends of `price_range`."""
    if prices is not None and price_range is not None:
        raise UsageError("Give the rivals' prices as a range or as a list, not both.")
    if isinstance(prices, str | PathLike) or hasattr(prices, "columns"):
        from ctrwh.auction.market_file import read_prices

        prices = read_prices(settings, prices)
    points = list(prices if prices is not None else (0, 1) if price_range is None else price_range)
    if not points:
        raise UsageError("Give at least one rival's price.")
    for price in points:
        validate_number("A rival's price", price, 0, MAX_BID)
    if prices is None and not (len(points) == 2 and points[0] < points[1]):
        raise UsageError(f"The range of prices is two numbers LOW,HIGH with LOW below HIGH, not {points}.")
    return sorted(points)
