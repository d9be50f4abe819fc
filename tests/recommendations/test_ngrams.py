"""`ngrams`, and the macros beneath the recommendations, against independent references."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import gamma

WORDS = st.lists(st.sampled_from(["red", "shoe", "für", "靴", "5"]), min_size=1, max_size=6)


@pytest.fixture(scope="module")
def ngrams(build_warehouse):
    rows = pl.DataFrame(
        [
            ("shoes for kids", 1000, 100, 50.0, 10.0, 400.0),
            ("kids shoes, kids boots", 1000, 50, 30.0, 5.0, 100.0),
            ("free shoes", 4000, 400, 80.0, 0.0, 0.0),
            ("sandals", 2, 0, 0.0, 0.0, 0.0),
        ],
        schema=["term", "impressions", "clicks", "cost", "conversions", "conversion_value"],
        orient="row",
    )
    return (
        build_warehouse(rows, tables=["ngrams"])
        .sql("select * from ngrams")
        .rows_by_key("ngram", named=True, unique=True)
    )


def test_term_counts_once_in_each_ngram(ngrams):
    columns = ["word_count", "terms", "impressions", "clicks", "cost", "conversions", "conversion_value"]
    assert [ngrams["kids"][column] for column in columns] == [1, 2, 2000, 150, 80, 15, 500]
    assert [ngrams["shoes for kids"][column] for column in columns] == [3, 1, 1000, 100, 50, 10, 400]


def test_no_ngram_starts_or_ends_with_a_stop_word(ngrams):
    assert {ngram for ngram in ngrams if "for" in ngram.split()} == {"shoes for kids"}


def test_pooled_rates_lie_between_the_observed_and_the_overall_rate(ngrams):
    free, sandals = ngrams["free"], ngrams["sandals"]
    assert 0 < free["conversion_rate"] < free["conversion_rate_high"] < 15 / 550
    assert sandals["ctr_low"] < sandals["ctr"] < 550 / 6002 < sandals["ctr_high"]


def test_clicked_only_report_gives_no_ctr(build_warehouse):
    rows = pl.DataFrame({"Customer Search Term": ["red shoes", "blue shoes"], "Impressions": 2, "Clicks": 1})
    ngrams = build_warehouse(rows, tables=["ngrams"]).sql("select clicks, ctr from ngrams where ngram = 'shoes'")
    assert ngrams.rows() == [(2, None)]


@given(WORDS)
def test_list_ngrams_gives_every_run_of_up_to_three_words(scenarios, words):
    expected = {" ".join(words[start : start + length]) for start in range(len(words)) for length in (1, 2, 3)}
    assert sorted(scenarios.sql("select list_ngrams(?::varchar)", [" ".join(words)]).item()) == sorted(expected)


@given(WORDS.flatmap(lambda words: st.tuples(st.just(words), st.permutations(words))))
def test_variant_key_ignores_word_order_and_plurals(scenarios, orders):
    texts = [" ".join(orders[0]), " ".join(f"{word}s" for word in orders[1])]
    assert scenarios.sql("select variant_key($1::varchar) = variant_key($2::varchar)", texts).item()


@given(st.floats(0.1, 5), st.floats(1, 500))
def test_gamma_cdf_matches_scipy(scenarios, ratio, shape):
    computed = scenarios.sql("select gamma_cdf($1::double, $2::double)", [ratio, shape]).item()
    assert computed == pytest.approx(gamma.cdf(ratio * shape, shape), abs=0.01)


@pytest.mark.parametrize(
    ("name", "is_brand"),
    [("Brand - Exact", True), ("G_S_Branded", True), ("Non-Brand", False), ("nonbrand", False), ("Brandy", False)],
)
def test_brand_campaign_is_recognised_by_its_name(scenarios, name, is_brand):
    assert scenarios.sql("select is_brand_name(?::varchar)", [name]).item() is is_brand
