"""What a caller can pass as input: paths, globs, lists of them, and frames."""

import glob
import hashlib
import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ctrwh.core.errors import UsageError
from ctrwh.readers.errors import InvalidFileError, get_first_line

FRAME_NAME = "dataframe"
SYSTEM_FILE = re.compile(r"desktop\.ini|thumbs\.db|\.ds_store|_success|~\$.*|.*:zone\.identifier", re.IGNORECASE)
PARTITION = re.compile(r"([^\W\d][\w.-]*)=(.*)", re.DOTALL)
DATE_VALUE = re.compile(r"(19|20)\d\d-?[01]\d-?[0-3]\d(\D.*)?")
PERIOD_KEYS = ("date", "day", "week", "month")  # Any other key with a date may name the day of a download.
DIGEST_BLOCK_BYTES = 1 << 22


@dataclass(frozen=True)
class Input:
    """What becomes one load: a file, a directory of parts, or some partitions of one data set."""

    path: Path  # The file, the directory, or the data set's root.
    files: tuple[Path, ...] = ()  # The paths that were given for it. By default, `path` alone.

    def __post_init__(self) -> None:
        object.__setattr__(self, "files", self.files or (self.path,))

    @property
    def name(self) -> str:
        return self.path.name or self.path.absolute().name

    def list_files(self) -> list[Path]:
        return list(dict.fromkeys(file for path in self.files for file in _list_files(path)))


@contextmanager
def resolve_inputs(items: Iterable[object], group_partitions: bool = True) -> Iterator[list[Input]]:
    """Yield the inputs that `items` stand for. A frame is a temporary Parquet file until the context exits.

    With `group_partitions`, paths in key=value directories under one root become one input.
    """
    with ExitStack() as stack:
        groups: dict[tuple[Path, bool], list[Path]] = {}
        expanded = list(_expand(items))
        for item in expanded:
            if not isinstance(item, Path):
                path = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ctrwh-")), FRAME_NAME)
                _write_frame(item, path)
                groups[path, False] = [path]
            elif len(expanded) == 1 or not SYSTEM_FILE.fullmatch(item.name):
                root = _find_partition_root(item) if group_partitions else None
                groups.setdefault((root or item, bool(root)), []).append(item)
        yield [
            Input(root, tuple(paths)) if len(set(paths)) > 1 else Input(paths[0]) for (root, _), paths in groups.items()
        ]


def is_frame(data: object) -> bool:
    """Return whether `data` exports Arrow, as polars, pandas, pyarrow and DuckDB objects do, or is a lazy frame."""
    return hasattr(type(data), "__arrow_c_stream__") or hasattr(type(data), "collect_schema")


def get_input_name(data: Any) -> str:
    """Return the name by which messages call a path or a frame."""
    if is_frame(data):
        return FRAME_NAME
    return "Standard input" if str(data) == "-" else Path(data).name


def is_data_file(relative_path: Path) -> bool:
    """Return False for what tools put beside data: dot files, _SUCCESS, __MACOSX/, ~$lock.xlsx, desktop.ini."""
    return not any(
        SYSTEM_FILE.fullmatch(part) or (part.startswith((".", "_")) and "=" not in part) for part in relative_path.parts
    )


def get_partitions(file: Path, root: Path) -> dict[str, str]:
    """Return the keys and values of a file's key=value directories: those inside `root`, and those just above it."""
    above = [directory.name for directory in _list_partition_directories(root)]
    inside = file.absolute().relative_to(root.absolute()).parts[:-1]
    matches = filter(None, map(PARTITION.fullmatch, [*above, *inside]))
    return {match[1]: unquote(match[2]).replace("__HIVE_DEFAULT_PARTITION__", "") for match in matches}


