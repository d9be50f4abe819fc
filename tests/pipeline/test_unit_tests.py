"""`ctrwh test`."""

import shutil
from pathlib import Path

import pytest

MODEL = "select campaign, sum(clicks) as clicks, rate(sum(clicks), sum(impressions)) as ctr from performance group by 1"
TEST = """
sums:
  model: campaigns
  inputs:
    performance:
      - {week: 2026-03-02, campaign: shoes, impressions: 10, clicks: 1}
      - {week: "2026-03-09", campaign: shoes, impressions: 20, clicks: 1}
      - {campaign: 007, impressions: 5, clicks: 0}
  expected:
    - {campaign: 007, clicks: 0}
    - {campaign: shoes, clicks: 2, ctr: 0.06666667}
"""


@pytest.fixture
def run_test(warehouse, cli, add_model):
    def run_yaml(text, *arguments):
        (warehouse.root / "tests").mkdir(exist_ok=True)
        (warehouse.root / "tests/campaigns.yml").write_text(text)
        return cli("test", *arguments)

    add_model("campaigns", MODEL)
    return run_yaml


def test_a_model_is_tested_with_no_data_and_no_build(run_test):
    outcome = run_test(TEST, "campaigns")
    assert (outcome.code, outcome.out) == (0, "1 passed, 0 failed.\n")


def test_a_model_is_tested_through_the_models_between_it_and_the_inputs(run_test, add_model):
    add_model("totals", "select sum(clicks) as clicks, any_value(keep_builds) as kept from campaigns, settings")
    text = TEST.replace("model: campaigns", "model: totals").partition("  expected")[0]
    assert run_test(text + "  settings: {keep_builds: 9}\n  expected: [{clicks: 2, kept: 9}]").code == 0


def test_a_failure_shows_the_rows_and_the_columns_that_differ(run_test):
    outcome = run_test(TEST.replace("clicks: 2", "clicks: 3"))
    assert outcome.code == 1
    expected, actual = (
        next(line.split() for line in outcome.out.splitlines() if line.startswith(label))
        for label in ("expected", "actual")
    )
    assert expected[1:3] == ["shoes", "3"]
    assert actual[1:3] + actual[4:] == ["shoes", "2", "clicks"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    - {campaign: 007, clicks: 0}\n", "", "extra row"),
        ("model: campaigns", "model: campaign", "Did you mean campaigns?"),
        ("performance:", "performanse:", "Did you mean performance?"),
        ("impressions: 10", "impresions: 10", "Did you mean impressions?"),
        ("impressions: 10", "impressions: many", "many"),
        ("ctr: 0.0", "cr: 0.0", "Did you mean ctr?"),
        ("expected:", "expect:", "unknown field `expect`"),
        ("sums:", "sums: [", "must be YAML"),
    ],
)
def test_a_mistake_in_a_test_is_named(run_test, old, new, message):
    outcome = run_test(TEST.replace(old, new))
    assert outcome.code == 1
    assert message in outcome.out + outcome.err


def test_the_unit_tests_of_built_in_models_pass(warehouse):
    shutil.copytree(Path(__file__).parents[1] / "models", warehouse.root / "tests")
    results = warehouse.test()
    assert len(results) >= 2
    assert [result for result in results if not result.passed] == []
