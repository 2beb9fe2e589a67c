"""The `grade` command. A subcommand's module is imported only when it is asked for, and imports
the engine only when it runs, so that `--help` loads no numerical library."""

from __future__ import annotations

import atexit
import gc
import importlib
import io
import os
import sys
import traceback
from importlib.util import find_spec
from typing import Any

import click

from ..errors import InputError, not_in_kit
from ..system import ONE_THREAD, enable_escape_codes

# Each command, and the module of this package that defines it.
COMMANDS = {
    "init": "student",
    "check": "grading",
    "hint": "student",
    "submit": "grading",
    "plot": "plot",
    "reference": "grading",
    "new": "authoring",
    "upgrade": "authoring",
    "audit": "audit",
    "release": "release",
    "class": "classroom",
    "review": "review",
    "override": "review",
    "export": "classroom",
}

WRONG_USAGE, OWN_FAULT = 2, 3  # exit codes
GC_THRESHOLD = 120_000  # new objects before a collection: more than the imports make


def _is_installed(command: str) -> bool:
    """Return whether the command is here. A student's kit leaves out the instructor's."""
    return find_spec(f".{COMMANDS[command]}", __name__) is not None


class _Commands(click.Group):
    """The group of subcommands, which imports each on demand and turns errors into exit codes."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for name in COMMANDS if _is_installed(name)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        if not _is_installed(cmd_name):
            raise not_in_kit(f"grade {cmd_name}")
        module = importlib.import_module(f".{COMMANDS[cmd_name]}", __name__)
        commands = (each for each in vars(module).values() if isinstance(each, click.Command))
        return next(command for command in commands if command.name == cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except (InputError, OSError) as error:
            from ..reports.text import printable

            click.echo(f"Error: {printable(str(error))}", err=True)
            ctx.exit(WRONG_USAGE)
        except Exception:
            traceback.print_exc()
            click.echo("This is a fault of grade's own, and not of your work.", err=True)
            ctx.exit(OWN_FAULT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rlgrade")
def main() -> None:
    """Check and grade exercises in model-free reinforcement learning."""
    os.environ.update(ONE_THREAD)
    # Imports make most of the objects that a short command ever has, and none of them is garbage.
    gc.set_threshold(GC_THRESHOLD)
    atexit.register(gc.freeze)  # nor is any worth collecting on the way out
    if not enable_escape_codes():
        click.get_current_context().color = False  # click then strips every escape code
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
