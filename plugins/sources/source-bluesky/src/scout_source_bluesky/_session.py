"""A login that outlives the process, since Bluesky allows only 300 a day."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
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


class Refused(SourceError):
    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.status = failure.status
        self.code = text_at(failure.reply and failure.reply.data, "error")
        self.token_is_dead = self.code in ("ExpiredToken", "InvalidToken")


class Account:
    """Makes queries as one account, logging in only when the saved session is beyond refreshing.

    `connect`, then `sign_in`, then `ask`.
    """

    _http: Client
    _client: atproto_client.Client

    def __init__(self, root: Path, settings: SearchSettings) -> None:
        self._settings = settings
        name = sha256(f"{settings.url} {settings.handle.lower()}")[:12]
        self._file = root / ".scout" / f"bluesky-{name}.session"
        self._secrets: set[str] = set()

    def connect(self, stop: Event) -> Client:
        settings = self._settings
        credential = f"Check `handle`, and the app password in {settings.password_env}."
        self._http = Client(
            "Bluesky",
            error=Refused,
            secrets=self._secrets,
            advice={401: credential, 403: f"{settings.handle} lacks permission. {credential}"},
            wait_for=_until_reset,
            stop=stop,
        )
        return self._http

    def sign_in(self) -> None:
        try:
            self._start(session_string=self._file.read_text(encoding="utf-8"))
        except (FileNotFoundError, ValueError):
            self._log_in()

    def ask(self, method: str, params: dict[str, Any]) -> Any:
        """The reply as plain JSON: atproto's models would refuse a page for one odd post."""
        try:
            return self._query(method, params)
        except Refused as refusal:
            if refusal.status == 401:
                self._file.unlink(missing_ok=True)  # So that the next read logs in afresh.
            if not refusal.token_is_dead:
                raise
        self._refresh()
        return self._query(method, params)

    def _query(self, method: str, params: dict[str, Any]) -> Any:
        # The server says when a token has expired, and no clock of ours can be wrong about that.
        return self._client.invoke_query(method, query=params, ignore_session_check=True).content

    def _log_in(self) -> None:
        what = f"an app password of {self._settings.handle}"
        password = secret_from(self._settings.password_env, what, error=SourceError)
        self._secrets.add(password)
        with _expecting_a_session():
            self._start(login=self._settings.handle, password=password)
        self._save()

    def _refresh(self) -> None:
        session = self._session()
        headers = {"Authorization": f"Bearer {session.refresh_jwt}"}
        try:
            with _expecting_a_session():
                server = self._client.com.atproto.server
                fresh = server.refresh_session(headers=headers, ignore_session_check=True)
        except Refused as refusal:
            if not (refusal.token_is_dead or refusal.status == 401):
                raise
            self._file.unlink(missing_ok=True)
            self._log_in()
        else:
            session.access_jwt, session.refresh_jwt = fresh.access_jwt, fresh.refresh_jwt
            self._start(session_string=session.encode())
            self._save()

    def _start(self, **credentials: str) -> None:
        client = atproto_client.Client(self._settings.url or None, _Transport(self._http))
        client.login(**credentials, fetch_bsky_profile=False)
        self._client = client
        self._secrets.update([self._session().access_jwt, self._session().refresh_jwt])

    def _session(self) -> atproto_client.Session:
        return atproto_client.Session.decode(self._client.export_session_string())

    def _save(self) -> None:
        folder = self._file.parent
        folder.mkdir(mode=0o700, exist_ok=True)
        (folder / ".gitignore").write_text("*\n", encoding="utf-8")
        # A temporary file is its owner's alone from the start.
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=folder, delete=False) as file:
            file.write(self._client.export_session_string())
        Path(file.name).replace(self._file)


@contextmanager
def _expecting_a_session() -> Iterator[None]:
    try:
        yield
    except AtProtocolError:  # Its message would quote the reply, tokens and all.
        raise SourceError("the reply to a login held no session. Check `url`.") from None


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
