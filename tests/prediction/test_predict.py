import csv
import io
import re
import subprocess
import sys

import duckdb
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctrwh import CtrwhError
from ctrwh.prediction.predict import METHOD_COLUMNS


@pytest.fixture(scope="module")
def top_term(demo):
    return demo.sql("from forecast join term_clusters using (term) order by expected_clicks desc limit 1").row(
        0, named=True
    )


def test_known_terms_get_their_forecast_in_the_order_asked(demo):
    forecast = demo.sql("select term, ctr, ctr_low, ctr_high from forecast order by term desc")
    assert demo.predict(forecast["term"]).select(forecast.columns).equals(forecast)


def test_text_is_cleaned_but_echoed_as_given(demo, top_term):
    requested = [f"  {top_term['term'].upper()} ", top_term["term"]]
    assert demo.predict(requested).select("term", "ctr", "known").rows() == [
        (each, top_term["ctr"], True) for each in requested
    ]


def test_unseen_term_is_placed_beside_its_neighbours(demo, top_term):
    row = demo.predict(top_term["term"] + " zzyzx", explain=True).row(0, named=True)
    assert (row["known"], row["basis"], row["share_own"]) == (False, "cluster", 0)
    assert top_term["term"] in row["neighbours"]
    assert row["level3"] == demo.predict(top_term["term"], explain=True)["level3"].item()
    assert row["ctr_high"] / row["ctr_low"] > top_term["ctr_high"] / top_term["ctr_low"]


def test_unseen_term_goes_only_as_deep_as_its_words_decide(demo, top_term):
    broad, narrow = demo.predict([top_term["term"].split()[-1], top_term["term"] + " zzyzx"], explain=True).to_dicts()
    assert (broad["level1"], broad["level2"], broad["share_level1"], broad["share_level2"]) == (None, None, 0, 0)
    assert broad["cluster"] == broad["level3"] == narrow["level3"]
    assert narrow["level1"] is not None
    assert broad["ctr_high"] / broad["ctr_low"] > narrow["ctr_high"] / narrow["ctr_low"]


def test_text_that_matches_nothing_gets_the_overall_rate_and_says_so(demo, cli):
    overall = demo.sql("select sum(clicks) / sum(impressions) from term_weeks").item()
    assert demo.predict("qqqq")["ctr"].item() == pytest.approx(overall, rel=0.01)
    outcome = cli("-C", demo.root, "predict", "qqqq")
    assert "the overall rate" in outcome.out
    assert "1 term matched nothing" in outcome.err


@settings(max_examples=5)
@given(st.lists(st.text(st.characters(categories=["L", "N", "P"]), min_size=1).map("a{}".format), min_size=1))
def test_any_text_gets_a_rate_whose_shares_sum_to_one(demo, top_term, texts):
    rows = demo.predict([*texts, top_term["term"]], explain=True)
    assert rows["term"].to_list()[:-1] == texts
    assert rows["ctr"].is_between(rows["ctr_low"], rows["ctr_high"]).all()
    assert rows.select(pl.sum_horizontal("^share_.*$")).to_series().to_list() == pytest.approx([1] * len(rows))
    assert rows["share_own"][-1] > 0.9


def test_explain_names_the_ancestors(demo, top_term, cli):
    label = demo.sql("select label from clusters where level = 4 and cluster = ?", [top_term["level4"]]).item()
    assert f"level 4: {label}" in cli("-C", demo.root, "predict", top_term["term"], "--explain").out


def test_position_scales_the_rate_by_its_bias(demo, top_term):
    bias = demo.sql("select bias from position_bias where position = 3").item()
    assert demo.predict(top_term["term"], position=3)["ctr"].item() == pytest.approx(top_term["ctr"] * bias)
    with pytest.raises(CtrwhError, match="Known: 1, 2, 3, 4, 5"):
        demo.predict("x", position=9)


