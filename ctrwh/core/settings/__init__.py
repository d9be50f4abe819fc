"""Settings: declared in `schema`, changed by ctrwh.toml, and overridden by `--set`.

Python reads them as attributes, `settings.load.currency`. Users name them by dotted key, `load.currency`, and SQL by
column, `load_currency`.
"""

import json
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec

from ctrwh.core.errors import UsageError, suggest_name
from ctrwh.core.settings.schema import Settings

TYPE_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


@cache
def get_annotations(section: type = Settings, prefix: str = "") -> dict[str, Any]:
    """Return the `Annotated` type of each setting, by dotted key."""
    annotations: dict[str, Any] = {}
    for name, annotation in section.__annotations__.items():
        is_setting = get_origin(annotation) is Annotated
        annotations |= {prefix + name: annotation} if is_setting else get_annotations(annotation, f"{prefix}{name}.")
    return annotations


def get_description(key: str) -> str:
    return str(get_args(get_annotations()[key])[1].description)


def get_column_name(key: str) -> str:
    """Return the column of the table `settings` that holds the setting `key`."""
    return key.replace(".", "_")


def flatten_settings(settings: Settings) -> dict[str, Any]:
    """Return the value of every setting, by dotted key."""
    return {key: attrgetter(key)(settings) for key in get_annotations()}


def build_settings(values: Mapping[str, Any]) -> Settings:
    """Return the default settings, updated with validated `values` by dotted key."""
    sections: dict[str, Any] = {}
    for key, value in values.items():
        section, _, name = key.rpartition(".")
        (sections.setdefault(section, {}) if section else sections)[name] = value
    return msgspec.convert(sections, Settings)


def read_user_values(path: Path, overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Return the validated values from the TOML file `path` and from `overrides`, by dotted key."""
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise UsageError(f"{path.name} is not valid TOML: {error}") from None
    return {
        key: _validate_value(key, value, location)
        for table, location in ((document, f"{path.name}: "), (overrides, ""))
        for key, value in _flatten_table(table)
    }


def parse_assignment(text: str) -> tuple[str, Any]:
    """Parse `key=value`. Text needs no quotes, and a list no brackets."""
    key, separator, value = (part.strip() for part in text.partition("="))
    if not separator:
        raise UsageError(f"--set takes key=value, not {text!r}.")
    value_type = get_args(_get_annotation(key, ""))[0]
    if get_origin(value_type) is list and not value.startswith("["):
        items = [item.strip() for item in value.split(",") if item.strip()]
        return key, items if value_type == list[str] else [_parse_toml_value(item) for item in items]
    return key, value if value_type is str or get_origin(value_type) is Literal else _parse_toml_value(value)


def format_assignment(key: str, value: Any) -> str:
    """Return the `key=value` text that `parse_assignment` reads as `key` and `value`."""
    return f"{key}={value if isinstance(value, str) else format_toml_value(value)}"


def format_toml_value(value: Any) -> str:
    """Return `value` as ctrwh.toml would hold it. For the types that settings have, TOML and JSON agree."""
    return json.dumps(value, ensure_ascii=False)


def _parse_toml_value(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text


def _flatten_table(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _flatten_table(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _get_annotation(key: str, location: str) -> Any:
    if key not in get_annotations():
        hint = suggest_name(key, get_annotations())
        raise UsageError(f"{location}There is no setting {key!r}.{hint} `ctrwh describe settings` lists them all.")
    return get_annotations()[key]


def _validate_value(key: str, value: Any, location: str) -> Any:
    annotation = _get_annotation(key, location)
    try:
        return msgspec.convert(_normalize_value(value, get_args(annotation)[0]), annotation)
    except msgspec.ValidationError:
        raise UsageError(f"{location}{key} must be {_describe_type(annotation)}, not {value!r}.") from None


def _normalize_value(value: Any, value_type: Any) -> Any:
    """Accept a choice in any letter case, and an integer where text is expected."""
    if value_type == list[str] and isinstance(value, list):
        return [_normalize_value(item, str) for item in value]
    if get_origin(value_type) is Literal and isinstance(value, str):
        return value.lower()
    return str(value) if value_type is str and type(value) is int else value


def _describe_type(annotation: Any) -> str:
    value_type, meta = get_args(annotation) if get_origin(annotation) is Annotated else (annotation, msgspec.Meta())
    if get_origin(value_type) is Literal:
        return "one of " + ", ".join(map(repr, get_args(value_type)))
    if get_origin(value_type) is list:
        return f"a list of {meta.min_length or 'any number of'} values, each {_describe_type(get_args(value_type)[0])}"
    limits = (("at least", meta.ge), ("above", meta.gt), ("at most", meta.le), ("below", meta.lt))
    return ", ".join([TYPE_NAMES[value_type], *(f"{text} {limit:g}" for text, limit in limits if limit is not None)])