def compute_digest(source: Input | Path) -> str:
    """Hash an input's bytes and partitions. Stored loads have this digest, so its definition cannot change."""
    source = source if isinstance(source, Input) else Input(source)
    digests = []
    with ThreadPoolExecutor(min(os.process_cpu_count() or 1, 8)) as pool:
        for file in source.list_files():
            blocks = pool.map(partial(_hash_block, file), range(0, file.stat().st_size, DIGEST_BLOCK_BYTES))
            digests.append(repr((list(blocks), get_partitions(file, source.path))))
    return hashlib.sha256("".join(sorted(digests)).encode()).hexdigest()


def _hash_block(file: Path, offset: int) -> str:
    with file.open("rb") as stream:
        stream.seek(offset)
        return hashlib.sha256(stream.read(DIGEST_BLOCK_BYTES)).hexdigest()


def _expand(items: Iterable[object]) -> Iterator[Any]:
    for item in items:
        if isinstance(item, str | os.PathLike):
            path = Path(item).expanduser()
            matches = [] if os.path.lexists(path) else sorted(glob.glob(str(path), recursive=True))  # noqa: PTH207
            yield from [Path(match) for match in matches if not SYSTEM_FILE.fullmatch(Path(match).name)] or [path]
        elif is_frame(item):
            yield item
        elif isinstance(item, list | tuple | set | Iterator):
            yield from _expand(item)
        else:
            raise UsageError(
                "Expected a path, a polars or pandas frame, an Arrow table or a DuckDB relation, "
                f"not {type(item).__name__}."
            )


def _find_partition_root(path: Path) -> Path | None:
    """Return the root of the data set that `path` is a partition of. Downloads, which may overlap, are their own."""
    directories = _list_partition_directories(path)
    for directory in reversed(directories):
        key, _, value = directory.name.partition("=")
        if DATE_VALUE.fullmatch(value) and key.lower() not in PERIOD_KEYS:
            return directory
    return directories[0].parent if directories else None


def _list_partition_directories(path: Path) -> list[Path]:
    """List the unbroken run of key=value directories that ends at `path`, outermost first."""
    path = path.absolute()
    directories = [path, *path.parents] if path.is_dir() else path.parents
    return list(takewhile(lambda directory: PARTITION.fullmatch(directory.name), directories))[::-1]


def _list_files(path: Path) -> list[Path]:
    if (decoded_name := os.fsencode(path.name).decode(errors="replace")) != path.name:
        raise InvalidFileError(f"The name {decoded_name} has bytes that are not UTF-8. Rename it.")
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InvalidFileError(
            f"{path} is not a file or a directory." if path.exists() else f"There is no file {path}."
        )
    files = sorted(file for file in path.rglob("*") if file.is_file() and is_data_file(file.relative_to(path)))
    if not files:
        raise InvalidFileError(f"The directory {path} holds no file to load.")
    return files


def _write_frame(frame: Any, path: Path) -> None:
    """Stream a frame into Parquet. A timestamp with a time zone keeps its local date."""
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    def to_local_time(batch: pa.RecordBatch) -> pa.RecordBatch:
        columns = [pc.local_timestamp(column) if getattr(column.type, "tz", None) else column for column in batch]
        return pa.record_batch(columns, names=batch.schema.names)

    frame = frame if hasattr(type(frame), "__arrow_c_stream__") else frame.collect()
    try:
        if hasattr(type(frame), "to_frame"):
            frame = frame.to_frame(str(frame.name or "term"))
        elif isinstance(frame, pa.ChunkedArray):
            frame = pa.table({"term": frame})
        reader = pa.RecordBatchReader.from_stream(frame)
        with pq.ParquetWriter(path, to_local_time(pa.RecordBatch.from_pylist([], reader.schema)).schema) as writer:
            for batch in reader:
                writer.write_batch(to_local_time(batch))
    except (pa.ArrowException, ValueError, OSError) as error:
        raise InvalidFileError(f"The {FRAME_NAME} cannot be copied through Arrow: {get_first_line(error)}") from None
