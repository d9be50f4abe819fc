"""The suites in a user's checks/."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml
from check_cases import get_week, load_rows, make_rows, read_results, write_file

import ctrwh
from ctrwh.checks.protocol import QUERY_ARGUMENT
from ctrwh.checks.queries import is_row_filter
from ctrwh.checks.suites import Check
from ctrwh.core.files import get_resource_directory

# Each expectation, with arguments that hold and a change to them that does not.
EXPECTATIONS = {
    "expect_column_values_to_be_between": ({"column": "clicks", "max_value": 50}, {"max_value": 49}),
    "ExpectColumnValuesToNotBeNull": ({"column": "term"}, {"column": "campaign"}),
    "expect_column_values_to_be_in_set": ({"column": "source", "value_set": ["default"]}, {"value_set": ["x"]}),
    "expect_column_values_to_match_regex": ({"column": "term", "regex": "s$"}, {"regex": "^red"}),
    "expect_column_values_to_not_match_regex": ({"column": "term", "regex": r"\d"}, {"regex": "hat"}),
    "expect_column_values_to_match_like_pattern": ({"column": "term", "like_pattern": "% %"}, {"like_pattern": "r%"}),
    "expect_column_value_lengths_to_be_between": ({"column": "term", "max_value": 9}, {"max_value": 8}),
    "expect_column_values_to_be_unique": ({"column": "campaign"}, {"column": "term"}),
    "expect_compound_columns_to_be_unique": ({"column_list": ["week", "term"]}, {"column_list": ["source", "term"]}),
    "expect_column_pair_values_a_to_be_greater_than_b": (
        {"column_A": "impressions", "column_B": "clicks"},
        {"column_A": "load_id"},
    ),
    "expect_column_sum_to_be_between": ({"column": "clicks", "min_value": 600}, {"min_value": 601}),
    "expect_column_mean_to_be_between": ({"column": "clicks", "max_value": 50}, {"max_value": 49}),
    "expect_column_median_to_be_between": ({"column": "clicks", "max_value": 50}, {"max_value": 49}),
    "expect_column_stdev_to_be_between": ({"column": "clicks", "min_value": 0}, {"min_value": 1}),
    "expect_column_max_to_be_between": ({"column": "week", "min_value": get_week(5)}, {"min_value": get_week(6)}),
    "expect_column_quantile_values_to_be_between": (
        {"column": "clicks", "quantile_ranges": {"quantiles": [0.5], "value_ranges": [[50, 60]]}},
        {"column": "impressions"},
    ),
    "expect_column_distinct_values_to_contain_set": (
        {"column": "term", "value_set": ["red shoes"]},
        {"value_set": ["x"]},
    ),
    "expect_column_unique_value_count_to_be_between": ({"column": "term", "max_value": 2}, {"max_value": 1}),
    "expect_column_values_to_be_of_type": ({"column": "clicks", "type_": "BIGINT"}, {"type_": "VARCHAR"}),
    "expect_column_to_exist": ({"column": "term"}, {"column": "colour"}),
    "expect_table_row_count_to_equal": ({"value": 12}, {"value": 13}),
    "expect_column_values_to_not_be_in_set": (
        {"column": "term", "value_set": ["red shoes"], "condition_parser": "great_expectations"}
        | {"row_condition": 'col("clicks") > 50'},
        {"row_condition": 'col("clicks") > 49'},
    ),
    "unexpected_rows_expectation": (
        {QUERY_ARGUMENT: "select * from {batch} where term = 'a:b {{c}} ? 5%';"},
        {QUERY_ARGUMENT: "select term::varchar as term from {batch} -- every row"},
    ),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    warehouse = ctrwh.open(tmp_path_factory.mktemp("built"))
    load_rows(warehouse, make_rows())
    warehouse.build(["performance"], skip_checks=True)
    return warehouse


@pytest.fixture
def warehouse(built, tmp_path):
    return ctrwh.open(shutil.copytree(built.root, tmp_path / "project", symlinks=True))


def dump_suite(*expectations, **keys):
    return yaml.safe_dump({"name": "performance", "expectations": list(expectations), **keys})


def make_query_check(sql, **keys):
    return {"type": "unexpected_rows_expectation", "kwargs": {QUERY_ARGUMENT: sql}, "meta": {"name": "mine"}, **keys}


@pytest.mark.filterwarnings("ignore:.*condition.*:DeprecationWarning")
def test_great_expectations_own_expectations_pass_and_fail_as_they_should(warehouse):
    entries = [
        {"type": kind, "kwargs": arguments, "meta": {"name": f"{kind} {holds}"}}
        for kind, (good, change) in EXPECTATIONS.items()
        for holds, arguments in ((True, good), (False, good | change))
    ]
    write_file(warehouse, "checks/mine.yml", dump_suite(*entries))
    results = [row for row in warehouse.check().to_dicts() if " " in row["check"]]
    assert len(results) == len(entries)
    wrong = [row for row in results if row["crashed"] or not row["check"].endswith(str(row["success"]))]
    assert [(row["check"], row["message"]) for row in wrong] == []
    too_many = next(row for row in results if row["check"] == "expect_column_values_to_be_between False")
    assert too_many["failing_rows"] == 12 and json.loads(too_many["examples"])[0]["clicks"] == 50


def test_the_built_in_suites_are_plain_great_expectations(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspark", None)  # Importing Spark Connect prints warnings.
    import great_expectations as gx

    for path in get_resource_directory("checks").glob("*.yml"):
        written = yaml.safe_load(path.read_text())
        loaded = [expectation.severity.value for expectation in gx.ExpectationSuite(**written).expectations]
        assert loaded == [entry["severity"] for entry in written["expectations"]]


def test_a_built_in_check_can_be_made_critical_replaced_or_switched_off(warehouse, cli):
    load_rows(warehouse, make_rows([6], 1, 2))
    name = {"name": "clicks_above_impressions"}
    write_file(warehouse, "checks/mine.yml", dump_suite({"meta": name, "severity": "Critical"}))
    assert "more clicks than impressions" in (outcome := cli("build", "performance")).err and outcome.code == 1
    write_file(
        warehouse,
        "checks/mine.yml",
        dump_suite(make_query_check("from {batch} where clicks > 2 * impressions", meta=name)),
    )
    assert cli("build", "performance").code == 0 and read_results(warehouse)["clicks_above_impressions"]["success"]
    write_file(warehouse, "checks/mine.yml", dump_suite({"meta": {"name": "unique_grain", "enabled": False}}))
    warehouse.build(["performance"])
    assert read_results(warehouse).keys() == {"negative_counts", "clicks_above_impressions"}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (dump_suite(make_query_check("select colour from {batch}")), "colour"),
        (dump_suite(make_query_check("select from where")), "syntax error"),
        (dump_suite(make_query_check("delete from {batch}")), "one SELECT"),
        (dump_suite(make_query_check("select * from {table}")), "only {batch}"),
        (dump_suite(make_query_check("from {batch} where cast(term as int) > 1")), "convert"),
        (dump_suite(make_query_check("from {batch}"), name="my_checks"), "no table my_checks"),
        (dump_suite({"type": "expect_miracles", "meta": {"name": "mine"}}), "expect_miracles"),
        (
            dump_suite(make_query_check("", type="expect_column_values_to_not_be_null", kwargs={"column": "colour"})),
            "colour",
        ),
        (
            dump_suite(make_query_check("", type="expect_column_values_to_not_be_null", kwargs={"colum": "term"})),
            "colum",
        ),
    ],
    ids=range(9),
)
def test_a_check_that_crashes_fails_and_says_so(warehouse, cli, text, reason):
    write_file(warehouse, "checks/mine.yml", text)
    outcome = cli("build", "performance")
    assert outcome.code == 1
    assert re.search(rf"mine: The check crashed.*{re.escape(reason)}.* checks/mine.yml", outcome.err), outcome.err
    assert warehouse.check().filter(crashed=True)["check"].to_list() == ["mine"]


def test_a_crashed_warning_is_a_failed_warning(warehouse, cli):
    write_file(
        warehouse, "checks/mine.yml", dump_suite(make_query_check("select colour from {batch}", severity="warning"))
    )
    assert "crashed" in (outcome := cli("build", "performance")).err and outcome.code == 0
    assert (read_results(warehouse)["mine"]["success"], read_results(warehouse)["mine"]["crashed"]) == (False, True)


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("expectations:\n  - type: a\n\tkwargs: {}", "line 3: this is not valid YAML"),
        ("- type: a", "expected a mapping"),
        ("expectation: []", "no key 'expectation'"),
        (dump_suite(make_query_check("from {batch}", severity="fatal")), "expectation 1: severity is 'fatal'"),
        (dump_suite({"meta": {"name": "stale", "enabled": False}}), "stale has no `type`"),
        (dump_suite(make_query_check("from {batch}"), make_query_check("from {batch}")), "the name mine is taken"),
    ],
    ids=range(6),
)
def test_a_malformed_suite_is_refused_with_its_location(warehouse, cli, text, expected_message):
    write_file(warehouse, "checks/mine.yml", text)
    outcome = cli("check")
    assert outcome.code == 1 and "checks/mine.yml" in outcome.err and expected_message in outcome.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_suite_saved_on_windows_reads_alike(warehouse, encoding):
    text = "expectations:\n  - {type: expect_table_row_count_to_equal, kwargs: {value: 12}, description: Zwölf}\n"
    (warehouse.root / "checks").mkdir()
    (warehouse.root / "checks" / "Performance.yaml").write_text(text, encoding, newline="\r\n")
    assert warehouse.check().filter(message="Zwölf")["success"].to_list() == [True]


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("select * from {batch} where clicks > 5", True),
        ("select week, term from {batch} where term like '%over%' order by term", True),
        ("select term from {batch}", False),
        ("select week + 7 as week from {batch}", False),
        ("select min(week) as week, term from {batch} group by term having sum(clicks) > 100", False),
        ("select * from {batch} where clicks > (select avg(clicks) from {batch})", False),
        ("select * from {batch} qualify count(*) over (partition by term) > 1", False),
        ("select a.* from {batch} as a, {batch} as b where a.term = b.term", False),
        ("select * from {batch} offset 100", False),
    ],
)
def test_only_a_plain_filter_is_checked_week_by_week(sql, expected):
    assert (
        is_row_filter(Check("mine", "", "performance", "unexpected_rows_expectation", {QUERY_ARGUMENT: sql}))
        == expected
    )


def test_the_examples_in_the_manual_work(warehouse):
    page = (Path(__file__).parents[2] / "docs" / "checks.md").read_text(encoding="utf-8")
    examples = re.findall(r"`(checks/\w+\.yml)`:\n\n```yaml\n(.*?)```", page, re.S)
    assert len(examples) == 2
    for name, text in examples:
        write_file(warehouse, name, text)
    load_rows(
        warehouse, [{"week": get_week(5), "term": "free shoes", "impressions": 9, "clicks": 5, "cost": 80}], add=True
    )
    warehouse.build(["performance", "weeks"])
    results = read_results(warehouse)
    assert "free shoes" in results["costly_clicks"]["message"] and not results["performance_1"]["success"]
    assert results["stale_data"]["severity"] == "critical" and "partial_weeks" not in results
