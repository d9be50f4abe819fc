"""Matching a table's header to our columns, and so telling what kind of file it is."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ctrwh.core.sql import quote_literal
from ctrwh.readers.errors import InvalidFileError, format_value
from ctrwh.readers.platforms import Platform, get_column_keys, list_candidates, normalize_name
from ctrwh.readers.table import Column, RawTable

# The first group that a file has dates its rows.
TIME_COLUMNS = (
    *(("date",), ("day_number",), ("week",), ("period",)),
    *(("start", "end"), ("range",), ("week_ending",), ("month",)),
)
REQUIRED_COLUMNS = {
    "performance": ("term", "impressions", "clicks"),
    "bids": ("term", "advertiser"),
    "hierarchy": ("term", "level1"),
    "predictions": ("week", "term", "method_name", "predicted_ctr"),
}
OPTIONAL_COLUMNS = {
    "performance": (
        *("source", "advertiser", "campaign", "ad_group", "ad", "ad_text", "keyword", "position", "hour"),
        *("match_type", "keyword_match_type", "term_status", "device", "country", "network", "channel", "click_type"),
        *("click", "bid", "cost", "currency", "conversions", "conversion_value"),
        *("entity", "is_negative", "is_deleted", "synced_at"),
    ),
    "bids": ("bid",),
    "hierarchy": ("level2", "level3", "level4"),
    "predictions": (),
}
COLUMN_TYPES = {
    **dict.fromkeys(("term", "keyword"), "term"),
    **dict.fromkeys(("impressions", "clicks", "position"), "count"),
    **dict.fromkeys(("bid", "cost", "conversions", "conversion_value"), "number"),
    **{column: "day" for group in TIME_COLUMNS for column in group},
    **dict.fromkeys(("click", "is_negative", "is_deleted"), "flag"),
    "predicted_ctr": "rate",
    "synced_at": "timestamp",
}
UNIT_VARIANTS = {"cost_micros": "cost", "zero_based_position": "position"}  # The same column in another unit.
TRAFFIC_COLUMNS = {"impressions", "clicks", "click", "date", "week", "position", "cost", "conversions"}
MAX_LISTED_COLUMNS = 30


@dataclass
class Layout:
    """The meaning of a table's header."""

    table: RawTable
    platform: Platform
    kind: str  # performance, bids, hierarchy or predictions.
    report_kind: str | None  # search_terms or keywords.
    columns: dict[str, Column]  # By our name.
    attributes: dict[str, Column]  # The kept columns and the other partition keys, by their key in `attributes`.
    variants: set[str]  # The UNIT_VARIANTS in use.
    mapping: Mapping[str, str]  # The --map in effect.
    ignored_columns: list[str]


def match_header(table: RawTable, platform: Platform, mapping: Mapping[str, str], keep: Sequence[str]) -> Layout:
    """Return a table's layout, or raise `InvalidFileError` if it lacks a column that its kind requires."""
    located = locate_columns(table, list_candidates(platform.name), mapping)
    inputs = {name: [column] for name, column in located.items()}  # The file's columns behind each of ours.
    for name, pattern in platform.goal_columns.items():
        if name not in inputs and name not in mapping and (goals := _list_goal_columns(table, pattern)):
            inputs[name] = goals
    variants = {variant for variant, name in UNIT_VARIANTS.items() if variant in inputs and name not in inputs}
    inputs |= {UNIT_VARIANTS[variant]: inputs[variant] for variant in variants}
    if "target" in inputs:  # Amazon has keywords in one column and product targets in another.
        inputs["keyword"] = [*inputs.get("keyword", []), *inputs["target"]]
    if "term" not in inputs and "keyword" in inputs:
        inputs["term"] = inputs["keyword"]
    if "clicks" not in inputs and "click" in inputs and "impressions" in inputs:
        inputs["clicks"] = inputs["click"]
    if "clicks" in inputs:
        inputs.pop("click", None)
    if "entity" in inputs and "start" not in mapping:  # A bulk sheet's dates are those of its campaigns.
        inputs.pop("start", None)

    kind = _detect_kind(set(inputs))
    is_performance = kind == "performance"
    require_columns(table, set(inputs), ["term"] if is_performance and "click" in inputs else REQUIRED_COLUMNS[kind])
    time_columns = next((group for group in TIME_COLUMNS if is_performance and inputs.keys() >= set(group)), ())
    inputs = {
        name: inputs[name]
        for name in (*REQUIRED_COLUMNS[kind], *OPTIONAL_COLUMNS[kind], *time_columns)
        if name in inputs
    }
    attributes = {}
    if is_performance:
        attributes = {column.name: column for column in table.partitions if column not in located.values()}
        attributes |= {name: _find_column(table, name, "--keep") for name in keep}
    used = {*attributes.values(), *(column for columns in inputs.values() for column in columns)}
    reject_duplicate_names(table, used)

    column_keys = get_column_keys(platform.name)
    is_keyword = normalize_name(inputs["term"][0].name) in (*column_keys["keyword"], *column_keys["target"])
    report_kind = "keywords" if is_keyword or inputs["term"] == inputs.get("keyword") else "search_terms"
    columns = {name: _combine_columns(name, sources) for name, sources in inputs.items()}
    if platform.keyword_operators:
        for name in {"keyword", "term" if report_kind == "keywords" else "keyword"} & columns.keys():
            sql = f"regexp_replace({columns[name].text_sql}, {quote_literal(platform.keyword_operators)}, '', 'g')"
            columns[name] = Column(columns[name].name, sql)
    ignored = [column.name for column in table.columns if column not in used and not _is_unnamed(column)]
    return Layout(
        table, platform, kind, report_kind if is_performance else None, columns, attributes, variants, mapping, ignored
    )


