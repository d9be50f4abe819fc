"""The webhook and Apprise's services. Each plugin's endpoint is pointed at a real server on loopback."""

import html
import json
import logging
import re
import socket
from email.utils import formatdate
from time import time

import pytest
import requests
from apprise.plugins.base import NotifyBase
from apprise.plugins.discord import NotifyDiscord
from apprise.plugins.google_chat import NotifyGoogleChat
from apprise.plugins.office365 import NotifyOffice365
from apprise.plugins.slack import NotifySlack
from hypothesis import example, given
from hypothesis import strategies as st
from loopback_servers import HOST, MARKUP_SAMPLES, SECRET, Response
from markdown_it import MarkdownIt

from ctrwh.core.settings import Settings
from ctrwh.scheduling.channels import NOTIFY_URLS_VARIABLE, WEBHOOK_URL_VARIABLE, list_channels
from ctrwh.scheduling.delivery import http_adapter
from ctrwh.scheduling.delivery.services import WebhookSender

SHORT_TIMEOUT = {"delivery.timeout_seconds": 0.5}
TOKEN_RESPONSE = Response(body=b'{"access_token": "token", "expires_in": 3600}')
SERVICE_URLS = {
    "slack": f"https://hooks.slack.com/services/T1/B2/{SECRET}",
    "slack bot": f"slack://xoxb-1-{SECRET}/#ads",
    "teams": f"workflows://{{address}}/flow1/{SECRET}",
    "google chat": f"https://chat.googleapis.com/v1/spaces/room/messages?key=key&token={SECRET}",
    "discord": f"https://discord.com/api/webhooks/123/{SECRET}",
    "mattermost": f"mmosts://{{address}}/{SECRET}",
    "microsoft 365": f"azure://reports@example.com/tenant/ab-cd/{SECRET}/a@example.com/b@example.com",
    "json": f"jsons://{{address}}/{SECRET}",
}
CHAT_TEXT_GETTERS = {
    "slack": lambda payload: payload["attachments"][0]["text"],
    "teams": lambda payload: payload["attachments"][0]["content"]["body"][-1]["text"],
    "google chat": lambda payload: payload["text"].partition("\n")[2],
    "discord": lambda payload: payload["content"].partition("\n")[2],
    "mattermost": lambda payload: payload["text"].partition("\n")[2],
}


@pytest.fixture
def start_service(start_web_server, create_tls_context, monkeypatch):
    def start_server(name):
        server = start_web_server(create_tls_context())
        monkeypatch.setattr(NotifyBase, "throttle", lambda *_, **__: None)
        monkeypatch.setattr(NotifySlack, "webhook_url", server.url)
        monkeypatch.setattr(NotifySlack, "api_url", server.url + "/{}")
        monkeypatch.setattr(NotifyGoogleChat, "notify_url", server.url)
        monkeypatch.setattr(NotifyDiscord, "notify_url", server.url)
        monkeypatch.setattr(NotifyOffice365, "auth_url", f"{server.url}/token")
        monkeypatch.setattr(NotifyOffice365, "graph_url", server.url)
        monkeypatch.setenv(NOTIFY_URLS_VARIABLE, SERVICE_URLS[name].format(address=server.address))
        return server

    return start_server


def remove_zero_width_spaces(text):
    return text.replace("\N{ZERO WIDTH SPACE}", "")


def list_graph_emails(server):
    return [request.payload["message"] for request in server.accepted_requests if request.path.endswith("sendMail")]


def list_graph_recipients(server):
    return [email["toRecipients"][0]["emailAddress"]["address"] for email in list_graph_emails(server)]


@pytest.mark.parametrize("service", CHAT_TEXT_GETTERS)
def test_chat_service_gets_one_message_in_which_markup_is_text(deliver, start_service, service):
    server = start_service(service)
    lines = [*MARKUP_SAMPLES, "A long sentence. " * 60 + "The end."]
    assert (len(deliver(lines=lines).sent), deliver().sent) == (1, [])
    (payload,) = server.payloads
    text = CHAT_TEXT_GETTERS[service](payload)
    assert not re.search(r"<[!@a-z]|@everyone|\]\(|https://|\{\{", text)
    assert "A long sentence. A long" in text  # Ordinary punctuation is not escaped.
    if service == "slack":
        assert payload["mrkdwn"] is False
    else:
        # Google Chat's own syntax has no headings, and no escape for a list marker.
        text = MarkdownIt().disable(["heading", "list"] if service == "google chat" else []).render(text)
        assert set(re.findall(r"<(\w+)", text)) == {"p"}
        text = re.sub("</?p>", "", text)
    assert [line for line in remove_zero_width_spaces(html.unescape(text)).splitlines() if line] == lines


