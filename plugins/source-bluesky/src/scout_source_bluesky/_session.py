"""A login that outlives the process, since Bluesky allows only 300 a day."""

import tempfile
import time
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Any

import atproto_client  # type: ignore[import-untyped]
from atproto_client.exceptions import AtProtocolError  # type: ignore[import-untyped]
from atproto_client.request import Request, RequestBase, Response  # type: ignore[import-untyped]

from scout_core import SourceError, sha256
from scout_http.api import Client, Failure, Reply, secret_from

from ._posts import text_at
from ._settings import SearchSettings

_DEAD_TOKEN = ("ExpiredToken", "InvalidToken")


class Refused(SourceError):
    def __init__(self, failure: Failure) -> None:
        super().__init__(str(failure))
        self.status = failure.status
        self.code = text_at(failure.reply and failure.reply.data, "error")


class Account:
    """Makes queries as one account, logging in only when the saved session is beyond refreshing."""

    def __init__(self, root: Path, settings: SearchSettings, stop: Event) -> None:
        self._settings = settings
        name = sha256(f"{settings.url} {settings.handle.lower()}")[:12]
        self._file = root / ".scout" / f"bluesky-{name}.session"
        self._secrets: set[str] = set()
        credential = f"Check `handle`, and the app password in {settings.password_env}."
        self._http = Client(
            "Bluesky",
            error=Refused,
            secrets=self._secrets,
            advice={401: credential, 403: f"{settings.handle} lacks permission. {credential}"},
            longest_wait=300,  # The length of its rate limit's window.
            wait_for=_until_reset,
            stop=stop,
        )
        self._client: atproto_client.Client | None = None

    def close(self) -> None:
        self._http.close()

    def ask(self, method: str, params: dict[str, Any]) -> Any:
        """The reply as plain JSON: atproto's models would refuse a page for one odd post."""
        try:
            client = self._client or self._resume() or self._log_in()
            try:
                return _query(client, method, params)
            except Refused as refusal:
                if refusal.code not in _DEAD_TOKEN:
                    raise
            return _query(self._refresh(client) or self._log_in(), method, params)
        except Refused as refusal:
            if refusal.status == 401:
                self._file.unlink(missing_ok=True)  # So that the next read logs in afresh.
            raise
        except AtProtocolError:
            # Its message would quote the reply, tokens and all.
            raise SourceError("the reply to a login held no session. Check `url`.") from None

    def _resume(self) -> atproto_client.Client | None:
        with suppress(FileNotFoundError, ValueError):
            return self._start(session_string=self._file.read_text(encoding="utf-8"))
        return None

    def _log_in(self) -> atproto_client.Client:
        what = f"an app password of {self._settings.handle}"
        password = secret_from(self._settings.password_env, what, error=SourceError)
        self._secrets.add(password)
        return self._save(self._start(login=self._settings.handle, password=password))

    def _refresh(self, client: atproto_client.Client) -> atproto_client.Client | None:
        session = atproto_client.Session.decode(client.export_session_string())
        try:
            fresh = client.com.atproto.server.refresh_session(
                headers={"Authorization": f"Bearer {session.refresh_jwt}"},
                ignore_session_check=True,
            )
        except Refused as refusal:
            if refusal.code in _DEAD_TOKEN:
                return None
            raise
        session.access_jwt, session.refresh_jwt = fresh.access_jwt, fresh.refresh_jwt
        return self._save(self._start(session_string=session.encode()))

    def _start(self, **credentials: str) -> atproto_client.Client:
        client = atproto_client.Client(self._settings.url or None, _Transport(self._http))
        client.login(**credentials, fetch_bsky_profile=False)
        session = atproto_client.Session.decode(client.export_session_string())
        self._secrets.update([session.access_jwt, session.refresh_jwt])
        self._client = client
        return client

    def _save(self, client: atproto_client.Client) -> atproto_client.Client:
        folder = self._file.parent
        folder.mkdir(mode=0o700, exist_ok=True)
        (folder / ".gitignore").write_text("*\n", encoding="utf-8")
        # A temporary file is its owner's alone from the start.
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=folder, delete=False) as file:
            file.write(client.export_session_string())
        Path(file.name).replace(self._file)
        return client


def _query(client: atproto_client.Client, method: str, params: dict[str, Any]) -> Any:
    # The server says when a token has expired, and no clock of ours can be wrong about that.
    return client.invoke_query(method, query=params, ignore_session_check=True).content


def _until_reset(reply: Reply) -> float | None:
    if reply.status == 429 and (reset := reply.headers.get("ratelimit-reset", "")).isdecimal():
        return max(0, int(reset) - time.time())
    return None


class _Transport(Request):  # type: ignore[misc]
    """Sends atproto's requests through Scout's client, for its retries, limits and messages."""

    def __init__(self, http: Client) -> None:
        RequestBase.__init__(self)
        self._http = http

    def get(self, *_: Any, **request: Any) -> Response:
        return self._send("GET", request)

    def post(self, *_: Any, **request: Any) -> Response:
        return self._send("POST", request)

    def _send(self, method: str, request: dict[str, Any]) -> Response:
        content = request.get("content")
        reply = self._http.request(
            method,
            request["url"],
            params=request.get("query"),
            headers=self.get_headers(request.get("headers")),
            content=content.encode() if isinstance(content, str) else content,
        )
        return Response(True, reply.status, reply.data, dict(reply.headers))
