"""What is loaded, what is published, and what a build would compute."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ctrwh.core.hashing import compute_digest
from ctrwh.models.graph import Graph
from ctrwh.models.library import read_models
from ctrwh.storage.builds import Build, read_publication, read_published_build
from ctrwh.storage.project import Project
from ctrwh.storage.store import Store


@dataclass(frozen=True)
class Status:
    loads: list[dict[str, Any]]  # Every load, oldest first, withdrawn ones included.
    build: str | None  # The published build.
    built_at: str | None
    checked: bool  # Whether the published build passed the checks.
    held: bool  # Whether a rollback holds.
    stale: list[str]  # The tables that a build would compute.


def get_status(project: Project) -> Status:
    build, store = read_published_build(project), project.read_store()
    graph = Graph(read_models(project), project.settings)
    loads, stale_tables = store.get_records("loads"), find_stale_tables(graph, store, build, graph.order)
    if build is None:
        return Status(loads, None, None, False, False, stale_tables)
    is_held = get_active_hold(project, graph, store) is not None
    return Status(loads, build.id, build.created, bool(build.checked), is_held, stale_tables)


def find_stale_tables(graph: Graph, store: Store, build: Build | None, names: Sequence[str]) -> list[str]:
    """Return the models among `names` that a build would run, and the tables whose model no longer exists."""
    expected, built = graph.compute_versions(store), build.versions if build else {}
    stale_tables = [name for name in names if graph.models[name].is_built and built.get(name) != expected[name]]
    return stale_tables + [name for name in built if name not in graph.models or not graph.models[name].is_built]


def compute_hold_fingerprint(graph: Graph, store: Store) -> str:
    """Fingerprint the loads, models and settings. A rollback holds until this changes."""
    return compute_digest(store.loads, store.choices, graph.code)


def get_active_hold(project: Project, graph: Graph, store: Store) -> str | None:
    hold = read_publication(project).held
    return hold if hold is not None and hold == compute_hold_fingerprint(graph, store) else None
