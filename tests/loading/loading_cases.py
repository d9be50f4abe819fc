"""Small files to load, and queries for what became of them."""

import pytest

from ctrwh.readers import InvalidFileError

HEADER = "date,term,impressions,clicks"
IMPRESSIONS_BY_DAY = "select day(period_start), sum(impressions) from performance group by all order by all"


def write_file(warehouse, name, *lines):
    path = warehouse.root / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())
    return path


def load_lines(warehouse, *lines, name=None, **options):
    name = name or f"file-{len(warehouse.project.read_store().loads) + 1}.csv"
    return warehouse.load(write_file(warehouse, name, *lines), **options)[0]


def get_refusal(warehouse, *lines, **options):
    """Return the message with which a file is refused, having asserted that nothing of it was stored."""
    files_before = read_data_files(warehouse)
    with pytest.raises(InvalidFileError) as caught:
        load_lines(warehouse, *lines, name="refused.csv", **options)
    assert read_data_files(warehouse) == files_before
    return str(caught.value)


def read_data_files(warehouse):
    """Return the records of the loads, and the content of every stored file."""
    paths = (warehouse.root / "data").rglob("*.parquet")
    return warehouse.project.read_store().loads, {path: path.read_bytes() for path in paths}


def build_and_query(warehouse, query, tables=("performance",)):
    warehouse.build(tables, skip_checks=True)
    return warehouse.sql(query).rows()


def sum_impressions(warehouse):
    return build_and_query(warehouse, "select sum(impressions) from performance")[0][0]


def make_daily_lines(first_day, last_day, impressions):
    """One term on the days of February 2026 from `first_day` to `last_day`. The 2nd is a Monday."""
    return [HEADER, *(f"2026-02-{day:02},boots,{impressions},0" for day in range(first_day, last_day + 1))]


def make_titled_lines(*rows, period="2026-02-02 - 2026-02-08", header="Search term,Campaign,Impr.,Clicks"):
    """A Google Ads download that only its title dates."""
    return ["Search terms report", period, header, *rows]
