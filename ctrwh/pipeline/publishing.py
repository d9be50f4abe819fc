"""Publishing a finished build, and deleting old ones.

A build has a private file, which ctrwh reads and never changes, and a public copy for notebooks and BI tools. So a
program that holds the copy, even for writing, blocks nothing.
"""

import filecmp
import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from ctrwh.core.files import copy_changed_blocks, get_file_signature, replace_atomically, sync_file
from ctrwh.core.progress import print_notice
from ctrwh.storage.builds import (
    PRIVATE_DATABASE_NAME,
    Build,
    Publication,
    list_build_directories,
    read_build,
    read_publication,
    write_publication,
)
from ctrwh.storage.project import Project

PREPARED_COPY_NAME = "public.part"
MODIFIED_REASON = "someone wrote to it. Work that should last belongs in a model in sql/."


def publish_build(project: Project, build: Build, hold: str | None = None) -> None:
    """Make `build` the one that every reader sees from its next connection on."""
    previous, public_path = read_publication(project), ensure_public_copy(build)
    try:
        publication = Publication(build.id, hold, build.id, _export_build(project, public_path, previous))
    except PermissionError:  # On Windows, an open file cannot be replaced.
        publication = Publication(build.id, hold, previous.exported, previous.exported_signature)
        print_notice(
            f"A program has {project.warehouse_path.name} open, so it still shows an earlier build. "
            "ctrwh's own commands see the new one, and the next `ctrwh build` or `ctrwh run` replaces the file."
        )
    write_publication(project, publication)
    _prune_builds(project, build)


def ensure_public_copy(build: Build) -> Path:
    """Return an unmodified public copy of `build`, making one if necessary."""
    for path in _list_public_copies(build.directory):
        if not _is_modified(path, build.database_path):
            return path
    names = ("warehouse.duckdb" if number == 1 else f"warehouse-{number}.duckdb" for number in count(1))
    path = next(path for name in names if not (path := build.directory / name).exists())
    with replace_atomically(path) as temporary_path:
        with suppress(FileNotFoundError):
            (build.directory / PREPARED_COPY_NAME).replace(temporary_path)
        copy_changed_blocks(build.database_path, temporary_path)
    return path


@contextmanager
def prepare_public_copy(project: Project, base: Build, draft: Build) -> Iterator[None]:
    """While the block fills `draft`, copy `base` for it, so that publishing writes only the blocks that changed."""

    def copy_base() -> None:
        with suppress(OSError):  # Publishing repeats whatever fails here, and reports the error.
            reuse_retired_copy(project, path := draft.directory / PREPARED_COPY_NAME)
            if not path.exists():
                shutil.copyfile(base.database_path, path)
            sync_file(path)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(copy_base)
        yield


def reuse_retired_copy(project: Project, destination: Path) -> None:
    """Move an earlier build's unused public copy to `destination`, if there is one. Most of its blocks are current."""
    publication = read_publication(project)
    for directory in reversed(list_build_directories(project)):
        if directory.name not in (publication.build, publication.exported):
            for path in _list_public_copies(directory):
                is_shared = path == project.warehouse_path.resolve() or path.stat().st_nlink > 1
                if not is_shared and not _is_modified(path, directory / PRIVATE_DATABASE_NAME) and not _is_open(path):
                    path.replace(destination)
                    return


def repair_publication(project: Project, build: Build) -> None:
    """Publish `build` again if warehouse.duckdb was deleted or damaged, or could not be replaced last time."""
    link, publication = project.warehouse_path, read_publication(project)
    is_current = (
        link.resolve().parent == build.directory.resolve() if link.is_symlink() else publication.exported == build.id
    )
    if not is_current or _is_damaged(link):
        publish_build(project, build, publication.held)
    else:
        _move_orphaned_wal(project, is_switching=False)


