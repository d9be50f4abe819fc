"""Dimensions, units and currencies, and the options that name columns."""

import pytest

HEADER = "term,impressions,clicks"


@pytest.mark.parametrize(
    ("header_name", "column", "expected"),
    [
        ("Device", "device", {"Computers": "desktop", "Smartphone": "mobile", "TV screens": "tv", "Watch": "watch"}),
        ("segments.device", "device", {"2": "mobile", "4": "desktop", "6": "tv", "TABLET": "tablet", "": None}),
        (
            "Network (with search partners)",
            "network",
            {"Google search": "search", "Search partners": "search partners"},
        ),
        ("segments.ad_network_type", "network", {"SEARCH_PARTNERS": "search partners", "4": "display"}),
        (
            "Country",
            "country",
            {"us": "US", "deu": "DE", "UK": "GB", "NA": "NA", "Japan": "JP", "Atlantis": "Atlantis"},
        ),
        ("segments.geo_target_country", "country", {"geoTargetConstants/2840": "US", "2036": "AU"}),
        ("channel", "channel", {"Organic Search": "organic", "SEO": "organic", "cpc": "paid", "": "paid"}),
        ("ad_group_criterion.keyword.match_type", "match_type", {"2": "exact", "3": "phrase", "4": "broad"}),
        ("segments.search_term_match_type", "match_type", {"2": "broad", "3": "exact", "5": "exact (close variant)"}),
        ("Added/Excluded", "term_status", {"Added": "added", "Added/Excluded": "excluded", "None": None}),
        ("Keyword", "keyword_match_type", {"[a]": "exact", '"""a"""': "phrase", " +a": "broad", "a": None}),
    ],
)
def test_dimension_has_one_spelling(read_lines, header_name, column, expected):
    rows = [f"term {index},{cell},10,1" for index, cell in enumerate(expected)]
    result = read_lines(f"Search term,{header_name},Impr.,Clicks", *rows)
    assert [value for _, value in result.select(f"term, {column}")] == list(expected.values())


def test_country_name_is_read_in_language_of_header(read_lines):
    assert read_lines("Suchbegriff,Land,Impressionen,Klicks", "drachen,Österreich,9,1").select("country") == ["AT"]


def test_kept_columns_become_attributes_and_are_remembered(read_lines):
    lines = f"{HEADER},Labels,Top vs. other,CTR", "a,10,1,sale,Top,10%", "b,10,1,,Other,10%"
    first = read_lines(*lines, keep=["Top vs. other", "labels"])
    expected = [("a", {"Top vs. other": "Top", "labels": "sale"}), ("b", {"Top vs. other": "Other"})]
    assert first.select("term, attributes") == expected
    assert (first.file.ignored_columns, first.file.partition_keys) == (["CTR"], [])
    second = read_lines(*lines, saved_mappings=first.file.update_mappings([]))
    assert second.select("term, attributes") == expected
    assert second.file.notices == ["Read with --keep Top vs. other --keep labels, as remembered."]


def test_mapping_is_remembered(read_lines, get_error):
    lines = "phrase,views,visits", "boots,10,1"
    assert "--map term=COLUMN" in get_error(*lines)
    first = read_lines(*lines, columns={"term": "phrase", "impressions": "views", "clicks": "visits"})
    saved = first.file.update_mappings([])
    for next_lines in lines, ("phrase,views,visits,note", "boots,10,1,x"):
        result = read_lines(*next_lines, saved_mappings=saved)
        assert result.select("term, impressions, clicks") == [("boots", 10, 1)]
        assert "as remembered" in result.file.notices[0]


def test_position_zero_needs_its_meaning(read_lines, get_error):
    lines = "term,position,click", "a,0,1", "b,1,0"
    assert "--map zero_based_position=position" in get_error(*lines)
    assert read_lines(*lines, columns={"zero_based_position": "position"}).select("position") == [1, 2]
    assert read_lines(*lines, columns={"position": "position"}).select("position") == [1, None]
    assert read_lines(*lines[:2]).select("position") == [None]


@pytest.mark.parametrize(("cost", "expected"), [("12500000", 12.5), ("12.50", 12.5), ("15000", 15000)])
def test_yandex_money_is_in_micros_or_units(read_lines, monkeypatch, cost, expected):
    monkeypatch.setattr("ctrwh.readers.cells.SAMPLE_ROWS", 1)
    rows = "idle\tA\t9\t0\t0\t0", f"boots\tA\t900\t50\t{cost}\t{cost}"
    result = read_lines("Query\tCampaignName\tImpressions\tClicks\tCost\tRevenue", *rows)
    assert result.select("cost, conversion_value") == [(0, 0), (expected, expected)]


def test_other_costs_that_look_like_micros_need_their_unit(read_lines, get_error):
    lines = f"{HEADER},Cost", "a,100,10,12500000"
    assert "--map cost_micros=Cost or --map cost=Cost" in get_error(*lines)
    assert read_lines(*lines, columns={"cost_micros": "Cost"}).select("cost") == [12.5]
    assert read_lines(*lines, columns={"cost": "Cost"}).select("cost") == [12_500_000]
    assert read_lines(*lines, currency="VND").select("cost") == [12_500_000]
    assert read_lines(f"{HEADER},spend_micros", lines[1]).select("cost") == [12.5]


@pytest.mark.parametrize(
    ("columns", "cells", "option", "expected"),
    [
        ("cost", "5", "jpy", "JPY"),
        ("cost,currency", "5,", "JPY", "JPY"),
        ("cost,currency", "5,eur", "JPY", "EUR"),
        ("cost,currency", "5,Руб.", None, "RUB"),
        ("cost", "$5", None, "USD"),
        ("cost", "$5", "CAD", "CAD"),
        ("cost", "€5", "CAD", "EUR"),
        ("Cost (GBP)", "5", None, "GBP"),
        ("cost,Sales (₹)", "5,9", None, "INR"),
    ],
)
def test_currency_option_fills_in_for_file(read_lines, columns, cells, option, expected):
    result = read_lines(f"{HEADER},{columns}", f"a,10,1,{cells}", currency=option)
    assert result.select("cost, currency") == [(5, expected)]
