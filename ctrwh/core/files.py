"""Atomic file replacement, and the location of the files that ship with the package."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

BLOCK_BYTES = 2**18


def sync_file(path: Path) -> None:
    """Block until the content of `path` is on disk."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def get_file_signature(path: Path) -> str:
    """Return the size and modification time of `path`, which change whenever it is written."""
    status = path.stat()
    return f"{status.st_size}:{status.st_mtime_ns}"


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write, and rename it to `path` if the block succeeds.

    A crash leaves the old content of `path` or the new, never a part.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        yield temporary_path
        if not temporary_path.is_symlink():
            sync_file(temporary_path)
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    with replace_atomically(path) as temporary_path:
        temporary_path.write_bytes(content.encode() if isinstance(content, str) else content)


def copy_changed_blocks(source: Path, destination: Path) -> None:
    """Copy `source` with its metadata. If `destination` exists, write only the blocks that differ."""
    if not destination.exists():
        shutil.copy2(source, destination)
        return
    with source.open("rb") as source_file, destination.open("rb+") as destination_file:
        while block := source_file.read(BLOCK_BYTES):
            offset = destination_file.tell()
            if destination_file.read(len(block)) != block:
                destination_file.seek(offset)
                destination_file.write(block)
        destination_file.truncate()
    shutil.copystat(source, destination)


def get_resource_directory(name: str) -> Path:
    """Return the built-in `sql` or `checks` directory: inside the package in a wheel, beside it in a checkout."""
    package_directory = Path(__file__).parents[1]
    packaged_directory = package_directory / "resources" / name
    return packaged_directory if packaged_directory.is_dir() else package_directory.parent / name
