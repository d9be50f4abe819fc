"""The currency of a file's amounts, and whether they are in micros."""

import shlex
from typing import NamedTuple

from ctrwh.core.sql import quote_literal
from ctrwh.readers.cells import CellReader
from ctrwh.readers.columns import Layout
from ctrwh.readers.errors import InvalidFileError
from ctrwh.readers.platforms import CURRENCY_SUFFIX, normalize_name

MONEY_COLUMNS = ("bid", "cost", "conversion_value")
CURRENCY_SIGNS = {
    **{"$": "USD", "us$": "USD", "c$": "CAD", "ca$": "CAD", "a$": "AUD", "au$": "AUD", "mx$": "MXN", "r$": "BRL"},
    **{"€": "EUR", "£": "GBP", "¥": "JPY", "￥": "JPY", "円": "JPY", "₹": "INR", "₽": "RUB", "руб": "RUB"},
    **{"₺": "TRY", "zł": "PLN", "kč": "CZK", "₩": "KRW", "원": "KRW"},
}
SHARED_SIGNS = ("$", "£", "¥", "￥", "kr")  # Several currencies have each, so --currency overrides them.
LOW_VALUE_CURRENCIES = {"COP", "IDR", "IRR", "KRW", "LAK", "LBP", "PYG", "UZS", "VND"}
CENT_IN_MICROS = 10_000
# Costs per click from which whole numbers look like micros. No click costs that many units of another currency.
MIN_MICROS_CPC, MIN_WHOLE_CENTS_CPC, MIN_YANDEX_CPC = 300_000, 50_000, 10_000


class CostProfile(NamedTuple):
    has_signs: bool = False  # Whether a cost has a currency sign or code beside it.
    integer_cpc: float = 0  # The cost per click if all costs are whole numbers, and otherwise 0.
    is_in_whole_cents: bool = False  # Whether they would all be, as micros.
    currency: str | None = None  # One of the values of the currency column.


def build_money_sql(cells: CellReader, layout: Layout, sample: bool) -> dict[str, str]:
    """Return SQL for the money columns, in units, and for the currency if anything names it."""
    profile = _profile_costs(cells, sample and not layout.platform.money_may_be_micros)
    has_micros = _detect_micros(cells, layout, profile)
    columns = {}
    for name in MONEY_COLUMNS:
        if name in cells.types:
            is_micros = has_micros or normalize_name(cells.get_header_name(name)).endswith("micros")
            is_micros |= name == "cost" and "cost_micros" in layout.variants
            columns[name] = f"check_finite({name})" + " / 1e6" * is_micros
    if currency := _build_currency_sql(cells, profile):
        columns["currency"] = currency
    return columns


def _profile_costs(cells: CellReader, sample: bool) -> CostProfile:
    if "cost" not in cells.types:
        return CostProfile()
    clicks = "try_cast(clicks_cell as double)" if "clicks" in cells.types else "read_flag(click_cell)"
    currency = "currency_cell" if "currency" in cells.types else "cast(null as varchar)"
    sign = "read_currency_sign(cost_cell)" if cells.storage_types["cost"] == "text" else "null"
    values = f"try_cast(cost_cell as double) as cost, {clicks} as clicks, {currency} as currency, {sign} as sign"
    aggregates = (
        "count(sign) > 0, if(bool_and(cost % 1 = 0), sum(cost) / greatest(sum(clicks), 1), 0), "
        f"bool_and(cost % {CENT_IN_MICROS} = 0), max(upper(currency))"
    )
    (row,) = cells.fetch_rows(lambda: f"select {aggregates} from (select {values} from {cells.build_relation(sample)})")
    return CostProfile(*row)


def _detect_micros(cells: CellReader, layout: Layout, profile: CostProfile) -> bool:
    """Yandex writes micros or units under one name. Elsewhere, costs that look like micros are refused."""
    if not profile.integer_cpc or "cost_micros" in layout.variants or "cost" in layout.mapping:
        return False
    name = cells.get_header_name("cost")
    if layout.platform.money_may_be_micros:
        return profile.integer_cpc >= MIN_YANDEX_CPC
    suffix = CURRENCY_SUFFIX.search(name)
    currency = profile.currency or (suffix[1] if suffix else cells.options.currency) or ""
    min_cpc = MIN_WHOLE_CENTS_CPC if profile.is_in_whole_cents else MIN_MICROS_CPC
    if profile.integer_cpc >= min_cpc and currency.upper() not in LOW_VALUE_CURRENCIES:
        raise InvalidFileError(
            f"{layout.table.name}: {name} seems to be in micros, at {profile.integer_cpc:,.0f} per click. Say which it "
            f"is with --map cost_micros={shlex.quote(name)} or --map cost={shlex.quote(name)}."
        )
    return False


def _build_currency_sql(cells: CellReader, profile: CostProfile) -> str | None:
    """Take a row's currency from its column, a sign beside its cost, a money column's name, or --currency."""
    default = cells.options.currency.upper() if cells.options.currency else None
    sources = ["currency"] if "currency" in cells.types else ["read_currency_sign(cost_cell)"] * profile.has_signs
    for name in ("cost", "conversion_value"):
        if name in cells.types and (suffix := CURRENCY_SUFFIX.search(cells.get_header_name(name))):
            sources.append(quote_literal(suffix[1]))
    if not sources:
        return f"cast({quote_literal(default)} as varchar)" if default else None
    signs = CURRENCY_SIGNS | (dict.fromkeys(SHARED_SIGNS, default) if default else {})
    given = f"coalesce({', '.join(sources)}, {quote_literal(default)})"
    codes = f"map({quote_literal(list(signs))}, {quote_literal(list(signs.values()))})"
    key = f"rtrim(clean_term({given}), '.')"
    return f"case when {given} glob '[A-Z][A-Z][A-Z]' then {given} else coalesce({codes}[{key}], upper({key})) end"
