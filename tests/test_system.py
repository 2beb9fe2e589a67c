"""Windows's paths, as far as another system can take them. tests/windows has the rest."""

import ctypes
import sys
from concurrent.futures import Future
from types import SimpleNamespace

import click
import pytest
from click.testing import CliRunner

from grader import cli, system
from grader.sandbox.calls import Call
from grader.sandbox.host import Sandbox
from grader.submission import Submission

RECURSIVE = b"""
import decimal, functools

decimal.getcontext().prec = 7

@functools.lru_cache(0)  # a call through C takes stack in every version of Python
def f(depth):
    return f(depth - 1) if depth else decimal.getcontext().prec
"""


@pytest.mark.skipif(sys.platform != "linux", reason="sets Linux's limit on the stack")
@pytest.mark.parametrize("method", ["spawn", "fork"])
def test_a_small_stack_does_not_crash_recursive_code(method):
    import resource

    program = Submission({"answer.py": RECURSIVE}, {"f": "answer"}).find("f").program
    before = resource.getrlimit(resource.RLIMIT_STACK)
    resource.setrlimit(resource.RLIMIT_STACK, (2**19, before[1]))  # which children inherit
    try:
        with Sandbox(start_method=method) as sandbox, sandbox.open(program) as runner:
            deep, endless = runner.run([Call((450,), 0), Call((-1,), 0)], 10)
    finally:
        resource.setrlimit(resource.RLIMIT_STACK, before)
    assert deep.value == 7
    assert "recursion went too deep" in endless.fault.message


@pytest.mark.parametrize(
    ("platform", "path", "typed"),
    [
        ("win32", r"C:\course\rl-1", r"C:\course\rl-1"),
        ("win32", r"a\Zoë's work", '"a\\Zoë\'s work"'),
        ("win32", "R&D", '"R&D"'),
        ("linux", "my work", "'my work'"),
    ],
)
def test_a_path_is_quoted_for_the_systems_shell(platform, path, typed, monkeypatch):
    monkeypatch.setattr(system, "sys", SimpleNamespace(platform=platform))
    assert system.shell_quote(path) == typed


@pytest.mark.parametrize("is_willing", [True, False])
def test_escape_codes_reach_only_a_console_that_agrees_to_obey_them(is_willing, monkeypatch):
    modes = []
    kernel = SimpleNamespace(
        GetConsoleMode=lambda handle, mode: True,
        SetConsoleMode=lambda handle, mode: modes.append(mode) or is_willing,
    )
    monkeypatch.setattr(system, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(get_osfhandle=int))
    say = click.Command("say", callback=lambda: click.secho("hello", bold=True))
    monkeypatch.setattr(cli.main, "get_command", lambda context, name: say)
    printed = CliRunner().invoke(cli.main, ["say"], color=True).output
    assert modes[0] == 4  # ENABLE_VIRTUAL_TERMINAL_PROCESSING
    assert "hello" in printed
    assert ("\x1b" in printed) == is_willing


def test_waiting_says_whether_the_work_was_done():
    future = Future()
    assert not system.wait_for(future, 0.01)
    future.set_result(None)
    assert system.wait_for(future)