def _export_build(project: Project, target: Path, previous: Publication) -> str | None:
    """Link warehouse.duckdb to `target`. Where the system allows no links, copy it and return its signature."""
    link = project.warehouse_path
    with replace_atomically(link) as temporary_path:
        try:
            temporary_path.symlink_to(target.relative_to(project.root))
        except OSError:
            shutil.copy2(target, temporary_path)
        if link.is_symlink():
            _move_orphaned_wal(project, is_switching=True)
        elif link.exists() and (
            get_file_signature(link) != previous.exported_signature or _get_wal_path(link).exists()
        ):
            # The file may hold the user's work, so it is moved to where pruning treats it as a public copy.
            parent = read_build(project, previous.exported) or read_build(project, previous.build)
            moved_path = link.replace(
                (parent.directory if parent else target.parent) / f"warehouse-{os.urandom(4).hex()}.duckdb"
            )
            if _get_wal_path(link).exists():
                _get_wal_path(link).replace(_get_wal_path(moved_path))
            if _is_modified(moved_path, moved_path.with_name(PRIVATE_DATABASE_NAME)) and not parent:
                print_notice(f"Kept {moved_path.relative_to(project.root)}, because {MODIFIED_REASON}")
    return None if link.is_symlink() else get_file_signature(link)


def _move_orphaned_wal(project: Project, is_switching: bool) -> None:
    """DuckDB 1.4 writes its log beside the link, not its target. Move that log to the copy that it belongs to.

    That is the link's target, unless the client opened an earlier copy and wrote only after the link had moved.
    """
    link = project.warehouse_path
    if link.is_symlink() and _get_wal_path(link).exists():
        copies = [
            path for directory in reversed(list_build_directories(project)) for path in _list_public_copies(directory)
        ]
        target = link.resolve()
        owner = next(
            (path for path in (target, *copies) if not _get_wal_path(path).exists() and _is_open(path)), target
        )
        if (is_switching or owner != target) and owner.exists():
            _get_wal_path(link).replace(_get_wal_path(owner))


def _prune_builds(project: Project, build: Build) -> None:
    """Delete all but the last `keep_builds` builds, except for public copies that are open or modified."""
    retained = [build]
    while len(retained) < project.settings.keep_builds and (parent := read_build(project, retained[-1].parent)):
        retained.append(parent)
    published_copy = project.warehouse_path.resolve()
    for directory in list_build_directories(project):
        is_expired = directory not in [kept.directory for kept in retained]
        if not is_expired and directory.name != build.parent:
            continue
        private_path, protected_paths = directory / PRIVATE_DATABASE_NAME, []
        for path in _list_public_copies(directory):
            if path != published_copy and (reason := _get_retention_reason(path, private_path, is_expired)):
                print_notice(f"Kept {path.relative_to(project.root)}, because {reason}")
                protected_paths += [
                    path,
                    _get_wal_path(path),
                    *([] if _is_modified(path, private_path) else [private_path]),
                ]
        if is_expired:
            _delete_paths(
                [path for path in directory.iterdir() if path not in protected_paths]
                if protected_paths
                else [directory]
            )
    used_names = {part[0] for kept in retained for parts in kept.parquet.values() for part in parts}
    _delete_paths([path for path in (project.builds_directory / "parquet").glob("*") if path.name not in used_names])


def _get_retention_reason(public_path: Path, private_path: Path, is_expired: bool) -> str | None:
    if _is_damaged(public_path):
        return None
    if _is_modified(public_path, private_path):
        return MODIFIED_REASON
    return "a program has it open." if is_expired and _is_open(public_path) else None


def _delete_paths(paths: list[Path]) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            with suppress(PermissionError):  # It is open, and a later build will delete it.
                path.unlink()


def _list_public_copies(directory: Path) -> list[Path]:
    return sorted(directory.glob("warehouse*.duckdb"))


def _get_wal_path(database_path: Path) -> Path:
    return database_path.with_name(database_path.name + ".wal")


def _is_modified(public_path: Path, private_path: Path) -> bool:
    return (
        _get_wal_path(public_path).exists() or not private_path.exists() or not filecmp.cmp(public_path, private_path)
    )


def _is_damaged(path: Path) -> bool:
    """Return whether `path` is missing or no DuckDB file at all."""
    try:
        with path.open("rb") as file:
            return file.read(12)[8:] != b"DUCK" or path.stat().st_size % 4096 != 0
    except PermissionError:  # On Windows, a program has it locked.
        return False
    except FileNotFoundError:
        return True


def _is_open(path: Path) -> bool:
    import duckdb

    try:  # An unusual configuration makes a connection in this process conflict, as one in another process would.
        duckdb.connect(path, config={"custom_user_agent": "ctrwh pruning"}).close()
    except duckdb.Error:
        return True
    return False
