"""Telling a performance file's rows of data from its totals, notes and hidden traffic, by their labels."""

import re
from collections.abc import Collection
from functools import cache

from ctrwh.core.sql import quote_literal
from ctrwh.readers.cells import LEADING_CELLS, CellReader
from ctrwh.readers.columns import Layout
from ctrwh.readers.platforms import get_column_keys, get_languages, normalize_name

# The values of the column `aside`, which is null in a row of data. A note's text or a total's label follows a prefix.
HIDDEN, NOTE_PREFIX, TOTAL_PREFIX = "hidden", "note ", "total "
NOT_TRAFFIC = "not traffic"  # Such rows are dropped.

FOOTER = r"^(©|\(c\)|copyright|generated|exported|downloaded|created|end of|[#*])|: |all rights reserved"
ROW_COUNT = re.compile(r"(?:total )?rows: *([\d,]+)", re.IGNORECASE)
SPACE = r"[\s\pZ]*"


def is_hidden_total(label: str) -> bool:
    """Return whether a total row's label is that of the withheld terms, as `Total: Other search terms` is."""
    patterns = (language.hidden_total for language in get_languages())
    return any(re.search(pattern, label.lower()) for pattern in patterns if pattern)


def is_detail_total(label: str) -> bool:
    """Return whether the file's own rows must add up to the total with this label. Test `is_hidden_total` first."""
    label = label.lower().rstrip(":： ")
    patterns = (language.detail_total for language in get_languages())
    return label in _list_total_words() or any(re.search(pattern, label) for pattern in patterns if pattern)


def get_account_total_rank(label: str) -> int | None:
    """Return 0 for the label of the account's total, 1 for that of its campaigns' total, and otherwise None."""
    scope = normalize_name(re.split("[:：]| [-–] ", label)[-1])
    column_keys = get_column_keys("google_ads")
    scopes = [column_keys["advertiser"], column_keys["campaign"]]
    return next((rank for rank, keys in enumerate(scopes) if {scope, scope[:-1]} & set(keys)), None)


def is_footer(text: str) -> bool:
    """Return whether a line with no counts is one that exports end with, such as a copyright notice."""
    return bool(re.search(FOOTER, text.lower()))


def parse_row_count(line: str) -> int | None:
    """Parse a title or a footer such as `Rows: 1,204`."""
    match = ROW_COUNT.fullmatch(line)
    return int(match[1].replace(",", "")) if match else None


def get_subtotal_pattern() -> str:
    """Return a pattern for the term of a spreadsheet's subtotal row, whose group is the term that it sums."""
    return "^(.+) (?:total|ergebnis|summe|итог)$"


def get_total_label_pattern() -> str:
    """Return a pattern for a total row's label, which a real query may match too."""
    words = "|".join(map(re.escape, _list_total_words())).replace("\\ ", " ")
    return f"(?i)^{SPACE}(?:{words}){SPACE}(?:$|[:：]|[-–] )"


def build_aside_sql(cells: CellReader, layout: Layout, has_date_column: bool) -> str:
    """Return SQL for why a row is not a term's traffic, over the typed columns and their cells."""
    present, is_plain = cells.types, layout.platform.name == "plain"
    counts = [name for name in ("impressions", "clicks", "click") if name in present]
    total_label = quote_literal(get_total_label_pattern())
    labelled = [
        f"when regexp_matches({cell}, {total_label}) then '{TOTAL_PREFIX}' || strip_cell({cell})"
        for cell in LEADING_CELLS
    ]
    is_undated = "period_start is null" if has_date_column else "false"
    hidden_terms = ", ".join(
        map(quote_literal, ["(low volume terms)", *["-"] * (not is_plain), *layout.platform.hidden_terms])
    )
    return f"""case
        when {" and ".join(f"{name} is null" for name in counts)} and case
            when cast({counts[0]}_cell as varchar) = {quote_literal(cells.get_header_name(counts[0]))} then true
            when not ({" and ".join(f"is_missing({name}_cell)" for name in counts)}) then false
            when term is null then not (is_short and regexp_matches(cell_1, '^\\d'))
            else term_cell = cell_1 and is_missing(cell_2)
                and (regexp_matches(lower(cell_1), {quote_literal(FOOTER)}) or regexp_matches(cell_1, {total_label}))
        end then '{NOTE_PREFIX}' || coalesce(strip_cell(cell_1), '')
        when {_build_not_traffic_condition(layout, present)} then '{NOT_TRAFFIC}'
        when term is null and not is_short or term in ({hidden_terms})
            then case {" ".join(labelled)} else '{HIDDEN}' end
        when {_build_total_condition(layout, present, total_label, has_date_column)}
            then '{TOTAL_PREFIX}' || strip_cell(term_cell)
        when {is_undated} or term is null
            then case when term_cell is distinct from cell_1 then case {labelled[0]} end end
    end"""


def _build_total_condition(layout: Layout, present: Collection[str], total_label: str, has_date_column: bool) -> str:
    """Real queries start with "total" too, so a label in the term's column needs the rest of the row to confirm it."""
    descriptions = [name for name in ("match_type", "campaign", "ad_group") if name in present]
    descriptions += ["keyword"] * ("keyword" in present and layout.columns.get("keyword") != layout.columns["term"])
    # Platforms write queries in lower case. Search Console writes no totals, so it takes a real capital there.
    capital = r"\p{Lu}" if layout.platform.is_organic else r"\P{Ll}"
    is_capitalized = f"regexp_matches(term_cell, '^\\s*{capital}')"
    is_labelled = f"regexp_matches(term_cell, {total_label})"
    if layout.platform.name == "plain":
        is_confirmed = "period_start is null" if has_date_column else is_capitalized
    elif descriptions:
        is_confirmed = "true"
        if layout.platform.name == "google_ads":  # Its totals have this form in every language.
            is_labelled += r" or regexp_matches(term_cell, '^\p{Lu}\pL+\pZ?: \pL')"
    elif has_date_column and not layout.platform.is_organic:
        is_confirmed = f"period_start is null or {is_capitalized} and regexp_matches(term_cell, '[:：]| [-–] ')"
    else:
        is_confirmed = is_capitalized
    is_candidate = " and ".join([*(f"coalesce({name}, '-') = '-'" for name in descriptions), f"({is_confirmed})"])
    return f"case when {is_candidate} then {is_labelled} end"


def _build_not_traffic_condition(layout: Layout, present: Collection[str]) -> str:
    """Match negative keywords, deleted records, and a bulk sheet's rows that repeat the sums of their children."""
    conditions = ["is_deleted = 1"] * ("is_deleted" in present)
    # A target whose column is not known, such as an audience, has no term either, but is hidden traffic.
    conditions += ["term is null and not regexp_matches(entity, '(?i)keyword|targeting|theme')"] * ("entity" in present)
    is_negative = ["is_negative = 1"] * ("is_negative" in present)
    is_negative += [f"{name} ilike '%negativ%'" for name in ("match_type", "entity") if name in present]
    is_negative += ["term like '-_%' and term not like '--%'"] * (layout.report_kind == "keywords")
    if is_negative and "impressions" in present:
        has_no_traffic = "coalesce(impressions, 0) = 0 and coalesce(clicks, 0) = 0"
        conditions.append(f"case when {has_no_traffic} then {' or '.join(is_negative)} end")
    return " or ".join(conditions) or "false"


@cache
def _list_total_words() -> list[str]:
    return [word for language in get_languages() for word in language.totals]
