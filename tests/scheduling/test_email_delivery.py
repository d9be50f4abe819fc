"""E-mail, against real SMTP servers on loopback."""

import socket
from email.headerregistry import Address

import pytest
from hypothesis import given
from hypothesis import strategies as st
from loopback_servers import HOST, MARKUP_SAMPLES

from ctrwh.core.text import sanitize_text
from ctrwh.scheduling.channels import NOTIFY_URLS_VARIABLE, SMTP_PASSWORD_VARIABLE, SMTP_USER_VARIABLE
from ctrwh.scheduling.delivery import smtp
from ctrwh.scheduling.delivery.connections import is_loopback
from ctrwh.scheduling.state import Message

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:aiosmtpd")
TWO_RECIPIENTS = {"delivery.email_to": 'a@example.com, "Sales, EU" <b@example.com>'}


def get_body_lines(email):
    return [line for line in email.get_body().get_content().splitlines() if line]


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_email_arrives_over_tls_with_text_and_attachments(
    deliver, tmp_path, start_mail_server, create_tls_context, monkeypatch, security
):
    server = start_mail_server(security, create_tls_context())
    monkeypatch.setenv(SMTP_USER_VARIABLE, "reports")
    monkeypatch.setenv(SMTP_PASSWORD_VARIABLE, server.password)
    (tmp_path / "page.html").write_text("<p>Größe</p>", encoding="utf-8")
    (tmp_path / "huge.xlsx").write_bytes(bytes(1_000_001))
    deliver(server.settings | {"delivery.attachment_megabytes": 1}, MARKUP_SAMPLES, ["page.html", "huge.xlsx"])
    (email,) = server.emails
    assert (server.logins, email["Subject"]) == (["reports"], f"[ctrwh {tmp_path.name}] Report")
    assert email.get_body().get_content_type() == "text/plain"
    assert get_body_lines(email) == [*MARKUP_SAMPLES, "Not attached: huge.xlsx"]
    (page,) = email.iter_attachments()
    assert (page.get_filename(), page.get_content()) == ("page.html", "<p>Größe</p>")


def test_mailto_url_gets_the_same_login_and_retries(deliver, start_mail_server, create_tls_context, monkeypatch):
    server = start_mail_server("starttls", create_tls_context())
    server.password, server.data_replies = "s3cret", ["451 4.7.1 Try later"]
    options = "from=reports@example.com&to=a@example.com&cc=b@example.com&bcc=c@example.com"
    monkeypatch.setenv(NOTIFY_URLS_VARIABLE, f"mailtos://reports:s3cret@{HOST}:{server.port}?{options}")
    assert len(deliver().sent) == 1
    (email,) = server.emails
    assert server.envelopes == [["a@example.com", "b@example.com", "c@example.com"]]
    assert (email["To"], email["Cc"], email["Bcc"], server.logins[0]) == (
        "a@example.com",
        "b@example.com",
        None,
        "reports",
    )


@pytest.mark.parametrize("certificate", [{"is_trusted": False}, {"host": "another.example.com"}])
@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_invalid_certificate_is_rejected(
    deliver, start_mail_server, create_tls_context, monkeypatch, security, certificate
):
    server = start_mail_server(security, create_tls_context(**certificate))
    monkeypatch.setenv(SMTP_PASSWORD_VARIABLE, server.password)
    assert "certificate was not accepted" in deliver(server.settings).undelivered[0]["error"]
    assert server.emails == server.logins == []


def test_server_without_starttls_gets_neither_password_nor_email(deliver, start_mail_server, monkeypatch):
    server = start_mail_server()
    monkeypatch.setenv(SMTP_PASSWORD_VARIABLE, server.password)
    assert "STARTTLS" in deliver(server.settings | {"delivery.smtp_security": "starttls"}).undelivered[0]["error"]
    assert server.emails == server.logins == []


def test_unencrypted_connection_is_only_for_loopback(deliver, start_mail_server, monkeypatch):
    hosts = ["localhost", "127.0.0.1", "::1", "192.0.2.1", "localhost.example.com", "127.0.0.1.example.com"]
    assert list(map(is_loopback, hosts)) == [True] * 3 + [False] * 3
    server = start_mail_server()
    monkeypatch.setattr(smtp, "is_loopback", lambda host: False)  # The local server stands in for a remote one.
    assert "starttls or tls" in deliver(server.settings).undelivered[0]["error"]
    assert server.emails == []


