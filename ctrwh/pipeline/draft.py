"""A draft: a new build that starts as a copy of the published one, and is published only if all of it succeeds."""

import copy
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from ctrwh.core.files import copy_changed_blocks, get_file_signature, sync_file
from ctrwh.execution.session import Session
from ctrwh.models.model import Model
from ctrwh.pipeline.publishing import ensure_public_copy, prepare_public_copy, publish_build, reuse_retired_copy
from ctrwh.storage.builds import BUILD_FORMAT, Build, create_build_directory
from ctrwh.storage.project import Project
from ctrwh.storage.store import Store

if TYPE_CHECKING:
    from ctrwh.engines.base import Engine
    from ctrwh.engines.duckdb_engine import DuckDBEngine


@dataclass(frozen=True)
class Draft:
    build: Build
    session: Session  # On the engine that runs the models.
    database: DuckDBEngine  # The build's file, whichever engine fills it.


def plan_build(project: Project, base: Build | None) -> Build:
    """Return the record of a new build that continues from `base`, or with None from nothing."""
    build = copy.deepcopy(base) if base else Build(format=BUILD_FORMAT, created=get_timestamp())
    build.directory = create_build_directory(project)
    return build


def get_timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@contextmanager
def open_draft(
    project: Project,
    store: Store,
    models: dict[str, Model],
    build: Build,
    base: Build | None,
    hold: str | None,
    engine_name: str = "duckdb",
) -> Iterator[Draft]:
    """Open `build` on a copy of `base`. If the block succeeds, save `store` and publish. If not, delete the draft.

    `hold` is the `Publication.held` to publish with.
    """
    from ctrwh.engines.duckdb_engine import DuckDBEngine

    try:
        with store.transaction():
            build.verified_parts = store.verify_parts(build.verified_parts)
            with ExitStack() as stack:
                path = stack.enter_context(_get_writable_path(build.database_path))
                if base:
                    if path == build.database_path:
                        reuse_retired_copy(project, path)
                    copy_changed_blocks(base.database_path, path)
                    stack.enter_context(prepare_public_copy(project, base, build))
                database = stack.enter_context(DuckDBEngine(path, project.settings))
                engine: Engine = database
                if engine_name == "spark":
                    from ctrwh.engines.spark_engine import SparkEngine

                    engine = stack.enter_context(SparkEngine(database, build, project.settings))
                session = Session(project, engine, project.settings)
                session.models, session.store = models, store
                yield Draft(build, session, database)
                database.checkpoint()
            sync_file(build.database_path)
            build.database_signature = get_file_signature(build.database_path)
            build.save()
            ensure_public_copy(build)
    except BaseException:
        shutil.rmtree(build.directory, ignore_errors=True)
        raise
    publish_build(project, build, hold)


@contextmanager
def _get_writable_path(path: Path) -> Iterator[Path]:
    """DuckDB cannot write a database whose path holds `?`, so such a file is written elsewhere and then moved."""
    if "?" not in str(path):
        yield path
        return
    with tempfile.TemporaryDirectory() as directory:
        yield Path(directory, path.name)
        shutil.move(Path(directory, path.name), path)
