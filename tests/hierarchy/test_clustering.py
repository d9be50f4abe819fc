"""What a built tree is like. All data is synthetic."""

from itertools import combinations

import numpy as np
import polars as pl
import pytest
from hierarchy_cases import GOODS, LEVELS, SHOP, assert_nested, build_tree, compute_purity, load_rows, make_week
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import ctrwh
from ctrwh.demo.market import Ads, Tree
from ctrwh.hierarchy.clustering import compute_target_sizes

PAPER = [3.4, 24, 136, 800]


@pytest.fixture(scope="module")
def market(tmp_path_factory):
    """A tree built from bids alone, beside the planted one."""
    rng = np.random.default_rng(3)
    planted = Tree(8000, rng)
    ads = Ads(planted, rng)
    truth = planted.names.with_columns(term=pl.format("kw{}", pl.int_range(pl.len())))
    bids = pl.DataFrame({"term": truth["term"].gather(ads.term), "advertiser": ads.advertiser.astype(str)})
    warehouse = ctrwh.open(tmp_path_factory.mktemp("market"))
    load_rows(warehouse, bids)
    return warehouse, bids, build_tree(warehouse), truth


def test_a_planted_tree_is_recovered_from_bids(market):
    _, _, built, truth = market
    both = built.join(truth, on="term", suffix="_true")
    assert_nested(built)
    for level, min_purity in zip(LEVELS, (0.6, 0.8, 0.8, 0.65), strict=True):
        assert compute_purity(both, level, f"{level}_true") > min_purity
        assert compute_purity(both, f"{level}_true", level) > min_purity


def test_sizes_are_about_the_papers(market):
    built = market[2]
    assert [len(built) / built[level].n_unique() for level in LEVELS] == pytest.approx(PAPER, rel=0.25)


def test_row_order_threads_shards_and_an_advertiser_on_every_term_change_nothing(market, tmp_path, monkeypatch):
    monkeypatch.setattr("ctrwh.hierarchy.clustering.SHARD_ROW_COUNT", 10_000)
    _, bids, built, _ = market
    everything = bids.select("term", advertiser=pl.lit("general store")).unique()
    warehouse = ctrwh.open(tmp_path, {"threads": 1})
    load_rows(warehouse, pl.concat([bids, everything]).sample(fraction=1, shuffle=True, seed=0))
    assert build_tree(warehouse).equals(built)


def test_clusters_counts_and_links_every_level(market):
    warehouse, _, built, _ = market
    for number, (level, parent) in enumerate(zip(LEVELS, [*LEVELS[1:], None], strict=True), 1):
        expected = built.group_by(level, parent=parent or pl.lit(None)).len()
        listed = warehouse.sql(f"select cluster, parent, terms from clusters where level = {number}")
        assert set(listed.rows()) == set(expected.rows())


def test_clicks_do_not_affect_the_tree(tmp_path):
    trees = []
    for seed in (0, 1):
        warehouse = ctrwh.open(tmp_path / str(seed))
        load_rows(warehouse, make_week(SHOP, clicks=np.random.default_rng(seed).integers(10, size=len(SHOP))))
        trees.append(build_tree(warehouse))
    assert trees[0].equals(trees[1])


def test_a_common_word_does_not_mix_the_topics_of_a_small_account(warehouse):
    load_rows(warehouse, make_week([f"buy {term}" if number % 5 < 2 else term for number, term in enumerate(SHOP)]))
    built = build_tree(warehouse).with_columns(good=pl.col("term").str.extract(f"({'|'.join(GOODS)})"))
    assert compute_purity(built, "level3", "good") == 1
    assert built["level4"].n_unique() >= 6
    assert built["level4"].value_counts()["count"].max() <= len(SHOP) / 3


def test_each_of_the_accounts_own_groupings_is_a_feature(warehouse):
    parts = [
        make_week(
            [f"{column[0]}{len(column)}x{n}" for n in range(12)], **{column: [f"g{n // 4}" for n in range(12)]}
        ).with_columns(group=pl.format(column + "{}", pl.int_range(12) // 4))
        for column in ("advertiser", "campaign", "ad_group", "keyword")
    ]
    rows = pl.concat(parts, how="diagonal")
    load_rows(warehouse, rows.drop("group"))
    built = build_tree(warehouse).join(rows, on="term")
    assert compute_purity(built, "level4", "group") == compute_purity(built, "group", "level4") == 1


def test_unrelated_terms_stay_alone_under_the_catch_all(warehouse):
    load_rows(warehouse, make_week(["alpha", "beta", "gamma"]))
    built = build_tree(warehouse)
    assert built["level1"].n_unique() == 3
    assert built.select(LEVELS[1:]).unique().rows() == [("c2-other", "c3-other", "c4-other")]
    assert warehouse.sql("select label from clusters where level = 4").item() == "(other terms)"


def test_the_ads_similarity_is_the_mean_cosine_over_pairs(warehouse):
    rng = np.random.default_rng(0)
    ads = {term: {term.split()[1], *rng.choice(["sale", "free", "new", "best"], 2)} for term in SHOP}
    load_rows(warehouse, make_week(SHOP, ad_text=[" ".join(sorted(words)).title() for words in ads.values()]))
    built = build_tree(warehouse)
    warehouse.build(["hierarchy_levels"], skip_checks=True)
    for row in warehouse.sql("from hierarchy_levels").to_dicts():
        cluster = dict(built.select("term", f"level{row['level']}").rows())
        cosines = {True: [], False: []}
        for a, b in combinations(SHOP, 2):
            cosines[cluster[a] == cluster[b]].append(len(ads[a] & ads[b]) / (len(ads[a]) * len(ads[b])) ** 0.5)
        assert row["clusters"] == len(set(cluster.values()))
        assert row["ad_similarity_within"] == pytest.approx(np.mean(cosines[True]), abs=1e-6)
        assert row["ad_similarity_between"] == pytest.approx(np.mean(cosines[False]), abs=1e-6)


PHRASES = st.lists(
    st.sampled_from(["red", "shoe", "shoes", "c++", "跑步鞋", "ü", "a", "b", "?"]), min_size=1, max_size=4
)


@settings(max_examples=6, phases=[Phase.generate])
@given(st.lists(st.tuples(PHRASES.map(" ".join), st.sampled_from("uvwxyz")), min_size=1, max_size=150))
def test_every_term_of_any_account_has_one_nested_path(tmp_path_factory, bids):
    warehouse = ctrwh.open(tmp_path_factory.mktemp("any"))
    load_rows(warehouse, pl.DataFrame(bids, schema=["term", "advertiser"], orient="row"))
    built = build_tree(warehouse)
    assert set(built["term"]) == {term for term, _ in bids}
    assert built.null_count().sum_horizontal().item() == 0
    assert_nested(built)


@given(st.integers(1, 10**7))
def test_sizes_rise_and_leave_room_for_several_top_clusters(terms):
    sizes = compute_target_sizes(terms, PAPER)
    assert sizes == sorted(sizes)
    assert sizes[0] == PAPER[0]
    assert sizes[3] == pytest.approx(min(800, max(terms / 8, 3.4)))
