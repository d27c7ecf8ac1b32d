"""Reads a `postgresql://` URL, and never repeats it: it may hold a password."""

import os
import re
from typing import Any

from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from scout_core import ConfigError

_DEFAULTS = {"fallback_application_name": "scout", "keepalives_idle": 30, "keepalives_interval": 10}
_CREDENTIALS = re.compile(r"^[^:]+://([^@/]*@)?")


def parameters_of(url: str) -> dict[str, Any]:
    """Return libpq's parameters. libpq fills in the rest from PGPASSWORD, ~/.pgpass and the
    like."""
    # After a bare @ or / in a password, libpq takes the rest for a host, and quotes it in errors.
    if "@" in _CREDENTIALS.sub("", url):
        raise ConfigError(
            "store: the PostgreSQL URL has a bare @ or / in a name or password. Write them as %40 "
            "and %2F, or put the password in the environment variable PGPASSWORD."
        )
    try:
        given = conninfo_to_dict(url)
    except (ProgrammingError, UnicodeError):
        raise ConfigError(
            "store: the PostgreSQL URL cannot be read. Write it as postgresql://USER@HOST/NAME, "
            "with only libpq's options after a ?, and the password in the variable PGPASSWORD."
        ) from None
    timeout = {"connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", 10)}
    return _DEFAULTS | timeout | given | {"client_encoding": "utf8"}


def name_of(parameters: dict[str, Any]) -> str:
    user, host, port, database = (parameters.get(k, "") for k in ("user", "host", "port", "dbname"))
    return f"postgresql://{user and user + '@'}{host}{port and ':' + port}/{database}"
