"""A SQL warehouse for sponsored-search click-through rates. `ctrwh.open(folder)` is the entry point."""

from collections.abc import Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any

from ctrwh.core.errors import CtrwhError, UsageError
from ctrwh.core.version import VERSION

if TYPE_CHECKING:
    from ctrwh.api.warehouse import Warehouse

__all__ = ["CtrwhError", "UsageError", "open"]
__version__ = VERSION


def open(folder: str | PathLike[str] = ".", settings: Mapping[str, Any] | None = None) -> "Warehouse":
    """Return the warehouse in the directory `folder`, which need not exist yet. `settings` override its ctrwh.toml."""
    from ctrwh.api.warehouse import Warehouse

    return Warehouse(folder, settings)
