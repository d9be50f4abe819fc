"""The records under builds/: what each build was made from, and which one is published."""

import filecmp
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from ctrwh.core.files import get_file_signature, write_atomically
from ctrwh.storage.project import Project

PRIVATE_DATABASE_NAME = "private.duckdb"
BUILD_FORMAT = 2  # A build is continued only from one of the same format.


class Build(msgspec.Struct, kw_only=True):
    """The content of a build's build.json."""

    directory: Any = None  # A Path. It is not saved, so that the project can move.
    format: int = 1
    parent: str | None = None  # The build that was published before it.
    amends: str | None = None  # The build that it replaces with only some tables refreshed.
    created: str = ""
    engine: str = "duckdb"
    settings: dict[str, Any] = {}  # The values of the settings that models read, by dotted key.
    versions: dict[str, str] = {}  # The version of each table. See `Graph.compute_versions`.
    weeks: dict[str, dict[str, str]] = {}  # The fingerprint of each week of each by-week table.
    contents: dict[str, Any] = {}  # The [version, fingerprints] of each table that is fingerprinted by its rows.
    output_code: dict[str, str] = {}  # The fingerprint of the code that wrote each driver output.
    parquet: dict[str, list[Any]] = {}  # The files behind each table that Spark built.
    seconds: dict[str, float] = {}  # The duration of each model that this build ran.
    notices: dict[str, str] = {}  # What was last said about each model, so that it is said once.
    user_macros: list[str] = []
    verified_parts: dict[str, str] = {}  # See `Store.verify_parts`.
    database_signature: str = ""  # See `get_file_signature`.
    checked: str = ""  # A fingerprint of the checks that its current tables passed. Empty if checks were skipped.
    suites: str = ""  # The same, from the last time that all its tables were current.

    @property
    def id(self) -> str:
        return str(self.directory.name)

    @property
    def origin_id(self) -> str:
        """An id that amendments, such as a replay, do not change."""
        return self.amends or self.id

    @property
    def database_path(self) -> Path:
        """The file that ctrwh reads. Other programs get a copy."""
        return Path(self.directory, PRIVATE_DATABASE_NAME)

    def invalidate_table(self, name: str) -> None:
        for record in (self.versions, self.weeks, self.contents, self.output_code, self.parquet):
            record.pop(name, None)

    def save(self) -> None:
        write_atomically(
            self.directory / "build.json", msgspec.json.encode(msgspec.structs.replace(self, directory=None))
        )


class Publication(msgspec.Struct):
    """The content of builds/published.json."""

    build: str | None = None
    held: str | None = None  # After a rollback, a fingerprint of the loads, models and settings for which it holds.
    exported: str | None = None  # The build that warehouse.duckdb shows. It lags while a program locks that file.
    exported_signature: str | None = None  # Where warehouse.duckdb is a copy, its signature as it was written.


def read_build(project: Project, build_id: str | None) -> Build | None:
    """Return the build `build_id`, or None if it is missing or damaged."""
    if build_id is not None:
        with suppress(FileNotFoundError, msgspec.DecodeError):
            directory = project.builds_directory / build_id
            build = msgspec.json.decode((directory / "build.json").read_bytes(), type=Build)
            build.directory = directory
            return build if _is_intact(build) else None
    return None


def _is_intact(build: Build) -> bool:
    """Copying a project changes modification times, so a file with a new signature is compared with its public copy."""
    if build.database_signature in ("", get_file_signature(build.database_path)):
        return True
    size = build.database_path.stat().st_size
    copies = build.directory.glob("warehouse*.duckdb")
    return build.database_signature.startswith(f"{size}:") and any(
        filecmp.cmp(path, build.database_path) for path in copies
    )


def read_publication(project: Project) -> Publication:
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode((project.builds_directory / "published.json").read_bytes(), type=Publication)
    return Publication()


def write_publication(project: Project, publication: Publication) -> None:
    write_atomically(project.builds_directory / "published.json", msgspec.json.encode(publication))


def read_published_build(project: Project) -> Build | None:
    return read_build(project, read_publication(project).build)


def list_build_directories(project: Project) -> list[Path]:
    return sorted(path for path in project.builds_directory.glob("*") if path.name.isdigit())


def create_build_directory(project: Project) -> Path:
    last_number = max((int(path.name) for path in list_build_directories(project)), default=0)
    directory = project.builds_directory / f"{last_number + 1:06}"
    directory.mkdir(parents=True)
    return directory
