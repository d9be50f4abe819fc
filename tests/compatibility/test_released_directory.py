"""A directory that ctrwh 0.1.0 wrote opens whole. write_release_fixture.py says what is in it."""

import json
import shutil

import pytest
from write_release_fixture import FIXTURE_DIRECTORY, format_mapped_export

import ctrwh

EXPECTED_ROWS = json.loads((FIXTURE_DIRECTORY / "expected.json").read_bytes())


@pytest.fixture
def stored_warehouse(tmp_path):
    return ctrwh.open(shutil.copytree(FIXTURE_DIRECTORY, tmp_path / "shop"))


def fetch_impressions(warehouse, condition):
    warehouse.build(["performance"], skip_checks=True)
    return warehouse.sql(f"select sum(impressions) from performance where {condition}").item()


@pytest.mark.parametrize("name", sorted(EXPECTED_ROWS.keys() - {"issued_forecasts"}))
def test_table_has_the_released_rows(upgraded, name):
    assert upgraded.rows[name] == EXPECTED_ROWS[name] != []


def test_issued_forecasts_are_kept(upgraded):
    expected_rows = EXPECTED_ROWS["issued_forecasts"]
    assert upgraded.rows["issued_forecasts"][: len(expected_rows)] == expected_rows != []


def test_inbox_files_keep_their_outcomes(upgraded):
    first, second = upgraded.results  # The first may read a file again, under its old load_id, for new columns.
    assert (first.exit_code, len(upgraded.rows["loads"]), second.loaded, second.published) == (0, 9, [], False)
    assert list(second.set_aside) == ["inbox/notes.csv"]


def test_only_the_pending_report_is_sent(upgraded):
    subjects = [text.splitlines()[0] for text in upgraded.texts]
    subjects = [subject for subject in subjects if "no new data" not in subject]  # That depends on today's date.
    assert subjects == ["[ctrwh shop] Report for the week of 2026-12-28"]
    assert (upgraded.warehouse.root / "reports/2026-12-28.html").exists()


def test_column_map_is_remembered(stored_warehouse, tmp_path):
    (tmp_path / "later.csv").write_text(format_mapped_export(4))
    stored_warehouse.load(tmp_path / "later.csv", source="partner")
    assert fetch_impressions(stored_warehouse, "source = 'partner' and week = '2026-12-21'") == 518


def test_unloading_restores_the_replaced_load(stored_warehouse):
    stored_warehouse.unload(8)
    assert fetch_impressions(stored_warehouse, "week = '2026-12-21'") == 18_917
