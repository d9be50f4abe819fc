"""The report's figures, against sums made here and against what was planted."""

from datetime import timedelta

import polars as pl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from report_cases import WEEK, WEEKS, generate_week, index_rows, load_rows, run_model

import ctrwh

CURRENT, PREVIOUS = generate_week(WEEK), generate_week(WEEKS[4])
RATIOS = {
    "ctr": ("clicks", "impressions"),
    "cpc": ("cost", "clicks"),
    "conversion_rate": ("conversions", "clicks"),
    "cpa": ("cost", "conversions"),
    "roas": ("conversion_value", "cost"),
}
ROW_COLUMNS = ["term_id", "position", "impressions", "clicks", "cost", "conversions"]


def compute_measure(rows, measure):
    numerator, denominator = RATIOS.get(measure, (measure, None))
    return rows[numerator].sum() / (rows[denominator].sum() if denominator else 1)


def create_rows(rows):
    return pl.DataFrame(rows, schema=dict.fromkeys(ROW_COLUMNS, pl.Int64), orient="row")


def split_change(session, measure, previous, current):
    """Return the effect of each cause, given the rows of two periods with ROW_COLUMNS. A null term is hidden."""
    renamed = create_rows(previous).rename({name: f"previous_{name}" for name in ROW_COLUMNS[2:]})
    rows = pl.concat([create_rows(current), renamed], how="diagonal")
    rows = rows.with_columns(term=pl.col("term_id").cast(str), campaign=pl.lit(""), conversion_value=0)
    causes = run_model(session, f"reporting.{measure}_change", {"reporting.period_rows": rows})
    return dict(causes.select("cause", "effect").rows())


def test_headline_is_sum_of_all_rows(shop, shop_report):
    headline = index_rows(shop.report_table("headline"), "measure")
    for measure in ("impressions", "clicks", "cost", "conversions", "conversion_value", *RATIOS):
        assert headline[measure]["observed"] == pytest.approx(compute_measure(CURRENT, measure))
        assert headline[measure]["previous"] == pytest.approx(compute_measure(PREVIOUS, measure))
    assert shop_report.week == WEEK
    assert shop_report.sentences[0].startswith(f"Spend of {CURRENT['cost'].sum():,.0f} (")


def test_first_screen_names_costly_new_term_and_campaign(shop_report):
    cost = CURRENT.filter(term="new stove")["cost"].sum()
    share = cost / CURRENT["cost"].sum()
    sentence = f"The new term “new stove” cost {cost:,.0f}, {share:.0%} of all spend, and brought no conversion."
    assert sentence in shop_report.sentences
    assert any(sentence.startswith("Spend rose most in the campaign “Summer”") for sentence in shop_report.sentences)


def test_target_is_shown_without_build(shop):
    warehouse = ctrwh.open(shop.root, {"recommend.target_cpa": 2})
    cpa = index_rows(warehouse.report_table("headline"), "measure")["cpa"]
    assert cpa["against_target"] == pytest.approx(compute_measure(CURRENT, "cpa") / 2 - 1)
    page = warehouse.report(WEEK, audience="client", compare="year").page
    assert "CPA (target 2.00)" in page
    assert "above target 2.00" in page


@pytest.mark.parametrize("dimension", ["campaign", "device"])
def test_breakdown_has_sums_of_each_member(shop, dimension):
    members = index_rows(shop.report_table("breakdown").filter(dimension=dimension), "name")
    assert members.keys() == set(CURRENT[dimension])
    for name, row in members.items():
        for measure in ("cost", *RATIOS):
            assert row[measure] == pytest.approx(compute_measure(CURRENT.filter(**{dimension: name}), measure))


def test_ratio_ignores_rows_that_lack_either_measure(session):
    query = "select ratio_of_sums(cost, conversions) from (values (10, 2), (90, null), (null, 7)) t (cost, conversions)"
    assert session.fetch_value(query) == 5


def test_warehouse_views_are_default_report(shop):
    for name in ("headline", "ctr_change", "cpa_change", "week_movers", "new_terms", "brand_split", "wasted_spend"):
        expected = shop.report_table(name).rows()
        assert shop.sql(f"from reporting.{name}").rows() == [pytest.approx(row) for row in expected]


