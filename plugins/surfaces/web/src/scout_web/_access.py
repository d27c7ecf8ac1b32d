"""Who may ask, and from where. Every request passes `Access.check` before any view runs."""

import hmac
import secrets
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

from flask import Flask, abort, flash, g, redirect, render_template, request, session, url_for
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue

from scout_core import ConfigError, operator_name, sha256
from scout_http.api import secret_from

from ._sessions import LIFETIME, end_session, is_open, start_session
from ._settings import WebSettings, host_name, is_loopback
from ._site import current_workspace

_SHORTEST_TOKEN = 16
_NEEDS_OPERATORS = (
    "so every visitor needs a token. Add to scout.yaml\n"
    "  web:\n    operators: [{name: ada, token_env: SCOUT_TOKEN_ADA}]\n"
    "and set that variable to a long random string. docs/operator/web.md says how to add TLS."
)


class Access:
    def __init__(self, settings: WebSettings) -> None:
        """Raises `ConfigError` if the settings would let strangers in."""
        self._tokens = _tokens(settings)
        self._hosts = {host_name(each) for each in (settings.host, *settings.allowed_hosts)}
        for name in (settings.host, *settings.allowed_hosts):
            if not self._tokens and not is_loopback(host_name(name)):
                raise ConfigError(f"{name!r} is not a loopback address, {_NEEDS_OPERATORS}")
        # Made from the tokens, so a session outlasts a restart, and ends when a token is changed.
        self._key = sha256(repr(self._tokens)) if self._tokens else secrets.token_hex()
        self._public: Collection[str] = ()

    def guard(self, app: Flask, public_endpoints: Collection[str]) -> None:
        self._public = public_endpoints
        app.secret_key = self._key
        app.session_interface = _Sessions()
        app.config.update(
            # Cookies know no ports, and two workspaces may be open on one machine.
            SESSION_COOKIE_NAME=f"scout-{self._sign('cookie')[:8]}",
            SESSION_COOKIE_SAMESITE="Lax",
            PERMANENT_SESSION_LIFETIME=LIFETIME,
            SESSION_REFRESH_EACH_REQUEST=False,
        )
        app.before_request(self.check)
        app.jinja_env.globals["has_operators"] = bool(self._tokens)
        if self._tokens:
            app.add_url_rule("/login", "login", self._log_in, methods=["GET", "POST"])
            app.add_url_rule("/logout", "logout", self._log_out, methods=["POST"])

    def check(self) -> ResponseReturnValue | None:
        if request.endpoint in self._public:
            return None
        self._check_host()
        bearer = request.authorization and request.authorization.token
        if not self._tokens:
            g.operator = operator_name() or "operator"
        else:
            g.operator = self._owner_of(bearer) if bearer else _signed_in()
        # The sign-in form has to work whether or not another tab has signed in meanwhile.
        holder = "" if request.endpoint == "login" else g.operator or ""
        g.csrf_token = self._sign(f"csrf {holder}")
        if not (g.operator or request.endpoint == "login" or _is_static()):
            wants_page = "text/html" in request.accept_mimetypes.values()
            if wants_page and not bearer and not request.path.startswith("/api/"):
                return redirect(url_for("login", next=_page_asked_for()))
            abort(401, "Sign in, or send an operator's token as `Authorization: Bearer TOKEN`.")
        if request.method not in ("GET", "HEAD", "OPTIONS"):
            _check_origin()
            # No browser sends a bearer token of its own accord, as it does a cookie.
            if not (bearer and self._tokens):
                given = request.headers.get("X-CSRF-Token") or request.form.get("csrf_token", "")
                if not _same(given, g.csrf_token):
                    abort(403, "The CSRF token is missing or out of date. Reload the page.")
        return None

    def _check_host(self) -> None:
        name = host_name(request.headers.get("Host", ""))
        if not (name in self._hosts or is_loopback(name)):
            abort(400, "Scout does not answer to this host name. Add it to `web.allowed_hosts`.")
        proxied = any(each in request.headers for each in ("Forwarded", "X-Forwarded-For"))
        if proxied and not self._tokens:
            abort(403, "This request came through a proxy. Configure `web.operators` first.")

    def _owner_of(self, token: str) -> str | None:
        return next((name for name, own in self._tokens.items() if _same(token, own)), None)

    def _sign(self, text: str) -> str:
        return hmac.new(self._key.encode(), text.encode(), "sha256").hexdigest()

    def _log_in(self) -> ResponseReturnValue:
        if request.method != "POST":
            return _onward() if g.operator else render_template("login.html")
        if not (operator := self._owner_of(request.form.get("token", "").strip())):
            flash("That is no operator's token.", "error")
            return render_template("login.html"), 401
        end_session(current_workspace(), session.get("key", ""))
        session.permanent = True
        session.update(operator=operator, key=start_session(current_workspace()))
        session.update(tls=(request.origin or "").startswith("https:"))
        return _onward()

    def _log_out(self) -> ResponseReturnValue:
        end_session(current_workspace(), session.get("key", ""))
        session.clear()
        return redirect(url_for("login"), 303)


def _is_static() -> bool:
    """The sign-in page needs the style sheets and scripts too, and those of plugins."""
    return (request.endpoint or "").rpartition(".")[2] == "static"


def _signed_in() -> str | None:
    if _is_static() or "key" not in session:
        return None
    return session["operator"] if is_open(current_workspace(), session["key"]) else None


def _page_asked_for() -> str:
    """A form's address is no page to come back to, so it is then the page that held the form."""
    if request.method == "GET":
        return request.full_path.rstrip("?")
    _, _, rest = (request.referrer or "").partition("://")
    return "/" + rest.partition("/")[2]


def _onward() -> ResponseReturnValue:
    wanted = request.args.get("next", "")
    is_ours = wanted.startswith("/") and wanted[1:2] not in ("/", "\\") and wanted.isprintable()
    return redirect(wanted if is_ours else "/", 303)


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        """TLS ends at a proxy, so only the browser can say that it is in use."""
        return bool(session.get("tls"))


def _tokens(settings: WebSettings) -> dict[str, str]:
    tokens: dict[str, str] = {}
    for operator in settings.operators:
        token = secret_from(operator.token_env, f"the token of the operator {operator.name}")
        if len(token) < _SHORTEST_TOKEN:
            raise ConfigError(
                f"{operator.token_env} is too easy to guess: a token needs {_SHORTEST_TOKEN} "
                "characters or more. `openssl rand -hex 24` makes one."
            )
        if token in tokens.values():
            raise ConfigError(
                f"{operator.token_env} holds another operator's token; make a new one"
            )
        tokens[operator.name] = token
    return tokens


def _check_origin() -> None:
    site, origin = request.headers.get("Sec-Fetch-Site"), request.origin
    with suppress(ValueError):
        is_own = origin is None or urlsplit(origin).netloc == request.headers["Host"].lower()
        if is_own and site in (None, "same-origin", "none"):
            return
    abort(403, "Refused: this came from another origin. A proxy must pass the Host header on.")


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())
