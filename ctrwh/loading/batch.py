"""Loading several files as one change to the store."""

import dataclasses
import hashlib
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

import msgspec

from ctrwh.core.progress import ProgressCallback, print_notice
from ctrwh.execution.session import Session
from ctrwh.loading import ledger
from ctrwh.loading.lists import store_list
from ctrwh.loading.notices import add_batch_notices
from ctrwh.loading.parts import open_loading_session
from ctrwh.loading.replacement import ReplacementResolver, replay_replacements
from ctrwh.loading.results import LoadResult
from ctrwh.loading.traffic import store_traffic
from ctrwh.readers import (
    Input,
    InputFile,
    InvalidFileError,
    ReadOptions,
    TruncatedFileError,
    Workspace,
    compute_digest,
    open_file,
    open_workspace,
    parse_period,
)
from ctrwh.storage.load_record import SCHEMA_VERSION, LoadRecord
from ctrwh.storage.project import Project

SAVED_READ_OPTIONS = ("keep", "currency", "layout", "sheet", "encoding", "dates", "decimal", "period")
MULTI_PLATFORM_LABEL = "Fivetran ad reporting"


@dataclass(frozen=True)
class BatchOptions:
    read: ReadOptions
    source: str | None
    replace: bool
    add: bool
    accept: bool
    revive: bool  # Whether to load again the bytes of an unloaded file.
    keep_going: bool  # Whether a refused file leaves the others to be stored.


