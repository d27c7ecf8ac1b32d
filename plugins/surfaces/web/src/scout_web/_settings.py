"""The `web` section of scout.yaml."""

from collections import Counter
from ipaddress import ip_address
from urllib.parse import urlsplit

from attrs import field, frozen, validators


@frozen
class Operator:
    name: str = field(validator=validators.min_len(1))
    token_env: str
    """The environment variable that holds the operator's token."""


@frozen(kw_only=True)
class WebSettings:
    host: str = "127.0.0.1"
    port: int = field(default=8765, validator=[validators.ge(0), validators.le(65_535)])
    allowed_hosts: tuple[str, ...] = ()
    """The names under which it is reached, besides `host` and this machine's own."""
    operators: tuple[Operator, ...] = ()
    url: str = ""
    """Its address for links in the digest and in alerts, if that is not where it listens."""

    def __attrs_post_init__(self) -> None:
        for name, count in Counter(each.name for each in self.operators).items():
            if count > 1:
                raise ValueError(f"two operators are named {name!r}")
        if self.url and not (self.url.startswith(("http://", "https://")) and host_name(self.url)):
            raise ValueError("url: give an address such as https://scout.example.org")
        for name in self.allowed_hosts:
            if "*" in name or not host_name(name):
                raise ValueError(f"allowed_hosts: {name!r} is not a name like scout.example.org")


def host_name(address: str) -> str:
    """The host in a name, a `name:port` or a URL, in lower case. Empty if there is none."""
    try:
        return str(ip_address(address))
    except ValueError:
        try:
            return urlsplit(address if "://" in address else f"//{address}").hostname or ""
        except ValueError:
            return ""


def is_loopback(name: str) -> bool:
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"
