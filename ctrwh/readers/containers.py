"""Unpacking an input into plain files."""

import gzip
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

from ctrwh.readers.errors import InvalidFileError, TruncatedFileError
from ctrwh.readers.inputs import Input, get_partitions, is_data_file
from ctrwh.readers.options import MAX_WORKBOOK_BYTES
from ctrwh.readers.workspace import Workspace

SIGNATURES = {b"PAR1": "parquet", b"PK\x03\x04": "zip", b"\x1f\x8b": "gzip", b"\xd0\xcf\x11\xe0": "workbook"}
MAX_NESTING_DEPTH = 3


@dataclass(frozen=True)
class Member:
    """A plain file of an input."""

    name: str  # As messages give it.
    path: Path
    format: str = "text"  # parquet, workbook or text.
    archive: str | None = None  # The name of the zip that holds it.
    partitions: dict[str, str] = field(default_factory=dict)


def list_members(workspace: Workspace, source: Input, max_unpacked_bytes: float) -> list[Member]:
    unpacker = _Unpacker(workspace, max_unpacked_bytes)
    members: list[Member] = []
    for file in source.list_files():
        name = Path(source.name, file.absolute().relative_to(source.path.absolute())).as_posix()
        members += unpacker.unpack(Member(name, file, partitions=get_partitions(file, source.path)), depth=0)
    return members


class _Unpacker:
    def __init__(self, workspace: Workspace, max_bytes: float) -> None:
        self.workspace = workspace
        self.max_bytes = max_bytes
        self.unpacked_bytes = 0

    def unpack(self, member: Member, depth: int) -> Iterator[Member]:
        with member.path.open("rb") as stream:
            head = stream.read(4)
        file_format = next((name for signature, name in SIGNATURES.items() if head.startswith(signature)), "text")
        if file_format not in ("zip", "gzip"):
            yield replace(member, format=file_format)
            return
        if depth == MAX_NESTING_DEPTH:
            raise InvalidFileError(f"{member.name} nests more than {MAX_NESTING_DEPTH} archives. Unpack it first.")
        try:
            if file_format == "zip":
                yield from self._unzip(member, depth)
            else:
                with gzip.open(member.path) as packed:
                    yield from self.unpack(replace(member, path=self._extract(member.name, packed)), depth + 1)
        except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise TruncatedFileError(
                f"{member.name} cannot be unpacked ({error}). If it was cut short, download it again."
            ) from None
        except RuntimeError as error:  # A password, or an unsupported compression method.
            raise InvalidFileError(f"{member.name} cannot be unpacked ({error}). Unpack it first.") from None

    def _unzip(self, member: Member, depth: int) -> Iterator[Member]:
        with zipfile.ZipFile(member.path) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
            if {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
                if size > MAX_WORKBOOK_BYTES:
                    raise InvalidFileError(
                        f"{member.name} unpacks to over {MAX_WORKBOOK_BYTES / 1e9:g} GB. Save it as CSV, which streams."
                    )
                yield replace(member, format="workbook")
                return
            self._check_limit(member.name, size)
            for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
                if not entry.is_dir() and is_data_file(Path(entry.filename)):
                    with archive.open(entry) as packed:
                        path = self._extract(member.name, packed)
                    name = f"{member.name}/{entry.filename}"
                    yield from self.unpack(replace(member, name=name, path=path, archive=member.name), depth + 1)

    def _extract(self, name: str, packed: IO[bytes] | gzip.GzipFile) -> Path:
        path = self.workspace.create_path()
        with path.open("wb") as target:
            while block := packed.read(1 << 20):
                self._check_limit(name, len(block))
                self.unpacked_bytes += target.write(block)
        return path

    def _check_limit(self, name: str, size: int) -> None:
        if self.unpacked_bytes + size > self.max_bytes:
            raise InvalidFileError(
                f"{name} unpacks to over {self.max_bytes / 1e9:g} GB. To allow it, raise load.max_unpacked_gb."
            )
