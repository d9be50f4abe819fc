"""From a `Model` to SQL that an engine can run, with some of its tables replaced."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ctrwh.core.errors import CtrwhError
from ctrwh.core.settings import get_column_name
from ctrwh.core.sql import quote_literal, quote_table
from ctrwh.models.model import INPUT_PREFIX, LINE_BREAK, FileSlot, Model, ParameterSlot

type Override = Callable[[str], str | None]  # From a table's name to the SQL that replaces it, or None to keep it.


@dataclass(frozen=True)
class Compiler:
    models: Mapping[str, Model]
    setting_values: Mapping[str, Any] | None = None  # By dotted key. With None, `settings` is read as a table.
    mount_source: Callable[[Model], None] = field(default=lambda _: None)  # Called for each source that a query reads.

    def compile_model(
        self,
        model: Model,
        override: Override = lambda _: None,
        parameters: Mapping[str, Any] | None = None,
        single_line: bool = False,
    ) -> str:
        """Return the query of `model`, with inline models expanded and `$parameters` as literals.

        `override` also applies inside the inline models. Every token stays on its line of the file, so an engine's
        error has the file's line number. To keep that true of an enclosing query, pass `single_line`.
        """
        return _render_template(
            model, lambda name: self.resolve_table(name, model, override), parameters or {}, single_line
        )

    def resolve_table(self, name: str, reader: Model | None = None, override: Override = lambda _: None) -> str:
        """Return the table or subquery that stands for `name` in a FROM clause of `reader`."""
        if (replacement := override(name)) is not None:
            return replacement
        if name == "settings" and self.setting_values is not None:
            values, identifiers = self.setting_values, reader.identifiers if reader else ()
            used_values = {key: value for key, value in values.items() if get_column_name(key) in identifiers}
            return f"({build_settings_query(used_values or values)})"
        model = self.models.get(name)
        if model is None and reader and name.startswith(INPUT_PREFIX):
            raise CtrwhError(f"{reader.file}, line {reader.reads[name]}: {name} is not bound.")
        if model and model.kind == "inline":
            return f"({self.compile_model(model, override, single_line=True)})"
        if model and model.kind == "source":
            self.mount_source(model)
        return quote_table(name)


def build_settings_query(values: Mapping[str, Any]) -> str:
    return "select " + ", ".join(f"{quote_literal(value)} as {get_column_name(key)}" for key, value in values.items())


def _render_template(
    model: Model, resolve: Callable[[str], str], parameters: Mapping[str, Any], single_line: bool
) -> str:
    pieces = []
    for piece in model.template:
        if isinstance(piece, str):
            pieces.append(piece.replace(LINE_BREAK, " " if single_line else "\n"))
        elif isinstance(piece, ParameterSlot):
            try:
                pieces.append(quote_literal(parameters[piece.name]))
            except KeyError:
                raise CtrwhError(f"{model.file}: the parameter ${piece.name} has no value.") from None
        elif isinstance(piece, FileSlot):
            pieces.append(quote_literal(piece.path))
        else:
            table = resolve(piece.name)
            pieces.append(table if table == quote_table(piece.name) else table + piece.alias)
    return "".join(pieces)
