"""Puts the site together from the pages and routes that plugins offer."""

import mimetypes
from functools import partial
from itertools import chain
from typing import Any, cast

from flask import Flask, Response, g, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

from scout_core import ScoutError, StoreError, Workspace, log, plural, printable
from scout_digest.api import excerpt, one_line, web_address, wording
from scout_grading.api import causal_form, summary

from . import Hooks, Route
from ._access import Access
from ._filters import advice, uncut
from ._panels import Panels
from ._settings import WebSettings
from ._site import Site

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
    # The Windows registry often calls scripts plain text, which a browser then refuses to run.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__package__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.extensions["scout"] = site = Site(workspace)

    routes = list(chain(*hooks.scout_web_routes(workspace=workspace)))
    for route in routes:
        app.add_url_rule(route.path, route.path, partial(_respond, route))
    access.guard(app, public_endpoints={route.path for route in routes if route.public})
    app.before_request(site.reload_config)
    # Only now, so that whatever a plugin runs before a request comes after the access check.
    for page in site.pages:
        app.register_blueprint(page.blueprint)

    app.jinja_env.globals.update(
        site=site,
        workspace=workspace,
        panels=Panels(chain(*hooks.scout_web_panels(workspace=workspace))),
        menu=[page for page in site.pages if page.title],
        causal_form=causal_form(),
        outcomes=wording.OUTCOMES,
        plural=plural,
    )
    app.jinja_env.filters.update(
        advice=advice,
        excerpt=excerpt,
        grade_summary=summary,
        number="{:,}".format,
        one_line=one_line,
        percent="{:.0%}".format,
        printable=printable,
        uncut=uncut,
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
    elif isinstance(error, RequestEntityTooLarge):
        status, message = (
            413,
            f"The limit is {MAX_REQUEST_BYTES // 10**6} MB, files included.",
        )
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
