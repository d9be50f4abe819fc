"""A user's directory: its paths, its settings and its writer lock."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from ctrwh.core.progress import print_notice
from ctrwh.core.settings import Settings, build_settings, read_user_values
from ctrwh.storage.protection import ignore_derived_files
from ctrwh.storage.store import Store


class Project:
    """Reads ctrwh.toml once, so one job sees one set of settings."""

    def __init__(self, directory: str | PathLike[str] = ".", overrides: Mapping[str, Any] | None = None) -> None:
        self.root = Path(directory).expanduser().resolve()
        self.overrides = dict(overrides or {})
        self.data_directory = self.root / "data"
        self.builds_directory = self.root / "builds"
        self.warehouse_path = self.root / "warehouse.duckdb"

    @cached_property
    def user_values(self) -> dict[str, Any]:
        """The settings that ctrwh.toml or `overrides` set, by dotted key."""
        return read_user_values(self.root / "ctrwh.toml", self.overrides)

    @cached_property
    def settings(self) -> Settings:
        return build_settings(self.user_values)

    def override_settings(self, overrides: Mapping[str, Any]) -> Project:
        """Return this project with further `overrides`. A value of None overrides nothing."""
        return Project(
            self.root, self.overrides | {key: value for key, value in overrides.items() if value is not None}
        )

    def read_store(self) -> Store:
        """Return the current content of data/. To change it, hold the lock from before this call."""
        return Store(self.data_directory)

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Hold the directory's reentrant writer lock, waiting for it if necessary. A crash releases it."""
        from filelock import FileLock, Timeout

        self.root.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.root / ".ctrwh.lock", is_singleton=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print_notice(f"Another ctrwh is writing to {self.root}. Waiting for it to finish.")
            lock.acquire()
        try:
            ignore_derived_files(self.root)
            yield
        finally:
            lock.release()
