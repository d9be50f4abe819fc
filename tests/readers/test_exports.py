"""Each platform's files through `load` and a build, untouched and with no option. All files are synthetic."""

import json
from datetime import date
from pathlib import Path

import pytest

EXPORTS = Path(__file__).with_name("exports")
EXPECTED = json.loads((EXPORTS / "expected.json").read_text(encoding="utf-8"))


def query_performance(warehouse, query):
    warehouse.build(["performance"], skip_checks=True)
    return warehouse.sql(query).rows()


@pytest.mark.parametrize("name", EXPECTED)
def test_export_gives_platform_totals(warehouse, name):
    warehouse.load(EXPORTS / name)
    ((impressions, clicks, cost, terms, weeks),) = query_performance(
        warehouse,
        """select sum(impressions), sum(clicks), round(sum(cost), 2), count(distinct term),
            list_sort(list(distinct week::varchar) filter (week is not null)) from performance""",
    )
    actual = {"impressions": impressions, "clicks": clicks, "cost": cost, "terms": terms, "weeks": weeks or []}
    assert actual | {"note": EXPECTED[name]["note"]} == EXPECTED[name]


def test_old_google_download_has_period_in_title(warehouse, write_lines):
    path = write_lines(
        '"Search term report (Feb 2, 2015-Feb 8, 2015)"',
        "Match type,Search term,Campaign,Clicks,Impressions,Avg. CPC,Avg. position",
        "exact,boots,A,1,10,0.50,1.4",
        " --,Other search terms, --,3,30,0.50,2.0",
        "Total, --, --,4,40,0.50,1.8",
    )
    (result,) = warehouse.load(path)
    assert (result.period_start, result.impressions, result.hidden_clicks) == (date(2015, 2, 2), 10, 3)
    assert result.agreement


def test_mapping_and_inferred_grain_survive_between_commands(cli, warehouse, write_lines):
    header = "Date,phrase,impressions,clicks"
    first = write_lines(header, *(f"2026-02-{day:02},boots,10,1" for day in (2, 9, 16)), name="first.csv")
    assert "--map term=COLUMN" in cli("load", first).err
    assert cli("load", first, "--map", "term=phrase").code == 0
    (second,) = warehouse.load(write_lines(header, "2026-02-23,boots,20,2", name="second.csv"))
    assert (second.impressions, second.period_start, second.period_end) == (20, date(2026, 2, 23), date(2026, 3, 1))
