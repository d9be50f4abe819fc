"""Building what is stale, refreshing single tables, and rolling back."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from ctrwh.core.errors import CtrwhError, QueryError, StorageError, UsageError
from ctrwh.core.files import get_resource_directory
from ctrwh.core.hashing import compute_digest
from ctrwh.core.progress import print_notice, show_progress
from ctrwh.core.sql import quote_identifier
from ctrwh.execution.executor import Executor
from ctrwh.execution.partitions import NO_WEEK
from ctrwh.models.graph import Graph
from ctrwh.models.library import read_models
from ctrwh.models.model import BUILT_IN_PREFIX
from ctrwh.pipeline.draft import Draft, get_timestamp, open_draft, plan_build
from ctrwh.pipeline.publishing import publish_build, repair_publication
from ctrwh.pipeline.status import compute_hold_fingerprint, find_stale_tables, get_active_hold
from ctrwh.storage.builds import BUILD_FORMAT, Build, read_build, read_publication, read_published_build
from ctrwh.storage.project import Project

ENGINES = ("duckdb", "spark")


@dataclass(frozen=True)
class BuildResult:
    id: str  # The published build.
    is_new: bool = False  # False if nothing was stale, or a rollback holds.
    held: bool = False  # Whether a rollback holds.
    models: dict[str, float] = field(default_factory=dict)  # The seconds that each model took, for those that ran.
    weeks: list[date] = field(default_factory=list)  # The weeks that were recomputed.
    seconds: float = 0.0
    is_exported: bool = True  # False while a program locks warehouse.duckdb, which then shows an earlier build.


def build_warehouse(
    project: Project,
    tables: Sequence[str] = (),
    full: bool = False,
    recluster: bool = False,
    skip_checks: bool = False,
    engine: str = "duckdb",
) -> BuildResult:
    """See `Warehouse.build`."""
    if engine not in ENGINES:
        raise UsageError(f"engine must be duckdb or spark, not {engine!r}.")
    start_time, is_forced = time.perf_counter(), full or recluster
    with project.lock():
        store, published = project.read_store(), read_published_build(project)
        if not store.parts and not store.loads:
            raise CtrwhError(f"Nothing is loaded in {project.root}. Run `ctrwh load FILE`, or try `ctrwh demo`.")
        project.builds_directory.mkdir(exist_ok=True)
        models = read_models(project)
        graph = Graph(models, project.settings)
        names = graph.get_upstream(tables or graph.order)
        if published and engine == "spark":
            _invalidate_duckdb_tables(graph, published)
        hold = None if is_forced else get_active_hold(project, graph, store)
        if published and not is_forced:
            is_checked = skip_checks or _has_passed_checks(project, published, is_partial=bool(tables))
            if (hold and not tables) or (is_checked and not find_stale_tables(graph, store, published, names)):
                with store.transaction():
                    store.verify_parts(published.verified_parts)
                repair_publication(project, published)
                return BuildResult(published.id, held=bool(hold), is_exported=_is_exported(project))

        if not skip_checks:
            from ctrwh.checks.validator import start_workers

            start_workers(project)
        base = published if published and published.format == BUILD_FORMAT and (tables or not full) else None
        build = plan_build(project, base)
        build.parent, build.amends, build.created = published.id if published else None, None, get_timestamp()
        build.engine, build.seconds, build.checked = engine, {}, ""
        if is_forced:  # Tables may now change while their versions do not, so every check must run again.
            build.suites, build.verified_parts = "", {}
        for name in names:
            if full or (engine == "spark" and graph.models[name].kind == "view"):
                build.invalidate_table(name)
        forced_models = [name for name in names if recluster and "tree" in graph.models[name].keeps]
        try:
            with (
                show_progress("Building") as report_progress,
                open_draft(project, store, models, build, base, hold, engine) as draft,
            ):
                executor = Executor(graph, draft.session, build, forced_models)
                _validate_user_macros(draft, graph)
                executor.update_catalog()
                executor.run_models(names, report_progress)
                if not skip_checks:
                    report_progress("Checking")
                    _check_draft(project, draft, executor)
                report_progress("Publishing")
        except QueryError as error:
            if isinstance(error, StorageError) and base and (error.file or BUILT_IN_PREFIX).startswith(BUILT_IN_PREFIX):
                print_notice(f"Build {base.id} cannot be continued. Building from data/ instead.")
                return build_warehouse(project, (), True, recluster, skip_checks, engine)
            raise error if error.file else CtrwhError(f"The build failed, and nothing was published: {error}") from None
    weeks = [date.fromisoformat(week) for week in sorted(executor.changed_weeks - {NO_WEEK})]
    return BuildResult(
        build.id, True, bool(hold), build.seconds, weeks, time.perf_counter() - start_time, _is_exported(project)
    )


def upgrade_build(project: Project) -> Project:
    """Rebuild a warehouse that an earlier release published, whose internal tables differ, and return `project`."""
    if (published := read_published_build(project)) and published.format < BUILD_FORMAT:
        print_notice(f"Build {published.id} is from an earlier release of ctrwh. Building it again from data/.")
        build_warehouse(project, skip_checks=not published.checked)
    return project


def refresh_tables(project: Project, tables: Sequence[str]) -> None:
    """Replace the published build by a copy in which only the built-in `tables` and their inputs
    are brought up to date.

    The copy keeps the build's settings, check results, parent and hold, so other changes stay unpublished.
    """
    with project.lock():
        base, models = read_published_build(project), read_models(project, include_user_models=False)
        graph, build = Graph(models, project.settings), plan_build(project, base)
        build.amends = base.origin_id if base else None
        with open_draft(project, project.read_store(), models, build, base, read_publication(project).held) as draft:
            draft.database.define_macros(graph.macros)
            Executor(graph, draft.session, build).run_models(graph.get_upstream(tables))


def roll_back_build(project: Project) -> BuildResult:
    """See `Warehouse.rollback`."""
    with project.lock():
        published = read_published_build(project)
        previous = read_build(project, published.parent) if published else None
        if previous is None:
            raise CtrwhError("There is no earlier build to go back to. To withdraw a load, use `ctrwh unload`.")
        graph = Graph(read_models(project), project.settings)
        publish_build(project, previous, compute_hold_fingerprint(graph, project.read_store()))
    return BuildResult(previous.id, held=True)


def _is_exported(project: Project) -> bool:
    publication = read_publication(project)
    return publication.exported in (None, publication.build)


def _validate_user_macros(draft: Draft, graph: Graph) -> None:
    """Refuse a macro that would replace a DuckDB function in every model, and drop the macros of the last build."""
    names = [name for name, file in graph.macro_files.items() if not file.is_built_in]
    step = draft.session.bind_step("catalog/steps/internal_functions", names=names)
    for (name,) in draft.database.fetch_result(step.query)[1] if names else ():
        raise CtrwhError(f"{graph.macro_files[name].file}: the macro name {name} is taken by DuckDB. Rename the macro.")
    for name in map(quote_identifier, draft.build.user_macros):
        draft.database.execute(f"drop macro if exists {name}; drop macro table if exists {name}")
    draft.build.user_macros = names


def _invalidate_duckdb_tables(graph: Graph, build: Build) -> None:
    """Spark can continue only from the tables that it wrote."""
    for name in build.versions.keys() - build.parquet.keys():
        if name in graph.models and graph.models[name].kind != "view":
            build.invalidate_table(name)


def _has_passed_checks(project: Project, build: Build, is_partial: bool) -> bool:
    return build.checked == _compute_suites_digest(project) and (is_partial or build.suites == build.checked)


def _check_draft(project: Project, draft: Draft, executor: Executor) -> None:
    from ctrwh.checks.gate import check_build

    build, suites_digest, partitions = draft.build, _compute_suites_digest(project), executor.partitions
    current_versions = {
        name: version for name, version in build.versions.items() if version == partitions.versions[name]
    }
    check_build(
        project, draft.database.connection, build.id, current_versions, partitions, build.suites != suites_digest
    )
    build.checked = suites_digest
    if all(name in current_versions for name, model in executor.graph.models.items() if model.is_built):
        build.suites = suites_digest


def _compute_suites_digest(project: Project) -> str:
    directories = get_resource_directory("checks"), project.root / "checks"
    paths = [path for directory in directories for path in sorted(directory.rglob("*.y*ml"))]
    return compute_digest([(path.name, path.read_bytes()) for path in paths], project.settings.checks)