def test_date_range_sums_its_weeks(shop):
    headline = index_rows(shop.report_table("headline", start=WEEKS[4], end=WEEKS[6]), "measure")
    assert headline["clicks"]["observed"] == CURRENT["clicks"].sum() + PREVIOUS["clicks"].sum()
    assert headline["clicks"]["previous"] == pl.concat(map(generate_week, WEEKS[2:4]))["clicks"].sum()


TOP, SECOND, OTHER = (1, 1, 1000, 100, 100, 10), (1, 2, 1000, 50, 50, 5), (2, 1, 2000, 40, 120, 2)


@pytest.mark.parametrize(
    ("measure", "cause", "current"),
    [
        ("ctr", "rate", [(1, 1, 1000, 200, 0, 0), (1, 2, 1000, 100, 0, 0), OTHER]),
        ("ctr", "mix", [TOP, SECOND, (2, 1, 8000, 160, 0, 0)]),
        ("ctr", "position", [(1, 1, 200, 20, 0, 0), (1, 2, 1800, 90, 0, 0), OTHER]),
        ("ctr", "came", [TOP, SECOND, OTHER, (3, 1, 1000, 0, 0, 0)]),
        ("ctr", "went", [TOP, SECOND]),
        ("cost", "clicks", [TOP, SECOND, (2, 1, 2000, 80, 240, 2)]),
        ("cost", "cpc", [TOP, SECOND, (2, 1, 2000, 40, 480, 2)]),
        ("cost", "gained_terms", [TOP, SECOND, OTHER, (3, 1, 1000, 9, 70, 0)]),
        ("cost", "lost_terms", [TOP, SECOND]),
        ("cpa", "cpc", [TOP, SECOND, (2, 1, 2000, 40, 480, 2)]),
        ("cpa", "conversion_rate", [TOP, SECOND, (2, 1, 2000, 40, 120, 9)]),
        ("cpa", "mix", [TOP, SECOND, (2, 1, 2000, 120, 360, 6)]),
        ("cpa", "gained_terms", [TOP, SECOND, OTHER, (3, 1, 1000, 9, 70, 0)]),
        ("cpa", "hidden", [TOP, SECOND, OTHER, (None, None, 1000, 9, 70, 0)]),
    ],
)
def test_change_with_one_cause_is_attributed_to_it(session, measure, cause, current):
    previous = [TOP, SECOND, OTHER]
    change = compute_measure(create_rows(current), measure) - compute_measure(create_rows(previous), measure)
    effects = split_change(session, measure, previous, current)
    assert effects == pytest.approx(dict.fromkeys(effects, 0) | {cause: change}, abs=2e-4)


COUNTS = st.integers(0, 9)
ROWS = st.lists(
    st.tuples(st.none() | st.integers(0, 4), st.none() | st.integers(1, 3), COUNTS, COUNTS, COUNTS, COUNTS), max_size=8
).filter(lambda rows: all(sum(row[index] for row in rows) for index in (2, 3, 5)))


@pytest.mark.parametrize("measure", ["ctr", "cost", "cpa"])
@settings(phases=[Phase.generate])
@given(previous=ROWS, current=ROWS)
def test_causes_sum_to_change_for_any_rows(session, measure, previous, current):
    change = compute_measure(create_rows(current), measure) - compute_measure(create_rows(previous), measure)
    assert sum(split_change(session, measure, previous, current).values()) == pytest.approx(change, abs=1e-9)


def test_new_term_has_its_cluster_and_prediction(shop):
    [new_term] = shop.report_table("new_terms").iter_rows(named=True)
    assert (new_term["term"], new_term["cluster"]) == ("new stove", "camping")
    assert new_term["predicted_ctr"] == pytest.approx(0.05 * (1 + 0.5) / 2, rel=0.25)


def test_word_effect_is_clear_only_if_its_terms_agree(shop, session):
    free = shop.report_table("standouts").row(by_predicate=pl.col("label") == "free", named=True)
    assert (free["evidence"], free["extra_clicks"] < 0) == ("clear", True)
    names = ["big red", *(f"red {index}" for index in range(9)), "other"]
    terms = pl.DataFrame({"term": names, "clicks": [900] + [10] * 9 + [100_000], "exposure": [1e3] * 10 + [1e7]})
    terms = terms.with_row_index("term_id").with_columns(impressions="exposure")
    standouts = run_model(session, "reporting.standouts", {"reporting.window_terms": terms})
    assert standouts.select("label", "evidence").rows() == [("red", "few terms")]