class Batch:
    """Create and use it under the project's lock."""

    def __init__(self, project: Project, options: BatchOptions, report_progress: ProgressCallback) -> None:
        self.project, self.options, self.report_progress = project, options, report_progress
        self.store = project.read_store()
        self._loads_by_digest = {load.digest: load for load in self.store.loads}
        self._outcomes: list[LoadResult | tuple[Path, LoadRecord]] = []  # A stored load may still gain notices.

    def load_inputs(self, inputs: Sequence[Input]) -> list[LoadResult]:
        digests, outdated_loads = {}, {}
        for item in inputs:
            with self._record_refusal(item):
                self.report_progress(f"Reading {item.name}")
                load = self._loads_by_digest.get(digest := _compute_load_digest(item, self.options.read))
                if load and load.load_id not in outdated_loads and self._needs_rereading(load):
                    outdated_loads[load.load_id] = item, load
                elif not self._skip_known_input(item, digest):
                    digests[item] = digest
        if digests or outdated_loads:
            for abandoned_directory in self.project.root.glob(".loading-*"):
                shutil.rmtree(abandoned_directory, ignore_errors=True)
            with (
                self.store.transaction(),
                open_workspace(self.project.settings, self.project.root) as workspace,
                open_loading_session(self.project, self.store) as session,
            ):
                for item, load in outdated_loads.values():
                    self._reread_input(workspace, session, item, load)
                self._load_new_inputs(workspace, session, digests)
        return [
            outcome if isinstance(outcome, LoadResult) else LoadResult.from_record(outcome[0], "loaded", outcome[1])
            for outcome in self._outcomes
        ]

    def _load_new_inputs(self, workspace: Workspace, session: Session, digests: Mapping[Input, str]) -> None:
        files, sort_keys = {}, {}
        for item in digests:
            with self._record_refusal(item):
                files[item] = file = open_file(workspace, item, self.options.read, self.store.choices.get("maps", []))
                # Performance files come first, because they decide the first day of the week.
                last_day = file.get_last_day() if file.kind == "performance" and len(digests) > 1 else date.max
                sort_keys[item] = last_day, _split_copy_number(item.name), item.path
        resolver, last_load_id = ReplacementResolver(session, ledger.list_loads(self.store)), len(self.store.loads)
        for item in sorted(sort_keys, key=sort_keys.__getitem__):
            if not self._skip_known_input(item, digests[item]):
                with self._record_refusal(item):
                    self.report_progress(f"Loading {item.name}")
                    self._load_file(session, resolver, item, digests[item], files[item])
        if loads := [outcome[1] for outcome in self._outcomes if isinstance(outcome, tuple)]:
            ledger.update_manifest_tables(self.store)
            resolver.record_overlapped_rows(last_load_id)
            add_batch_notices(self.store, loads, self.project.settings.load)
            ledger.update_manifest_tables(self.store)

    def _load_file(
        self, session: Session, resolver: ReplacementResolver, item: Input, digest: str, file: InputFile
    ) -> None:
        options = self.options
        load = _create_record(len(self.store.loads) + 1, digest, file, options.read)
        with self._write_load(item, file, load) as first_weekday:
            if file.kind == "performance":
                source = options.source or _get_inbox_source(self.project, item.path)
                slice_totals = store_traffic(session, file, load, source, first_weekday, options.accept)
                load.is_added = options.add
                resolver.resolve_load(load, slice_totals, options.replace)
            else:
                store_list(session, file, load, first_weekday, options.replace)
        self.store.loads.append(load)

    def _needs_rereading(self, load: LoadRecord) -> bool:
        """Return whether reading the file of `load` again would store columns that it lacks."""
        options, saved = self.options.read, load.read_options
        has_new_options = not set(options.keep) <= set(saved.get("keep", ())) or (
            options.currency not in (None, saved.get("currency"))
        )
        is_outdated = load.schema_version < SCHEMA_VERSION or has_new_options
        return is_outdated and load.kind == "performance" and not load.unloaded

    def _reread_input(self, workspace: Workspace, session: Session, item: Input, old: LoadRecord) -> None:
        """Store a file again under its load_id and source, so that it keeps its precedence among the loads."""
        self.report_progress(f"Loading {item.name}")
        pairs = [pair for pair in ledger.list_replacement_pairs(self.store) if old.load_id in _get_load_ids(pair)]
        options, mappings = _merge_read_options(old.read_options, self.options.read), self.store.choices.get("maps", [])
        with self._record_refusal(item), self._keep_on_refusal(item, old):
            file = open_file(workspace, item, options, mappings)
            if old.period_start and old.period_end and not file.has_date_column:
                options = dataclasses.replace(options, period=(old.period_start, old.period_end))
                file = open_file(workspace, item, options, mappings)
            load = _create_record(old.load_id, old.digest, file, options)
            load.loaded_at, load.is_added, load.revision = old.loaded_at, old.is_added, old.revision + 1
            with self._write_load(item, file, load) as first_weekday:
                store_traffic(session, file, load, _get_named_source(old), first_weekday, accept=True)
            load.notices.append("It was already loaded, and was read again for the columns that were not stored.")
            self.store.remove_parts(set(old.parts))
            self.store.loads[load.load_id - 1] = load
            replay_replacements(session, load, [earlier for earlier, later in pairs if later is old])
            for later in (later for earlier, later in pairs if earlier is old):
                replay_replacements(session, later, [load])

    @contextmanager
    def _write_load(self, item: Input, file: InputFile, load: LoadRecord) -> Iterator[int]:
        """Yield the first weekday. Record the load's choices if the block succeeds, else remove its parts."""
        first_weekday = ledger.get_first_weekday(self.store, self.project.settings.load.week_start)
        first_weekday = file.get_first_weekday() if first_weekday is None else first_weekday
        try:
            yield first_weekday
        except InvalidFileError:
            self.store.remove_parts(set(load.parts))
            raise
        load.notices[:0] = file.notices
        if load.weeks and "week_start" not in self.store.choices:
            self.store.choices["week_start"] = weekday = ledger.WEEKDAYS[first_weekday]
            if first_weekday:
                load.notices.append(f"Weeks start on {weekday.title()} from now on.")
        if mappings := file.update_mappings(self.store.choices.get("maps", [])):
            self.store.choices["maps"] = mappings
        self._loads_by_digest[load.digest] = load
        self._outcomes.append((item.path, load))

    def _skip_known_input(self, item: Input, digest: str) -> bool:
        load = self._loads_by_digest.get(digest)
        if load is None or (load.unloaded and self.options.revive):
            return False
        self._outcomes.append(
            LoadResult.from_record(item.path, "unloaded" if load.unloaded else "already loaded", load)
        )
        return True

    @contextmanager
    def _keep_on_refusal(self, item: Input, load: LoadRecord) -> Iterator[None]:
        """Leave `load` as it is if its file needs options that its record lacks, and no new column was asked for."""
        try:
            yield
        except InvalidFileError as error:
            if self.options.read.keep or self.options.read.currency:
                raise
            print_notice(f"Load {load.load_id} lacks the newer columns, and could not be read again: {error}")
            self._outcomes.append(LoadResult.from_record(item.path, "already loaded", load))

    @contextmanager
    def _record_refusal(self, item: Input) -> Iterator[None]:
        try:
            yield
        except (InvalidFileError, PermissionError) as error:
            if not self.options.keep_going:
                raise
            is_truncated = isinstance(error, TruncatedFileError)
            self._outcomes.append(LoadResult(item.path, "refused", error=str(error), is_truncated=is_truncated))


