"""Elementary functions and random variates on SIMD vectors of 32-bit floats. LLVM would call libm once per lane."""

import math
from functools import cache
from statistics import NormalDist

import numpy as np
from numba.extending import register_jitable

from ctrwh.auction.simd import (
    Vector,
    broadcast,
    floor,
    from_bits,
    gather,
    maximum,
    minimum,
    reduce_any,
    sqrt,
    to_bits,
    to_float32,
    to_int32,
    where,
)

NORMAL_TABLE_BITS = 14
MAX_INVERSION_MEAN = 4.0
MAX_INVERSION_COUNT = 24  # P(Poisson(4) > 24) is about 1e-12.
_LN_2 = math.log(2)
_ONE_BITS, _SQRT_HALF_BITS = (int(np.float32(value).view(np.int32)) for value in (1, math.sqrt(0.5)))

vector_function = register_jitable(forceinline=True, error_model="numpy")


@vector_function
def log(value: Vector) -> Vector:
    """Return the natural logarithm of a positive `value`, by the series of atanh on its mantissa."""
    exponent = ((to_bits(value) + (_ONE_BITS - _SQRT_HALF_BITS)) >> 23) - 127
    mantissa = from_bits(to_bits(value) - (exponent << 23))  # From sqrt(1/2) to sqrt(2).
    ratio = (mantissa - 1) / (mantissa + 1)
    square = ratio * ratio
    return to_float32(exponent) * _LN_2 + ratio * (2 + square * (2 / 3 + square * (2 / 5 + square * (2 / 7))))


@vector_function
def _compute_expm1(x: Vector) -> Vector:
    """Return exp(x) - 1 for |x| < 0.35."""
    return x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720))))))


@vector_function
def power(base: Vector, exponent: float) -> Vector:
    """Return `base ** exponent`, neither negative, to a relative error of about 1e-6. `0 ** 0` is 1."""
    logarithm = log(base) * exponent
    octave = floor(logarithm * (1 / _LN_2) + 0.5)
    scale = from_bits(to_int32(minimum(maximum(octave + 127, 0), 254)) << 23)
    return where(base > 0, scale * (1 + _compute_expm1(logarithm - octave * _LN_2)), broadcast(exponent == 0))


@vector_function
def hash_random_bits(ad_key: Vector, episode_key: int) -> Vector:
    """Return 32 random bits that depend on the two keys alone, so that all settings get common random numbers."""
    state = (ad_key ^ episode_key) * 0x7FEB352D
    state = (state ^ (state >> 15)) * 0x2C1B3C6D
    return (state ^ (state >> 14)) * 0x297A2D39


@cache
def build_normal_table() -> np.ndarray:
    """Return the standard normal quantiles that `draw_normal` reads."""
    size, normal = 2**NORMAL_TABLE_BITS, NormalDist()
    return np.array([normal.inv_cdf((index + 0.5) / size) for index in range(size)], np.float32)


@vector_function
def draw_normal(random_bits: Vector, normal_table: np.ndarray) -> Vector:
    return gather(normal_table, random_bits >> (32 - NORMAL_TABLE_BITS))


@vector_function
def draw_bernoulli(probability: Vector, random_bits: Vector) -> Vector:
    return where(probability > to_float32(random_bits >> 8) * 2.0**-24, broadcast(1), broadcast(0))


@vector_function
def draw_poisson(mean: Vector, random_bits: Vector, normal_table: np.ndarray) -> Vector:
    """Draw by inversion, so that on the same `random_bits` a higher `mean` gives a count at least as high.

    Up to `MAX_INVERSION_MEAN` it sums the distribution. Above, it takes the quantile's Cornish-Fisher expansion.
    """
    count = broadcast(0)
    uniform = (to_float32(random_bits >> 1) + 0.5) * 2.0**-31
    is_large = mean > MAX_INVERSION_MEAN
    small_mean = where(is_large, count, mean)
    if reduce_any(small_mean > uniform):
        survival = 0 - _compute_expm1(small_mean * (-1 / 16))
        for _ in range(4):  # 1 - exp(-2x) from 1 - exp(-x), without cancellation.
            survival = survival * (2 - survival)
        mass = 1 - survival
        for next_count in range(1, MAX_INVERSION_COUNT + 1):
            if not reduce_any(survival > uniform):
                break
            count = where(survival > uniform, broadcast(next_count), count)
            mass = mass * small_mean * (1 / next_count)
            survival = survival - mass
    if reduce_any(is_large):
        z, sd = 0 - draw_normal(random_bits, normal_table), sqrt(mean)
        quantile = mean + sd * z + (2 + z * z) * (1 / 6) - z * (2 + z * z) / (72 * sd)
        count = where(is_large, floor(maximum(quantile, 0)), count)
    return count
