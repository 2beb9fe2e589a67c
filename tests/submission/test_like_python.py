"""The loader against its oracle: plain Python, run on generated programs."""

import json
import subprocess
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

# Runs each statement in one namespace, and goes on past those that fail, as a notebook's user does.
ORACLE = """
import json, os, sys, tempfile, types
for line in sys.stdin:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        module = sys.modules["hw"] = types.ModuleType("hw")
        for statement in json.loads(line):
            try:
                exec(statement, vars(module))
            except BaseException:
                pass
        print(json.dumps(module.sarsa()), flush=True)
        os.chdir(os.path.dirname(folder))
"""
OBSERVER = """\
def sarsa():
    import os, re
    seen = {name: value for name, value in globals().items() if name in ("a", "b", "c")}
    shown = {n: v.__name__ if callable(v) else repr(v) for n, v in seen.items()}
    files = sorted({*os.listdir()} - {"hw.py"})
    return [re.sub("0x\\\\w+", "", repr(sorted(shown.items()))), files]"""
TEMPLATES = [
    "{x} = {n}",
    "{x} = [{n}]",
    "{x} = {y}",
    "{x} += {y}",
    "{x}.append({n})",
    "{x}[0] = {y}",
    "{x}, {y} = [{n}], {{}}",
    "del {x}",
    "{x} = {y}()",
    "{x}({y})",
    "def {x}(): return {y}",
    "def {x}(item=[]):\n    global {y}\n    {y} = item + [{n}]",
    "@{y}\ndef {x}(): return {n}",
    "class {x}:\n    def __init_subclass__(cls): {y}.append(cls.__name__)",
    "class {x}({y}): pass",
    "{x} = [each.__name__ for each in {y}.__subclasses__()]",
    "for {x} in range({n}):\n    {y}.append({x})",
    "{x} = [({y} := k) for k in range({n})]",
    "try:\n    {x} = 1 / {n}\nexcept ZeroDivisionError as {y}:\n    {x} = 0\nelse:\n    {y} = 1",
    "if {y}:\n    {x} = {n}\nelse:\n    raise SystemExit",
    "if __name__ == '__main__':\n    {x} = 'main'",
    "globals()['{x}'] = {n}",
    "exec('{x} = {n}')",
    "from math import pi as {x}",
    "import not_installed_{n} as {x}",
    "__import__('pathlib').Path('folder{n}').mkdir()",
    "with open('file{n}', 'a') as log:\n    log.write('{x}')",
    "{x} = open('file{n}').read()",
    "{x} = '''\ndef {y}(:\n!ls\n'''",
    "{x} = [\n{n},\n{y}]",
    "def {x}(:\n    return {n}",
    "{x} = = {n}",
    "print({x}",
    "for {x} in {y}\n    {x} = {n}",
    "return {x}",
]
names = st.sampled_from("abc")
statements = st.builds(
    lambda template, x, y, n: template.format(x=x, y=y, n=n),
    st.sampled_from(TEMPLATES),
    names,
    names,
    st.integers(0, 2),
)


def test_generated_programs_end_as_they_do_in_plain_python(load):
    command = [sys.executable, "-I", "-c", ORACLE]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as oracle:

        @settings(derandomize=True, deadline=None, max_examples=400)
        @given(st.lists(statements, min_size=3, max_size=14), st.integers(0, 14))
        def compare(program, place):
            program = ["a, b = [], []", *program[:place], OBSERVER, *program[place:]]
            print(json.dumps(program), file=oracle.stdin, flush=True)
            expected = json.loads(oracle.stdout.readline())
            assert load({"hw.py": "\n".join(program)}, statement_seconds=10.0)() == expected

        compare()
