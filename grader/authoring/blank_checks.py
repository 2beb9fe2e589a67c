"""Writes a checks.py for an author to fill in. Until they do, it is an error of the course."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from ..course.modules import Subject, methods_of

HEADER = """\
# Fill in each function of cases, and delete its `raise`. A student's result on each case is
# compared with the reference's.
#
# `Exact` suits code that draws nothing at random. For code that acts in an environment, use
# `gym_checks(make_env)` or `learning_checks()` in its place, and for one random draw `Frequencies`.
# `@check` takes a function with your own assertions. `withheld(check)` keeps a check from the kit.
from grader.checks import Exact
"""
CASES = '''\
def {name}_cases(rng):
    """Yield the arguments of each call, smallest first. Draw only from `rng`, a random.Random."""
    raise NotImplementedError("write the cases of {name}")
    yield {{{arguments}}}
'''
DRIVER = '''\
def use_{name}({name}{parameters}):
    """Make an object, call its methods, and return what is to be compared."""
    raise NotImplementedError("write the driver of {name}, which has {methods}")
'''


def blank_checks(exercises: Sequence[Subject]) -> str:
    """Return the text of a checks.py with unwritten cases for each exercise."""
    blocks, entries = [HEADER], []
    for node in exercises:
        name, parameters, driver = node.name, _parameters(node), ""
        if isinstance(node, ast.ClassDef):
            methods = ", ".join(each.name for each in methods_of(node)) or "no methods"
            rest = "".join(f", {each}" for each in parameters)
            blocks.append(DRIVER.format(name=name, parameters=rest, methods=methods))
            driver = f", driver=use_{name}"
        arguments = ", ".join(f'"{each}": ...' for each in parameters)
        blocks.append(CASES.format(name=name, arguments=arguments))
        entries.append(f'    "{name}": [Exact("gives the right result", {name}_cases{driver})],\n')
    return "\n\n".join([*blocks, "".join(["CHECKS = {\n", *entries, "}\n"])])


def _parameters(node: Subject) -> list[str]:
    """Return those of a function, or of a class's constructor."""
    if isinstance(node, ast.FunctionDef):
        return [each.arg for each in node.args.args]
    constructors = [each for each in methods_of(node) if each.name == "__init__"]
    return _parameters(constructors[-1])[1:] if constructors else []