def _compute_load_digest(item: Input, options: ReadOptions) -> str:
    """Each sheet of a workbook that --sheet names is a load of its own."""
    digest = compute_digest(item)
    return hashlib.sha256(f"{digest}{options.sheet.casefold()}".encode()).hexdigest() if options.sheet else digest


def _create_record(load_id: int, digest: str, file: InputFile, options: ReadOptions) -> LoadRecord:
    return LoadRecord(
        load_id=load_id,
        file=file.name,
        digest=digest,
        loaded_at=datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S"),
        kind=file.kind,
        platform=file.platform_label,
        report_kind=file.report_kind,
        encoding=file.encoding,
        ignored_columns=file.ignored_columns,
        read_options=_get_given_options(options),
        schema_version=SCHEMA_VERSION,
    )


def _get_load_ids(loads: Sequence[LoadRecord]) -> list[int]:
    return [load.load_id for load in loads]


def _get_given_options(options: ReadOptions) -> dict[str, Any]:
    values = {name: getattr(options, name) for name in SAVED_READ_OPTIONS}
    return {name: msgspec.to_builtins(value) for name, value in values.items() if value and value != "auto"}


def _merge_read_options(saved: Mapping[str, Any], options: ReadOptions) -> ReadOptions:
    values = {**_get_given_options(options), **saved}
    values["keep"] = tuple(dict.fromkeys([*saved.get("keep", ()), *options.keep]))
    values["currency"] = options.currency or saved.get("currency")
    values["period"] = parse_period(values["period"]) if "period" in values else None
    return dataclasses.replace(options, **values)


def _get_named_source(load: LoadRecord) -> str | None:
    """Return the name that gives the sources of `load` again. A file of several platforms appends theirs to it."""
    if load.platform != MULTI_PLATFORM_LABEL and len(load.sources) == 1:
        return load.sources[0]
    return load.sources[0].rpartition("/")[0] or None


def _get_inbox_source(project: Project, path: Path) -> str | None:
    """Return the name of the subdirectory of inbox/ that holds `path`, if there is one."""
    inbox, resolved_path = (project.root / "inbox").resolve(), path.parent.resolve() / path.name
    if not resolved_path.is_relative_to(inbox):
        return None
    directories = resolved_path.relative_to(inbox).parts[: None if path.is_dir() else -1]
    return directories[0] if directories and "=" not in directories[0] else None


def _split_copy_number(name: str) -> tuple[str, int]:
    """A browser saves a later download of `report.csv` as `report (1).csv`, which must sort after it."""
    match = re.search(r" ?\((\d+)\)(?=\.|$)", name)
    return (name.replace(match[0], ""), int(match[1])) if match else (name, 0)
