"""Reads the YAML suites in checks/: the built-in ones, then the user's, which add checks or change them by name."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml

from ctrwh.checks.protocol import QUERY_ARGUMENT, QUERY_EXPECTATION
from ctrwh.core.errors import CtrwhError
from ctrwh.core.files import get_resource_directory
from ctrwh.core.hashing import compute_digest
from ctrwh.core.settings import Settings
from ctrwh.core.sql import quote_identifier
from ctrwh.models.model import Model
from ctrwh.storage.project import Project

ALL_MODELS = "*"
BUILT_IN_CHECKS = "ctrwh/checks"  # How messages name the directory of the built-in suites.
SEVERITIES = ("critical", "warning", "info")
SUITE_KEYS = {"name": str, "meta": dict, "expectations": list, "notes": str, "id": str}
CHECK_KEYS = {"type": str, "kwargs": dict, "severity": str, "description": str, "notes": str, "meta": dict, "id": str}
META_KEYS = {"name": str, "table": str, "weeks": str, "problem": str, "enabled": bool}
TYPE_NAMES = {str: "text", dict: "a mapping", list: "a list", bool: "true or false"}


@dataclass(frozen=True)
class Check:
    """One expectation on one table."""

    name: str
    file: str
    table: str
    type: str = ""
    kwargs: dict[str, Any] = field(default_factory=dict)
    severity: str = "critical"
    description: str = ""  # What should hold.
    problem: str = ""  # What is wrong if it does not.
    notes: str = ""  # What to do then.
    weeks: str = ""  # "changed" or "all"; by default that follows from the expectation.
    enabled: bool = True

    @property
    def is_built_in(self) -> bool:
        return self.file.startswith(BUILT_IN_CHECKS)

    @property
    def is_query(self) -> bool:
        return self.type == QUERY_EXPECTATION or QUERY_ARGUMENT in self.kwargs


def read_checks(project: Project, models: Mapping[str, Model]) -> list[Check]:
    """Return the enabled checks, in the order of their files."""
    checks: dict[str, Check] = {}
    labels = {get_resource_directory("checks"): BUILT_IN_CHECKS}
    labels.setdefault(project.root / "checks", "checks")
    for directory, label in labels.items():
        files_by_name: dict[str, str] = {}
        for base, fields in _read_directory(directory, label):
            if other_file := files_by_name.get(base.name):
                raise CtrwhError(
                    f"{base.file}: the name {base.name} is taken in {other_file}. Change one `meta: name`."
                )
            files_by_name[base.name] = base.file
            if "type" in fields:
                declared = _expand_wildcard(replace(base, **fields), models)
            else:
                declared = _apply_override(checks, base, fields)
            checks |= {check.name: check for check in declared}
    return [check for check in checks.values() if check.enabled]


def read_user_expectation_types(project: Project) -> set[str]:
    return {fields["type"] for _, fields in _read_directory(project.root / "checks", "checks") if "type" in fields}


def compute_checks_digest(checks: list[Check], settings: Settings) -> str:
    """Fingerprint `checks` and the thresholds that they may read."""
    return compute_digest(list(map(repr, checks)), settings.checks)


def _apply_override(checks: Mapping[str, Check], base: Check, fields: dict[str, Any]) -> list[Check]:
    """Return the checks named as `base` is, with `fields` replaced."""
    matches = [check for name, check in checks.items() if base.name in (name, name.partition(".")[0])]
    if not matches:
        raise CtrwhError(f"{base.file}: {base.name} has no `type`, and is no built-in check's `meta: name`.")
    return [replace(check, file=base.file if "kwargs" in fields else check.file, **fields) for check in matches]


def _expand_wildcard(check: Check, models: Mapping[str, Model]) -> list[Check]:
    """Return `check`, or if its table is ALL_MODELS, a copy for each model that declares a grain."""
    if check.table != ALL_MODELS:
        return [check]
    # A built-in view would have to be computed to be checked, and repeats the grain of a table that is.
    return [
        _bind_model(check, model)
        for model in models.values()
        if model.grain and model.is_built and not (model.kind == "view" and model.is_built_in)
    ]


def _bind_model(check: Check, model: Model) -> Check:
    def fill_placeholders(text: str) -> str:
        return (
            text.replace("{grain}", ", ".join(model.grain)).replace("{table}", model.name).replace("{file}", model.file)
        )

    kwargs = dict(check.kwargs)
    if QUERY_ARGUMENT in kwargs:
        columns = ", ".join(map(quote_identifier, model.grain))
        kwargs[QUERY_ARGUMENT] = str(kwargs[QUERY_ARGUMENT]).replace("{grain}", columns)
    texts: dict[str, Any] = {key: fill_placeholders(getattr(check, key)) for key in ("description", "problem", "notes")}
    return replace(check, name=f"{check.name}.{model.name}", table=model.name, kwargs=kwargs, **texts)


def _read_directory(directory: Path, label: str) -> Iterator[tuple[Check, dict[str, Any]]]:
    for path in sorted(path for path in directory.rglob("[!.]*") if path.suffix in (".yml", ".yaml")):
        yield from _read_suite(path, f"{label}/{path.relative_to(directory).as_posix()}")


def _read_suite(path: Path, file: str) -> Iterator[tuple[Check, dict[str, Any]]]:
    """Yield each expectation as a check with only its name, file and suite's table, and the fields that it sets."""
    try:
        suite = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        location = f"{file}, line {mark.line + 1}" if mark else file
        raise CtrwhError(f"{location}: this is not valid YAML: {getattr(error, 'problem', error)}.") from None
    suite = _validate_mapping(suite or {}, SUITE_KEYS, file)
    defaults = {key: value for key, value in suite.get("meta", {}).items() if key in ("table", "weeks")}
    defaults = _validate_mapping(defaults, META_KEYS, file)
    suite_name = suite.get("name", path.stem)
    table = defaults.pop("table", suite_name).lower()
    for number, entry in enumerate(suite.get("expectations", []), 1):
        location = f"{file}, expectation {number}"
        fields = _validate_mapping(entry, CHECK_KEYS, location)
        meta = _validate_mapping(fields.pop("meta", {}), META_KEYS, location)
        fields = {**(defaults if "type" in fields else {}), **fields, **meta}
        fields.pop("id", None)
        if "type" in fields:  # The class name, in CamelCase, is accepted too.
            fields["type"] = re.sub(r"(?<=\w)(?<![_A-Z])(?=[A-Z])", "_", fields["type"]).lower()
        fields |= {key: fields[key].lower() for key in ("table", "severity", "weeks") if key in fields}
        for key, choices in (("severity", SEVERITIES), ("weeks", ("changed", "all"))):
            if fields.get(key, choices[0]) not in choices:
                raise CtrwhError(f"{location}: {key} is {fields[key]!r}. It must be one of: {', '.join(choices)}.")
        yield Check(fields.pop("name", f"{suite_name}_{number}"), file, table), fields


def _validate_mapping(mapping: Any, key_types: Mapping[str, type], location: str) -> dict[str, Any]:
    """Return `mapping` without its null values, or raise if it has an unknown key or a value of the wrong type."""
    if not isinstance(mapping, dict):
        raise CtrwhError(f"{location}: expected a mapping with the keys {', '.join(key_types)}.")
    for key, value in mapping.items():
        if key not in key_types:
            raise CtrwhError(f"{location}: there is no key {key!r} here. The keys are: {', '.join(key_types)}.")
        if value is not None and not isinstance(value, key_types[key]):
            raise CtrwhError(f"{location}: {key} must be {TYPE_NAMES[key_types[key]]}, not {value!r}.")
    return {key: value for key, value in mapping.items() if value is not None}
