"""A real SMTP server on loopback, with a certificate that only these tests trust."""

import asyncio
import socket
import ssl
from collections import deque
from contextlib import ExitStack
from email import message_from_bytes, policy

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.plugins.surfaces.notify.support import set_up

PASSWORD = "zqpassword"


class Mailbox:
    """What is put in `script` answers the next messages. None leaves one unanswered."""

    def __init__(self):
        self.envelopes, self.logins, self.script = [], [], deque()

    @property
    def letters(self):
        return [message_from_bytes(each.content, policy=policy.SMTP) for each in self.envelopes]

    def check_login(self, server, session, envelope, mechanism, login):
        self.logins.append(login.login.decode())
        refusal = f"535 {login.password.decode()} is wrong"
        right = login.password.decode() == PASSWORD
        return AuthResult(success=right, handled=False, message=None if right else refusal)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.envelopes.append(envelope)
        answer = self.script.popleft() if self.script else "250 OK"
        return answer or await asyncio.Event().wait()


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture
def serve(scout, authority, monkeypatch):
    """Starts a server that offers this security, and points the notifier at it."""

    def start(offers="starttls", certified="127.0.0.1", **settings):
        mailbox, context = Mailbox(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(certified).configure_cert(context)
        with socket.create_server(("127.0.0.1", 0)) as spare:
            host, port = spare.getsockname()
        server = Controller(
            mailbox,
            host,
            port,
            server_hostname="localhost",
            ready_timeout=60,
            ssl_context=context if offers == "tls" else None,
            tls_context=context if offers == "starttls" else None,
            auth_require_tls=False,
            authenticator=mailbox.check_login,
        )
        server.start()
        stack.callback(server.stop)
        usual = {"host": host, "port": port, "security": offers, "to": ["ada@example.org"]}
        set_up(scout, "email", **usual | settings)
        return mailbox

    with ExitStack() as stack:
        monkeypatch.setenv("SSL_CERT_FILE", stack.enter_context(authority.cert_pem.tempfile()))
        monkeypatch.setenv("SMTP_PASSWORD", PASSWORD)
        yield start
