"""Bids, hierarchies and a user's own predictions."""

from datetime import date
from string import ascii_lowercase

import pytest
from loading_cases import build_and_query, get_refusal, load_lines, write_file

HIERARCHY_HEADER = "term,level1,level2"


def test_header_determines_kind_and_repeated_keys_are_merged(warehouse):
    assert load_lines(warehouse, "term,advertiser,bid", "Boots,shop,1.5", "boots,shop,2").kind == "bids"
    assert load_lines(warehouse, HIERARCHY_HEADER, "boots,shoes,outdoor", "Boots,shoes,outdoor", ",,").row_count == 1
    result = load_lines(warehouse, "week,term,method_name,predicted_ctr", "2026-02-02,boots,mine,2.5%")
    assert result.kind == "predictions"
    write_file(
        warehouse, "sql/listed.sql", "select bid, week, predicted_ctr from staging.bids, staging.user_predictions"
    )
    assert build_and_query(warehouse, "from listed", ["listed"]) == [(2, date(2026, 2, 2), 0.025)]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([HIERARCHY_HEADER, "boots,shoes,outdoor", "boots,hats,outdoor"], "line 2: the term 'boots' has two paths"),
        (
            [HIERARCHY_HEADER, "boots,shoes,outdoor", "clogs,shoes,home"],
            "'shoes' has two parents, 'home' and 'outdoor'",
        ),
        ([HIERARCHY_HEADER + ",level3", "a,x,z,one", "b,y,z,"], "the level2 cluster 'z' has two parents, '' and 'one'"),
        (["term,advertiser,bid", "boots,shop,-1"], "A bid is zero or more"),
        (["week,term,method_name,predicted_ctr", "2026-02-02,boots,mine,1.5"], "must be a rate between 0 and 1"),
        ([HIERARCHY_HEADER], "has a header and no rows"),
    ],
)
def test_inconsistent_list_is_refused(warehouse, lines, message):
    assert message in get_refusal(warehouse, *lines)


def test_clusters_with_similar_names_stay_distinct(warehouse):
    rows = [f"{a}{b},cluster{a}cluster{b},{a}" for a in ascii_lowercase for b in ascii_lowercase]
    assert load_lines(warehouse, HIERARCHY_HEADER, *rows).row_count == len(rows)


def test_later_list_updates_earlier_unless_replace_is_given(warehouse):
    write_file(warehouse, "sql/paths.sql", "select term, level1 from staging.supplied_paths")
    write_file(warehouse, "sql/offers.sql", "select term, bid from staging.bids")
    for header, old, new in ((HIERARCHY_HEADER, "x,top", "y,top"), ("term,advertiser,bid", "shop,1", "shop,2")):
        load_lines(warehouse, header, f"boots,{old}", f"hats,{old}")
        load_lines(warehouse, header, f"hats,{new}")
    assert build_and_query(warehouse, "from paths order by all", ["paths", "offers"]) == [("boots", "x"), ("hats", "y")]
    assert warehouse.sql("from offers order by all").rows() == [("boots", 1), ("hats", 2)]
    assert "use --replace" in get_refusal(warehouse, HIERARCHY_HEADER, "clogs,x,other")
    load_lines(warehouse, HIERARCHY_HEADER, "clogs,x,other", replace=True)
    assert build_and_query(warehouse, "from paths", ["paths"]) == [("clogs", "x")]
