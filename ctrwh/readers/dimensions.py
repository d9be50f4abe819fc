"""One spelling, across platforms and languages, for match types, devices, countries, networks and term statuses."""

from collections.abc import Sequence
from functools import cache

from ctrwh.core.sql import quote_literal
from ctrwh.readers.platforms import Platform, detect_languages, get_languages, normalize_name

DIMENSIONS = ("match_type", "keyword_match_type", "term_status", "device", "country", "network")
FIRST_ENUM_NUMBER = 2  # In Google's API, 0 is UNSPECIFIED and 1 is UNKNOWN.


def build_lookup(name: str, header_name: str, header: Sequence[str], platform: Platform) -> tuple[str, str]:
    """Return SQL for the canonical value of the text column `name`, and the join that this SQL needs.

    A spelling that is not known stays, in lower case unless it is a country's. An unknown term status is null.
    """
    if name == "country":
        locales = ["en", *(language.locale for language in detect_languages(header))]
        spellings = get_country_codes() | {k: v for locale in locales for k, v in _get_country_names(locale).items()}
        key = "read_country_key(country)"
    else:
        spellings = get_spellings(name, header_name, platform)
        key = f"lower({name})"
    rows = f"select unnest({quote_literal(list(spellings))}), unnest({quote_literal(list(spellings.values()))})"
    join = f"left join ({rows}) as {name}_lookup (spelling, canonical) on {name}_lookup.spelling = {key}"
    unknown = {"term_status": "null", "country": "country"}.get(name, key)
    return f"coalesce({name}_lookup.canonical, {unknown})", join


def get_spellings(name: str, header_name: str, platform: Platform) -> dict[str, str]:
    """Return a dimension's canonical value for each spelling in lower case, and for each of the API's enum numbers."""
    spellings = dict(_get_localized_spellings(name.removeprefix("keyword_")))
    header_key = normalize_name(header_name)
    enums = (values for suffix, values in platform.enums.items() if header_key.endswith(normalize_name(suffix)))
    for number, value in enumerate(next(enums, ()), FIRST_ENUM_NUMBER):
        if name != "term_status" or value in spellings:
            spellings[str(number)] = spellings.get(value, value)
    return spellings


@cache
def get_country_codes() -> dict[str, str]:
    """Return the ISO alpha-2 code for each alpha-2, alpha-3 and numeric code, in lower case."""
    from babel.core import get_global

    aliases = {alias.lower(): codes[0] for alias, codes in get_global("territory_aliases").items() if len(codes) == 1}
    return {code.lower(): code for code in aliases.values()} | aliases


@cache
def _get_country_names(locale: str) -> dict[str, str]:
    from babel import Locale

    names = {_lower(name): code for code, name in Locale.parse(locale).territories.items() if code.isalpha()}
    return names | {name.replace("&", "and"): code for name, code in names.items()}


@cache
def _get_localized_spellings(name: str) -> dict[str, str]:
    return {
        _lower(spelling): canonical
        for language in get_languages()
        for canonical, spellings in language.values.get(name, {}).items()
        for spelling in spellings
    }


def _lower(text: str) -> str:
    """Lower the case as DuckDB does, which maps each letter to one."""
    return text.replace("İ", "i").lower()
