"""The header of a model: its opening comment, with `key: value` lines among the description."""

import re
from difflib import get_close_matches

from ctrwh.core.errors import CtrwhError
from ctrwh.core.settings import get_annotations, get_column_name
from ctrwh.models.model import ALL_WEEKS, Model

USER_KEYS = ("grain", "kind", "schema", "looks back", "when", "method")
BUILT_IN_KEYS = ("driver", "steps", "keeps", "settled by")
HEADER_LINE = re.compile(rf"({'|'.join(USER_KEYS + BUILT_IN_KEYS)}|input \w+):\s*(.*)", re.IGNORECASE)
USER_KIND = re.compile(r"(?P<kind>table|view|inline)?\s*(?P<by_week>by week)?")
BUILT_IN_KIND = re.compile(r"(?P<kind>source|output)(?: of (?P<owner>.+))?")
LOOK_BACK = re.compile(r"(\S+)\s+(\d+|all)")
NAME = re.compile(r"[\w.-]+")
# A key, or one or two words like it, before a colon or an equals sign; or a key before a space.
KEY_LIKE_LINE = re.compile(rf"(\w+(?:[ -]+\w+)?)\s*[:=]\s*(.+)|({'|'.join(USER_KEYS)}) (.+)")
RESERVED_SCHEMAS = ("stored", "inputs", "scratch", "temp", "system", "warehouse")


def apply_header(model: Model, text: str) -> None:
    """Set the fields of `model` that the header of `text` declares, and qualify its name with its schema."""
    description, schema = [], ""
    for line_number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.lstrip().startswith("--"):
            break
        comment, location = line.strip().removeprefix("--").strip(), f"{model.file}, line {line_number}"
        match = HEADER_LINE.fullmatch(comment)
        # A phrase after these keys is a comment, except that a model with predictions may have one as its method.
        prose_keys = ("when",) if "predicted_ctr" in model.columns else ("when", "method")
        is_prose = match and match[1].lower() in prose_keys and not NAME.fullmatch(match[2])
        if not match or is_prose or not (model.is_built_in or match[1].lower() in USER_KEYS):
            _reject_misspelled_key(model, comment.lower(), location)
            description.append(comment)
        elif match[1].lower() == "schema":
            schema = match[2].lower()
            if schema in RESERVED_SCHEMAS or not re.fullmatch(r"[\w -]*", schema):
                raise CtrwhError(f"{location}: the schema cannot be named {schema!r}. Choose another name.")
        else:
            _apply_entry(model, match[1].lower(), match[2], location)
    model.description = " ".join(filter(None, description))
    if "/" in model.name:
        return
    if "." in model.name:
        raise CtrwhError(f"{model.file}: a model is named for its file, and that name cannot hold a dot.")
    schema = "stored" if model.kind == "source" else schema
    if schema not in ("", "main"):
        model.name = f"{schema}.{model.name}"


def _reject_misspelled_key(model: Model, comment: str, location: str) -> None:
    """A comment is a misspelled header line if it starts with nearly a key, and the rest is a value for that key."""
    if model.is_built_in or not (match := KEY_LIKE_LINE.fullmatch(comment)):
        return
    word, value = match[1] or match[3], match[2] or match[4]
    for key in get_close_matches(re.sub(r"[-_ ]+", " ", word), USER_KEYS, n=1, cutoff=0.72):
        is_valid_value = {
            "grain": set(_split_list(value)) <= {column.lower() for column in model.columns} or "*" in model.columns,
            "kind": USER_KIND.fullmatch(value),
            "looks back": match[1] or LOOK_BACK.match(value),
            "when": get_column_name(value) in map(get_column_name, get_annotations()),
        }.get(key, match[1] and NAME.fullmatch(value))
        if is_valid_value:
            raise CtrwhError(f"{location}: {word!r} is not a header line as written. Write `-- {key}: {value}`.")


def _apply_entry(model: Model, key: str, value: str, location: str) -> None:
    if key == "kind":
        _apply_kind(model, value.lower(), location)
    elif key == "looks back":
        model.looks_back |= dict(_parse_look_back(item, location) for item in _split_list(value))
    elif key.startswith("input "):
        model.inputs[key.removeprefix("input ")] = value
    elif key == "when":
        model.when = get_column_name(value.lower())
    elif key in ("method", "driver"):
        setattr(model, key, value)
    else:
        getattr(model, key.replace(" ", "_")).extend(_split_list(value))


def _apply_kind(model: Model, value: str, location: str) -> None:
    match = USER_KIND.fullmatch(value) or (model.is_built_in and BUILT_IN_KIND.fullmatch(value))
    if not match:
        raise CtrwhError(f"{location}: the kind is table, view, inline or by week, not {value!r}.")
    model.kind = match["kind"] or "table"  # type: ignore[assignment]
    model.by_week = bool(match.groupdict().get("by_week"))
    model.owner = match.groupdict().get("owner")


def _parse_look_back(item: str, location: str) -> tuple[str, int]:
    if not (match := LOOK_BACK.fullmatch(item)):
        raise CtrwhError(f"{location}: write `looks back: TABLE 1` or `looks back: TABLE all`, not {item!r}.")
    return match[1], ALL_WEEKS if match[2] == "all" else int(match[2])


def _split_list(value: str) -> list[str]:
    return [item.strip().lower() for item in value.split(",") if item.strip()]
