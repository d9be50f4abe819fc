"""The labels of built clusters, and of an exported tree that is loaded again. All data is synthetic."""

import shutil

import polars as pl
import pytest
from hierarchy_cases import LEVELS, SHOP, build_tree, load_rows, make_week

import ctrwh

# The terms of each ad group, by the label expected of its level-3 cluster. The first term is the most shown.
TOPICS = {
    "water heater": [f"how to buy the water heater{'s' * (n % 3 == 0)} 1.5 w{n}" for n in range(12)],
    "zwembad": [f"h{n} met een zwembad voor ons{n}" for n in range(12)],
    "tent 20": [f"t{n} tent 20" for n in range(12)],
    "solar roof": ["best solar", "solar roof", *(f"solar r{n}" for n in range(10))],
    "solar loan": ["solar loan", *(f"solar l{n}" for n in range(11))],
    "便宜跑步鞋": ["便宜跑步鞋", *(f"男士跑步鞋{colour}色" for colour in "红橙黄绿青蓝紫黑白灰棕")],
    "kw10": [f"kw{n}" for n in range(10, 22)],
    "product targets": [f"b0abcdef{n}" for n in range(10, 22)],
    "product targets / lantern": [*(f'asin="b0ghijkl{n}"' for n in range(10, 21)), "lantern"],
}


def read_labels(warehouse):
    return dict(warehouse.sql("select cluster, label from clusters").rows())


@pytest.fixture(scope="module")
def account(tmp_path_factory):
    rows = pl.concat(
        make_week(terms, ad_group=label, campaign=label, keyword=label, impressions=range(100, 88, -1))
        for label, terms in TOPICS.items()
    )
    warehouse = ctrwh.open(tmp_path_factory.mktemp("topics"), {"hierarchy.sizes": [2, 4, 12, 24]})
    load_rows(warehouse, pl.concat([rows, make_week([f"single{n}" for n in range(300)])], how="diagonal"))
    paths = build_tree(warehouse)
    return warehouse, paths, paths.join(rows, on="term"), read_labels(warehouse)


@pytest.fixture
def copy(account, tmp_path):
    shutil.copytree(account[0].root / "data", tmp_path / "data")
    return ctrwh.open(tmp_path, {"hierarchy.sizes": [2, 4, 12, 24]})


def test_level3_labels_are_distinct_content_words(account):
    _, _, paths, labels = account
    assert {(ad_group, labels[cluster]) for ad_group, cluster in paths.select("ad_group", "level3").rows()} == {
        (label, label) for label in TOPICS
    }


def test_labels_are_unique_in_each_level_and_never_a_bare_product_id(account):
    clusters = account[0].sql("select level, label, is_product_id(label) as is_id from clusters")
    assert clusters.is_unique().all() and not clusters["is_id"].any()


def test_a_narrow_clusters_label_is_its_most_shown_term(warehouse):
    load_rows(warehouse, make_week(SHOP, impressions=range(10, 10 + len(SHOP))))
    paths, labels = build_tree(warehouse), read_labels(warehouse)
    for level in LEVELS[:2]:
        for cluster, terms in paths.group_by(level).agg("term").rows():
            assert labels[cluster] == max(terms, key=SHOP.index)


def test_a_top_clusters_label_lists_its_largest_children(tmp_path):
    term_counts = {"kettle": 40, "toaster": 30, "whisk": 20, "grater": 15}
    terms = [f"{word} {word[0]}{n}" for word, count in term_counts.items() for n in range(count)]
    rows = make_week(terms, campaign=["kitchen"] * len(terms), ad_group=[term.split()[0] for term in terms])
    warehouse = ctrwh.open(tmp_path, {"hierarchy.sizes": [2, 5, 25, 150]})
    load_rows(warehouse, pl.concat([rows, make_week([f"single{n}" for n in range(1200)])], how="diagonal"))
    build_tree(warehouse)
    assert "kettle, toaster, whisk" in read_labels(warehouse).values()


def test_labels_survive_export_edit_and_reload(account, copy):
    _, exported, paths, labels = account
    load_rows(copy, make_week(TOPICS["solar loan"][::-1], 1, impressions=range(10_000, 9_988, -1)))
    renamed = paths.filter(ad_group="kw10")["level3"][0]
    load_rows(copy, exported.drop("origin").with_columns(pl.col("level3").replace(renamed, "my keywords")))
    build_tree(copy)
    expected = {name: label for name, label in labels.items() if name != renamed} | {"my keywords": "my keywords"}
    assert read_labels(copy) == expected
    build_tree(copy, recluster=True)
    assert read_labels(copy) == expected


def test_a_cluster_that_loses_its_head_term_is_labelled_again(account, copy):
    _, exported, paths, _ = account
    cluster = paths.filter(ad_group="solar loan")["level3"][0]
    moved = pl.DataFrame({"term": ["solar loan"], **dict.fromkeys(LEVELS, "finance")})
    load_rows(copy, pl.concat([exported.drop("origin").filter(pl.col("term") != "solar loan"), moved]))
    build_tree(copy)
    assert read_labels(copy)[cluster] == "solar l0"


def test_an_exported_tree_gets_the_same_labels_in_another_directory(account, warehouse):
    original, exported, _, labels = account
    warehouse.load(original.root / "file-0.parquet")
    load_rows(warehouse, exported.drop("origin"))
    build_tree(warehouse)
    assert read_labels(warehouse) == labels


def test_a_stored_tree_without_labels_gets_them(account, copy):
    with copy.project.read_store().transaction() as store:
        store.remove_parts({part.path for part in store.get_parts("cluster_labels")})
    assert build_tree(copy).equals(account[1])
    assert read_labels(copy) == account[3]
