import ast
import io
import py_compile
import zipfile

import pytest

from grader.course import load_course
from grader.course.discovery import PACKAGE, builtin_root
from grader.course.edits import Rewrite
from grader.errors import CourseError
from grader.kit.archives import zipped
from grader.kit.leaks import refuse_leaks
from grader.kit.truths import without_truths
from grader.student.lessons import workspace_figures

COURSE = load_course(builtin_root())
FIGURES = {path.read_bytes() for path in COURSE.root.glob("assignments/*/figures/*.png")}


def squeezed(text):
    return "".join(text.split())


def telling_lines():
    """The lines that compute something, from the reference, its edits and the solver."""
    trees = [module.tree for module in COURSE.reference.modules.values()]
    trees.append(ast.parse((PACKAGE / "environments" / "solving.py").read_bytes()))
    lines = {
        ast.unparse(node)
        for tree in trees
        for node in ast.walk(tree)
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Return)
        and any(isinstance(each, ast.BinOp) for each in ast.walk(node))
    }
    for variant in [*COURSE.mistakes.values(), *COURSE.readings.values()]:
        rewrites = [e for form in variant.forms for e in form.edits if isinstance(e, Rewrite)]
        texts = [change.new for rewrite in rewrites for change in rewrite.changes]
        lines |= {line for text in texts for line in text.split("\n") if "gamma *" in line}
    return {line for line in map(squeezed, lines) if len(line) > 30}


def search(files, lines):
    """Independent of the release's own guard. It opens zips at any depth."""
    for name, content in files.items():
        if content in FIGURES:
            continue
        if zipfile.is_zipfile(io.BytesIO(content)):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                yield from search(
                    {f"{name}/{n}": archive.read(n) for n in archive.namelist()}, lines
                )
            continue
        try:
            text = squeezed(content.decode().replace("\\n", ""))
        except UnicodeError:
            yield name, "not text, so perhaps bytecode or a pickle"
        else:
            # Lines of code all hold a letter and one of these; most recorded sheets do not.
            if "=" in text or "return" in text:
                yield from ((name, line) for line in lines if line in text)


@pytest.fixture(scope="module")
def files(released):
    paths = (path for path in (released / "student").rglob("*") if path.is_file())
    return {path.relative_to(released).as_posix(): path.read_bytes() for path in paths}


def test_the_kit_holds_none_of_the_references_code(files):
    assert list(search(files, telling_lines())) == []


def test_the_figures_of_released_lessons_are_in_the_workspace_and_the_wheel(kit, files):
    figures = workspace_figures(kit.select())
    assert len(figures) == 3 and set(figures.values()) <= FIGURES
    assert {name: each for name, each in files.items() if name.endswith(".png")} == {
        f"student/{name}": each for name, each in figures.items()
    }


def test_the_search_finds_planted_code(tmp_path):
    path = COURSE.root / "reference" / "td_control.py"
    py_compile.compile(str(path), str(tmp_path / "data"))
    for content in (path.read_bytes(), (tmp_path / "data").read_bytes()):
        wheel = zipped({"answers.zip": zipped({"sheet.json": content})})
        assert list(search({"kit.whl": wheel}, telling_lines()))


def test_its_reference_is_stubs_and_its_mistakes_are_words(kit, unpacked):
    for _, node in kit.reference.functions.values():
        assert [ast.unparse(line) for line in node.body[1:]] == ["raise NotImplementedError"]
    assert kit.mistakes and not any(mistake.forms for mistake in kit.mistakes.values())
    assert not kit.readings
    for part in ("environments/solving.py", "audit", "authoring", "kit"):
        assert not (unpacked / "grader" / part).exists()


def test_only_released_assignments_appear(kit, files):
    assert [assignment.name for assignment in kit.assignments] == ["01-returns", "06-td-control"]
    assert set(kit.reference.functions) == set(kit.exercises)
    stubs = [name for name in files if "/exercises/" in name and name.endswith(".py")]
    assert sorted(stubs) == ["student/exercises/returns.py", "student/exercises/td_control.py"]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("lesson.md", COURSE.reference.source("td0")),
        ("checks.py", COURSE.reference.source("sarsa").replace("state", "s").replace("Q", "T")),
        ("checks.py", "from reference.td_control import sarsa"),
    ],
)
def test_a_quoted_renamed_or_imported_solution_stops_a_release(file, text):
    with pytest.raises(CourseError, match=file):
        refuse_leaks(COURSE, {file: text.encode()})


def test_no_file_of_the_built_in_course_would_stop_a_release():
    paths = [*COURSE.root.glob("assignments/*/*.md"), *COURSE.root.glob("assignments/*/*.toml")]
    files = {str(path): path.read_bytes() for path in paths}
    for path in COURSE.root.glob("assignments/*/*.py"):
        files[str(path)] = without_truths(path.read_text(encoding="utf-8")).encode()
    refuse_leaks(COURSE, files)


def test_code_that_only_a_truth_uses_is_cut():
    source = """\
from solver import solve
SHARED, OTHER = 1, 2
def model(case):
    return solve(case, SHARED)
def exact(case):
    return model(case)
def cases(exact):
    return exact
CHECKS = {"f": [Converges("ε", SHARED, exact), Converges("b", cases, truth=lambda c: model(c))]}
"""
    assert [line for line in without_truths(source).split("\n") if line] == [
        "SHARED, OTHER = 1, 2",
        "def cases(exact):",
        "    return exact",
        'CHECKS = {"f": [Converges("ε", SHARED, None), Converges("b", cases, truth=None)]}',
    ]
