"""Hands a message to an SMTP server."""

import smtplib
from base64 import b64encode
from contextlib import closing, suppress
from email.message import EmailMessage

from scout_core import Workspace, log
from scout_http.api import secret_from, tls_context
from scout_notify.api import DeliveryError, Message

from ._letter import letter
from ._settings import EmailSettings

_TIMEOUT_SECONDS = 20


class Email:
    def __init__(self, _: Workspace, settings: EmailSettings) -> None:
        self._settings = settings
        self._password = ""
        if settings.username:
            self._password = secret_from(settings.password_env, "the mail server's password")

    def send(self, message: Message) -> None:
        try:
            refused = self._hand_over(letter(message, self._settings))
        except OSError as error:  # The errors of smtplib and ssl are among these.
            raise self._explained(error) from None
        if refused:  # To try again would repeat it to the others.
            log.warning("notifier %s: the server %s", self._settings.name, self._refusal(refused))

    def _hand_over(self, mail: EmailMessage) -> dict[str, tuple[int, bytes]]:
        settings, checked = self._settings, tls_context()
        server: smtplib.SMTP
        if settings.protection == "tls":
            server = smtplib.SMTP_SSL(*settings.server, timeout=_TIMEOUT_SECONDS, context=checked)
        else:
            server = smtplib.SMTP(*settings.server, timeout=_TIMEOUT_SECONDS)
        with closing(server):
            if settings.protection == "starttls":
                server.starttls(context=checked)
            if settings.username:
                server.login(settings.username, self._password)
            refused = server.send_message(mail)
            with suppress(OSError):  # It has the message, however it takes its leave.
                server.quit()
        return refused

    def _explained(self, error: OSError) -> DeliveryError:
        who = "the mail server ({}:{})".format(*self._settings.server)
        match error:
            case smtplib.SMTPAuthenticationError(smtp_code=code) if code >= 500:
                # Final, since an account can be locked for repeating a wrong password.
                advice = f"Check `username` and {self._settings.password_env}"
                said = self._said(code, error.smtp_error)
                return DeliveryError(f"{who} refused the login: {said}. {advice}", final=True)
            case smtplib.SMTPResponseException(smtp_code=code):
                content = isinstance(error, smtplib.SMTPDataError) and code >= 500
                said = self._said(code, error.smtp_error)
                return DeliveryError(f"{who} answered {said}", content=content)
            case smtplib.SMTPRecipientsRefused():
                return DeliveryError(f"{who} {self._refusal(error.recipients)}")
        problem = str(error).rstrip(".")
        return DeliveryError(f"{who} failed: {problem}. Check `host`, `port` and `security`")

    def _refusal(self, refused: dict[str, tuple[int, bytes]]) -> str:
        return "refused " + ", ".join(f"{to} ({self._said(*refused[to])})" for to in refused)

    def _said(self, code: int, reply: bytes | str) -> str:
        text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
        if password := self._password:
            sent = (f"\0{self._settings.username}\0{password}", password)
            for secret in (*(b64encode(each.encode()).decode() for each in sent), password):
                text = text.replace(secret, "[secret]")
        return f"{code} {' '.join(text[:300].split()).rstrip('.')}"
