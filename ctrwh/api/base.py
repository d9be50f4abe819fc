"""The state that all `Warehouse` methods share."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from ctrwh.storage.project import Project


class ProjectHandle:
    def __init__(self, directory: str | PathLike[str] = ".", settings: Mapping[str, Any] | None = None) -> None:
        self.root = Path(directory).expanduser().resolve()
        self._overrides = dict(settings or {})

    @property
    def project(self) -> Project:
        """The directory with its current ctrwh.toml. This is internal, and may change in any release."""
        return Project(self.root, self._overrides)

    def _get_upgraded_project(self) -> Project:
        """Return `project` for a method that reads the internal tables of the published build."""
        from ctrwh.pipeline.building import upgrade_build

        return upgrade_build(self.project)