def test_webhook_gets_the_slack_payload_at_its_exact_url(deliver, start_web_server, create_tls_context, monkeypatch):
    server, path = start_web_server(create_tls_context()), f"/a%2Fb/{SECRET}?sp=%2Frun&sig=x%2By"
    monkeypatch.setenv(WEBHOOK_URL_VARIABLE, server.url + path)
    deliver(lines=["<!channel>"], files=["page.html"])
    (request,) = server.requests
    payload = request.payload
    text = remove_zero_width_spaces(payload.pop("text"))
    assert (request.path, text.splitlines()[1:]) == (path, ["&lt;!channel&gt;", "Not attached: page.html"])
    assert payload == {"mrkdwn": False, "parse": "none", "unfurl_links": False, "unfurl_media": False}


@given(st.lists(st.sampled_from(MARKUP_SAMPLES) | st.text(), max_size=6).map("".join))
@example("<" * 5000)
def test_webhook_text_is_escaped_and_otherwise_unchanged(text):
    _, body = WebhookSender(f"http://{HOST}/", timeout_seconds=1).format_text("Subject", [text])
    assert not re.search(r"[<>]|(?<![^\W_])@(?!\N{ZERO WIDTH SPACE})", body)
    displayed_text = remove_zero_width_spaces(html.unescape(body)).removesuffix("…")
    assert remove_zero_width_spaces(f"Subject\n{text}").startswith(displayed_text) and displayed_text


def test_microsoft_365_gets_plain_text_with_attachments(deliver, tmp_path, start_service):
    server = start_service("microsoft 365")
    server.responses = [TOKEN_RESPONSE]
    (tmp_path / "page.html").write_text("page")
    assert len(deliver(lines=MARKUP_SAMPLES, files=["page.html"]).sent) == 1
    assert sorted(list_graph_recipients(server)) == ["a@example.com", "b@example.com"]
    email = list_graph_emails(server)[0]
    assert email["body"] == {"contentType": "Text", "content": "\n\n".join(MARKUP_SAMPLES)}
    assert [attachment["name"] for attachment in email["attachments"]] == ["page.html"]


@pytest.mark.parametrize("status", [403, 429, None])
@pytest.mark.parametrize("position", [0, 1])
def test_each_recipient_gets_one_copy_whichever_request_fails(deliver, start_service, status, position):
    server = start_service("microsoft 365")
    server.default_response = TOKEN_RESPONSE
    server.responses = [TOKEN_RESPONSE, *[Response()] * position, Response(status)]
    deliver(SHORT_TIMEOUT)
    assert deliver().undelivered == []
    assert sorted(list_graph_recipients(server)) == ["a@example.com", "b@example.com"]


def test_login_timeout_leaves_the_message_pending(deliver, start_service):
    server = start_service("microsoft 365")
    server.responses = [Response(None), TOKEN_RESPONSE]
    assert "login" in deliver(SHORT_TIMEOUT).undelivered[0]["error"]
    assert (len(deliver().sent), len(list_graph_emails(server))) == (1, 2)


@pytest.mark.parametrize("service", [*CHAT_TEXT_GETTERS, "json"])
def test_rate_limit_and_outage_are_retried_within_the_run(deliver, start_service, retry_delays, service):
    server = start_service(service)
    server.responses = [Response(429, {"Retry-After": "7"}), Response(503)]
    assert len(deliver().sent) == len(server.accepted_requests) == 1
    assert retry_delays == [7, 3]


def test_retry_after_may_be_a_date(deliver, webhook, retry_delays):
    webhook.responses = [Response(503, {"Retry-After": formatdate(time() + 60, usegmt=True)})]
    assert len(deliver().sent) == 1 and 30 < retry_delays[0] <= 60


@pytest.mark.parametrize(
    ("response", "request_count"),
    [
        (Response(302, {"Location": "/elsewhere"}), 1),
        (Response(404), 1),
        (Response(503), 4),
        (Response(429, {"Retry-After": "3600"}), 1),
    ],
)
def test_lasting_failure_is_left_for_the_next_run(deliver, webhook, response, request_count):
    webhook.default_response = response
    assert str(response.status) in deliver().undelivered[0]["error"]
    assert len(webhook.requests) == request_count
    webhook.default_response = Response()
    assert len(deliver().sent) == len(webhook.accepted_requests) == 1


@pytest.mark.parametrize("service", ["slack", "teams", "json"])
def test_slow_server_gets_no_second_copy(deliver, start_service, service):
    server = start_service(service)
    server.responses = [Response(None)]
    first, second = deliver(SHORT_TIMEOUT), deliver()
    assert (len(first.unconfirmed), first.undelivered, second.sent, len(server.requests)) == (1, [], [], 1)


def test_hung_server_is_not_given_the_other_messages(deliver, webhook):
    webhook.responses = [Response(404), Response(None)]
    deliver(key="first")
    assert len(deliver(SHORT_TIMEOUT, key="second").unconfirmed) == len(webhook.accepted_requests) == 1
    assert len(deliver(key="second").sent) == 1


