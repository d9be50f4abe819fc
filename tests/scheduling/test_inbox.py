"""Which files a run loads, leaves for later, or sets aside."""

import gzip
import os
import sys
import time
from types import SimpleNamespace

import pytest

import ctrwh
from ctrwh import loading
from ctrwh.scheduling import inbox, ingestion


def rewrite_file(path):
    """Give `path` new times and the same content, as a checkout does."""
    path.write_bytes(path.read_bytes())
    os.utime(path, ns=(time.time_ns(), path.stat().st_mtime_ns + 1000))


def test_refused_file_is_set_aside_until_its_content_changes(account, webhook):
    account.add_export(0)
    path = account.add_export(1, clicks=-1)
    first = account.run(after_week=1)
    assert first.exit_code == 1 and "line 2" in first.refused["inbox/week-1.csv"] and account.fetch_clicks() == 100
    rewrite_file(path)
    second = account.run(after_week=1)
    assert (second.exit_code, second.refused, list(second.set_aside)) == (0, {}, ["inbox/week-1.csv"])
    assert webhook.pop_subjects() == ["1 file refused", "Report for the week of 2026-01-05"]
    account.add_export(1, clicks=-2)
    assert account.run(after_week=1).exit_code == 1
    account.add_export(1)
    corrected = account.run(after_week=1)
    assert (corrected.exit_code, corrected.set_aside, account.fetch_clicks()) == (0, {}, 200)


def test_refused_file_is_resolved_by_loading_it_with_an_option(account):
    path = account.inbox / "custom.csv"
    path.write_text(account.format_export(0).replace("term", "wording"))
    assert account.run(after_week=0).exit_code == 1
    ctrwh.open(account.root).load(path, map={"term": "wording"})
    result = account.run(after_week=0)
    assert (result.exit_code, result.set_aside, account.fetch_clicks()) == (0, {}, 100)


def test_loader_crash_affects_only_its_file_and_is_retried(account, monkeypatch):
    load_files = loading.load_files

    def load_or_crash(project, *paths, **options):
        assert all(path.name != "week-1.csv" for path in paths), "out of memory"
        return load_files(project, *paths, **options)

    account.add_export(0)
    account.add_export(1)
    with monkeypatch.context() as patch:
        patch.setattr(loading, "load_files", load_or_crash)
        assert "out of memory" in account.run(after_week=1).refused["inbox/week-1.csv"]
    assert account.fetch_clicks() == 100 and account.run(after_week=1).loaded == ["inbox/week-1.csv"]


@pytest.mark.parametrize(
    ("name", "compress", "end_index"),
    [("a.csv", bytes, -7), ("a.csv", bytes, 0), ("a.csv.gz", gzip.compress, -20), ("a.csv.crdownload", bytes, None)],
)
def test_partial_copy_is_left_for_the_next_run(account, name, compress, end_index):
    content = compress(account.format_export(0).encode())
    (account.inbox / name).write_bytes(content[:end_index])
    first = account.run(after_week=0)
    assert (first.exit_code, first.waiting, first.loaded) == (0, [f"inbox/{name}"], [])
    (account.inbox / name).unlink()
    (account.inbox / name.removesuffix(".crdownload")).write_bytes(content)
    assert account.run(after_week=0).waiting == [] and account.fetch_clicks() == 100


def test_stalled_copy_is_refused_even_if_its_times_are_always_new(account, monkeypatch):
    path = account.inbox / "a.csv"
    path.write_text(account.format_export(0)[:-7])
    with monkeypatch.context() as patch:
        patch.setattr(ingestion, "time", SimpleNamespace(time=lambda: time.time() - 3601))
        assert account.run(after_week=0).waiting == ["inbox/a.csv"]
    rewrite_file(path)
    assert list(account.run(after_week=0).refused) == ["inbox/a.csv"]


def test_file_that_grows_during_the_settle_time_is_left(account, monkeypatch):
    account.add_export(0)
    clock = SimpleNamespace(time=time.time, sleep=lambda _: account.add_export(0, 1, name="week-0.csv"))
    monkeypatch.setattr(inbox, "time", clock)
    assert account.run(after_week=1).waiting == ["inbox/week-0.csv"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs file leases")
def test_file_that_is_open_for_writing_is_left(account):
    with account.add_export(0).open("a"):
        assert account.run(after_week=0).waiting == ["inbox/week-0.csv"]


def test_directory_that_spark_is_writing_is_left(account):
    account.add_export(0, name="logs/part-0.csv")
    (account.inbox / "logs/_temporary").mkdir()
    assert account.run(after_week=0).waiting == ["inbox/logs"]


def test_complete_file_replaces_partial_copy(account):
    path = account.add_export(0, terms=["red shoes"])
    account.run(after_week=0)
    path.write_text(account.format_export(0))
    assert account.run(after_week=0).exit_code == 0 and account.fetch_clicks() == 100


def test_subdirectories_are_sources_and_system_files_are_ignored(account):
    account.add_export(0, name="google/a.csv")
    account.add_export(0, name="bing/a.csv", clicks=10)
    (account.inbox / "bing/archive").mkdir()
    for name in (".DS_Store", "~$a.xlsx", "desktop.ini", "google/Thumbs.db", "bing/archive/Desktop.ini", "README.md"):
        (account.inbox / name).write_text("not data")
    result = account.run(after_week=0)
    assert (result.exit_code, result.waiting) == (0, [])
    sources = ctrwh.open(account.root).sql("select distinct source from performance")["source"]
    assert sorted(sources) == ["bing", "google"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_undecodable_file_name_stops_nothing(account, webhook, cli):
    (account.inbox / os.fsdecode(b"bad \xff.csv")).write_text("colour,size\nred,9\n")
    account.add_export(0)
    assert len(account.run(after_week=0).refused) == 1 and len(webhook.payloads) == 2
    assert account.fetch_clicks() == 100 and cli("run").code == 0


def test_known_files_are_not_read_again_and_unloaded_ones_stay_out(account, monkeypatch):
    account.add_export(0)
    path = account.add_export(1)
    account.run(after_week=1)
    ctrwh.open(account.root).unload(path)
    path.rename(path.with_name("renamed.csv"))
    assert account.run(after_week=1).loaded == [] and account.fetch_clicks() == 100
    monkeypatch.setattr(loading, "load_files", None)
    assert account.run(after_week=1).exit_code == 0


def test_named_files_and_patterns_are_loaded(account, cli, tmp_path):
    assert "Put exports in inbox/" in (empty := cli("run")).out and empty.code == 0
    assert "nowhere.csv" in (missing := cli("run", "nowhere.csv")).err and missing.code == 1
    for index in (0, 1):
        (tmp_path / f"{index}.csv").write_text(account.format_export(index))
    assert "Wrote reports/2026-01-12.html" in cli("run", tmp_path / "*.csv").out and account.fetch_clicks() == 200
    assert "already loaded" in cli("run", tmp_path / "0.csv").err
