"""The paths that only ctrwh may write, and those that version control should ignore."""

from pathlib import Path

from ctrwh.core.errors import CtrwhError
from ctrwh.core.files import write_atomically

PROTECTED_NAMES = ("data", "builds", "runs", "warehouse.duckdb", "warehouse.duckdb.wal", ".ctrwh.lock")
IGNORED_PATTERNS = ("/builds/", "/warehouse.duckdb*", "/.warehouse.duckdb.*", "/.ctrwh.lock", "/.loading-*")


def require_unprotected(root: Path, path: Path) -> None:
    """Raise an error if writing `path` could change what ctrwh stores in the project directory `root`."""
    path = path.expanduser()
    # Both the link itself and its target count, and names are compared as a case-insensitive file system would.
    for candidate in {path.resolve(), path.parent.resolve() / path.name}:
        for name in PROTECTED_NAMES:
            for protected_path in {root / name, (root / name).resolve()}:
                first, second = (Path(str(item).casefold()) for item in (candidate, protected_path))
                if first.is_relative_to(second) or second.is_relative_to(first):
                    raise CtrwhError(
                        f"Writing to {path} could change {name}, which only ctrwh writes. Use another path."
                    )


def ignore_derived_files(root: Path) -> None:
    """Add the files that a build can recreate to the .gitignore of `root`."""
    path = root / ".gitignore"
    content = path.read_bytes() if path.exists() else b""
    if missing := [pattern for pattern in IGNORED_PATTERNS if pattern.encode() not in content.split()]:
        lines = ["# ctrwh recreates these from data/.", *missing, ""]
        write_atomically(path.resolve(), content + b"\n" * bool(content) + "\n".join(lines).encode())