@pytest.mark.parametrize("password", ["s3cret", "ü-s3cret"])
def test_wrong_password_is_reported_but_not_shown(
    deliver, start_mail_server, create_tls_context, monkeypatch, password
):
    server = start_mail_server("starttls", create_tls_context())
    monkeypatch.setenv(SMTP_PASSWORD_VARIABLE, password)
    assert "login" in deliver(server.settings).undelivered[0]["error"]


@pytest.mark.parametrize(("reply", "expected_delays"), [("450 Try later", [1, 3, 9]), ("550 No such user", [])])
def test_retry_goes_only_to_refused_recipients(deliver, start_mail_server, retry_delays, reply, expected_delays):
    server = start_mail_server()
    server.recipient_replies["b@example.com"] = reply
    assert "refused b@example.com" in deliver(server.settings | TWO_RECIPIENTS).undelivered[0]["error"]
    assert retry_delays == expected_delays
    server.recipient_replies.clear()
    assert len(deliver(server.settings | TWO_RECIPIENTS).sent) == 1
    assert server.envelopes == [["a@example.com"], ["b@example.com"]]


def test_temporary_refusal_is_retried_within_the_run(deliver, start_mail_server, retry_delays):
    server = start_mail_server()
    server.data_replies = ["451 4.7.1 Greylisted", "421 Closing"]
    assert len(deliver(server.settings).sent) == len(server.emails) == 1
    assert retry_delays == [1, 3]


@pytest.mark.parametrize(
    ("options", "data_replies"),
    [({"data_size_limit": 5000}, []), ({}, ["552 Too much data"]), ({}, ["554 5.3.4 Message too big"])],
)
def test_oversized_email_goes_without_attachments(deliver, tmp_path, start_mail_server, options, data_replies):
    server = start_mail_server(**options)
    server.data_replies = list(data_replies)
    (tmp_path / "page.html").write_bytes(bytes(10_000))
    assert len(deliver(server.settings, files=["page.html"]).sent) == 1
    (email,) = server.emails
    assert (get_body_lines(email), list(email.iter_attachments())) == (["Hello.", "Not attached: page.html"], [])


def test_slow_reply_to_data_is_awaited(deliver, start_mail_server):
    server = start_mail_server()
    server.data_delay_seconds = 1.5
    assert len(deliver(server.settings | {"delivery.timeout_seconds": 1}).sent) == len(server.emails) == 1


def test_unconfirmed_email_is_not_sent_again(deliver, start_mail_server, monkeypatch):
    server = start_mail_server()
    server.data_delay_seconds = 60
    monkeypatch.setattr(smtp, "DATA_TIMEOUT_SECONDS", 0.5)
    first, second = deliver(server.settings), deliver(server.settings)
    assert (len(first.unconfirmed), first.undelivered, second.sent, len(server.emails)) == (1, [], [], 1)


def test_timeout_before_the_data_leaves_the_email_pending(deliver):
    with socket.create_server((HOST, 0)) as silent_server:
        values = {"smtp_host": HOST, "smtp_port": silent_server.getsockname()[1], "timeout_seconds": 0.1}
        assert "timed out" in deliver({"delivery": values} | TWO_RECIPIENTS).undelivered[0]["error"]


@pytest.mark.parametrize(
    ("name", "value", "expected_text"),
    [
        ("smtp_host", "", "delivery.smtp_host"),
        ("email_to", "team", "delivery.email_to"),
        ("email_to", "team@", "delivery.email_to"),
        ("email_to", ",", "delivery.email_to"),
        ("email_to", "a@example.com; b@example.com", "commas"),
        ("email_to", "a@example.com b@example.com", "commas"),
        ("email_to", "a@example.com\nBcc: b@example.com", "delivery.email_to"),
        ("email_from", "reports", "delivery.email_from"),
    ],
)
def test_invalid_setting_is_named(deliver, start_mail_server, name, value, expected_text):
    server = start_mail_server()
    assert expected_text in deliver(server.settings | {f"delivery.{name}": value}).undelivered[0]["error"]
    assert server.emails == []


@given(st.lists(st.sampled_from([*MARKUP_SAMPLES, "\r\nBcc: x@example.com", "\udcff", "\0"]) | st.text(), max_size=6))
def test_text_cannot_add_a_header(fragments):
    text, address = sanitize_text("".join(fragments)), Address(addr_spec="a@example.com")
    sender = smtp.SmtpSender(HOST, 0, "none", "", "", 1, address, [address])
    email = sender.compose_email(Message("report", "key", text, []), [text], [])
    assert b"\nBcc:" not in email.as_bytes().partition(b"\n\n")[0]
    assert email.get_content().strip() == text.strip()
