"""What a driver gets: a session that can also write the outputs and collections that its model declares."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date
from typing import Any

from ctrwh.execution.partitions import WeekPartitions
from ctrwh.execution.session import Relation, Session, annotate_model_errors
from ctrwh.models.model import SOURCE_PREFIX, Model

type Driver = Callable[[BuildContext], Mapping[str, Relation] | None]  # Returns the `inputs.*` of its model, by name.


class BuildContext(Session):
    def __init__(self, partitions: WeekPartitions, model: Model, stale_weeks: Sequence[date], is_forced: bool) -> None:
        self.__dict__.update(partitions.session.__dict__)  # Share the build's store, sources and scratch tables.
        self.model = model
        self.stale_weeks = list(stale_weeks)  # For a by-week model, the weeks to compute, in order.
        self.is_forced = is_forced  # Whether the user asked to discard what the driver stored.
        self._partitions = partitions
        self._graph = partitions.graph

    def bind_step(self, path: str, /, **arguments: Any) -> Relation:
        self._require_declared("steps", path, [step.name for step in self._graph.steps[self.model.name]])
        return super().bind_step(path, **arguments)

    def get_week_fingerprints(self, name: str) -> dict[str, str]:
        """Return a fingerprint of each ISO week of the by-week input `name`, to validate a saved aggregate with."""
        return self._partitions.get_week_fingerprints(name)

    def write_output(self, name: str, rows: Relation, append: bool = False) -> Relation:
        """Replace the rows of the output `name`, or append to them, and return the table.

        An output keeps its rows between builds. It starts empty, and again whenever the model's code changes.
        """
        self._require_output(name)
        with annotate_model_errors(rows.model):
            (self.engine.append_rows if append else self.engine.create_table)(name, rows.query)
        return self.get_relation(name)

    def delete_output_rows(self, name: str, predicate: str) -> None:
        self._require_output(name)
        self.engine.delete_rows(name, predicate)

    def store_rows(self, collection: str, rows: Relation, weeks: Mapping[date | None, int] | None = None) -> None:
        """Add `rows` to `collection` under data/, once the build is published. `weeks` is as for `Store.add_part`."""
        self._require_declared("keeps", collection, self.model.keeps)
        table = rows if rows.table else self.materialize(rows)
        path = self.store.create_part_path(collection)
        self.engine.export_table(str(table.table), path)
        with self.lock:
            self.store.add_part(path, weeks)
        self._mounted_sources.discard(SOURCE_PREFIX + collection)

    def clear_collection(self, collection: str) -> None:
        self._require_declared("keeps", collection, self.model.keeps)
        with self.lock:
            self.store.remove_parts({part.path for part in self.store.get_parts(collection)})
        self._mounted_sources.discard(SOURCE_PREFIX + collection)

    def _require_output(self, name: str) -> None:
        self._require_declared("outputs", name, [output.name for output in self._graph.get_outputs(self.model.name)])

    def _require_declared(self, key: str, name: str, declared_names: Collection[str]) -> None:
        if name not in declared_names:
            raise LookupError(f"{self.model.file}: the driver uses {name}, which is not among the model's {key}.")
