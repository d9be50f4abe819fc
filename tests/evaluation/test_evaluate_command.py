import json

import polars as pl
import pytest
from evaluation_cases import build_warehouse, get_week, load_rows, make_account
from polars.testing import assert_frame_equal
from scipy import stats

from ctrwh.cli.evaluate_text import describe_best_method

ROWS, TREE = make_account(weeks=5)
OBSERVED = ROWS.filter(position=1).select("week", "term", predicted_ctr=pl.col("clicks") / pl.col("impressions"))


@pytest.fixture(scope="module")
def ranked(tmp_path_factory):
    hindsight = OBSERVED.with_columns(method_name=pl.lit("hindsight"))
    # Its deviance is low only because it predicts the smallest terms alone.
    small = ROWS.filter(pl.col("impressions") < 4, position=1).select(
        "week", "term", predicted_ctr=0.3, method_name=pl.lit("pooled")
    )
    return build_warehouse(tmp_path_factory.mktemp("ranked") / "w", ROWS, TREE, pl.concat([hindsight, small]))


def test_loaded_predictions_are_ranked_with_the_rest(ranked):
    rows = {row["method"]: row for row in ranked.evaluate("all").iter_rows(named=True)}
    assert (rows[12]["name"], rows[12]["rank"], rows[12]["coverage"]) == ("hindsight", 1, 1)
    assert rows[13]["coverage"] < 0.5
    assert rows[13]["rank"] > rows[11]["rank"]
    counts = dict(ranked.sql("select method, count(*) from predictions group by 1").rows())
    assert counts == {method: row["term_weeks"] for method, row in rows.items()}


def test_a_partial_method_is_compared_with_each_method_on_its_own_term_weeks(ranked):
    expected = ranked.sql(
        "select method, avg(poisson_deviance(predicted_ctr, impressions, clicks)) as deviance, count(*) as term_weeks"
        " from predictions semi join (from predictions where method = 13) using (week, term) group by method"
    )
    compared = ranked.evaluate("all", method="pooled")  # The added method hides the built-in one of that name.
    assert set(compared["versus"]) == {13} and compared["deviance"].round(9).is_sorted()
    assert_frame_equal(compared.select(expected.columns), expected, check_row_order=False)
    assert ranked.evaluate("all", method=11).equals(ranked.evaluate("all"))


def test_a_partial_method_that_beats_only_the_reference_is_not_ranked_first(tmp_path):
    # "head" doubles its CTR each week, so its own last rate beats the reference, and a lagging method lies between.
    rows = pl.DataFrame(
        [
            (get_week(index), term, 10_000, 200 * 2**index if term == "head" else 10)
            for index in range(3)
            for term in ("head", "other", "alone")
        ],
        schema=["week", "term", "impressions", "clicks"],
        orient="row",
    )
    lagging = rows.filter(term="head").select(
        "week", "term", predicted_ctr=0.45 * pl.col("clicks") / 10_000, method_name=pl.lit("lagging")
    )
    tree = pl.DataFrame(
        {"term": ["head", "other", "alone"], **{f"level{level}": ["a", "a", "b"] for level in (1, 2, 3, 4)}}
    )
    warehouse = build_warehouse(tmp_path, rows, tree, lagging, settings={"pooled.enabled": False})
    first, second = warehouse.evaluate("all").head(2).to_dicts()
    assert (first["method"], second["name"]) == (6, "lagging") and second["difference"] < first["difference"]


def test_a_method_keeps_its_number_when_others_come_and_go(tmp_path):
    def load_method(name):
        load_rows(warehouse, OBSERVED.with_columns(method_name=pl.lit(name)))

    def get_numbers(**options):
        warehouse.build(["methods"], skip_checks=True, **options)
        return dict(warehouse.sql("select name, method from methods where origin = 'file'").rows())

    warehouse = build_warehouse(tmp_path, ROWS, tables=["methods"])
    load_method("zeta")
    assert get_numbers() == {"zeta": 12}
    load_method("alpha")
    assert get_numbers() == {"zeta": 12, "alpha": 13}
    warehouse.unload("2")
    load_method("beta")
    assert get_numbers(full=True) == {"alpha": 13, "beta": 14}


