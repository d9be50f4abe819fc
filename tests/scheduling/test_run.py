"""`ctrwh run`, week after week: what it reports, sends and logs."""

import json
import signal
import threading

import pytest
from loopback_servers import SECRET, Response

import ctrwh
import ctrwh.report
from ctrwh.pipeline.building import build_warehouse
from ctrwh.scheduling import run_log, runner
from ctrwh.scheduling.result import DELIVERY_FAILED_EXIT_CODE

MAX_CLICKS_SUITE = """
expectations:
  - {type: unexpected_rows_expectation, kwargs: {unexpected_rows_query: "select * from {batch} where clicks > 100"}}
"""


def get_modification_times(account):
    paths = [path for path in account.root.rglob("*.*") if path.parent.name != "runs" and path.name != ".ctrwh.lock"]
    return {path: path.stat().st_mtime_ns for path in paths}


def read_summary(account):
    return json.loads((account.root / "runs/last.json").read_bytes())


def read_log(account):
    return (account.root / "runs/run.log").read_text(encoding="utf-8")


def format_subjects(account, *week_indexes):
    return [f"Report for the week of {account.get_week(index)}" for index in week_indexes]


def test_full_run_delivers_the_real_report_once(full_account, cli, start_mail_server, create_tls_context, webhook):
    account, mail_server = full_account, start_mail_server("starttls", create_tls_context())
    options = [word for key, value in mail_server.settings.items() for word in ("--set", f"{key}={value}")]
    account.add_export(0, 1, terms=["<!channel>", "=1+1", "</script>"])
    (account.inbox / "<!here>.csv").write_text("colour,size\nred,9\n")
    account.set_clock(after_week=1)
    first = cli("run", "--json", *options)
    result = json.loads(first.out)
    assert (first.code, result["loaded"], list(result["refused"])) == (1, ["inbox/week-1.csv"], ["inbox/<!here>.csv"])
    assert result["published"] and result["reports"] == ["reports/2026-01-12.html"] and len(result["sent"]) == 4
    assert result == read_summary(account)
    notice, report = mail_server.emails
    assert "inbox/<!here>.csv" in notice.get_content() and "3,000" in report.get_body().get_content()
    assert [part.get_filename() for part in report.iter_attachments()] == ["2026-01-12.html", "2026-01-12.xlsx"]
    assert "&lt;!here&gt;" in webhook.payloads[0]["text"] and "<" not in str(webhook.payloads)

    modification_times = get_modification_times(account)
    second = cli("run", "--quiet", *options)
    assert (second.code, second.out, second.err) == (0, "", "")
    assert len(mail_server.emails) == len(webhook.payloads) == 2
    assert get_modification_times(account) == modification_times
    assert all(text in read_log(account) for text in ("exit 1", "Loaded week-1.csv", "exit 0", "Nothing new"))
    assert not any(SECRET in path.read_text(encoding="utf-8") for path in (account.root / "runs").iterdir())


def test_missed_weeks_are_sent_in_order_but_history_is_not(account, webhook):
    account.add_export(0, 1, 2)
    account.run(after_week=2)
    assert webhook.pop_subjects() == format_subjects(account, 2)
    for index in (5, 3, 4):
        account.add_export(index)
    assert len(account.run(after_week=5).reports) == 3
    assert webhook.pop_subjects() == format_subjects(account, 3, 4, 5)
    account.add_export(6, 7, 8)
    account.run(after_week=8, settings={"run.catch_up_weeks": 1})
    account.run(after_week=8)
    assert webhook.pop_subjects() == format_subjects(account, 8)


def test_restated_week_is_sent_again_only_past_the_revision_share(account, webhook):
    account.add_export(0, clicks=100)
    account.run(after_week=0)
    webhook.pop_subjects()
    account.add_export(0, clicks=101)
    assert account.run(after_week=0, days=1).reports == ["reports/2026-01-05.html"] and webhook.pop_subjects() == []
    account.add_export(0, clicks=120)
    account.run(after_week=0, days=2)
    assert webhook.pop_subjects() == ["Revised report for the week of 2026-01-05"] and account.fetch_clicks() == 240


def test_restatement_replaces_a_report_that_is_still_pending(account, webhook):
    webhook.responses = [Response(404)]
    for clicks in (100, 120):
        account.add_export(0, clicks=clicks)
        account.run(after_week=0)
    assert webhook.pop_subjects() == format_subjects(account, 0)


def test_week_without_data_sends_one_notice_and_no_report(account, webhook):
    account.add_export(0)
    account.run(after_week=0)
    assert not account.run(after_week=0, days=6).overdue and len(webhook.pop_subjects()) == 1
    late = account.run(after_week=1)
    assert (late.overdue, late.exit_code) == (True, 0)
    account.run(after_week=1, days=1)
    assert webhook.pop_subjects() == ["No report: no new data"]
    account.run(after_week=2)
    account.add_export(1, 2)
    account.run(after_week=2, days=1)
    assert webhook.pop_subjects() == ["No report: no new data", *format_subjects(account, 1, 2)]


def test_failed_check_sends_one_notice_until_the_file_is_corrected(account, webhook):
    (account.root / "checks").mkdir()
    (account.root / "checks/performance.yml").write_text(MAX_CLICKS_SUITE)
    account.add_export(0)
    webhook.responses = [Response(404)]
    assert account.run(after_week=0).exit_code == DELIVERY_FAILED_EXIT_CODE
    account.add_export(1, clicks=500)
    for _ in range(2):
        failed = account.run(after_week=1)
        assert (failed.exit_code, failed.failed_checks, failed.build) == (1, ["performance_1"], "000001")
    assert "ctrwh unload" in webhook.payloads[0]["text"]
    assert webhook.pop_subjects() == ["No report: a check failed"] and account.fetch_clicks() == 100
    account.add_export(1)
    assert account.run(after_week=1, days=1).exit_code == 0
    assert webhook.pop_subjects() == format_subjects(account, 0, 1)


