"""Runs some of a published build's models again, with some of the tables under them replaced."""

from collections.abc import Callable, Sequence

from ctrwh.core.settings import flatten_settings, get_column_name
from ctrwh.execution.session import Relation, Session
from ctrwh.models.model import BUILT_IN_PREFIX, Model
from ctrwh.storage.builds import Build


class ModelResolver:
    """Maps a table's name to the relation that holds its rows, without changing the warehouse.

    A model in `directories` of sql/ is recomputed if it depends on a replaced table, or on a setting that has changed
    since `build`. With `restrict_table`, all of them are, and every other table is what that function returns.
    """

    def __init__(
        self,
        session: Session,
        build: Build,
        directories: Sequence[str],
        restrict_table: Callable[[str], Relation] | None = None,
    ) -> None:
        self._session, self._restrict_table = session, restrict_table
        self._prefixes = tuple(f"{BUILT_IN_PREFIX}{directory}/" for directory in directories)
        self._relations: dict[str, Relation] = {}
        self._is_stale_by_name: dict[str, bool] = {}
        values = flatten_settings(session.settings)
        self._changed_settings = {
            get_column_name(key) for key, value in build.settings.items() if values.get(key, value) != value
        }

    def replace_table(self, name: str, relation: Relation) -> None:
        """Use `relation` for `name`. No model that reads `name` may have been resolved yet."""
        self._relations[name], self._is_stale_by_name[name] = relation, True

    def bind_table(self, name: str) -> Relation:
        """Return the rows of the model or step `name`, which are not computed yet unless another model read them."""
        if name in self._relations:
            return self._relations[name]
        if self._is_stale(name):
            return self._session.bind_model(name, self._resolve_input)
        if self._restrict_table and not self._is_constant(name):
            return self._relations.setdefault(name, self._restrict_table(name))
        return self._session.get_relation(name)

    def materialize_table(self, name: str) -> Relation:
        """Return the rows of `name`, computed at most once for all its readers."""
        if name not in self._relations and self._is_stale(name):
            self._relations[name] = self._session.materialize(self.bind_table(name))
        return self.bind_table(name)

    def _resolve_input(self, name: str) -> Relation | None:
        """Return None to leave `name` to the compiler, which calls this again for the inputs of an inline model."""
        if name in self._relations:
            return self._relations[name]
        if name == "settings" or (self._is_derived(name) and self._session.models[name].kind == "inline"):
            return None
        return self.materialize_table(name)

    def _is_derived(self, name: str) -> bool:
        return name in self._session.models and self._session.models[name].file.startswith(self._prefixes)

    def _is_constant(self, name: str) -> bool:
        model = self._session.models.get(name)
        return model is not None and model.kind in ("table", "view", "inline") and not model.reads and not model.driver

    def _is_stale(self, name: str) -> bool:
        if name not in self._is_stale_by_name:
            self._is_stale_by_name[name] = self._is_derived(name) and self._needs_recomputing(
                self._session.models[name]
            )
        return self._is_stale_by_name[name]

    def _needs_recomputing(self, model: Model) -> bool:
        return (
            self._restrict_table is not None
            or model.kind == "step"
            or not self._changed_settings.isdisjoint(model.identifiers)
            or any(map(self._is_stale, model.reads))
        )