def test_papers_methods_come_from_the_last_week(demo, top_term):
    known, unseen = demo.predict([top_term["term"], "qqqq"], methods=True).select(METHOD_COLUMNS).rows()
    last = demo.sql("from term_weeks where week = (select max(week) from weeks)")
    own = last.filter(term=top_term["term"])
    assert known[5] == pytest.approx(own["clicks"].item() / own["impressions"].item())
    assert unseen == pytest.approx([last["clicks"].sum() / last["impressions"].sum()] * 10)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("terms.txt", '\ufeffone, "two"\r\n\r\n007\r\n'),
        ("terms.csv", 'id,Term\n1,"one, ""two"""\n2,007\n'),
        ("terms.tsv", 'keyword\tid\n"one, ""two"""\t1\n007\t2\n'),
        ("utf-16.txt", '\ufeffone, "two"\r\n007'),
        ("terms.parquet", None),
    ],
)
def test_terms_are_read_from_files(demo, cli, tmp_path, name, content):
    if content:
        (tmp_path / name).write_bytes(content.encode("utf-16-le" if "16" in name else "utf-8"))
    else:
        pl.DataFrame({"term": ['one, "two"', "007"]}).write_parquet(tmp_path / name)
    out = cli("-C", demo.root, "predict", "--file", tmp_path / name, "--format", "csv").out
    assert [row["term"] for row in csv.DictReader(io.StringIO(out))] == ['one, "two"', "007"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"\n \n", "holds no terms"),
        ("a.txt", b"x" * 10_001, "10,000"),
        ("a.csv", b"a,b\n1,2\n", "no column for term"),
    ],
    ids=["blank", "too long", "no column"],
)
def test_bad_files_are_refused(demo, cli, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    outcome = cli("-C", demo.root, "predict", "--file", tmp_path / name)
    assert (outcome.code, outcome.out) == (1, "")
    assert message in outcome.err


@pytest.mark.parametrize("name", ["missing.txt", "missing.csv"])
def test_missing_file_gets_no_advice_on_its_format(demo, cli, name):
    assert cli("-C", demo.root, "predict", "--file", name).err.endswith(f"There is no file {name}.\n")


@pytest.mark.parametrize("args", [[], [" "], ["x", "--position", "0"]])
def test_usage_errors_exit_with_2(demo, cli, args):
    assert cli("-C", demo.root, "predict", *args).code == 2


def test_command_imports_no_large_library(demo):
    code = (
        "import sys; from ctrwh.cli import main; main(['-C', sys.argv[1], 'predict', 'red qqqq', '--format', 'csv']);"
        "print(sorted({'numpy', 'polars', 'pyarrow', 'sqlglot'} & set(sys.modules)))"
    )
    out = subprocess.run([sys.executable, "-c", code, demo.root], capture_output=True, text=True, check=True).stdout
    assert out.splitlines()[-1] == "[]"


def test_partial_build_names_the_remedy_and_undated_rows_give_no_week(warehouse, cli):
    warehouse.load(pl.DataFrame({"term": ["red boots", "red hats"], "impressions": [90, 70], "clicks": [9, 0]}))
    warehouse.build(["position_bias"], skip_checks=True)
    assert "Run `ctrwh build`" in cli("predict", "red boots").err
    warehouse.build(skip_checks=True)
    assert cli("predict", "red boots", "--methods", "--position", "2").code == 2
    outcome = cli("predict", "red boots", "red", "--methods")
    assert "its own history" in outcome.out
    assert "Rates are from undated rows" in outcome.err
    assert "A backtest needs a complete week" in cli("backtest").err


def test_frames_of_any_library_are_read(demo, top_term):
    frame = pl.DataFrame({"term": [top_term["term"], "qqqq"]})
    expected = demo.predict(frame["term"].to_list())
    for data in (frame, frame.to_pandas(), frame.to_arrow(), duckdb.connect().from_arrow(frame.to_arrow())):
        assert demo.predict(data).equals(expected)


def test_backtest_prints_forecasts_beside_the_naive_ones(demo, cli):
    outcome = cli("-C", demo.root, "backtest", "--weeks", "2")
    assert re.search(r"Over 2 weeks, the RMSE was 0\.\d\d times the naive forecast's", outcome.out)
    assert 85 <= int(re.search(r"interval held (\d+)%", outcome.out)[1]) <= 98
    rows = list(csv.DictReader(io.StringIO(cli("-C", demo.root, "backtest", "--format", "csv").out)))
    assert len(rows) == demo.sql("select count(*) - 1 from weeks").item()
    assert cli("-C", demo.root, "backtest", "--weeks", "0").code == 2
