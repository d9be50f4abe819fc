"""Search Console's zips, workbooks, comparison exports and API rows. All rows are synthetic."""

import json
import zipfile
from datetime import date

import pytest

MEASURES = "Clicks,Impressions,CTR,Position"
EXPORT = {
    "Queries": [f"Top queries,{MEASURES}", "boots,3,30,10%,9.8", "socks,1,20,5%,4"],
    "Pages": [f"Top pages,{MEASURES}", "/boots,7,70,10%,3"],
    "Devices": [f"Device,{MEASURES}", "Mobile,7,70,10%,3"],
    "Chart": [f"Date,{MEASURES}", *(f"2026-02-0{day},1,10,10%,3" for day in range(2, 9))],
    "Filters": ["Filter,Value", "Search type,Web", "Date,Last 7 days"],
}
WEEK = (date(2026, 2, 2), date(2026, 2, 8))


@pytest.fixture
def write_zip(tmp_path):
    def write_zip(tables):
        with zipfile.ZipFile(tmp_path / "site.zip", "w") as archive:
            for name, lines in tables.items():
                archive.writestr(f"{name}.csv", "\n".join(lines))
        return tmp_path / "site.zip"

    return write_zip


@pytest.mark.parametrize("container", ["zip", "workbook", "directory"])
def test_chart_gives_period_and_anonymized_traffic(read_input, write_zip, write_workbook, write_lines, container):
    paths = [write_lines(*lines, name=f"site/{name}.csv") for name, lines in EXPORT.items()]
    path = {"zip": write_zip(EXPORT), "workbook": write_workbook(EXPORT), "directory": paths[0].parent}[container]
    result = read_input(path)
    assert (result.file.stated_period, result.file.notices) == (WEEK, [])
    assert result.select("week, term, impressions, network") == [
        (WEEK[0], "boots", 30, "search"),
        (WEEK[0], "socks", 20, "search"),
    ]
    assert result.select("week, channel, impressions, clicks", aside="hidden") == [(WEEK[0], "organic", 20, 3)]
    assert "position" not in result.columns


def test_filters_give_period_and_dimensions(read_input, write_zip):
    filters = ["Filter,Value", 'Date,"Feb 2, 2026-Feb 8, 2026"', "Device,Mobile", "Country,Germany", "Page,+/shop"]
    result = read_input(write_zip({"Queries": EXPORT["Queries"][:2], "Filters": filters}))
    assert result.select("week, device, country, attributes") == [(WEEK[0], "mobile", "DE", {"Page": "+/shop"})]
    assert result.file.partition_keys == ["Page"]


def create_comparison(first, second):
    names = [f'"{label} {measure}"' for measure in MEASURES.split(",") for label in (first, second)]
    return ",".join(["Top queries", *names]), "boots,10,8,100,80,10%,10%,2.5,2.7"


def test_comparison_gives_rows_for_both_periods(read_lines):
    result = read_lines(*create_comparison("2/9/26 - 2/15/26", "2/2/26 - 2/8/26"), "Total,10,8,100,80,,,,")
    assert result.select("week, impressions, clicks") == [(date(2026, 2, 2), 80, 8), (date(2026, 2, 9), 100, 10)]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [(("Last 28 days", "Previous 28 days"), "have no dates"), (("2/9/26 - 2/15/26", "2/4/26 - 2/10/26"), "overlap")],
)
def test_comparison_that_cannot_be_added_gives_first_period(read_lines, labels, cause):
    result = read_lines(*create_comparison(*labels))
    assert result.select("impressions, clicks") == [(100, 10)]
    assert cause in result.file.notices[0]


def test_ambiguous_comparison_needs_dates_option(get_error):
    assert "--dates" in get_error(*create_comparison("3/1/26 - 3/7/26", "2/1/26 - 2/7/26"))


@pytest.mark.parametrize("order", [(0, 1, 2, 3, 4), (4, 2, 1, 3, 0)])
def test_api_keys_are_identified_by_value(read_lines, order):
    keys = ["2026-02-02", "kit", "deu", "MOBILE", "https://example.com/"]
    row = {"keys": [keys[index] for index in order], "clicks": 1, "impressions": 10.0, "ctr": 0.1, "position": 2.5}
    result = read_lines(json.dumps({"rows": [row]}), json.dumps({"responseAggregationType": "byPage"}))
    assert result.select("source, period_start, term, country, device, ad_group") == [
        ("search_console", date(2026, 2, 2), "kit", "DE", "mobile", "https://example.com/")
    ]


def test_api_metadata_gives_last_complete_day(read_lines):
    row = {"keys": ["2026-02-08", "kite"], "clicks": 1, "impressions": 10, "ctr": 0.1, "position": 2.5}
    result = read_lines(json.dumps({"rows": [row], "metadata": {"firstIncompleteDate": "2026-02-08"}}))
    assert result.file.last_complete_day == date(2026, 2, 7)


def test_api_keys_saved_by_pandas(read_lines):
    result = read_lines("keys,clicks,impressions,ctr,position", "\"['red boots', '2026-02-02']\",1,10,0.1,2.5")
    assert result.select("term, period_start") == [("red boots", date(2026, 2, 2))]


def test_bigquery_export_keeps_search_types_apart(read_lines):
    result = read_lines(
        "data_date,site_url,query,is_anonymized_query,country,search_type,device,impressions,clicks,sum_top_position",
        "2026-02-02,s,boots,false,usa,WEB,DESKTOP,10,1,30",
        "2026-02-02,s,boots,false,usa,IMAGE,DESKTOP,90,0,900",
        "2026-02-02,s,,true,usa,WEB,DESKTOP,5,1,9",
    )
    assert result.select("network, country, impressions") == [("image", "US", 90), ("search", "US", 10)]
    assert result.select("impressions", aside="hidden") == [5]
