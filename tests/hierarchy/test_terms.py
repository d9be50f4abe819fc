"""The table `terms`. All data is synthetic."""

import polars as pl
from hierarchy_cases import load_rows, make_week


def test_terms_follow_weeks_that_are_added_earlier_later_and_withdrawn(warehouse):
    def get_terms():
        warehouse.build(["terms"], skip_checks=True)
        return "".join(warehouse.sql("select term from terms order by term")["term"])

    load_rows(warehouse, pl.concat([make_week(["a", "b"], 1), make_week(["b", "c"], 2)]))
    assert get_terms() == "abc"
    load_rows(warehouse, make_week(["a", "d"], 3))
    assert get_terms() == "abcd"
    load_rows(warehouse, make_week(["c", "e"], 0))
    assert get_terms() == "abcde"
    warehouse.unload("3")
    assert get_terms() == "abcd"
    warehouse.unload("2")
    assert get_terms() == "abc"
