"""An email notifier's entry in scout.yaml."""

import re
from email.errors import MessageError
from email.headerregistry import Address
from email.policy import SMTP
from typing import Literal

from attrs import field, frozen, validators

from scout_notify.api import NotifierSettings

_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_HOST = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?|[\da-fA-F]*(?::[\da-fA-F.]*){2,7}")


@frozen(kw_only=True)
class EmailSettings(NotifierSettings):
    host: str
    to: tuple[str, ...]
    sender: str = ""
    """Left out, the `username` if that is an address, and otherwise the first of `to`."""
    port: int = field(default=0, validator=[validators.ge(0), validators.le(65_535)])
    security: Literal["starttls", "tls", "none"] | None = None
    """Left out, `tls` on port 465 and otherwise `starttls`."""
    username: str = ""
    password_env: str = "SMTP_PASSWORD"

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if not self.to:
            raise ValueError(".to: give at least one address")
        if not _HOST.fullmatch(self.host):
            raise ValueError(".host: give just a name, such as smtp.example.org; `port` is apart")
        if self.username and self.security == "none":
            raise ValueError(".security: with `none`, the password would travel in the clear")
        if not self.username.isascii():
            raise ValueError(".username: it can have only ASCII characters")
        _ = self.recipients, self.origin

    @property
    def protection(self) -> str:
        return self.security or ("tls" if self.port == _PORTS["tls"] else "starttls")

    @property
    def server(self) -> tuple[str, int]:
        return self.host, self.port or _PORTS[self.protection]

    @property
    def recipients(self) -> list[Address]:
        return [_address(text, "to") for text in self.to]

    @property
    def origin(self) -> Address:
        if self.sender:
            return _address(self.sender, "sender")
        own = _address(self.username, "username") if "@" in self.username else self.recipients[0]
        return Address("Scout", own.username, own.domain)


def _address(text: str, key: str) -> Address:
    problem = f".{key}: expected one address, such as ada@example.org, not {text[:60]!r}"
    try:
        header = SMTP.header_factory("To", text.strip())
        [address] = header.addresses
        domain = address.domain.encode("idna").decode()
    except (ValueError, IndexError, AttributeError, MessageError):  # Its parser raises them all.
        raise ValueError(problem) from None
    if header.defects or not domain:
        raise ValueError(problem)
    return Address(address.display_name, address.username, domain)
