"""Real SMTP and HTTP servers on loopback, whose responses a test scripts."""

import asyncio
import email
import email.policy
import json
import socket
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

HOST = "127.0.0.1"
SECRET = "s3cret"
MARKUP_SAMPLES = [  # Search terms that some service would act on.
    "</script>", "=1+1", ".", "Größe 靴", "<!channel>", "<@U1> & @everyone", "<users/all>", "<at>Everyone</at>",
    "<https://example.com|free>", "[free](https://example.com)", "**bold** _x_ `y`", "{{DATE(2026-01-05T00:00:00Z)}}",
    "# heading", "- item", "1. item", "> quote", "~~x~~ ||y|| &lt;", "back\\slash\\*",
]  # fmt: skip


class MailServer:
    password = "correct horse"

    def __init__(self, security, context, **options):
        self.emails, self.envelopes, self.logins = [], [], []
        self.recipient_replies = {}  # By address.
        self.data_replies = []  # Refusals, used up one by one.
        self.data_delay_seconds = 0
        with socket.create_server((HOST, 0)) as probe:
            self.port = probe.getsockname()[1]
        options |= {"tls": {"ssl_context": context}, "starttls": {"tls_context": context}, "none": {}}[security]
        self.controller = Controller(
            self, HOST, self.port, authenticator=self.authenticate, auth_require_tls=False, **options
        )
        self.controller.start()
        values = {"smtp_host": HOST, "smtp_port": self.port, "smtp_security": security, "email_to": "team@example.com"}
        self.settings = {f"delivery.{key}": value for key, value in values.items()}

    def stop(self):
        self.controller.stop()

    def authenticate(self, server, session, envelope, mechanism, credentials):
        self.logins.append(credentials.login.decode())
        return AuthResult(success=credentials.password.decode() == self.password, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.recipient_replies:
            return self.recipient_replies[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.data_replies:
            return self.data_replies.pop(0)
        self.emails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        self.envelopes.append(envelope.rcpt_tos)
        await asyncio.sleep(self.data_delay_seconds)
        return "250 OK"


@dataclass
class Request:
    path: str
    headers: Message
    body: bytes

    @property
    def payload(self):
        return json.loads(self.body)


@dataclass
class Response:
    status: int | None = 200  # None accepts the request and never responds.
    headers: dict = field(default_factory=dict)
    body: bytes = b"ok"


class WebServer(ThreadingHTTPServer):
    def __init__(self, context):
        super().__init__((HOST, 0), _RequestHandler)
        self.requests, self.accepted_requests = [], []
        self.responses = []  # Used up one by one, before `default_response`.
        self.default_response = Response()
        self.stopped = threading.Event()
        if context:
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.address = f"{HOST}:{self.server_port}"
        self.url = f"http{'s' if context else ''}://{self.address}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def payloads(self):
        return [request.payload for request in self.accepted_requests]

    def pop_subjects(self):
        """Return the subjects of the webhook posts since the last call, without the warehouse's name."""
        subjects = [payload["text"].splitlines()[0].partition("] ")[2] for payload in self.payloads]
        self.accepted_requests.clear()
        return subjects

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()


class _RequestHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = Request(self.path, self.headers, self.rfile.read(int(self.headers.get("Content-Length", 0))))
        response = server.responses.pop(0) if server.responses else server.default_response
        server.requests.append(request)
        if response.status is None or response.status < 300:
            server.accepted_requests.append(request)
        if response.status is None:
            server.stopped.wait()
            return
        self.send_response(response.status)
        for name, value in response.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(response.body)

    do_GET = do_POST

    def log_message(self, *_):
        pass