def test_connection_failures_leave_the_message_pending(deliver, monkeypatch):
    with socket.create_server((HOST, 0)) as silent_server:
        monkeypatch.setenv(WEBHOOK_URL_VARIABLE, f"https://{HOST}:{silent_server.getsockname()[1]}/{SECRET}")
        assert "timed out" in deliver(SHORT_TIMEOUT).undelivered[0]["error"]  # In the TLS handshake.
    assert "refused" in deliver().undelivered[0]["error"]


def test_oversized_message_goes_without_attachments(deliver, tmp_path, start_service):
    server = start_service("json")
    server.responses = [Response(413)]
    (tmp_path / "page.html").write_text("page")
    assert len(deliver(files=["page.html"]).sent) == 1
    assert [len(request.payload["attachments"]) for request in server.requests] == [1, 0]
    assert server.payloads[0]["message"] == "Hello.\n\nNot attached: page.html"


@pytest.mark.parametrize("status", [413, 429])
def test_discord_text_is_not_repeated_when_its_attachment_fails(deliver, tmp_path, start_service, status):
    server = start_service("discord")
    server.responses = [Response(), Response(status)]
    (tmp_path / "page.html").write_text("page")
    assert len(deliver(files=["page.html"]).sent) == 1
    assert [b"Hello" in request.body for request in server.accepted_requests] == [True] + [False] * (status == 429)


@pytest.mark.parametrize("can_upload", [True, False])
def test_slack_bot_posts_once_and_uploads_if_it_may(deliver, tmp_path, start_service, can_upload):
    server = start_service("slack bot")
    reply = {"ok": True, "channel": "C1", "file_id": can_upload, "upload_url": f"{server.url}/upload", "files": [1]}
    server.default_response = Response(body=json.dumps(reply).encode())
    (tmp_path / "page.html").write_text("page")
    assert len(deliver(files=["page.html"]).sent) == 1
    paths = [request.path for request in server.requests]
    assert (paths.count("/chat.postMessage"), paths.count("/upload")) == (1, can_upload)


@pytest.mark.parametrize("certificate", [{"is_trusted": False}, {"host": "another.example.com"}])
def test_invalid_certificate_is_rejected(deliver, start_web_server, create_tls_context, monkeypatch, certificate):
    server = start_web_server(create_tls_context(**certificate))
    monkeypatch.setenv(WEBHOOK_URL_VARIABLE, f"{server.url}/{SECRET}")
    monkeypatch.setenv(NOTIFY_URLS_VARIABLE, f"jsons://{server.address}/{SECRET}?verify=no")
    assert ["certificate was not accepted" in failure["error"] for failure in deliver().undelivered] == [True, True]
    assert server.requests == []


def test_unencrypted_connection_is_only_for_loopback(deliver, webhook, monkeypatch):
    monkeypatch.setattr(http_adapter, "is_loopback", lambda host: False)  # The local server stands in for a remote one.
    assert "https://" in deliver().undelivered[0]["error"]
    assert webhook.requests == []


@pytest.mark.parametrize("variable", [WEBHOOK_URL_VARIABLE, NOTIFY_URLS_VARIABLE])
@pytest.mark.parametrize("url", [SECRET, f"unknown://{SECRET}", f"slack://{SECRET}", f"https://[{SECRET}"])
def test_malformed_url_is_reported_but_not_shown(deliver, monkeypatch, variable, url):
    monkeypatch.setenv(variable, url)
    assert variable in deliver().undelivered[0]["error"]


def test_library_logs_hold_no_secret(deliver, start_service, caplog, capfd):
    server = start_service("slack")
    server.responses = [Response(404)]
    with caplog.at_level(logging.NOTSET + 1):
        assert (len(deliver().undelivered), len(deliver().sent)) == (1, 1)
    assert SECRET not in caplog.text + "".join(capfd.readouterr())


def test_other_users_of_requests_are_unaffected(deliver, webhook):
    deliver()
    webhook.default_response = Response(503)
    with requests.Session() as session:
        session.trust_env = False
        assert session.get(webhook.url).status_code == 503


def test_each_url_is_a_channel_of_its_own(deliver, start_web_server, monkeypatch):
    working, failing = start_web_server(), start_web_server()
    failing.responses = [Response(404)]
    monkeypatch.setenv(NOTIFY_URLS_VARIABLE, f" json://{failing.address}/a,\njson://{working.address}/b unknown://c ")
    assert [(len(result.sent), len(result.undelivered)) for result in (deliver(), deliver())] == [(1, 2), (1, 1)]
    assert len(working.accepted_requests) == len(failing.accepted_requests) == 1


def test_channel_name_shows_the_service_and_ignores_the_password(monkeypatch):
    urls = [SERVICE_URLS["slack"], "mailtos://me:one@example.com", "mailtos://me:two@example.com", "mailtos://a?pass=x"]
    monkeypatch.setenv(NOTIFY_URLS_VARIABLE, " ".join([*urls, "mailtos://a?pass=y"]))
    assert [channel.name[:-9] for channel in list_channels(Settings())] == ["slack.com", "mailtos", "mailtos"]
