"""The platforms and languages of platforms.toml and languages.toml, and the detection of a header's platform."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

type Marker = str | list[str]

CURRENCY_SUFFIX = re.compile(r"(?:\s*[(（]|,\s*)([A-Z]{3}|[$€£¥₹₽₺₩]|руб|zł)\.?[)）]?\s*$")
TERM_COLUMNS = ("term", "keyword", "target")
OWN_PLATFORM_COLUMNS = ("source", "entity")  # Their names mean something else in other platforms' files.


@dataclass
class Platform:
    name: str
    label: str
    columns: dict[str, list[str]]
    markers: list[Marker] = field(default_factory=list)
    exact_markers: list[Marker] = field(default_factory=list)
    fallback_markers: list[Marker] = field(default_factory=list)
    title_patterns: list[str] = field(default_factory=list)
    header: list[str] = field(default_factory=list)  # The columns, in order, of a file that has no header.
    date_order: str | None = None
    file_name_period: str | None = None  # A pattern for the first and last day in the name of an undated file.
    sheet_groups: list[list[str]] = field(default_factory=list)  # Sheets that add up to one report, best first.
    superseded_sheets: dict[str, str] = field(default_factory=dict)  # A sheet, and one that repeats all its rows.
    hidden_terms: list[str] = field(default_factory=list)  # Labels for traffic whose terms are withheld.
    keyword_operators: str | None = None  # A pattern for what is not part of a keyword's text.
    goal_columns: dict[str, str] = field(default_factory=dict)  # Patterns; the group is the attribution model.
    enums: dict[str, list[str]] = field(default_factory=dict)
    is_organic: bool = False
    money_may_be_micros: bool = False
    omits_unclicked_search_terms: bool = False
    reports_keyword_match_type: bool = False  # Its match type is the keyword's, and not the delivered one.


@dataclass
class Language:
    locale: str
    decimal_comma: bool = False
    date_names: list[str] = field(default_factory=list)
    totals: list[str] = field(default_factory=list)
    hidden_total: str | None = None
    detail_total: str | None = None
    markers: dict[str, list[str]] = field(default_factory=dict)
    columns: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    values: dict[str, dict[str, list[str]]] = field(default_factory=dict)


@cache
def get_languages() -> list[Language]:
    tables = tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))
    return [Language(locale, **table) for locale, table in tables.items()]


@cache
def get_platforms() -> dict[str, Platform]:
    """Return the platforms in order of detection, with every language's names and markers."""
    tables = tomllib.loads(Path(__file__).with_name("platforms.toml").read_text(encoding="utf-8"))
    platforms = {name: Platform(name, **table) for name, table in tables.items()}
    for language in get_languages():
        for name, columns in language.columns.items():
            platforms[name].markers += language.markers.get(name, [])
            for column, spellings in columns.items():
                platforms[name].columns.setdefault(column, []).extend(spellings)
                if column in TERM_COLUMNS:
                    platforms[name].markers += spellings
    return platforms


def list_layouts() -> list[str]:
    """List the values of --layout: the platforms whose files have no header."""
    return [name.replace("_", "-") for name, platform in get_platforms().items() if platform.header]


@lru_cache(maxsize=10_000)
def normalize_name(name: str) -> str:
    """Return the key of a column's name: without case, accents, spacing, punctuation or a currency after it."""
    letters = unicodedata.normalize("NFKD", CURRENCY_SUFFIX.sub("", name[:200]).casefold().replace("ı", "i"))
    return "".join(letter for letter in letters if letter.isalnum() or letter in "%#/")


@cache
def list_candidates(platform_name: str) -> list[tuple[str, str]]:
    """List the (column, key) pairs to look for in the header of a platform's file, best first."""
    platforms = get_platforms()
    # An export's position is an average, never a rank.
    has_ranks = platform_name == "plain" or bool(platforms[platform_name].header)
    return [
        (column, normalize_name(spelling))
        for name in dict.fromkeys([platform_name, "plain", "google_ads", *platforms])
        for column, spellings in platforms[name].columns.items()
        if (name == platform_name or column not in OWN_PLATFORM_COLUMNS) and (has_ranks or column != "position")
        for spelling in spellings
    ]


@cache
def get_column_keys(platform_name: str) -> dict[str, list[str]]:
    """Return the keys of `list_candidates`, by column."""
    keys: dict[str, list[str]] = {}
    for column, key in list_candidates(platform_name):
        keys.setdefault(column, []).append(key)
    return keys


def detect_platform(header: Sequence[str], title: Sequence[str]) -> Platform:
    keys = {normalize_name(name) for name in header}

    def has_marker(markers: Sequence[Marker], is_exact: bool = False) -> bool:
        groups = ([marker] if isinstance(marker, str) else marker for marker in markers)
        return any(
            all(name in header if is_exact else normalize_name(name) in keys for name in group) for group in groups
        )

    platforms = get_platforms()
    for platform in platforms.values():
        has_title = any(re.search(pattern, line.lower()) for pattern in platform.title_patterns for line in title)
        if has_title or has_marker(platform.markers) or has_marker(platform.exact_markers, is_exact=True):
            return platform
    fallbacks = (platform for platform in platforms.values() if has_marker(platform.fallback_markers))
    return next(fallbacks, platforms["plain"])


def detect_languages(header: Sequence[str]) -> list[Language]:
    """Return the languages in which a header names its term, its impressions or its clicks."""
    keys = {normalize_name(name) for name in header}
    return [
        language
        for language in get_languages()
        if any(
            normalize_name(name) in keys
            for columns in language.columns.values()
            for column in (*TERM_COLUMNS, "impressions", "clicks")
            for name in columns.get(column, [])
        )
    ]
