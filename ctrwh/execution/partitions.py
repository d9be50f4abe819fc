"""Week partitions of by-week models: a fingerprint for each, and the query that computes only some."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import Any

from ctrwh.core.errors import CtrwhError
from ctrwh.core.hashing import compute_digest
from ctrwh.core.sql import quote_identifier, quote_literal
from ctrwh.execution.session import Relation, Session, annotate_model_errors
from ctrwh.execution.week_safety import explain_whole_computation
from ctrwh.models.graph import Graph
from ctrwh.models.model import Model

NO_WEEK = ""  # Weeks are ISO dates here, and this is the partition of the rows that have none.
type WeekFingerprints = dict[str, str]


def build_week_predicate(weeks: Sequence[str]) -> str:
    """Return a predicate for the range of consecutive partitions `weeks`, or for [NO_WEEK]."""
    if not weeks or weeks[0] == NO_WEEK:
        return "week is null" if weeks else "false"
    first_week, last_week = (quote_literal(date.fromisoformat(week)) for week in (weeks[0], weeks[-1]))
    return f"week between {first_week} and {last_week}"


def split_batches(
    all_weeks: Iterable[str], selected_weeks: Collection[str], row_counts: Mapping[str, int], row_limit: float
) -> Iterator[list[str]]:
    """Yield `selected_weeks` as ranges that are consecutive in `all_weeks`, of one week or at most `row_limit` rows."""
    batch: list[str] = []
    for week in all_weeks:
        row_count = sum(row_counts.get(batch_week, 0) for batch_week in (*batch, week))
        if batch and (week not in selected_weeks or batch == [NO_WEEK] or row_count > row_limit):
            yield batch
            batch = []
        if week in selected_weeks:
            batch.append(week)
    if batch:
        yield batch


class WeekPartitions:
    """Query a model only once its inputs are built: an input that is not by week is fingerprinted by its rows."""

    def __init__(self, graph: Graph, session: Session, content_fingerprints: dict[str, Any]) -> None:
        self.graph, self.session = graph, session
        self.versions = graph.compute_versions(session.store)
        self._content_fingerprints = content_fingerprints  # `Build.contents`, which is updated in place.
        self._cache: dict[tuple[str, str], WeekFingerprints | str] = {}
        self.whole_computation_reasons: dict[str, str | None] = {}  # For each by-week model of the user's.

    def is_incremental(self, model: Model) -> bool:
        """Return whether each week of `model` can be computed from the weeks that its header allows."""
        if not model.by_week or model.is_built_in:
            return model.by_week
        if model.name not in self.whole_computation_reasons:
            with annotate_model_errors(model):
                reason = explain_whole_computation(model, self.graph, self.session, self._get_weekly_inputs(model))
            self.whole_computation_reasons[model.name] = reason
        return self.whole_computation_reasons[model.name] is None

    def is_partitioned(self, model: Model) -> bool:
        """A table that reads itself is always computed week by week, if necessary from the whole of its inputs."""
        return self.is_incremental(model) or (model.by_week and model.name in model.reads)

    def get_fingerprints(self, name: str) -> WeekFingerprints | str:
        """Return a fingerprint for each week of the model `name`, or a single one if it has no column `week`."""
        key = name, self.versions[name]
        if key not in self._cache:
            self._cache[key] = self._compute_fingerprints(self.graph.models[name])
        return self._cache[key]

    def get_week_fingerprints(self, name: str) -> WeekFingerprints:
        fingerprints = self.get_fingerprints(name)
        assert isinstance(fingerprints, dict)
        return fingerprints

    def plan_batches(self, model: Model, stale_weeks: Collection[str]) -> list[list[str]]:
        """Batch `stale_weeks`: many small weeks at a time, for speed, and large ones singly, for memory."""
        upstream = [self.graph.models[name] for name in self.graph.get_upstream([model.name])]
        row_counts = self.session.store.count_rows_by_week(
            {source.collection for source in upstream if source.kind == "source"}
        )
        row_limit = -1 if model.name in model.reads else self.session.engine.batch_row_limit
        return list(split_batches(self.get_week_fingerprints(model.name), stale_weeks, row_counts, row_limit))

    def bind_weeks(
        self, model: Model, weeks: Sequence[str], inputs: Mapping[str, Relation] | None = None, is_nested: bool = False
    ) -> Relation:
        """Return the rows of `model` in the range `weeks`, reading only the weeks that it needs of each table.

        `inputs` are further overrides, which are read whole.
        """

        def restrict_table(name: str) -> Relation | None:
            if inputs and name in inputs:
                return inputs[name]
            if name not in self.graph.models:
                return None
            if not isinstance(self.get_fingerprints(name), dict) or not (
                name == model.name or self.is_incremental(model)
            ):
                return self.session.get_relation(name)
            window, input_model = self._get_window(model, name, weeks), self.graph.models[name]
            if input_model.kind != "table" and self.graph.is_enabled(name) and self.is_incremental(input_model):
                return self.bind_weeks(input_model, window, is_nested=True)
            table = self.session.get_relation(name)
            return Relation(f"(select * from {table} as all_weeks where {build_week_predicate(window)})")

        rows = self.session.bind_model(model, restrict_table, single_line=is_nested)
        return Relation(f"(select * from {rows} as model where {build_week_predicate(weeks)})", None, model, [rows])

    def _get_window(self, model: Model, name: str, weeks: Sequence[str]) -> Sequence[str]:
        look_back = model.looks_back.get(name, int(name == model.name))
        if not look_back or not weeks or weeks[0] == NO_WEEK:
            return weeks
        all_weeks = list(self.get_week_fingerprints(model.name))
        first_index = bisect_left(all_weeks, weeks[0])
        return [*all_weeks[max(first_index - look_back, 0) : first_index], *weeks]

    def _compute_fingerprints(self, model: Model) -> WeekFingerprints | str:
        if not self.graph.is_enabled(model.name):
            return {} if "week" in model.columns else ""
        if model.settled_by:
            return compute_digest(self.graph.code[model.name], [self.versions[name] for name in model.settled_by])
        if self.is_partitioned(model):
            return self._derive_from_inputs(model)
        if model.kind == "source":
            return self._derive_from_parts(model)
        return self._derive_from_rows(model)

    def _get_weekly_inputs(self, model: Model) -> dict[str, WeekFingerprints]:
        inputs = {name: self.get_fingerprints(name) for name in self.graph.inputs[model.name]}
        weekly_inputs = {name: fingerprints for name, fingerprints in inputs.items() if isinstance(fingerprints, dict)}
        if not weekly_inputs or not {"week", "*"} & model.columns.keys():
            raise CtrwhError(f"{model.file}: a by-week model has a column `week`, and reads a table that has one.")
        return weekly_inputs

    def _derive_from_inputs(self, model: Model) -> WeekFingerprints:
        weekly_inputs = self._get_weekly_inputs(model)
        # `settled by` holds only for the way in which the built-in models read a table.
        whole_inputs = [
            self.get_fingerprints(name)
            if model.is_built_in or not self.graph.models[name].settled_by
            else self.versions[name]
            for name in self.graph.inputs[model.name]
            if name not in weekly_inputs or not self.is_incremental(model)
        ]
        is_recursive = self.graph.is_self_referential(model.name)
        weeks = sorted({week for fingerprints in weekly_inputs.values() for week in fingerprints})
        if model.looks_back or model.driver or is_recursive:
            weeks = [week for week in weeks if week != NO_WEEK]
        common = compute_digest(self.graph.code[model.name], whole_inputs)
        derived, previous = {}, ""
        for index, week in enumerate(weeks):
            windows = [
                [
                    fingerprints.get(window_week)
                    for window_week in weeks[max(index - model.looks_back.get(name, 0), 0) : index + 1]
                ]
                for name, fingerprints in weekly_inputs.items()
            ]
            derived[week] = previous = compute_digest(common, week, windows, previous if is_recursive else "")
        return derived

    def _derive_from_parts(self, model: Model) -> WeekFingerprints | str:
        parts = self.session.store.get_parts(model.collection)
        if "week" not in model.columns:
            return self.versions[model.name]
        if self.session.store.get_records(model.collection) or any(part.weeks is None for part in parts):
            return self._derive_from_rows(model)
        paths_by_week: dict[str, list[str]] = {}
        for part in parts:
            for week in part.weeks or {}:
                paths_by_week.setdefault(week, []).append(part.path)
        return {week: compute_digest(model.digest, paths) for week, paths in paths_by_week.items()}

    def _derive_from_rows(self, model: Model) -> WeekFingerprints | str:
        version, fingerprints = self._content_fingerprints.get(model.name, (None, ""))
        if version != self.versions[model.name]:
            with annotate_model_errors(model):
                fingerprints = self._hash_rows(self.session.get_relation(model.name))
            self._content_fingerprints[model.name] = self.versions[model.name], fingerprints
        return fingerprints

    def _hash_rows(self, table: Relation) -> WeekFingerprints | str:
        columns = list(self.session.engine.get_column_types(table.query))
        row = " || '|' || ".join(f"coalesce(cast({quote_identifier(column)} as varchar), '~')" for column in columns)
        checksum = f"sum(cast(stable_hash({row}) as decimal(38, 0)))"
        if "week" not in columns:
            return compute_digest(columns, self.session.fetch_value(f"select {checksum} from {table} as input"))
        checksums = self.session.fetch_rows(f"select cast(week as date), {checksum} from {table} as input group by 1")
        return {str(week or NO_WEEK): compute_digest(columns, value) for week, value in checksums}
