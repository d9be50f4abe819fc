"""Running stale models in order, and recording in the build what each was made from."""

import os
import pkgutil
import time
from collections.abc import Collection, Sequence
from datetime import date
from itertools import count
from typing import Literal

from msgspec.structs import replace

from ctrwh.core.errors import CtrwhError
from ctrwh.core.progress import ProgressCallback, print_notice
from ctrwh.execution.context import BuildContext, Driver
from ctrwh.execution.partitions import WeekPartitions, build_week_predicate
from ctrwh.execution.scheduler import run_task_graph
from ctrwh.execution.session import Relation, Session, annotate_model_errors
from ctrwh.models.compiler import Compiler, build_settings_query
from ctrwh.models.graph import Graph
from ctrwh.models.model import INPUT_PREFIX, Model
from ctrwh.storage.builds import Build

MAX_THREADS = 4
DRIVER_COST = 20  # A driver runs about as many statements as this many plain models.
type Task = tuple[Literal["build", "comment"], str]


class Executor:
    def __init__(self, graph: Graph, session: Session, build: Build, forced_models: Collection[str] = ()) -> None:
        """`forced_models` run even if they are current, and their drivers discard what they stored."""
        self.graph, self.session, self.engine, self.build = graph, session, session.engine, build
        self.partitions = WeekPartitions(graph, session, build.contents)
        self.changed_weeks: set[str] = set()
        self._forced_models = forced_models
        self._uncommented_models: set[str] = set()
        # DuckDB binds a macro as it is defined, so a user's is defined only once the tables that it reads are built.
        self._pending_macros = {name for name, file in graph.macro_files.items() if not file.is_built_in}

    def update_catalog(self) -> None:
        """Define the macros and the table `settings`, and drop the tables whose model no longer exists."""
        self.engine.create_table("settings", build_settings_query(self.graph.setting_values))
        self.engine.define_macros(
            {name: sql for name, sql in self.graph.macros.items() if name not in self._pending_macros}
        )
        self.build.settings = self.graph.setting_values
        for name in self.build.versions.keys() - {name for name, model in self.graph.models.items() if model.is_built}:
            self.engine.drop_table(name)
            self.build.invalidate_table(name)

    def run_models(self, names: Sequence[str], report_progress: ProgressCallback = lambda _: None) -> None:
        """Build the stale models among `names`, which are in build order."""
        positions = count(1)

        def run_task(task: Task) -> None:
            model = self.graph.models[task[1]]
            with annotate_model_errors(model):
                if task[0] == "build":
                    self._run_model(model, report_progress, f"{next(positions)} of {len(names)}")
                elif model.name in self._uncommented_models:
                    self.engine.write_comments(self._inherit_comments(model))

        def estimate_cost(task: Task) -> float:
            return 0 if task[0] == "comment" else DRIVER_COST if self.graph.models[task[1]].driver else 1

        tasks: dict[Task, list[Task]] = {}
        for name in names:
            tasks["build", name] = [("build", predecessor) for predecessor in self.graph.predecessors[name]]
            tasks["comment", name] = [("build", name)]
        run_task_graph(tasks, run_task, estimate_cost, self._choose_thread_count(), self.engine.interrupt)
        for name in sorted(self._pending_macros):
            file = self.graph.macro_files[name]
            macros = self.graph.get_macros(file)
            if all(self.engine.has_table(table) for macro in macros for table in self.graph.macro_files[macro].reads):
                self._define_user_macros(macros)
        self._report_whole_computations()

    def _inherit_comments(self, model: Model) -> Model:
        """Give the columns that `select *` passes through the comments that they have in the first table read."""
        first_input = self.graph.models.get(next(iter(model.reads), ""))
        if "*" not in model.columns or first_input is None or first_input.kind == "inline":
            return model
        columns = self.engine.get_column_types(self.session.get_relation(model.name).query)
        return replace(model, columns={name: first_input.columns.get(name, "") for name in columns} | model.columns)

    def _choose_thread_count(self) -> int:
        """A query on a small account uses one core, so several run at once. One on a large account uses all cores."""
        row_count = self.session.store.count_rows_by_week(
            {part.collection for part in self.session.store.parts}
        ).total()
        if row_count > self.engine.concurrent_row_limit or self._pending_macros:
            return 1
        return min(self.session.settings.threads or os.process_cpu_count() or 1, MAX_THREADS)

    def _run_model(self, model: Model, report_progress: ProgressCallback, position: str) -> None:
        if not model.is_built_in:
            self._define_user_macros(self.graph.get_macros(model))
        is_stale = self.build.versions.get(model.name) != self.partitions.versions[model.name]
        if model.is_built and (is_stale or model.name in self._forced_models):
            report_progress(f"Building {model.name} ({position})")
            start_time = time.perf_counter()
            if model.kind != "output":
                self._build_model(model)
            self._uncommented_models.add(model.name)
            self.build.versions[model.name] = self.partitions.versions[model.name]
            self.build.seconds[model.name] = round(time.perf_counter() - start_time, 3)

    def _define_user_macros(self, macros: dict[str, str]) -> None:
        if names := [name for name in macros if name in self._pending_macros]:
            self._pending_macros.difference_update(names)
            with annotate_model_errors(self.graph.macro_files[names[0]]):
                self.engine.define_macros({name: macros[name] for name in names})

    def _report_whole_computations(self) -> None:
        """Say once, for each reason, why a by-week model is computed whole."""
        for name, reason in self.partitions.whole_computation_reasons.items():
            if reason and reason != self.build.notices.get(name):
                print_notice(
                    f"{reason} to make {name} incremental. Until then it is computed whole, with the same result."
                )
            self.build.notices[name] = reason or ""

    def _build_model(self, model: Model) -> None:
        built_weeks = self.build.weeks.get(model.name, {})
        self.build.invalidate_table(model.name)
        self._reset_outdated_outputs(model)
        if not self.graph.is_enabled(model.name):
            self.engine.create_table(model.name, model.empty_query)
        elif model.kind == "view":
            self.engine.create_view(model.name, self._compile_view(model))
        elif self.partitions.is_partitioned(model):
            self._update_weeks(model, built_weeks)
        else:
            self._replace_table(model)
        self.session.drop_unreferenced_tables()

    def _replace_table(self, model: Model) -> None:
        rows = self.session.bind_model(model, self._run_driver(model))
        self.engine.create_table(model.name, rows.query)

    def _compile_view(self, model: Model) -> str:
        def reject_source(source: Model) -> None:
            raise CtrwhError(f"{model.file}: a view cannot read {source.name}, which is outside the warehouse file.")

        return Compiler(self.session.models, mount_source=reject_source).compile_model(model)

    def _reset_outdated_outputs(self, model: Model) -> None:
        for output in self.graph.get_outputs(model.name) if model.driver else ():
            if self.build.output_code.get(output.name) != self.graph.code[model.name]:
                self.engine.create_table(output.name, output.empty_query)
                self.build.output_code[output.name] = self.graph.code[model.name]

    def _run_driver(self, model: Model, stale_weeks: Sequence[date] = ()) -> dict[str, Relation]:
        """Run the driver of `model`, if it has one, and return the overrides for its `inputs.*`."""
        if not model.driver:
            return {}
        driver: Driver = pkgutil.resolve_name(model.driver)
        inputs = driver(BuildContext(self.partitions, model, stale_weeks, model.name in self._forced_models)) or {}
        if model.keeps:
            with self.session.lock:
                self.partitions.versions = self.graph.compute_versions(self.session.store)
        return {INPUT_PREFIX + name: relation for name, relation in inputs.items()}

    def _update_weeks(self, model: Model, built_weeks: dict[str, str]) -> None:
        expected_weeks = self.partitions.get_week_fingerprints(model.name)
        stale_weeks = {week for week, fingerprint in expected_weeks.items() if built_weeks.get(week) != fingerprint}
        outdated_weeks = built_weeks.keys() - (expected_weeks.keys() - stale_weeks)
        is_new = stale_weeks == expected_weeks.keys()
        inputs = {}
        if stale_weeks or is_new:
            inputs = self._run_driver(model, [date.fromisoformat(week) for week in sorted(stale_weeks) if week])
        if outdated_weeks and not is_new:
            predicate = " or ".join(build_week_predicate([week]) for week in sorted(outdated_weeks))
            self.engine.delete_rows(model.name, predicate)
        for weeks in self.partitions.plan_batches(model, stale_weeks) or [[]] * is_new:
            if is_new:
                first_inputs = inputs | {model.name: Relation(f"({model.empty_query})")}
                self.engine.create_table(model.name, self.partitions.bind_weeks(model, weeks, first_inputs).query)
            else:
                self.engine.append_rows(model.name, self.partitions.bind_weeks(model, weeks, inputs).query)
            is_new = False
        self.build.weeks[model.name] = self.partitions.get_week_fingerprints(model.name)
        self.changed_weeks |= stale_weeks | outdated_weeks