def test_only_the_failed_channel_is_tried_again(account, webhook, start_mail_server):
    mail_server = start_mail_server()
    account.add_export(0)
    webhook.responses = [Response(404)]
    first = account.run(after_week=0, settings=mail_server.settings)
    assert (first.exit_code, [failure["channel"] for failure in first.undelivered]) == (3, ["webhook"])
    assert [account.run(after_week=0, settings=mail_server.settings).exit_code for _ in range(2)] == [0, 0]
    assert len(webhook.payloads) == len(mail_server.emails) == 1


def test_unconfirmed_delivery_fails_one_run_only(account, webhook):
    webhook.responses = [Response(504)]
    assert [account.run(after_week=0).exit_code for _ in range(2)] == [DELIVERY_FAILED_EXIT_CODE, 0]
    assert "Not confirmed by webhook" in read_log(account) and len(webhook.requests) == 1


def test_report_that_crashed_is_written_by_the_next_run(account, webhook, monkeypatch):
    account.add_export(0)
    with monkeypatch.context() as patch:
        patch.setattr(ctrwh.report, "write_report", lambda *_: 1 / 0)
        assert account.run(after_week=0).exit_code == 1
    assert "ZeroDivisionError" in read_log(account)
    assert account.run(after_week=0).exit_code == 0
    assert webhook.pop_subjects() == ["No report: the run failed", *format_subjects(account, 0)]


def test_undated_export_is_reported_when_it_changes(account, webhook):
    for clicks in (5, 5, 6):
        (account.inbox / "terms.csv").write_text(f"term,impressions,clicks\nshoes,100,{clicks}\n")
        assert account.run(after_week=0).exit_code == 0
    assert webhook.pop_subjects() == ["Report for all loaded rows"] * 2


def test_later_period_that_fits_no_week_is_reported_once(full_account, webhook):
    full_account.add_export(0)
    full_account.run(after_week=0)
    path = full_account.root / "30-days.csv"
    path.write_text("term,impressions,clicks\nred shoes,4000,190\n")
    ctrwh.open(full_account.root).load(path, period=("2026-01-12", "2026-02-10"))
    results = [full_account.run(after_week=4, days=2) for _ in range(2)]
    assert [(result.exit_code, len(result.reports)) for result in results] == [(0, 1), (0, 0)]
    assert "4,000" in webhook.payloads[-1]["text"]
    assert webhook.pop_subjects() == [*format_subjects(full_account, 0), "Report for 2026-01-12 to 2026-02-10"]


def test_rollback_holds_and_sends_nothing(account, webhook, monkeypatch):
    for index in (0, 1):
        account.add_export(index)
        account.run(after_week=index)
    webhook.pop_subjects()
    ctrwh.open(account.root).rollback()
    monkeypatch.setattr(runner, "build_warehouse", build_warehouse)
    assert account.run(after_week=1).held and webhook.payloads == [] and account.fetch_clicks() == 100


def test_concurrent_runs_send_one_report(account, webhook):
    account.add_export(0)
    account.set_clock(after_week=0)
    threads = [threading.Thread(target=ctrwh.open(account.root).run) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(webhook.payloads) == 1 and read_log(account).count("exit 0") == 2


@pytest.mark.parametrize(
    ("path", "content", "arguments", "exit_code", "expected_text"),
    [
        ("runs/state.json", "[", [], 1, "runs/state.json is damaged"),
        ("runs/state.json", '{"messages": [{"kind": 1}]}', [], 1, "runs/state.json is damaged"),
        ("data/manifest.json", "{", [], 1, "manifest.json is damaged"),
        ("ctrwh.toml", "memory = ", [], 2, "not valid TOML"),
        ("ctrwh.toml", "", ["--set", "delivery.smtp_password=x"], 2, "no setting"),
        ("ctrwh.toml", "", ["--no-such-option"], 2, "--no-such-option"),
    ],
)
def test_early_failure_is_logged(account, cli, path, content, arguments, exit_code, expected_text):
    (account.root / path).parent.mkdir(exist_ok=True)
    (account.root / path).write_text(content)
    outcome, summary = cli("run", "--json", *arguments), read_summary(account)
    assert outcome.code == summary["exit_code"] == exit_code and json.loads(outcome.out) == summary
    assert all(expected_text in text for text in (outcome.err, summary["error"], read_log(account)))
    assert (account.root / path).read_text() == content


def test_invalid_setting_raises_in_python_and_is_logged(account):
    with pytest.raises(ctrwh.UsageError):
        account.run(after_week=0, settings={"run.catch_up_weeks": 0})
    assert read_summary(account)["exit_code"] == 2


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_interrupted_run_is_logged(account, cli, webhook, monkeypatch, signal_number):
    account.add_export(0)
    monkeypatch.setattr(runner, "build_warehouse", lambda _: signal.raise_signal(signal_number))
    assert cli("run").code == read_summary(account)["exit_code"] == 130
    assert "interrupted" in read_log(account) and webhook.requests == []


def test_log_is_rotated(account, monkeypatch):
    monkeypatch.setattr(run_log, "MAX_LOG_BYTES", 1)
    for _ in range(3):
        account.run(after_week=0)
    assert [path.read_text().count("exit 0") for path in (account.root / "runs").glob("run.log*")] == [1, 1]