def test_a_model_is_scored_as_a_method_and_one_that_matches_no_row_is_named(warehouse, cli):
    (warehouse.root / "sql").mkdir()
    for name, days in (("last_rate", 7), ("off_by_a_day", 8)):
        (warehouse.root / f"sql/{name}.sql").write_text(
            f"-- method: {name}\n"
            f"select week + {days} as week, upper(term) as term, ctr as predicted_ctr from term_weeks"
        )
    build_warehouse(warehouse.root, ROWS, TREE, tables=["method_ranking"], settings={"pooled.enabled": False})
    same_rates = warehouse.evaluate("B3", "last_rate").row(by_predicate=pl.col("method") == 6, named=True)
    assert same_rates["difference"] == pytest.approx(0) and same_rates["term_weeks"] > 10
    assert "The method off_by_a_day is not scored" in cli("evaluate").out


def test_an_unknown_method_is_an_error(ranked, cli):
    outcome = cli("-C", ranked.root, "evaluate", "--method", "hindsite")
    assert outcome.code == 2 and "Did you mean hindsight?" in outcome.err


def test_the_interval_is_students_across_weeks(ranked):
    weekly = ranked.sql(
        "select count(*) / 2 as terms,"
        " sum(poisson_deviance(predicted_ctr, impressions, clicks) * if(method = 6, 1, -1))"
        " as gap from predictions where method in (6, 11) group by week"
    )
    mean = weekly["gap"].sum() / weekly["terms"].sum()
    linearised = mean + (weekly["gap"] - mean * weekly["terms"]) / weekly["terms"].mean()
    interval = stats.ttest_1samp(linearised, 0).confidence_interval(0.9)
    row = ranked.evaluate("all").row(by_predicate=pl.col("method") == 6, named=True)
    assert (row["difference_low"], row["difference"], row["difference_high"]) == pytest.approx(
        (interval.low, mean, interval.high), rel=0.01
    )


def test_the_command_says_which_to_trust_and_why_not_the_papers_error(ranked, cli):
    out = cli("-C", ranked.root, "evaluate").out
    assert "all (all terms): method 12 (hindsight), ahead of method 11" in out
    assert "rewards guessing low" in out
    assert "Method 13 (pooled) covers" in out and "Best on those: method 12 (hindsight), ahead of method 13" in out
    rows = json.loads(cli("-C", ranked.root, "evaluate", "--bucket", "B2", "--format", "json").out)
    assert [(row["bucket"], row["rank"]) for row in rows] == [("B2", rank) for rank in range(1, 15)]


@pytest.mark.parametrize(
    ("weeks", "expected_message"), [(1, "Nothing can be scored yet"), (2, "in the one week scored")]
)
def test_with_too_few_weeks(warehouse, cli, weeks, expected_message):
    build_warehouse(warehouse.root, ROWS.filter(pl.col("week") < get_week(weeks)), TREE, tables=["method_ranking"])
    assert expected_message in cli("evaluate").out


def test_with_no_clicks_nothing_is_recommended(warehouse, cli):
    build_warehouse(warehouse.root, ROWS.with_columns(clicks=0), TREE, tables=["method_ranking"])
    assert cli("evaluate").out.startswith("Nothing can be ranked yet")


def test_a_tie_is_not_called_a_lead():
    tie = {"versus": 11, "difference": 0, "difference_low": 0, "difference_high": 0}
    ranked = [tie | {"method": 1, "name": "overall"}, tie | {"method": 11, "name": "pooled"}]
    assert describe_best_method(ranked) == "method 1 (overall), level with method 11."
