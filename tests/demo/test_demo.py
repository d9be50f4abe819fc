import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctrwh.demo.market import generate_market

LEVELS = ["term", "level1", "level2", "level3", "level4"]
SMALL = "--terms", 300, "--weeks", 4


@settings(max_examples=10)
@given(terms=st.integers(10, 3000), weeks=st.integers(1, 4), seed=st.integers(0, 99))
def test_any_market_is_a_tree_with_consistent_counts(tmp_path_factory, terms, weeks, seed):
    market = generate_market(tmp_path_factory.mktemp("market"), terms, weeks, seed)
    tree, rows = pl.read_parquet(market.hierarchy), pl.read_parquet(market.performance)
    assert tree["term"].n_unique() == tree.height == terms
    for child, parent in zip(LEVELS, LEVELS[1:], strict=False):  # noqa: RUF007
        assert tree.n_unique([child, parent]) == tree.n_unique([child])
    assert set(rows["term"]) <= set(tree["term"]) == set(pl.read_parquet(market.bids)["term"])
    assert (rows["clicks"] <= rows["impressions"]).all()


def test_a_seed_fixes_the_market(tmp_path):
    first, same_seed, other = (
        generate_market(tmp_path / str(name), 500, 2, seed) for name, seed in enumerate((1, 1, 2))
    )
    assert pl.read_parquet(first.performance).equals(pl.read_parquet(same_seed.performance))
    assert not pl.read_parquet(first.performance).equals(pl.read_parquet(other.performance))


def test_the_market_is_sparse_and_its_clicks_follow_its_truth(tmp_path):
    market = generate_market(tmp_path, 20_000, 4)
    rows = pl.read_parquet(market.performance).filter(position=1, match_type="exact")
    rows = rows.join(pl.read_parquet(market.truth), on=["week", "term"])
    assert (rows["impressions"] < 10).mean() > 0.85
    assert rows["clicks"].sum() == pytest.approx((rows["true_ctr"] * rows["impressions"]).sum(), rel=0.03)


def test_details_split_each_row_by_device_and_keep_its_totals(tmp_path):
    plain, detailed = (
        pl.read_parquet(generate_market(tmp_path / str(detailed), 5000, 3, detailed=detailed).performance)
        for detailed in (False, True)
    )
    grain = ["week", "term", "advertiser", "match_type"]
    totals = [pl.sum("impressions"), pl.sum("clicks"), pl.sum("cost").round(2)]
    assert detailed.group_by(grain).agg(totals).sort(grain).equals(plain.group_by(grain).agg(totals).sort(grain))
    is_consistent = (pl.col("conversions") <= pl.col("clicks")) & (pl.col("clicks") <= pl.col("impressions"))
    assert (
        detailed.select(is_consistent & ((pl.col("conversion_value") > 0) == (pl.col("conversions") > 0))).min().item()
    )
    ctr = dict(detailed.group_by("device").agg(pl.sum("clicks") / pl.sum("impressions")).rows())
    assert ctr["desktop"] > 1.2 * ctr["mobile"]
    by_intent = detailed.group_by(is_review=pl.col("term").str.starts_with("reviews "))
    conversion_rate = dict(by_intent.agg(pl.sum("conversions") / pl.sum("clicks")).rows())
    assert conversion_rate[True] < conversion_rate[False] / 2


def test_the_demo_runs_everything_and_says_that_it_is_synthetic(cli, warehouse):
    outcome = cli("demo", *SMALL)
    assert outcome.code == 0
    for command in ("evaluate", "predict", "recommend", "replay", "report"):
        assert f"$ ctrwh {command}" in outcome.out
    assert "synthetic" in next(warehouse.root.glob("reports/**/2*.html")).read_text(encoding="utf-8").lower()
    assert warehouse.sql("from check_results where severity = 'critical' and not success").is_empty()

    loads = warehouse.sql("from loads").height
    warehouse.demo(terms=300, weeks=4)
    assert warehouse.sql("from loads").height == loads
    assert cli("demo", *SMALL, "--seed", 1).code == 1


def test_demo_refuses_a_warehouse_with_other_data(cli, warehouse):
    (warehouse.root / "mine.csv").write_text("term,impressions,clicks\nshoes,10,1\n")
    warehouse.load(warehouse.root / "mine.csv")
    outcome = cli("demo", ".", *SMALL)
    assert (outcome.code, len(warehouse.status().loads)) == (1, 1)
    assert "other data" in outcome.err
    assert cli("demo", "--terms", 0).code == 2
