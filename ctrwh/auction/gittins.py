"""Gittins indices of beta posteriors, tabulated for the replay's kernel.

The table holds the index's excess over the mean, in standard deviations. It has a cell for each 1/32 of an octave of
the parameters a and b, so that a cell's index is the leading bits of the two floats.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product

import numpy as np

from ctrwh.auction.simd import Vector, gather, maximum, minimum, sqrt, to_bits
from ctrwh.auction.simd_math import vector_function

CELL_SHIFT = 23 - 5
MIN_A, MAX_A, MIN_B, MAX_B = 1.0, 2.0**16, 2.0**-2, 2.0**22
_FIRST_ROW, _FIRST_COLUMN, _LAST_COLUMN = (
    int(np.float32(limit).view(np.int32)) >> CELL_SHIFT for limit in (MIN_A, MIN_B, MAX_B)
)


@vector_function
def interpolate_gittins_index(a: Vector, b: Vector, table: np.ndarray) -> Vector:
    """Return the Gittins index of Beta(a, b), for `a` of at least `MIN_A`."""
    b = maximum(b, MIN_B)
    row = (to_bits(minimum(a, MAX_A)) >> CELL_SHIFT) - _FIRST_ROW
    column = (to_bits(minimum(b, MAX_B)) >> CELL_SHIFT) - _FIRST_COLUMN
    excess = gather(table, row * (_LAST_COLUMN - _FIRST_COLUMN + 1) + column)
    return (a + excess * sqrt(a * b / (a + b + 1))) / (a + b)


@cache
def build_gittins_table(discount: float) -> np.ndarray:
    """Solve the dynamic programme at every power of four, and fill the cells from a spline through the logarithms."""
    from scipy.interpolate import RectBivariateSpline

    from ctrwh.auction.dynamic_program import compute_beta_sd, compute_gittins_lower_bound

    def compute_log_excess(log_parameters: tuple[float, float]) -> float:
        a, b = 2 ** log_parameters[0], 2 ** log_parameters[1]
        index = compute_gittins_lower_bound(a, b, discount, int(4 / (1 - discount)) + 20, 1e-3)
        return np.log(max((index - a / (a + b)) / compute_beta_sd(a, b), 1e-9))

    ranges = (MIN_A, MAX_A), (MIN_B, MAX_B)
    rows, columns = (np.arange(np.log2(low), np.log2(high) + 1, 2) for low, high in ranges)
    with ThreadPoolExecutor(4) as pool:
        log_excess = np.array(list(pool.map(compute_log_excess, product(rows, columns))))
    spline = RectBivariateSpline(rows, columns, log_excess.reshape(len(rows), -1))
    return np.exp(spline(*(np.log2(_compute_cell_centres(*limits)) for limits in ranges))).astype(np.float32).ravel()


def _compute_cell_centres(low: float, high: float) -> np.ndarray:
    step = 1 << CELL_SHIFT
    first, last = np.array([low, high], np.float32).view(np.int32)
    return np.arange(first + step // 2, last + step, step, dtype=np.int32).view(np.float32).astype(float)
