"""Placing a text into the published tree, without a build. All data is synthetic."""

import numpy as np
import polars as pl
import pytest
from hierarchy_cases import SHOP, build_tree, load_rows, look_up_texts, make_week
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import ctrwh
from ctrwh.demo.market import Tree

CHINESE = [f"{kind}{good}" for good in ("跑步鞋", "笔记本电脑", "咖啡机") for kind in ("便宜", "进口", "二手", "新款")]
THAI = ["รองเท้าวิ่ง", "รองเท้าหนัง", "รองเท้าแตะ"]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    warehouse = ctrwh.open(tmp_path_factory.mktemp("shop"))
    load_rows(warehouse, make_week([f"buy {term}" if term[-1] == "w" else term for term in SHOP] + CHINESE + THAI))
    build_tree(warehouse)
    load_rows(warehouse, make_week(["tenta tent awning"], 1))
    build_tree(warehouse)
    return warehouse


def test_an_unseen_term_gets_a_cluster_and_neighbours(shop):
    origin, members, neighbours = look_up_texts(shop, ["cheap guitarb guitars guitarbx"])[
        "cheap guitarb guitars guitarbx"
    ]
    assert origin == "placed"
    assert neighbours[0] == "guitarb guitar guitarbx"
    assert neighbours[0] in members
    assert all("guitar" in term for term in members + neighbours)


def test_a_known_term_keeps_its_path(shop):
    origin, members, _ = look_up_texts(shop, [SHOP[1]])[SHOP[1]]
    assert origin == "clustered"
    assert SHOP[1] in members


def test_the_words_of_placed_terms_count(shop):
    assert look_up_texts(shop, ["awnings"])["awnings"][2] == ["tenta tent awning"]


def test_unknown_words_punctuation_and_a_scattered_word_match_nothing(shop):
    texts = ["zeppelin", "???", "buy zeppelin", "'; drop table terms; --"]
    assert look_up_texts(shop, texts) == dict.fromkeys(texts, (None, None, None))


def test_filler_words_choose_no_cluster(warehouse):
    load_rows(warehouse, make_week([f"how to {term}" if "tent" in term else term for term in SHOP]))
    build_tree(warehouse)
    lookups = look_up_texts(warehouse, ["how to cook pasta", "how to tune a guitar"])
    assert lookups["how to cook pasta"] == (None, None, None)
    assert all("guitar" in term for term in lookups["how to tune a guitar"][2])


def test_scripts_without_spaces_are_placed(shop):
    lookups = look_up_texts(shop, ["男士跑步鞋推荐", "2026咖啡机", "รองเท้าเด็ก"])
    for text, part in zip(sorted(lookups), ("咖啡机", "รองเท้า", "跑步鞋"), strict=True):
        _, members, neighbours = lookups[text]
        assert part in neighbours[0]
        assert any(part in term for term in members)


WORDS = st.sampled_from(["buy", "tent", "tenta", "tentb", "sofa", "sofacx", "boots", "咖啡", "new"])


@settings(max_examples=5, phases=[Phase.generate])
@given(st.lists(st.lists(WORDS, min_size=1, max_size=4).map(" ".join), min_size=2, max_size=20, unique=True))
def test_a_text_is_placed_alike_alone_and_among_others(shop, texts):
    assert look_up_texts(shop, texts)[texts[0]] == look_up_texts(shop, texts[:1])[texts[0]]


def test_words_that_are_common_in_the_tree_still_choose_among_siblings(warehouse):
    """In "red classic boots", only "boots" is rare."""
    names = Tree(20_000, np.random.default_rng(0)).names
    load_rows(warehouse, names)
    build_tree(warehouse)
    leaves = names["level1"].unique().sort().sample(300, seed=0)
    lookups = look_up_texts(warehouse, (leaves + " today").to_list())
    assert pl.Series(leaf in lookups[f"{leaf} today"][1] for leaf in leaves).mean() > 0.97
