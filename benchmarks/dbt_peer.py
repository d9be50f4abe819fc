"""The models behind methods 1 to 10 as a dbt-duckdb project, generated from sql/.

dbt gets every advantage that a careful user would give it. It reads the Parquet files where they lie, with nothing
stored, checked or published; views are written into the tables that read them; by-week models are incremental and read
only the weeks that they need; and a weekly run leaves the hierarchy alone.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
from processes import Cost, measure_command

from ctrwh.core.settings import build_settings
from ctrwh.engines.duckdb_engine import BUILD_OPTIONS, DISABLED_OPTIMIZERS, DuckDBEngine
from ctrwh.models.compiler import Compiler, build_settings_query
from ctrwh.models.graph import Graph
from ctrwh.models.library import read_models
from ctrwh.models.model import Model
from ctrwh.storage.project import Project

REQUIREMENTS = ("dbt-core>=1.12", "dbt-duckdb")
UNUSED = "dbt-core-experimental-parser"  # Off by default, and it downloads a binary from GitHub as it installs.
SOURCES = {
    "staging.rows_in_use": """
        select week, stable_hash(term) as term_id, impressions, clicks, true as in_scope,
            cast(null as double) as main_cost, cast(null as double) as conversions
        from 'logs/*.parquet'""",
    "staging.supplied_paths": "select stable_hash(term) as term_id, * from 'hierarchy.parquet'",
}
INCREMENTAL = """{{ config(materialized='incremental', incremental_strategy='append') }}
{% set last = run_query('select max(week) from ' ~ this)[0][0] if execute and is_incremental() else none %}
{% set last = "date '" ~ (last or '1900-01-01') ~ "'" %}
"""


def install_dbt(directory: Path) -> Path:
    """dbt in an environment of its own, unless it is there."""
    if not (directory / "bin/dbt").exists():
        subprocess.run(["uv", "venv", "--quiet", "--clear", "--python", sys.executable, directory], check=True)
        (excluded := directory / "excluded.txt").write_text(UNUSED)
        options = "--quiet", "--compile-bytecode", "--python", str(directory), "--excludes", str(excluded)
        subprocess.run(["uv", "pip", "install", *options, *REQUIREMENTS], check=True)
    return directory / "bin/dbt"


class DbtProject:
    def __init__(self, directory: Path, dbt: Path, hierarchy: Path) -> None:
        self.directory, self.dbt = directory, dbt
        self.settings = build_settings({"pooled.enabled": False})
        self.graph = Graph(read_models(Project(directory), include_user_models=False), self.settings)
        for name in ("models", "logs"):
            (directory / name).mkdir(parents=True)
        shutil.copy(hierarchy, directory)
        options = BUILD_OPTIONS | {"disabled_optimizers": ",".join(DISABLED_OPTIMIZERS)}
        output = {"type": "duckdb", "path": "peer.duckdb", "threads": os.process_cpu_count(), "settings": options}
        project = {"name": "peer", "profile": "peer", "flags": {"send_anonymous_usage_stats": False}}
        (directory / "profiles.yml").write_text(json.dumps({"peer": {"target": "it", "outputs": {"it": output}}}))
        (directory / "dbt_project.yml").write_text(json.dumps(project))
        with DuckDBEngine(directory / "peer.duckdb", self.settings) as engine:
            engine.define_macros(self.graph.macros)
            engine.checkpoint()
        self._write_model(self.graph.models["method_errors"])

    def run_models(self, file: Path | None, is_first: bool = False) -> Cost:
        if file:
            shutil.copy(file, self.directory / "logs")
        selection = [] if is_first else ["--select", "rollups__term_sums+"]
        return measure_command(self.dbt, "run", "--no-version-check", *selection, directory=self.directory)

    def read_errors(self) -> pl.DataFrame:
        with DuckDBEngine(self.directory / "peer.duckdb", self.settings, read_only=True) as engine:
            return engine.connection.sql("from method_errors").pl()

    def _write_model(self, model: Model) -> str:
        name = model.name.replace(".", "__")
        header = INCREMENTAL if model.by_week else "{{ config(materialized='table') }}\n"
        (self.directory / "models" / f"{name}.sql").write_text(
            header + self._build_query(model, 0 if model.by_week else None)
        )
        return f"{{{{ ref('{name}') }}}}"

    def _build_query(self, model: Model, back: int | None) -> str:
        """The model's SQL for the weeks not yet computed and `back` weeks before them; for all weeks if it is None."""

        def resolve_table(name: str) -> str:
            if name == "settings":
                return f"({build_settings_query(self.graph.setting_values)})"
            if name == "inputs.added_methods":
                return "(select 0 as method, '' as name, '' as origin where false)"
            upstream = self.graph.models[name]
            needed = back + model.looks_back.get(name, 0) if back is not None and upstream.by_week else None
            if name in SOURCES:
                return _restrict_weeks(f"({SOURCES[name]})", needed)
            if upstream.kind == "source" or (upstream.driver and name != "methods") or not self.graph.is_enabled(name):
                return f"({upstream.empty_query})"
            if upstream.kind == "table" and not _is_empty(name):
                return _restrict_weeks(self._write_model(upstream), needed)
            return f"({self._build_query(upstream, needed)})"

        return f"select * from {_restrict_weeks(f'({Compiler({}).compile_model(model, resolve_table)})', back)}"


def _restrict_weeks(source: str, back: int | None) -> str:
    return source if back is None else f"(select * from {source} where week > {{{{ last }}}} - {7 * back})"


def _is_empty(name: str) -> bool:
    """Whether a table serves a feature that the benchmark leaves unused. dbt is spared running it."""
    return name in ("hierarchy.clustered_terms", "hierarchy.placed_terms") or name.startswith("evaluation.user_")
