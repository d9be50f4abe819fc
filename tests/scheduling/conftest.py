"""Loopback servers, and runs on a clock that the tests set."""

import socket
import ssl
from contextlib import ExitStack
from datetime import date, datetime, time, timedelta
from types import SimpleNamespace

import pytest
import trustme
from loopback_servers import HOST, SECRET, MailServer, WebServer

import ctrwh
import ctrwh.report
from ctrwh.pipeline.building import build_warehouse
from ctrwh.scheduling import runner
from ctrwh.scheduling.channels import SECRET_VARIABLES, WEBHOOK_URL_VARIABLE
from ctrwh.scheduling.delivery import sending
from ctrwh.scheduling.outbox import Outbox
from ctrwh.scheduling.result import RunResult
from ctrwh.scheduling.state import read_state


@pytest.fixture(autouse=True)
def isolate_delivery(monkeypatch):
    """Hide the user's own secrets, and let no test resolve any host but loopback."""
    for name in SECRET_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    get_address_info = socket.getaddrinfo

    def get_loopback_address_info(host, *args, **options):
        if host != HOST:
            pytest.fail(f"A test tried to reach {host}.")
        return get_address_info(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", get_loopback_address_info)


@pytest.fixture(autouse=True)
def retry_delays(monkeypatch):
    """The seconds that retries would have waited."""
    delays = []
    monkeypatch.setattr(sending, "time", SimpleNamespace(sleep=delays.append))
    return delays


@pytest.fixture
def create_tls_context(tmp_path, monkeypatch):
    """Creates a server's context, by default with a certificate that the client should accept."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))

    def create_context(host=HOST, is_trusted=True):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        (authority if is_trusted else trustme.CA()).issue_cert(host).configure_cert(context)
        return context

    return create_context


@pytest.fixture
def exit_stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start_mail_server(exit_stack):
    def start_server(security="none", context=None, **options):
        server = MailServer(security, context, **options)
        exit_stack.callback(server.stop)
        return server

    return start_server


@pytest.fixture
def start_web_server(exit_stack):
    def start_server(context=None):
        server = WebServer(context)
        exit_stack.callback(server.stop)
        return server

    return start_server


@pytest.fixture
def webhook(start_web_server, monkeypatch):
    server = start_web_server()
    monkeypatch.setenv(WEBHOOK_URL_VARIABLE, f"{server.url}/{SECRET}")
    return server


@pytest.fixture
def deliver(tmp_path):
    """Queues a message in `tmp_path` unless an earlier call has, delivers it as a run does, and returns the result."""

    def deliver_message(settings=None, lines=("Hello.",), files=(), key="key"):
        outbox, result = Outbox(ctrwh.open(tmp_path, settings).project, read_state(tmp_path)), RunResult("")
        outbox.enqueue("report", key, "Report", lines, files)
        outbox.deliver(result, include_reports=True)
        assert SECRET not in result.to_json() + (tmp_path / "runs/state.json").read_text()
        return result

    return deliver_message


class Account:
    """A directory that gets a synthetic export for each week, and is run on the Monday after."""

    def __init__(self, root, monkeypatch):
        self.root, self.inbox, self.monkeypatch = root, root / "inbox", monkeypatch
        self.inbox.mkdir(parents=True)
        (root / "ctrwh.toml").write_text("run.settle_seconds = 0")

    @staticmethod
    def get_week(index):
        return date(2026, 1, 5) + timedelta(weeks=index)

    def format_export(self, *week_indexes, clicks=50, terms=("red shoes", "blue hats")):
        rows = [f"{self.get_week(index)},{term},1000,{clicks}\n" for index in week_indexes for term in terms]
        return "week,term,impressions,clicks\n" + "".join(rows)

    def add_export(self, *week_indexes, name=None, **options):
        path = self.inbox / (name or f"week-{week_indexes[-1]}.csv")
        path.parent.mkdir(exist_ok=True)
        path.write_text(self.format_export(*week_indexes, **options), encoding="utf-8")
        return path

    def set_clock(self, after_week, days=0):
        now = datetime.combine(self.get_week(after_week + 1) + timedelta(days=days), time(6))
        self.monkeypatch.setattr(runner, "_get_current_time", lambda: now)

    def run(self, after_week, days=0, settings=None):
        self.set_clock(after_week, days)
        return ctrwh.open(self.root, settings).run()

    def fetch_clicks(self):
        return ctrwh.open(self.root).sql("select sum(clicks) from performance").item()


@pytest.fixture
def full_account(tmp_path, monkeypatch):
    """It is also the current directory."""
    account = Account(tmp_path / "account", monkeypatch)
    monkeypatch.chdir(account.root)
    return account


@pytest.fixture
def account(full_account, monkeypatch):
    """An account that builds only `weeks` and `performance`, unchecked unless it has checks/, with one-line reports."""

    def build_tables(project):
        return build_warehouse(project, ["weeks", "performance"], skip_checks=not (project.root / "checks").exists())

    def write_report(project, week):
        page = project.root / "reports" / f"{week or 'all'}.html"
        page.parent.mkdir(exist_ok=True)
        page.write_text("report")
        return SimpleNamespace(
            html=page, workbook=page.with_suffix(".xlsx"), sentences=[f"About {week}."], warnings=[], period_start=week
        )

    monkeypatch.setattr(runner, "build_warehouse", build_tables)
    monkeypatch.setattr(ctrwh.report, "write_report", write_report)
    return full_account


@pytest.fixture
def cli(cli, full_account, monkeypatch):
    """The command line, in the account's directory."""
    monkeypatch.chdir(full_account.root)
    return cli
