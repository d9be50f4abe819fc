"""data/, the only source of truth: immutable Parquet files, and a manifest that lists those in use."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any, Self

import msgspec

from ctrwh.core.errors import CtrwhError
from ctrwh.core.files import get_file_signature, sync_file, write_atomically
from ctrwh.core.hashing import compute_checksum
from ctrwh.storage.load_record import LoadRecord

FORMAT_VERSION = 2  # Format 1 lacks checksums, which `verify_parts` adds, and some nullable columns.


class Part(msgspec.Struct, frozen=True):
    """One Parquet file of a collection. Models read the collection as `stored.COLLECTION`."""

    collection: str
    path: str  # Relative to data/, so that the directory can move.
    weeks: dict[str, int] | None = None  # The row count of each ISO week, with "" for rows that have no week.
    sha256: str | None = None


class FormatHeader(msgspec.Struct):
    format: int


class Manifest(FormatHeader):
    choices: dict[str, Any] = {}
    loads: list[LoadRecord] = []
    parts: list[Part] = []


class Store:
    """A snapshot of the manifest. Changes to `loads`, `choices` and `parts` are saved by `transaction`."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self._manifest_path = directory / "manifest.json"
        manifest = self._read_manifest()
        self.loads, self.choices, self.parts = manifest.loads, manifest.choices, manifest.parts
        self._new_paths: list[Path] = []

    def get_parts(self, collection: str) -> list[Part]:
        return [part for part in self.parts if part.collection == collection]

    def get_records(self, collection: str) -> list[dict[str, Any]]:
        """Return the rows of a collection that is small enough to be held in the manifest itself."""
        return list(self.choices.get("tables", {}).get(collection, []))

    def count_rows_by_week(self, collections: Collection[str]) -> Counter[str]:
        row_counts: Counter[str] = Counter()
        for part in self.parts:
            if part.collection in collections:
                row_counts.update(part.weeks)
        return row_counts

    @contextmanager
    def transaction(self) -> Iterator[Self]:
        """Save all changes made in the block in one atomic step. Delete new files that the saved manifest omits."""
        original_manifest = self._encode_manifest()
        try:
            yield self
            if (manifest := self._encode_manifest()) != original_manifest:
                write_atomically(self._manifest_path, msgspec.json.format(manifest, indent=1))
        finally:
            # Reading the manifest again also covers an interrupt just after it was replaced.
            saved_paths = {part.path for part in self._read_manifest().parts} if self._new_paths else set()
            while self._new_paths:
                if self.get_relative_path(path := self._new_paths.pop()) not in saved_paths:
                    path.unlink(missing_ok=True)

    def create_part_path(self, collection: str) -> Path:
        """Within a transaction, return the path for a new file of `collection`. Once it is written, call `add_part`."""
        if not self._manifest_path.exists():  # So that files without a manifest always mean that it was lost.
            write_atomically(self._manifest_path, msgspec.json.encode(Manifest(FORMAT_VERSION)))
        (self.directory / collection).mkdir(parents=True, exist_ok=True)
        self._new_paths.append(self.directory / collection / f"{os.urandom(8).hex()}.parquet")
        return self._new_paths[-1]

    def add_part(self, path: Path, weeks: Mapping[date | None, int] | None = None) -> Part:
        """Add a written file to its collection. With `weeks`, its row counts, only those weeks become stale."""
        sync_file(path)
        row_counts = weeks and dict(sorted((str(week or ""), row_count) for week, row_count in weeks.items()))
        self.parts.append(
            Part(
                path.parent.name,
                self.get_relative_path(path),
                None if weeks is None else row_counts or {},
                compute_checksum(path),
            )
        )
        return self.parts[-1]

    def remove_parts(self, relative_paths: Collection[str]) -> None:
        """Take files out of use. Those that an earlier transaction saved stay on disk."""
        self.parts = [part for part in self.parts if part.path not in relative_paths]

    def verify_parts(self, verified: Mapping[str, str]) -> dict[str, str]:
        """Raise an error unless every part has its recorded checksum, and record the checksums that are missing.

        Return a signature of each file's metadata. A file whose signature is in `verified` is not read again.
        """
        signatures = {}
        for index, part in enumerate(self.parts):
            path = self.directory / part.path
            if not path.exists():
                raise CtrwhError(f"{path} is missing. {self._describe_remedy(part)}")
            signatures[part.path] = get_file_signature(path)
            if part.sha256 is None:
                self.parts[index] = msgspec.structs.replace(part, sha256=compute_checksum(path))
            elif signatures[part.path] != verified.get(part.path) and compute_checksum(path) != part.sha256:
                raise CtrwhError(f"{path} has changed since it was stored. {self._describe_remedy(part)}")
        return signatures

    def _describe_remedy(self, part: Part) -> str:
        load = next((load for load in reversed(self.loads) if part.path in load.parts), None)
        if load is None:
            return "Restore it from a backup, or move data/ away and load the exports again."
        return f"Restore it from a backup, or run `ctrwh unload {load.load_id}` and load {load.file} again."

    def get_relative_path(self, path: Path) -> str:
        return path.relative_to(self.directory).as_posix()

    def _read_manifest(self) -> Manifest:
        if not self._manifest_path.exists():
            if any(self.directory.glob("*/" + "[0-9a-f]" * 16 + ".parquet")):
                raise CtrwhError(
                    f"{self._manifest_path} is missing, so the stored files beside it cannot be read. Restore the "
                    "manifest from a backup, or move data/ away and load the exports again."
                )
            return Manifest(FORMAT_VERSION)
        content = self._manifest_path.read_bytes()
        try:
            if (version := msgspec.json.decode(content, type=FormatHeader).format) > FORMAT_VERSION:
                raise CtrwhError(f"{self.directory} has format {version}, from a newer ctrwh. Upgrade ctrwh.")
            return msgspec.json.decode(content, type=Manifest)
        except msgspec.DecodeError as error:
            raise CtrwhError(f"{self._manifest_path} is damaged ({error}). Restore it from a backup.") from None

    def _encode_manifest(self) -> bytes:
        return msgspec.json.encode(Manifest(FORMAT_VERSION, self.choices, self.loads, self.parts))
