"""Where files are read: a DuckDB connection with the macros that type cells, and a temporary directory."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ctrwh.core.errors import CtrwhError
from ctrwh.core.files import get_resource_directory
from ctrwh.core.settings import Settings
from ctrwh.readers.errors import get_first_line

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

SHARED_MACRO_FILES = ("portable", "text")
MIN_MEMORY_MB, MEMORY_MB_PER_THREAD = 1200, 150  # Without a low limit, DuckDB would keep a large file in memory.


class Workspace:
    def __init__(self, connection: DuckDBPyConnection, directory: Path) -> None:
        self.connection = connection
        self.directory = directory
        self._file_numbers = count()

    def create_path(self) -> Path:
        """Return an unused path for an unpacked or converted copy."""
        return self.directory / f"{next(self._file_numbers)}.tmp"


@contextmanager
def open_workspace(settings: Settings, parent_directory: Path | None = None) -> Iterator[Workspace]:
    """Open a workspace whose directory is in `parent_directory`, or else in the system's temporary directory."""
    import duckdb

    from ctrwh.engines.duckdb_engine import connect_duckdb

    megabytes = max(MIN_MEMORY_MB, MEMORY_MB_PER_THREAD * (settings.threads or os.process_cpu_count() or 1))
    settings = replace(settings, memory=settings.memory or f"{megabytes}MB")
    with (
        tempfile.TemporaryDirectory(prefix=".loading-", dir=parent_directory) as directory,
        connect_duckdb(settings, Path(directory, "spill")) as connection,
    ):
        connection.execute(
            "set preserve_insertion_order = false; set enable_external_file_cache = false; set timezone = 'UTC'"
        )
        for name in SHARED_MACRO_FILES:
            connection.execute((get_resource_directory("sql") / "macros" / f"{name}.sql").read_text(encoding="utf-8"))
        connection.execute(read_query("cells"))
        try:
            yield Workspace(connection, Path(directory))
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            cause = re.sub(r'.*"exception_message":"(.*?)",".*', r"\1", get_first_line(error)).replace('\\"', "")
            raise CtrwhError(f"{cause.rstrip('.')}. Nothing was stored.") from None


@cache
def read_query(name: str) -> str:
    return (Path(__file__).with_name("sql") / f"{name}.sql").read_text(encoding="utf-8")
