"""Loads the named files and the new ones in inbox/, and remembers each outcome so that no file is read twice."""

import time
from collections.abc import Sequence
from pathlib import Path

import msgspec

from ctrwh import loading, readers
from ctrwh.core.errors import UsageError, is_interrupt
from ctrwh.core.hashing import compute_digest
from ctrwh.core.text import sanitize_text
from ctrwh.core.version import VERSION
from ctrwh.loading import LoadResult
from ctrwh.scheduling.inbox import Snapshot, find_incomplete_copies, scan_inbox
from ctrwh.scheduling.result import RunResult
from ctrwh.scheduling.state import InboxEntry, RunState
from ctrwh.storage.project import Project


def ingest_files(project: Project, named_paths: Sequence[Path], state: RunState, result: RunResult) -> list[LoadResult]:
    """Record each file's outcome in `state` and `result`, and return the load results that are worth showing."""
    (project.root / "inbox").mkdir(exist_ok=True)
    snapshots = scan_inbox(project.root / "inbox")
    entries = {
        path: _refresh_entry(state.inbox.get(_format_path(project, path)), path, snapshot)
        for path, snapshot in snapshots.items()
    }
    valid_digests = {load.digest for load in project.read_store().loads} | {_compute_context_digest(project)}
    new_snapshots = {
        path: snapshot
        for path, snapshot in snapshots.items()
        if path not in named_paths and entries[path].outcome_digest not in valid_digests
    }
    if new_snapshots or named_paths:
        from ctrwh.checks.validator import start_workers

        start_workers(project)  # Great Expectations is imported while the files settle and load.
    waiting_paths = find_incomplete_copies(new_snapshots, project.settings.run.settle_seconds)
    ready_paths = [*(path for path in new_snapshots if path not in waiting_paths), *named_paths]
    load_results, crashes = _load_files(project, ready_paths)

    load_digests: dict[int | None, str] = {load.load_id: load.digest for load in project.read_store().loads}
    context_digest = _compute_context_digest(project)
    for load_result in load_results:
        path, name = load_result.path, _format_path(project, load_result.path)
        entry = entries.get(path) or InboxEntry("")
        if not load_result.error:
            entry.outcome_digest, entry.error = load_digests[load_result.load_id], ""
            if load_result.status == "loaded":
                result.loaded.append(name)
            continue
        if path in snapshots and not entry.content_digest:
            entry.content_digest, entry.first_seen_time = _compute_content_digest(path), time.time()
        if path in new_snapshots and not entry.error and load_result.is_truncated:
            age_seconds = time.time() - min(snapshots[path].change_time, entry.first_seen_time)
            if age_seconds < project.settings.run.stall_seconds:
                waiting_paths.append(path)
                continue
        if path in named_paths or not entry.error:
            result.refused[name] = sanitize_text(load_result.error)
        entry.outcome_digest, entry.error = context_digest, sanitize_text(load_result.error)

    state.inbox = {_format_path(project, path): entry for path, entry in entries.items()}
    result.refused |= {_format_path(project, path): sanitize_text(error) for path, error in crashes.items()}
    result.waiting = [_format_path(project, path) for path in waiting_paths]
    result.set_aside = {
        name: entry.error for name, entry in state.inbox.items() if entry.error and name not in result.refused
    }
    return [
        load_result
        for load_result in load_results
        if load_result.status == "loaded" or (load_result.path in named_paths and not load_result.error)
    ]


def _refresh_entry(entry: InboxEntry | None, path: Path, snapshot: Snapshot) -> InboxEntry:
    """Return `entry` if the file is unchanged, else a blank entry.

    A checkout or a copy changes every file's times, so content decides. The loader compares that of a loaded file.
    """
    if entry and entry.stat_digest == snapshot.stat_digest:
        return entry
    if entry and entry.content_digest and entry.content_digest == _compute_content_digest(path):
        return msgspec.structs.replace(entry, stat_digest=snapshot.stat_digest)
    if entry and entry.error and not entry.content_digest:  # From 0.1.0. It is tried again, but not reported again.
        return InboxEntry(snapshot.stat_digest, error=entry.error)
    return InboxEntry(snapshot.stat_digest)


def _load_files(project: Project, paths: list[Path]) -> tuple[list[LoadResult], dict[Path, str]]:
    """Return the results, and the error of each file that crashed the loader and so is tried again by each run."""
    try:
        return (loading.load_files(project, *paths, revive=False, keep_going=True) if paths else []), {}
    except Exception as error:
        if isinstance(error, UsageError) or is_interrupt(error):
            raise
        if len(paths) == 1:
            return [], {paths[0]: f"{paths[0].name} could not be loaded: {error}"}
    load_results: list[LoadResult] = []
    crashes: dict[Path, str] = {}
    for path in paths:  # One file must not keep the others out.
        file_results, file_crashes = _load_files(project, [path])
        load_results += file_results
        crashes |= file_crashes
    return load_results, crashes


def _compute_content_digest(path: Path) -> str:
    try:
        return readers.compute_digest(path)
    except OSError, readers.InvalidFileError:  # The loader reports why it cannot be read.
        return ""


def _compute_context_digest(project: Project) -> str:
    """Return a digest of all that a refusal may depend on, other than the file."""
    store, settings = project.read_store(), msgspec.to_builtins(project.settings.load)
    return compute_digest([load.unloaded for load in store.loads], store.choices.get("maps"), settings, VERSION)


def _format_path(project: Project, path: Path) -> str:
    return sanitize_text((path.relative_to(project.root) if path.is_relative_to(project.root) else path).as_posix())
