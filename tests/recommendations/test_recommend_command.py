"""`ctrwh recommend`, its file for Google Ads Editor, and the report's section."""

import csv
import io
import json

import polars as pl
import pytest

from ctrwh.core.errors import UsageError
from ctrwh.recommendations.editor import build_editor_file

ACTION = {
    "action": "lower_bid",
    "term": "red shoes",
    "match_type": "phrase",
    "source": "google_ads",
    "platform": "Google Ads",
    "advertiser": "shop",
    "campaign": 'Shoes, "généric"',
    "ad_group": "red",
    "suggested_bid": 0.5,
    "reason": "Why.",
    "evidence": None,
}


@pytest.fixture
def recommend(cli, scenarios):
    return lambda *arguments: cli("-C", scenarios.root, "recommend", *arguments)


def parse_csv(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_table_gives_each_action_with_its_reason_and_the_target(recommend):
    output = recommend("--advertiser", "overlap").out
    assert output.startswith("Recommended: 1 negative keyword")
    assert "Add “pdf” as a negative phrase keyword" in output
    assert "560 clicks cost 560 for no conversions from 2026-03-02 to 2026-03-29. In all ad groups" in output
    assert "The target is a CPA of 10.00." in output


def test_target_option_applies_without_a_build(recommend):
    def list_cuts(*arguments):
        actions = json.loads(recommend("--advertiser", "bids", "--format", "json", *arguments).out)
        return [action["term"] for action in actions if action["action"] == "lower_bid"]

    assert list_cuts() == ["dear widget"]
    assert list_cuts("--target-cpa", 40) == []


def test_csv_holds_only_rows_and_notes_go_to_standard_error(recommend, scenarios):
    outcome = recommend("--format", "csv")
    assert len(parse_csv(outcome.out)) == scenarios.sql("select count(*) from recommendations").item()
    assert "Nothing is recommended for 2 advertisers, because conversions have all but stopped" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--target-cpa", "0"], "must be above 0"),
        (["--target-cpa", "nan"], "must be above 0"),
        (["--target-roas", "inf"], "recommend.target_roas must be"),
        (["--target-cpa", "1", "--target-roas", "1"], "not allowed with"),
        (["--advertiser", "overlop"], "Did you mean overlap?"),
        (["--format", "google-ads-editor"], "--advertiser"),
    ],
)
def test_invalid_options_are_usage_errors(recommend, arguments, message):
    outcome = recommend(*arguments)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_editor_file_has_the_documented_columns(recommend, tmp_path):
    recommend("--advertiser", "overlap", "--format", "google-ads-editor", "-o", tmp_path / "changes.csv")
    row = parse_csv((tmp_path / "changes.csv").read_text(encoding="utf-8-sig"))[0]
    assert row.pop("Comment").startswith("560 clicks")
    assert row == {
        "Campaign": "generic",
        "Ad Group": "first",
        "Keyword": "pdf",
        "Criterion Type": "Negative Phrase",
        "Max CPC": "",
    }


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"source": "second", "platform": "Amazon Ads"}, "another platform"),
        ({"campaign": None}, "Export the report with the Campaign and Ad group columns"),
        ({"ad_group": "14092837465"}, "no campaign or ad group name"),
        ({"match_type": None}, "no match type"),
        ({"campaign": "=1+1"}, "formula"),
    ],
)
def test_editor_file_omits_actions_that_would_create_the_wrong_entity(change, cause):
    file = build_editor_file(pl.DataFrame([ACTION, ACTION | change]))
    assert [list(row.values()) for row in parse_csv(file.text)] == [
        ['Shoes, "généric"', "red", "red shoes", "Phrase", "0.50", "Why."]
    ]
    assert [cause in note for note in file.notes] == [True]


def test_editor_file_refuses_two_accounts():
    with pytest.raises(UsageError, match="2 accounts"):
        build_editor_file(pl.DataFrame([ACTION, ACTION | {"advertiser": "other"}]))


def test_advertiser_report_holds_only_its_own_actions(scenarios):
    page = scenarios.report(advertiser="overlap").page
    assert "Add “pdf” as a negative phrase keyword" in page
    assert not any(text in page for text in ("salary", "horoscope", "dear widget", "water bottle", "advertisers"))
