"""Builds the web application, and serves it on the loopback address."""

from __future__ import annotations

import logging
import secrets
import signal
from collections.abc import Callable
from pathlib import Path

from flask import Flask
from waitress.server import create_server

from ..classroom.gradebook.overrides import author_of
from ..classroom.lms.sheets import MAX_BYTES
from ..errors import InputError
from . import access, files, importing, marking, rubrics, views
from .state import Classroom

HOST = "127.0.0.1"
THREADS = 8


def create_app(classroom: Classroom, token: str, author: str | None = None) -> Flask:
    """Return the web application, which only holders of `token` can use."""
    app = Flask(__name__, static_folder=None, template_folder=None)
    # A sheet to import travels a second time, in base 64, after its preview.
    app.config.update(MAX_CONTENT_LENGTH=2 * MAX_BYTES, MAX_FORM_MEMORY_SIZE=2 * MAX_BYTES)
    app.extensions["classroom"] = classroom
    access.protect(app, token, author_of(author))
    for module in (views, marking, rubrics, importing, files):
        app.register_blueprint(module.pages)
    return app


def serve(folder: Path, port: int, author: str | None, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. `announce` is given the address once it answers."""
    classroom, token = Classroom(folder), secrets.token_urlsafe(24)
    classroom.check()
    app = create_app(classroom, token, author)
    # Templates are compiled and rows drawn on first use, which no marker should wait for.
    app.test_client().get("/", query_string={"token": token})
    try:
        server = create_server(app, host=HOST, port=port, threads=THREADS)
    except OSError as error:
        raise InputError(f"Port {port} cannot be used: {error.strerror}.") from error
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no news
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with classroom.publishing():
        announce(f"http://{HOST}:{server.effective_port}/?token={token}")  # type: ignore[union-attr]
        server.run()
