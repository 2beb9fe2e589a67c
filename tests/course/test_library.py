"""The built-in mistakes and readings outlast edits to the reference that change no behaviour."""

import ast
import copy
import shutil

import pytest

from grader.course import Course, load_course
from grader.course.discovery import builtin_root
from grader.course.edits import Rewrite, Substitute
from grader.course.local_names import local_variables, rename, standardised

COURSE = load_course(builtin_root())
FORMS = [form for each in (COURSE.mistakes | COURSE.readings).values() for form in each.forms]
SUBJECTS = {name: node for name, (_, node) in COURSE.reference.functions.items()}
FUNCTIONS = {name: node for name, node in SUBJECTS.items() if isinstance(node, ast.FunctionDef)}
LISTED = COURSE.reference.vocabulary.locals


def standard_text(function):
    return ast.unparse(standardised(ast.Module([function], []), LISTED.get(function.name, ())))


def test_no_form_depends_on_text():
    assert all(isinstance(edit, Rewrite | Substitute) for form in FORMS for edit in form.edits)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_patterns_see_the_same_function_after_any_one_rename(name):
    expected = standard_text(FUNCTIONS[name])
    count = len(local_variables(FUNCTIONS[name]))
    assert count == len(LISTED.get(name, ())), "list its variables in reference/vocabulary.toml"
    for index in range(count):
        function = copy.deepcopy(FUNCTIONS[name])
        rename(list(local_variables(function).values())[index], "renamed")
        assert standard_text(function) == expected


def test_a_rename_is_seen_beside_a_new_variable():
    text = ast.unparse(FUNCTIONS["td0"]).replace("future", "later")
    text = text.replace("    V = ", "    unused = 1\n    V = ")
    assert "future = 0.0 if" in standard_text(ast.parse(text).body[0])


def test_a_listed_name_that_now_means_something_else_is_left_alone():
    tree = ast.parse("def f(x):\n    y = x + 1\n    return x * y")
    assert ast.unparse(standardised(tree, ["x"])) == ast.unparse(tree)


def test_every_form_is_the_same_once_the_reference_is_renamed_and_reformatted(tmp_path):
    shutil.copy(COURSE.root / "course.toml", tmp_path)
    shutil.copytree(COURSE.reference.folder, tmp_path / "reference")
    for module in COURSE.reference.modules.values():
        tree = copy.deepcopy(module.tree)
        for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
            for number, uses in enumerate(local_variables(function).values()):
                rename(uses, f"variable{number}")
            if ast.get_docstring(function):
                del function.body[0]
        text = ast.unparse(tree).replace("    ", "\t").replace(", ", " ,  ")
        text = text.replace("\n", "  # a comment\n\n")
        (tmp_path / "reference" / module.path.name).write_text(text, encoding="utf-8")
    disguised = Course(tmp_path).reference

    def rewritten(reference, name, edits):
        parts = reference.parts(name, edits).values()
        return [ast.unparse(part.tree) for part in parts if part.text is None]

    for form in FORMS:
        for name in form.exercises:
            expected = rewritten(COURSE.reference, name, form.edits)
            assert rewritten(disguised, name, form.edits) == expected


@pytest.mark.parametrize(
    ("name", "first", "second", "expected"),
    [
        ("td0", "fixed-alpha", "no-discount", "0.1 * (reward + 1.0 * future - V[state])"),
        ("td0", "step-replaces-estimate", "old-estimate-added", "= alpha * (reward + gamma * f"),
        ("td0", "truncation-as-termination", "bootstraps-from-same-state", "done else V[state]"),
        ("action_values", "first-reward-discounted", "transitions-backwards", "R + gamma * P.tr"),
    ],
)
def test_two_mistakes_in_one_statement_compose(name, first, second, expected):
    one, other = (COURSE.mistakes[each].edits_for(name)[0] for each in (first, second))
    sources = {COURSE.reference.source(name, e) for e in (one, other, one + other, other + one)}
    assert len(sources) == 3 and expected in COURSE.reference.source(name, one + other)
