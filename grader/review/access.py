"""Who may read and change marks: only a browser that was given the token, from our own pages."""

from __future__ import annotations

import secrets
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request, session

# Any other name for this machine is a stranger's, pointed here to get round the browser's rules.
HOSTS = ["127.0.0.1", "localhost"]
HEADERS = {
    # Each page narrows this further. Students' files have a policy of their own.
    "Content-Security-Policy": "frame-ancestors 'none'; form-action 'self'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


def protect(app: Flask, token: str, author: str) -> None:
    """Guard every route with the token. `author` is the name under which a new browser marks."""
    app.secret_key = secrets.token_bytes(32)
    app.config.update(
        TRUSTED_HOSTS=HOSTS,
        # Cookies ignore ports, and two classes may be served at once.
        SESSION_COOKIE_NAME=f"grade-{secrets.token_hex(4)}",
        SESSION_COOKIE_SAMESITE="Strict",
    )

    @app.before_request
    def admit() -> None:
        if _same(request.args.get("token", ""), token) and "key" not in session:
            session.update(key=secrets.token_urlsafe(24), marker=author)
        if "key" not in session:
            abort(403, "Open the whole address that `grade review` printed when it last started.")
        if request.method not in ("GET", "HEAD") and not _is_from_our_page():
            abort(403, "This did not come from a page of this review. Nothing was changed.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response


def _is_from_our_page() -> bool:
    """Return whether the request has our origin and our form's key.

    A site on another port of this machine is sent our cookie, but cannot read a form's key.
    """
    is_own_origin = request.origin is None or urlsplit(request.origin).netloc == request.host
    return is_own_origin and _same(request.form.get("key", ""), session["key"])


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())
