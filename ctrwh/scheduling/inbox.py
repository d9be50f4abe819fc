"""Lists inbox/, and detects files that are still being copied. Nothing there is ever moved or changed."""

import signal
import sys
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ctrwh.core.hashing import compute_digest
from ctrwh.readers import is_data_file

PARTIAL_SUFFIXES = (".part", ".partial", ".crdownload", ".download", ".tmp", ".filepart", ".opdownload")
IGNORED_NAMES = ("readme.md", "readme.txt", "icon\r")  # The last holds a directory's icon on macOS.
NETWORK_FILE_SYSTEMS = ("nfs", "cifs", "smb")


@dataclass(frozen=True)
class Snapshot:
    """The metadata of a file, or of a directory of parts."""

    stat_digest: str
    change_time: float
    files: list[Path]


def scan_inbox(inbox: Path) -> dict[Path, Snapshot]:
    """Return a snapshot of each file, or directory of parts, that could be loaded."""
    snapshots = {path: take_snapshot(path) for path in _list_inputs(inbox, is_top_level=True)}
    return {path: snapshot for path, snapshot in snapshots.items() if snapshot.files}


def take_snapshot(path: Path) -> Snapshot:
    stats = {}
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        try:
            if file.is_file() and is_data_file(file.relative_to(path.parent)):
                stats[file] = file.stat()
        except FileNotFoundError:  # Just renamed by the program that is copying it.
            continue
    # A copy can preserve st_mtime, and on Windows st_ctime is the creation time, so neither is enough alone.
    metadata = [(file.name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for file, stat in stats.items()]
    change_time = max((max(stat.st_ctime, stat.st_mtime) for stat in stats.values()), default=0)
    return Snapshot(compute_digest(metadata), change_time, list(stats))


def find_incomplete_copies(snapshots: Mapping[Path, Snapshot], settle_seconds: float) -> list[Path]:
    """Return the paths that have a download's temporary name, change within `settle_seconds`, or are being written."""
    last_change_time = max((snapshot.change_time for snapshot in snapshots.values()), default=0)
    time.sleep(min(max(last_change_time + settle_seconds - time.time(), 0), settle_seconds))
    return [
        path
        for path, snapshot in snapshots.items()
        if take_snapshot(path).stat_digest != snapshot.stat_digest
        or (path / "_temporary").is_dir()  # Spark is writing parts.
        or any(_has_partial_name(file, path) or _is_open_for_writing(file) for file in snapshot.files)
    ]


def _list_inputs(directory: Path, is_top_level: bool) -> Iterator[Path]:
    for path in sorted(directory.iterdir()):
        if not is_data_file(Path(path.name)) or path.name.lower() in IGNORED_NAMES:
            continue
        if is_top_level and path.is_dir() and not _is_partitioned_dataset(path):
            yield from _list_inputs(path, is_top_level=False)
        else:
            yield path


def _is_partitioned_dataset(directory: Path) -> bool:
    """Return whether a source's `directory` is itself one export, as Spark writes them."""
    return any(
        path.name in ("_SUCCESS", "_temporary") or path.name.startswith("part-") or ("=" in path.name and path.is_dir())
        for path in directory.iterdir()
    )


def _has_partial_name(file: Path, input_path: Path) -> bool:
    if any(name.lower().endswith(PARTIAL_SUFFIXES) for name in file.relative_to(input_path.parent).parts):
        return True
    return file.with_name(file.name + ".part").exists()  # Firefox keeps an empty file under the final name.


def _is_open_for_writing(file: Path) -> bool:
    """Linux refuses a read lease on such a file, and Windows refuses to open it. macOS cannot tell."""
    try:
        with file.open("rb") as stream:
            if sys.platform == "linux":
                import fcntl

                fcntl.fcntl(stream, fcntl.F_SETSIG, signal.SIGURG)  # The default, SIGIO, would end the process.
                fcntl.fcntl(stream, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except BlockingIOError:
        return not _is_on_network_file_system(file)  # Those may refuse every lease.
    except OSError as error:
        return sys.platform == "win32" and isinstance(error, PermissionError)
    return False


def _is_on_network_file_system(file: Path) -> bool:
    mounts = dict(line.split()[1:3] for line in Path("/proc/self/mounts").read_text(errors="replace").splitlines())
    mount_point = max((path for path in mounts if file.resolve().is_relative_to(path)), key=len)
    return mounts[mount_point].startswith(NETWORK_FILE_SYSTEMS)
