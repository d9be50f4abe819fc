"""Checks of the arguments of `replay` and `bid`."""

from collections.abc import Sequence
from importlib.util import find_spec
from itertools import pairwise
from numbers import Integral, Real
from typing import Any

from ctrwh.core.errors import CtrwhError, UsageError

MAX_BID = 1e12
MIN_TOP_BIAS = 1e-6


def require_numba() -> None:
    if find_spec("numba") is None:
        raise CtrwhError("replay and bid need numba, which is not installed. It has no build for Intel Macs.")


def validate_number(name: str, value: Any, minimum: float, maximum: float, *, is_integer: bool = False) -> None:
    if not isinstance(value, Integral if is_integer else Real) or not minimum <= value <= maximum:  # type: ignore[operator]
        kind = "a whole number" if is_integer else "a number"
        raise UsageError(f"{name} must be {kind} from {minimum:,.12g} to {maximum:,.15g}, not {value!r}.")


def validate_slots(slot_count: Any, biases: Sequence[float]) -> None:
    if slot_count is not None:
        validate_number("slots", slot_count, 1, 100_000, is_integer=True)
    for slot, bias in enumerate(biases, 1):
        validate_number(f"The position bias of slot {slot}", bias, MIN_TOP_BIAS if slot == 1 else 0, 1)
    for slot, (previous_bias, bias) in enumerate(pairwise(biases), 2):
        if bias > previous_bias:
            raise UsageError(f"Position biases must not rise, but slot {slot} has {bias:g} after {previous_bias:g}.")
    if 0 < len(biases) < (slot_count or 0):
        raise UsageError(f"{slot_count} slots need as many position biases, not {len(biases)}.")
