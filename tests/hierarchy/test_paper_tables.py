"""The 2006 paper's table 1 and figures 1 and 2. All data is synthetic."""

import math

import numpy as np
import polars as pl
import pytest
from hierarchy_cases import load_rows, make_week
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu

import ctrwh

TABLES = ["term_pair_tests", "volume_histogram", "ctr_by_decile_rank"]


@pytest.fixture(scope="module")
def pair_tests(tmp_path_factory):
    """Terms whose advertisers' rates have many ties, no ties, nothing but ties, and no overlap at all."""
    rng = np.random.default_rng(0)
    clicks = {f"tied {n}": rng.integers(0, 4, 5 + 3 * n) * 100 for n in range(5)}
    clicks |= {f"free {n}": rng.permutation(500)[: 40 * (n + 1)] + 500 * n for n in range(2)}
    clicks |= {"zero a": np.zeros(6, int), "zero b": np.zeros(7, int), "too few": np.arange(4)}
    rows = pl.concat(
        make_week(
            [term] * len(counts), advertiser=[f"a{n}" for n in range(len(counts))], impressions=1000, clicks=counts
        )
        for term, counts in clicks.items()
    )
    warehouse = ctrwh.open(tmp_path_factory.mktemp("pair_tests"))
    elsewhere = rows.filter(term="tied 0").with_columns(position=2, clicks=pl.col("clicks") + 7)
    load_rows(warehouse, pl.concat([rows.with_columns(position=1), elsewhere]))
    warehouse.build(TABLES, skip_checks=True)
    return warehouse, clicks


def test_pair_tests_equal_scipys(pair_tests):
    warehouse, clicks = pair_tests
    tests = warehouse.sql("from term_pair_tests").to_dicts()
    assert len(tests) == math.comb(len(clicks) - 1, 2)
    for row in tests:
        a, b = clicks[row["term_a"]], clicks[row["term_b"]]
        expected = mannwhitneyu(a / 1000, b / 1000, method="asymptotic")
        assert (row["advertisers_a"], row["advertisers_b"]) == (len(a), len(b))
        assert row["u_statistic"] == expected.statistic
        assert row["p_value"] == pytest.approx(np.nan_to_num(expected.pvalue, nan=1), rel=1e-9, abs=0)


def test_only_the_terms_with_the_most_advertisers_are_tested(pair_tests, tmp_path):
    warehouse = ctrwh.open(tmp_path, {"hierarchy.pair_test_terms": 2})
    warehouse.load(pair_tests[0].root / "file-0.parquet")
    warehouse.build(["term_pair_tests"], skip_checks=True)
    assert warehouse.sql("select term_a, term_b from term_pair_tests").rows() == [("free 0", "free 1")]


@given(st.floats(1e-3, 25))
def test_erfc_keeps_its_digits_far_into_the_tail(pair_tests, x):
    assert pair_tests[0].sql(f"select erfc({x:.17e})").item() == pytest.approx(math.erfc(x), rel=1e-11, abs=0)


def test_the_figures_on_a_case_worked_by_hand(warehouse):
    first = make_week(list("abcdef"), impressions=[1, 1, 1, 7, 10, 80], clicks=[0, 1, 0, 1, 1, 8], position=1)
    lower = make_week(list("afg"), impressions=[10, 40, 10], clicks=[1, 2, 0], position=2)
    beyond = make_week(["f"], impressions=[5], clicks=[5], position=6)
    load_rows(warehouse, pl.concat([first, lower, beyond], how="diagonal"))
    warehouse.build(TABLES, skip_checks=True)

    histogram = warehouse.sql("select volume, terms, frequency_rank, decile from volume_histogram order by volume")
    assert histogram.rows() == [(1, 3, 1, 1), (7, 1, 2, 1), (10, 1, 3, 2), (80, 1, 4, 3)]
    cells = warehouse.sql("select decile, position, ctr, round(relative_ctr, 9) from ctr_by_decile_rank order by all")
    assert cells.rows() == [(1, 1, 0.2, 1), (1, 2, 0.05, 0.25), (2, 1, 0.1, 0.5), (3, 1, 0.1, 0.5), (3, 2, 0.05, 0.25)]
    assert warehouse.sql("from term_pair_tests").is_empty()
