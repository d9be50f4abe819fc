"""Maintaining the tree between builds, and beside a supplied one. All data is synthetic."""

import shutil
from datetime import date

import polars as pl
import pytest
from hierarchy_cases import GOODS, LEVELS, SHOP, assert_nested, build_tree, get_path, load_rows, make_week

import ctrwh
from ctrwh.core.errors import UsageError

NEW = ["bootsa boots waterproof", "serial123", "zeppelin"]


@pytest.fixture(scope="module")
def two_weeks(tmp_path_factory):
    warehouse = ctrwh.open(tmp_path_factory.mktemp("shop"))
    load_rows(warehouse, make_week(SHOP, ad_group=[term.split()[1] for term in SHOP]))
    first = build_tree(warehouse)
    load_rows(warehouse, make_week([*SHOP[:30], *NEW], 1, ad_group=[None] * 31 + ["kettle", None]))
    return warehouse, first, build_tree(warehouse)


@pytest.fixture
def shop(two_weeks, tmp_path):
    """Only data/ of the shop, to change."""
    shutil.copytree(two_weeks[0].root / "data", tmp_path / "data")
    return ctrwh.open(tmp_path)


def make_hierarchy(terms, levels=4):
    paths = [(term, *term.split()[:2], term.split()[1][0], "all") for term in terms]
    return pl.DataFrame(paths, schema=["term", *LEVELS], orient="row").select("term", *LEVELS[:levels])


def test_new_terms_are_placed_and_old_ones_keep_their_paths(two_weeks):
    warehouse, first, second = two_weeks
    assert second.filter(origin="clustered").equals(first)
    assert second.filter(origin="placed")["term"].to_list() == NEW
    assert_nested(second)
    members = [first.filter(level1=get_path(second, term)[0])["term"] for term in NEW]
    assert members[0].str.starts_with("bootsa ").any()
    assert len(members[1]) and members[1].str.contains("kettle").all()  # By its ad group alone.
    assert get_path(second, "zeppelin") == ("c1-other", "c2-other", "c3-other", "c4-other")
    assert warehouse.sql("select distinct sum(terms) from clusters group by level").item() == len(second)


def test_data_alone_gives_the_same_tree_again(two_weeks, shop):
    assert build_tree(shop).equals(two_weeks[2])
    assert build_tree(shop, full=True).equals(two_weeks[2])


def test_a_new_week_does_not_rebuild_the_large_tables(shop):
    tables = ["term_clusters", "hierarchy.word_index"]
    shop.build(tables, skip_checks=True)
    load_rows(shop, make_week(["zeppelin ride"], 2))
    ran = shop.build(tables, skip_checks=True).models.keys()
    assert "hierarchy.placed_terms" in ran
    assert not ran & {
        f"hierarchy.{name}" for name in ("clustered_terms", "cluster_names", "base_word_index", "supplied_ids")
    }


def test_recluster_clusters_the_placed_terms(shop):
    rebuilt = build_tree(shop, recluster=True)
    assert rebuilt["origin"].to_list() == ["clustered"] * (len(SHOP) + len(NEW))


def test_the_tree_is_rebuilt_once_the_terms_have_doubled_and_the_build_says_so(shop, capsys):
    load_rows(shop, make_week([f"cheap {term}" for term in SHOP[len(NEW) + 1 :]], 2))
    assert build_tree(shop).filter(origin="placed").height == len(SHOP) - 1
    assert "doubled" not in capsys.readouterr().err
    load_rows(shop, make_week(["one more"], 3))
    assert set(build_tree(shop)["origin"]) == {"clustered"}
    assert "the terms have doubled since it was built, from 120 to 240" in " ".join(capsys.readouterr().err.split())


def test_unloading_a_week_removes_its_terms_and_their_features(two_weeks, shop):
    shop.unload("2")
    assert build_tree(shop).equals(two_weeks[1])
    load_rows(shop, make_week(["waterproof"], 2))
    assert get_path(build_tree(shop), "waterproof")[0] == "c1-other"


def test_unloading_what_the_tree_was_built_from_rebuilds_it(shop, capsys):
    shop.unload("1")
    assert set(build_tree(shop)["term"]) == {*SHOP[:30], *NEW}
    assert "was unloaded" in " ".join(capsys.readouterr().err.split())


def test_the_terms_of_a_download_that_comes_back_into_use_are_placed(warehouse):
    def download(terms, start, end):
        load_rows(warehouse, make_week(terms).drop("week"), period=(date(2026, *start), date(2026, *end)))

    download(["tent pegs"], (1, 1), (1, 30))
    download(SHOP, (1, 15), (2, 13))
    assert "tent pegs" not in build_tree(warehouse)["term"]
    download(SHOP[1:], (2, 1), (3, 2))
    assert build_tree(warehouse).filter(origin="placed")["term"].to_list() == ["tent pegs"]


def test_new_sizes_rebuild_the_tree_and_falling_ones_are_refused(two_weeks, shop):
    rebuilt = build_tree(ctrwh.open(shop.root, {"hierarchy.sizes": [12, 12, 12, 12]}))
    assert rebuilt["level1"].n_unique() < two_weeks[1]["level1"].n_unique()
    with pytest.raises(UsageError, match="must rise"):
        build_tree(ctrwh.open(shop.root, {"hierarchy.sizes": [30, 24, 136, 800]}))


def test_a_whole_supplied_hierarchy_wins_and_nothing_is_clustered_or_kept(warehouse):
    load_rows(warehouse, make_week(SHOP))
    load_rows(warehouse, make_hierarchy(SHOP))
    paths = build_tree(warehouse)
    assert paths.drop("origin").equals(make_hierarchy(SHOP).sort("term"))
    assert set(paths["origin"]) == {"supplied"}
    assert not [
        part
        for name in ("tree", "placements", "tree_evidence")
        for part in warehouse.project.read_store().get_parts(name)
    ]

    load_rows(warehouse, make_week(["drillb drill cordless"], 1))
    assert get_path(build_tree(warehouse), "drillb drill cordless") == ("drillb", "drill", "d", "all")


def test_the_rest_are_placed_into_a_hierarchy_of_two_levels_or_else_clustered(warehouse):
    load_rows(warehouse, make_week(SHOP))
    load_rows(warehouse, make_hierarchy([term for term in SHOP if "drill" not in term and term[-1] != "z"], levels=2))
    paths = build_tree(warehouse)
    for term, *path, origin in paths.rows():
        if "drill" in term:
            assert origin == "clustered" and None not in path
        else:
            assert origin == ("placed" if term[-1] == "z" else "supplied")
            assert path == [*term.split()[:2], None, None]


def test_a_few_supplied_terms_keep_their_paths_beside_a_built_tree(shop):
    load_rows(shop, pl.DataFrame({"term": SHOP[:2], "level1": "mine", "level3": "my branch"}))
    paths = build_tree(shop)
    assert paths.filter(origin="supplied").select(LEVELS).rows() == [("mine", None, "my branch", None)] * 2
    assert paths.filter(origin="clustered").height == len(SHOP) + len(NEW) - 2


def test_built_clusters_never_take_the_names_of_an_exported_tree(two_weeks, shop):
    load_rows(shop, two_weeks[1].filter(pl.col("term").str.contains("|".join(GOODS[:3]))).drop("origin"))
    paths = build_tree(shop)
    assert_nested(paths)
    assert paths.filter(origin="clustered")["level1"].str.starts_with("cc1-").all()
    assert shop.sql("select count(*) - count(distinct cluster) from clusters").item() == 0