@pytest.mark.parametrize(
    ("words", "terms"),
    [
        (["ACME"], ["acme shoes", "acme's boots"]),
        (["ＳＫＩ  jacket", "peg"], ["ski jacket", "rare peg"]),
        (["1"], ["=1+1", "</script><img src=x onerror=alert(1)>"]),
    ],
)
def test_brand_terms_contain_whole_brand_words(shop, words, terms):
    segments = index_rows(ctrwh.open(shop.root, {"report.brand": words}).report_table("brand_split"), "segment")
    assert segments["brand"]["impressions"] == CURRENT.filter(pl.col("term").is_in(terms))["impressions"].sum()
    assert segments["brand"]["clicks"] + segments["other"]["clicks"] == CURRENT["clicks"].sum()


def test_wasted_spend_covers_four_weeks(shop):
    wasted = index_rows(shop.report_table("wasted_spend"), "term")["free socks"]
    assert wasted["cost"] == pl.concat(map(generate_week, WEEKS[2:6])).filter(term="free socks")["cost"].sum()
    assert wasted["chance_of_none"] < 0.001


def test_each_cluster_is_sum_of_its_children(shop):
    nodes = shop.report_table("largest_nodes")
    sums = dict(nodes.group_by("parent_id").agg(pl.sum("clicks")).rows())
    assert sums.pop(None) == CURRENT["clicks"].sum()
    assert sums == dict(nodes.filter(pl.col("level") > 0).select("subject_id", "clicks").rows())


def test_gap_is_against_forecast_that_previous_report_gave(shop, shop_report):
    [issued] = shop.report_table("next_week", WEEKS[4]).iter_rows(named=True)
    issued_sum = shop.sql("select sum(expected_clicks) from issued_forecasts where week = ? and latest", [WEEK]).item()
    clicks = index_rows(shop.report_table("headline"), "measure")["clicks"]
    assert clicks["forecast"] == pytest.approx(issued["expected_clicks"]) == pytest.approx(issued_sum)
    covered_clicks = CURRENT.filter(pl.col("term") != "new stove", position=1)["clicks"].sum()
    assert clicks["against_forecast"] == pytest.approx(covered_clicks / issued_sum - 1)
    assert clicks["verdict"] is None  # One forecast gives no range.
    [sentence] = (sentence for sentence in shop_report.sentences if "forecast" in sentence)
    assert sentence.endswith(f"the {issued_sum:,.0f} forecast before the week.")
    assert shop.report_table("headline", WEEKS[4])["forecast"].null_count() == 11  # None was issued for that week.


@pytest.mark.parametrize(("last_clicks", "is_inside"), [(1050, True), (1500, False)])
def test_forecast_range_comes_from_earlier_errors(session, last_clicks, is_inside):
    forecasts = pl.DataFrame({"week": WEEKS[2:6], "clicks": [950, 1060, 1020, last_clicks]}).with_columns(
        latest=True, expected_clicks=1e3, expected_impressions=1e4, impressions=10_000, clicks_low=0, clicks_high=0
    )
    totals = run_model(session, "reporting.forecast_totals", {"issued_forecasts": forecasts})
    ranges = totals.filter(measure="clicks").sort("week").select("forecast_low", "forecast_high").rows()
    assert ranges[:3] == [(None, None)] * 3
    assert (ranges[3][0] < last_clicks < ranges[3][1]) == is_inside


def test_later_weeks_do_not_change_figures(shop, shop_copy):
    later = generate_week(WEEK + timedelta(weeks=1)).with_columns(clicks=pl.col("clicks") * pl.col("position") ** 2)
    load_rows(shop_copy, "later", later)
    shop_copy.build(skip_checks=True)
    names = "headline trend period_alerts breakdown cost_change cpa_change ctr_change top_terms new_terms standouts"
    for name in [*names.split(), "wasted_spend", "largest_nodes", "next_week_terms", "forecast_review"]:
        before, after = (warehouse.report_table(name, WEEK).rows() for warehouse in (shop, shop_copy))
        assert before
        assert after == [pytest.approx(row) for row in before], name
