"""The registry of auction mechanisms. To add one, write its quality function here and list it in `MECHANISMS`.

A quality function takes an `AdState` and returns the quality q, which must not be negative. The kernel ranks ads by
bid × q ** squash. The function is compiled into the kernel and works on vectors: it may use `+`, `-`, `*`, `/`, `>`,
and the functions of `simd` and `simd_math`. `episode` and `c` are scalars. The operators accept them beside a vector,
but `log`, `sqrt` and `power` need `broadcast(scalar)`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ctrwh.auction.gittins import build_gittins_table, interpolate_gittins_index
from ctrwh.auction.simd import Vector, maximum, minimum, sqrt
from ctrwh.auction.simd_math import build_normal_table, draw_normal, vector_function
from ctrwh.core.errors import UsageError


class AdState(NamedTuple):
    """The input of a quality function."""

    clicks: Vector  # Includes the pseudo-clicks if the mechanism `uses_prior`.
    exposure: Vector  # The sum of the position biases of the ad's impressions, pseudo-counts included. Above 0.
    clickability: Vector  # The true rate, which only an oracle may read.
    random_bits: Vector  # Independent between ads and episodes.
    episode: int  # From 0.
    c: float  # The value of `--c` if the mechanism `uses_c`.
    table: np.ndarray  # The result of the mechanism's `build_table`.


@dataclass(frozen=True)
class Mechanism:
    description: str  # For `ctrwh replay --help`.
    compute_quality: Callable[[AdState], Vector]
    uses_c: bool = False  # Whether it is replayed once for each value of C.
    uses_prior: bool = False  # Whether ads start with `auction.prior_clicks` pseudo-clicks at the rate `prior_ctr`.
    is_time_varying: bool = False  # Whether quality reads `random_bits` or `episode`, so that losers need rescoring.
    is_oracle: bool = False  # Whether quality reads `clickability`. The verdict never recommends an oracle.
    build_table: Callable[[float], np.ndarray] = lambda discount: np.zeros(1, np.float32)  # Of `auction.discount`.


@vector_function
def compute_upper_confidence_bound(ad: AdState) -> Vector:
    """Return λ̂ + C sqrt(λ̂ / exposure), where λ̂ = clicks / exposure."""
    return (ad.clicks + sqrt(ad.clicks) * ad.c) / ad.exposure


@vector_function
def compute_gittins_index(ad: AdState) -> Vector:
    return interpolate_gittins_index(ad.clicks, ad.exposure - ad.clicks, ad.table)


@vector_function
def draw_from_posterior(ad: AdState) -> Vector:
    """Draw from Gamma(clicks, rate=exposure) by the Wilson-Hilferty approximation, and cap the draw at 1."""
    sd = (1 / 3) / sqrt(ad.clicks)
    cube_root = maximum((draw_normal(ad.random_bits, ad.table) - sd) * sd + 1, 0)
    return minimum(ad.clicks * cube_root * cube_root * cube_root / ad.exposure, 1)


@vector_function
def get_true_clickability(ad: AdState) -> Vector:
    return ad.clickability


MECHANISMS = {
    "paper": Mechanism(
        "ranks by bid × (estimated CTR + C standard errors); C = 0 is plain GSP",
        compute_upper_confidence_bound,
        uses_c=True,
    ),
    "prior": Mechanism(
        "the same, with each ad's estimate shrunk towards its prior_ctr",
        compute_upper_confidence_bound,
        uses_c=True,
        uses_prior=True,
    ),
    "gittins": Mechanism(
        "ranks by bid × the Gittins index of the posterior",
        compute_gittins_index,
        uses_prior=True,
        build_table=build_gittins_table,
    ),
    "thompson": Mechanism(
        "ranks by bid × a draw from the posterior",
        draw_from_posterior,
        uses_prior=True,
        is_time_varying=True,
        build_table=lambda discount: build_normal_table(),
    ),
    "oracle": Mechanism("knows every clickability", get_true_clickability, is_oracle=True),
}


def get_mechanism(name: str) -> Mechanism:
    if name not in MECHANISMS:
        raise UsageError(f"There is no mechanism {name!r}. Choose from {', '.join(MECHANISMS)}, or all.")
    return MECHANISMS[name]
