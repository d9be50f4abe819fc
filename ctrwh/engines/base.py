"""The interface of a query engine. All SQL arrives in the DuckDB dialect."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from ctrwh.models.model import Model

if TYPE_CHECKING:
    import numpy as np

SCRATCH_PREFIX = "scratch."  # Tables in this schema are never published.


class Engine(Protocol):
    batch_row_limit: float  # Approximately how many input rows a by-week model gets at a time.
    concurrent_row_limit: int  # Up to this many stored rows, several threads may call the engine at once.

    def interrupt(self) -> None:
        """Stop the queries that other threads are running."""

    def fetch_result(self, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        """Return the column names and the rows of a small result."""

    def fetch_arrays(self, sql: str) -> dict[str, np.ndarray]:
        """Return the numeric columns of a result with no nulls, by name."""

    def get_column_types(self, sql: str) -> dict[str, str]:
        """Return the engine's type of each column of a query, in lower case."""

    def has_table(self, name: str) -> bool: ...

    def create_table(self, name: str, sql: str) -> None:
        """Create or replace a table. `sql` may read the table that it replaces."""

    def create_view(self, name: str, sql: str) -> None: ...

    def append_rows(self, name: str, sql: str) -> None: ...

    def delete_rows(self, name: str, predicate: str) -> None: ...

    def drop_table(self, name: str) -> None:
        """Drop a table or a view, if it exists."""

    def import_table(self, name: str, data: Any) -> None:
        """Create a table from an Arrow table or a polars frame."""

    def export_table(self, name: str, path: Path) -> None:
        """Write a table as Parquet."""

    def mount_source(self, model: Model, paths: Sequence[Path], records: Sequence[Mapping[str, Any]]) -> None:
        """Expose the Parquet `paths` and the manifest `records` of a collection under the name of its `model`."""

    def define_macros(self, macros: Mapping[str, str]) -> None: ...

    def write_comments(self, model: Model) -> None:
        """Copy the comments of `model` to the catalog."""
