"""The dependency graph of the models, and a version for each that changes whenever its rows could."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from ctrwh.core.errors import CtrwhError, UsageError, suggest_name
from ctrwh.core.hashing import compute_digest
from ctrwh.core.settings import Settings, flatten_settings, get_annotations, get_column_name
from ctrwh.models.model import INPUT_PREFIX, SOURCE_PREFIX, Model
from ctrwh.storage.store import Store


class Graph:
    def __init__(self, models: Mapping[str, Model], settings: Settings) -> None:
        self.models = {name: model for name, model in models.items() if model.kind not in ("step", "macros")}
        self.macro_files: dict[str, Model] = {}
        for file in models.values():
            for name in file.macros:
                if (other := self.macro_files.setdefault(name, file)) is not file:
                    raise CtrwhError(f"{file.file}: the macro name {name} is taken by {other.file}. Rename the macro.")
        self.macros = {name: file.macros[name] for name, file in self.macro_files.items()}
        setting_values = flatten_settings(settings)
        self._setting_columns = {get_column_name(key): value for key, value in setting_values.items()}
        steps = [model for model in models.values() if model.kind == "step"]
        self.steps = {name: _select_steps(model, steps) if model.driver else [] for name, model in self.models.items()}
        self.inputs = {name: self._find_inputs(model) for name, model in self.models.items()}
        self.predecessors = {name: set(inputs) for name, inputs in self.inputs.items()}
        self.order = self._sort_models()
        self._order_sources_after_writers()
        self.code = {name: self._compute_code_digest(model) for name, model in self.models.items()}
        identifiers = set().union(
            *(model.identifiers for model in models.values() if "settings" in model.reads and model.kind != "step")
        )
        self.setting_values = {
            key: value for key, value in setting_values.items() if get_column_name(key) in identifiers
        }

    def is_enabled(self, name: str) -> bool:
        model = self.models[name]
        if model.when is not None and model.when not in self._setting_columns:
            hint = suggest_name(model.when, get_annotations())
            raise CtrwhError(f"{model.file}: `when` names {model.when}, but there is no such setting.{hint}")
        return model.when is None or bool(self._setting_columns[model.when])

    def is_self_referential(self, name: str) -> bool:
        return any(name in file.reads or name in file.looks_back for file in (self.models[name], *self.steps[name]))

    def get_macros(self, *files: Model) -> dict[str, str]:
        """Return the definitions of the macros that `files` name, directly or through other macros."""
        identifiers = set().union(*(file.identifiers for file in files))
        macros: dict[str, str] = {}
        while new_names := identifiers.intersection(self.macros).difference(macros):
            for name in sorted(new_names):
                macros[name] = self.macros[name]
                identifiers.update(re.findall(r"\w+", self.macros[name].lower()))
        return macros

    def get_files(self, name: str) -> list[str]:
        """Return the paths of the files that the model `name` reads, itself or through macros."""
        files = [self.models[name], *(self.macro_files[macro] for macro in self.get_macros(self.models[name]))]
        return sorted({path for file in files for path in file.files})

    def get_outputs(self, name: str) -> list[Model]:
        """Return the further tables that the driver of `name` writes."""
        return [model for model in self.models.values() if model.owner == name]

    def get_upstream(self, names: Iterable[str]) -> list[str]:
        """Return `names`, all that they depend on, and those models' outputs, in build order."""
        required = set()
        for name in names:
            if name.lower() not in self.models:
                raise UsageError(f"There is no model {name!r}.{suggest_name(name, self.models)}")
            required.add(name.lower())
        for name in reversed(self.order):
            if name in required:
                required |= self.predecessors[name]
        return [name for name in self.order if name in required or self.models[name].owner in required]

    def compute_versions(self, store: Store) -> dict[str, str]:
        """Return, for each model, a fingerprint of its code and of everything upstream."""
        versions: dict[str, str] = {}
        for name in self.order:
            model = self.models[name]
            if model.kind == "source":
                inputs: Any = (
                    [part.path for part in store.get_parts(model.collection)],
                    store.get_records(model.collection),
                )
            else:
                inputs = [versions[input_name] for input_name in self.inputs[name]]
            versions[name] = compute_digest(self.code[name], inputs)
        return versions

    def _find_inputs(self, model: Model) -> list[str]:
        if model.owner:
            return [model.owner]
        inputs = set()
        macro_files = [self.macro_files[name] for name in self.get_macros(model)] if not model.is_built_in else []
        for file in (model, *self.steps[model.name], *macro_files):
            for table, line in file.reads.items():
                if table in self.models:
                    inputs.add(table)
                elif table != "settings" and not (model.driver and table.startswith(INPUT_PREFIX)):
                    raise CtrwhError(
                        f"{file.file}, line {line}: there is no table {table}.{suggest_name(table, self.models)}"
                    )
        if model.name in model.reads and not (model.by_week and model.kind == "table") and not model.driver:
            raise CtrwhError(f"{model.file}, line {model.reads[model.name]}: only a by-week table can read itself.")
        for table in model.looks_back.keys() - self.models.keys():
            raise CtrwhError(
                f"{model.file}: it looks back at {table}, which is no model.{suggest_name(table, self.models)}"
            )
        if not self.is_enabled(model.name):
            return []
        return sorted(name for name in inputs if model.name not in (name, self.models[name].owner))

    def _sort_models(self) -> list[str]:
        try:
            return list(
                TopologicalSorter({name: sorted(names) for name, names in self.predecessors.items()}).static_order()
            )
        except CycleError as error:
            cycle = error.args[1][::-1]
            index = next((index for index, name in enumerate(cycle) if not self.models[name].is_built_in), 0)
            model = self.models[cycle[index]]
            location = f"{model.file}, line {model.reads.get(cycle[index + 1], 1)}"
            raise CtrwhError(f"{location}: models read each other in a cycle: {' → '.join(cycle)}.") from None

    def _order_sources_after_writers(self) -> None:
        """Make each reader of a source depend on the model whose driver adds to it, unless it is upstream of that."""
        for writer in (model for model in self.models.values() if model.keeps):
            sources = {SOURCE_PREFIX + collection for collection in writer.keeps}
            upstream = set(self.get_upstream([writer.name]))
            for name, inputs in self.inputs.items():
                if sources.intersection(inputs) and name not in upstream:
                    self.predecessors[name].add(writer.name)
            self.order = self._sort_models()

    def _compute_code_digest(self, model: Model) -> str:
        """Fingerprint the model's SQL, steps, outputs and driver, and the macros and settings that they name."""
        files = [model, *self.steps[model.name], *(self.get_outputs(model.name) if model.driver else ())]
        macros = self.get_macros(*files)
        files += [self.macro_files[name] for name in macros if not self.macro_files[name].is_built_in]
        identifiers = set().union(*(file.identifiers for file in files))
        values = {column: self._setting_columns[column] for column in identifiers.intersection(self._setting_columns)}
        driver_digest = model.driver and _compute_driver_digest(model.driver.rpartition(".")[0])
        return compute_digest(
            [file.digest for file in files], macros, values, self.is_enabled(model.name), driver_digest
        )


def _select_steps(model: Model, steps: list[Model]) -> list[Model]:
    """Return the steps that the `steps:` lines of `model` name, by their own path or by that of a directory."""
    selected = []
    for path in model.steps:
        if not (matches := [step for step in steps if f"{step.name}/".startswith(path.rstrip("/") + "/")]):
            raise CtrwhError(f"{model.file}: `steps` names {path}, which holds no step.")
        selected += matches
    return selected


@cache
def _compute_driver_digest(module: str) -> str:
    """Fingerprint the source of `module` and of the modules of its own package that it imports, directly or not."""
    package = module.rpartition(".")[0]
    directory = Path(__file__).parents[2].joinpath(*package.split("."))
    sources: dict[str, str] = {}
    pending = {module.rpartition(".")[2]}
    while pending:
        name = pending.pop()
        if name not in sources and (path := directory / f"{name}.py").exists():
            sources[name] = path.read_text(encoding="utf-8")
            for submodule, names in re.findall(rf"from {re.escape(package)}(?:\.(\w+))? import (.*)", sources[name]):
                pending.update([submodule] if submodule else re.findall(r"\w+", names))
    return compute_digest(sources)
