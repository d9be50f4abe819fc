"""Small synthetic accounts for the tests of checks."""

import csv
from datetime import date, timedelta

THIS_WEEK = date.today() - timedelta(days=date.today().weekday())


def get_week(number):
    """Week 0 is six weeks before this one, so that week 5 is the last complete week."""
    return THIS_WEEK + timedelta(weeks=number - 6)


def make_rows(weeks=range(6), impressions=1000, clicks=50, **columns):
    return [
        {"week": get_week(number), "term": term, "impressions": impressions, "clicks": clicks, **columns}
        for number in weeks
        for term in ("red shoes", "blue hats")
    ]


def load_rows(warehouse, rows, **options):
    path = warehouse.root / f"export-{len(warehouse.project.read_store().loads) + 1}.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    warehouse.load(path, **options)


def write_file(warehouse, name, text):
    (warehouse.root / name).parent.mkdir(exist_ok=True)
    (warehouse.root / name).write_text(text, encoding="utf-8")


def read_results(warehouse):
    return {row["check"]: row for row in warehouse.sql("from check_results").to_dicts()}
