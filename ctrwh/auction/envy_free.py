"""The equilibrium of a GSP auction whose advertisers respond to its rules.

Without a reserve it is the minimal envy-free equilibrium of Li, Mahdian and McAfee's theorem 3. With one, it is a Nash
equilibrium that reduces to theorem 3 as the reserve falls to 0. `equilibrium_solver` has the method.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ctrwh.auction.equilibrium_solver import solve_searches
from ctrwh.core.errors import UsageError


@dataclass(frozen=True)
class Equilibrium:
    """Each array has an entry for each bidder, in the order given."""

    rank: np.ndarray  # From 1. Ranks past the last slot lose, as do bidders whose value is below the reserve.
    bid: np.ndarray  # The top bidder and the losers bid their values.
    price: np.ndarray  # Per click; 0 for a loser.
    payment: np.ndarray  # Expected, per auction: price × bias × estimate.

    @property
    def revenue(self) -> float:
        """R(θ), summed over the searches."""
        return float(self.payment.sum())


def equilibrium(
    values: ArrayLike,
    estimates: ArrayLike,
    bonuses: ArrayLike,
    biases: ArrayLike,
    *,
    reserve: float = 0.0,
    squash: float = 1.0,
) -> Equilibrium:
    """Return the equilibrium of an auction that ranks by bid × (estimate + bonus) ** `squash`.

    `values` and `reserve` are per click, and `biases` has an entry for each slot. Give one search as lists, or many of
    one size as matrices with a row each.
    """
    value, estimate, bonus = np.broadcast_arrays(*(np.asarray(array, float) for array in (values, estimates, bonuses)))
    slot_biases = np.asarray(biases, float)[..., : value.shape[-1]]
    bias = np.zeros(value.shape)
    bias[..., : slot_biases.shape[-1]] = slot_biases
    inputs = {"values": value, "estimates + bonuses": estimate + bonus, "biases": bias}
    for name, numbers in (inputs | {"reserve": np.asarray(reserve), "squash": np.asarray(squash)}).items():
        if not (np.isfinite(numbers) & (numbers >= 0)).all():
            raise UsageError(f"{name} must be finite and not negative.")
    if (np.diff(bias) > 0).any():
        raise UsageError("biases must not rise from one slot to the next.")

    offsets = np.arange(0, value.size + 1, max(value.shape[-1], 1))
    quality = (estimate + bonus) ** squash
    solution = solve_searches(offsets, value.flatten(), quality.flatten(), bias.flatten(), float(reserve))
    rank, bid, price, slot_bias = (array.reshape(value.shape) for array in solution)
    return Equilibrium(rank, bid, price, price * slot_bias * estimate)