def locate_columns(
    table: RawTable, candidates: Sequence[tuple[str, str]], mapping: Mapping[str, str]
) -> dict[str, Column]:
    """Find our columns by `mapping`, and the rest by their first (column, key) candidate that no other has taken."""
    located = {name: _find_column(table, header, f"--map {name}") for name, header in mapping.items() if header}
    available = {normalize_name(column.name): column for column in reversed(table.all_columns)}
    for column in located.values():
        available.pop(normalize_name(column.name), None)
    is_mapped = {UNIT_VARIANTS.get(name, name) for name in mapping}
    for name, key in candidates:
        if key in available and name not in located and UNIT_VARIANTS.get(name, name) not in is_mapped:
            # Where a file has one match type, it serves as both.
            located[name] = available[key] if name.endswith("match_type") else available.pop(key)
    return located


def require_columns(table: RawTable, present: set[str], required: Sequence[str], can_map: bool = True) -> None:
    if missing := [name for name in required if name not in present]:
        remedy = f"If one of them is it, say so with --map {missing[0]}=COLUMN." if can_map else "Add or rename one."
        if missing == ["impressions"]:
            remedy += " If each row is one impression, use --map click=COLUMN."
        raise InvalidFileError(
            f"{table.locate_row(0)}: there is no column for {' or '.join(missing)}. {_describe_header(table)} {remedy}"
        )


def reject_duplicate_names(table: RawTable, used: set[Column]) -> None:
    names = [column.name.casefold() for column in table.columns]
    for column in table.columns:
        if column in used and names.count(column.name.casefold()) > 1:
            raise InvalidFileError(
                f"{table.name} has two columns named {format_value(column.name)}. Remove or rename one."
            )


def _find_column(table: RawTable, name: str, option: str) -> Column:
    matches = [column for column in table.all_columns if normalize_name(column.name) == normalize_name(name)]
    if not matches:
        raise InvalidFileError(
            f"{table.name} has no column {format_value(name)} for {option}. {_describe_header(table)}"
        )
    return next((column for column in matches if column.name == name), matches[0])


def _list_goal_columns(table: RawTable, pattern: str) -> list[Column]:
    """List the columns of each conversion goal, for the first attribution model: the others count the same again."""
    models = {column: match[1] for column in table.columns if (match := re.fullmatch(pattern, column.name))}
    return [column for column, model in models.items() if model == next(iter(models.values()))]


def _combine_columns(name: str, sources: Sequence[Column]) -> Column:
    """Add up a measure's columns, or take the first of a text's that is filled in."""
    if len(sources) == 1:
        return sources[0]
    cells = ", ".join(source.text_sql for source in sources)
    if COLUMN_TYPES[name] == "number":
        return Column(" + ".join(source.name for source in sources), f"add_cells([{cells}])")
    return Column(sources[0].name, f"first_filled_cell({cells})")


def _detect_kind(present: set[str]) -> str:
    if present & {"method_name", "predicted_ctr"} and not present >= {"impressions", "clicks"}:
        return "predictions"
    if present >= set(REQUIRED_COLUMNS["predictions"]):
        return "predictions"
    if present & TRAFFIC_COLUMNS:
        return "performance"
    if present & {"level1", "level2", "level3", "level4"}:
        return "hierarchy"
    return "bids" if present & {"advertiser", "bid"} else "performance"


def _is_unnamed(column: Column) -> bool:
    return not column.name or column.name.startswith("__index_level_")  # As pandas exports its index.


def _describe_header(table: RawTable) -> str:
    names = [format_value(name) for name in table.names if name]
    return f"Its columns are {', '.join(names[:MAX_LISTED_COLUMNS])}{', ...' * (len(names) > MAX_LISTED_COLUMNS)}."
