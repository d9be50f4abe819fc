"""The numba options that all of the auction's compiled functions share."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compile_function(function: Callable) -> Any:
    """Compile `function` on first call, without the GIL, and cache it beside the source or in the user's cache."""
    try:
        return njit(function, nogil=True, error_model="numpy", cache=True)
    except RuntimeError:  # No cache directory is writable.
        return njit(function, nogil=True, error_model="numpy")
