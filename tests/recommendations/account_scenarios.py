"""Small synthetic accounts with exact counts, one advertiser for each rule under test."""

from datetime import date, timedelta

import polars as pl

DAY_COUNT = 28
FIRST_DAY = date(2026, 3, 2)
TARGET_CPA = 10
COLOURS = ["amber", "black", "brown", "coral", "cream", "green", "khaki", "lemon", "mauve", "olive"]


def build_rows(term, keyword="widget", *, clicks=4, cpc=1.0, rate=0.1, days=range(DAY_COUNT), **columns):
    """Return one row a day for `term`. By default a conversion costs TARGET_CPA and has a value of 40."""
    return [
        {
            "date": FIRST_DAY + timedelta(days=day),
            "campaign": "generic",
            "ad_group": "first",
            "term": term,
            "keyword": keyword,
            "match_type": "broad",
            "impressions": 20 * clicks,
            "clicks": clicks,
            "cost": cpc * clicks,
            "conversions": rate * clicks,
            "conversion_value": 40 * rate * clicks,
        }
        | columns
        for day in days
    ]


def build_terms(pattern, keyword="widget", **options):
    """Return the rows of ten terms, with a colour in place of the {} of `pattern`."""
    return [row for colour in COLOURS for row in build_rows(pattern.format(colour), keyword, **options)]


def build_waste(pattern, **options):
    return build_terms(pattern, clicks=1, rate=0, **options)


def build_frame(scenarios):
    rows = [row | {"advertiser": name} for name, scenario in scenarios.items() for row in scenario]
    return pl.DataFrame(rows, infer_schema_length=None).cast({"cost": pl.Float64, "conversions": pl.Float64})


BASE = build_terms("{} widget")
SECOND_AD_GROUP = build_terms("{} gadget", "gadget", ad_group="second")
SCENARIOS = {
    "clean": BASE,
    "overlap": BASE + build_waste("{} widget pdf manual") + build_waste("pdf {} widget"),
    "bystander": BASE
    + build_waste("{} widget salary guide")
    + build_waste("salary {} widget")
    + build_terms("guide {} widget", clicks=1),
    "one term": BASE + build_rows("widget horoscope", rate=0),
    "brand": BASE + build_waste("{} widget jobs") + build_rows("acme jobs", rate=0),
    "brand campaign": BASE + build_waste("{} widget login", campaign="Search_Brand"),
    "keyword": BASE
    + SECOND_AD_GROUP
    + build_waste("{} widget repairs")
    + build_waste("{} gadget repairs", keyword="gadget", ad_group="second")
    + build_rows("widget repair", "widget repair", clicks=1, match_type="exact"),
    "profitable": BASE
    + build_waste("{} widget free")
    + build_waste("free {} widget")
    + build_rows("widget free shipping", clicks=1, rate=0.3),
    "lag": BASE + build_rows("widget launch", "launch", clicks=40, rate=0, days=range(DAY_COUNT - 3, DAY_COUNT)),
    "stopped": BASE + build_waste("{} widget wiki", days=range(10)) + build_waste("wiki {} widget", days=range(10)),
    "gap": build_terms("{} widget", days=range(20))
    + build_terms("{} widget", rate=0, days=range(20, DAY_COUNT))
    + build_waste("{} widget recall"),
    "near gap": build_terms("{} widget", days=range(18))
    + build_terms("{} widget", rate=0.005, days=range(18, DAY_COUNT)),
    "thin": build_rows("amber widget") + build_rows("widget meaning", rate=0),
    "closed": build_terms("{} widget", days=range(-60, -30)),
    "bids": BASE
    + build_rows("dear widget", "dear widget", clicks=10, cpc=3, match_type="exact")
    + build_rows("cheap widget", "cheap widget", clicks=10, cpc=0.25, match_type="exact")
    + build_rows("lowered widget", "lowered widget", clicks=10, cpc=3, match_type="exact", bid=1.0),
    "few clicks": BASE
    + build_rows("dear widget", "dear widget", clicks=1, cpc=30, rate=0, match_type="exact", days=range(20, 23))
    + build_rows("rare bottle", "bottle", clicks=1, rate=5, days=[20]),
    "low impact": BASE + build_rows("cheap widget", "cheap widget", clicks=1, cpc=0.6, rate=0.11, match_type="exact"),
    "promotion": BASE
    + build_rows("water bottle", "bottle", rate=0.4)
    + build_rows("water bottles", "bottle", rate=0.3)
    + build_rows("dust sheet", "dust sheet", rate=0.4, match_type="exact")
    + build_rows("sheets dust", "sheet", rate=0.4)
    + build_rows("=cmd widget", rate=0.4)
    + build_rows("b0abcdefgh", rate=0.4),
}
