"""Puts the site together from the pages and routes that plugins offer."""

from functools import partial
from itertools import chain
from typing import Any, cast

from flask import Flask, Response, g, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, NotFound

from scout_core import ScoutError, StoreError, Workspace, log, plural, printable
from scout_digest.internal import OUTCOMES, excerpt, one_line, web_address
from scout_grading.api import causal_form, summary

from . import Hooks, Route
from ._access import Access
from ._desk import Desk
from ._settings import WebSettings

MAX_REQUEST_BYTES = 2_000_000

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(workspace: Workspace, settings: WebSettings | None = None) -> Flask:
    access = Access(settings or workspace.section(WebSettings))
    hooks = cast(Hooks, workspace.hooks)
    app = Flask(__package__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.extensions["scout"] = desk = Desk(workspace)

    pages = sorted(chain(*hooks.scout_web_pages(workspace=workspace)), key=lambda page: page.order)
    for page in pages:
        app.register_blueprint(page.blueprint)
    routes = list(chain(*hooks.scout_web_routes(workspace=workspace)))
    for route in routes:
        app.add_url_rule(route.path, route.path, partial(_respond, route))
    access.guard(app, public_endpoints={route.path for route in routes if route.public})

    app.jinja_env.globals.update(
        desk=desk,
        menu=[page for page in pages if page.title],
        endpoints=app.view_functions,
        causal_form=causal_form(),
        outcomes=OUTCOMES,
        plural=plural,
    )
    app.jinja_env.filters.update(
        excerpt=excerpt,
        grade_summary=summary,
        number="{:,}".format,
        one_line=one_line,
        percent="{:.0%}".format,
        printable=printable,
        web_address=web_address,
        words=lambda name: name.replace("_", " "),
    )
    app.jinja_env.tests["alphanumeric"] = str.isalnum
    app.after_request(_add_headers)
    app.register_error_handler(Exception, _explain)
    return app


def _respond(route: Route) -> Response:
    status, content_type, body = route.respond()
    return Response(body, status, content_type=content_type)


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    # A page in the browser's cache would outlive the erasure of its posts.
    response.headers.setdefault("Cache-Control", "no-store")
    if response.status_code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _explain(error: Exception) -> ResponseReturnValue:
    if isinstance(error, NotFound) and request.url_rule is None:
        status, message = 404, "Scout has no page at this address."
    elif isinstance(error, HTTPException):
        status, message = error.code or 500, error.description or error.name
    elif isinstance(error, ScoutError | OSError):
        status, message = 503 if isinstance(error, StoreError | OSError) else 422, str(error)
    else:
        log.error("%s %s: unexpected %r", request.method, request.path, error)
        log.debug("It came from here:", exc_info=error)
        status, message = 500, "Something went wrong. `scout --debug web` logs where."
    body: dict[str, Any] = {"error": message}
    if request.path.startswith("/api/"):
        return body, status
    if not g.get("operator"):  # A stranger learns nothing of the workspace.
        return Response(message, status, content_type="text/plain; charset=utf-8")
    return render_template("error.html", status=status, **body), status
