import subprocess
import sys

import pytest

from grader.course import Course
from grader.errors import CourseError


@pytest.fixture
def declare(tmp_path):
    def packages(setting):
        (tmp_path / "reference").mkdir(exist_ok=True)
        (tmp_path / "course.toml").write_text(f'format = 1\ntitle = "T"\n{setting}\n')
        return Course(tmp_path).packages

    return packages


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a distribution's metadata on the path."""

    def add(name, version, files=(), requires=()):
        info = tmp_path / f"site-{name}" / f"{name}-{version}.dist-info"
        info.mkdir(parents=True)
        fields = [f"Name: {name}", f"Version: {version}"]
        fields += [f"Requires-Dist: {each}" for each in requires]
        (info / "METADATA").write_text("\n".join(fields))
        (info / "RECORD").write_text("".join(f"{file},,\n" for file in files))
        for file in files:
            (info.parent / file).parent.mkdir(exist_ok=True)
            (info.parent / file).touch()
        monkeypatch.syspath_prepend(info.parent)

    return add


def test_a_course_that_declares_nothing_allows_the_usual_libraries(declare):
    packages = declare("")
    usual = "os __future__ numpy numpy.linalg gym gymnasium pylab mpl_toolkits tqdm IPython grader"
    assert all(map(packages.allows, usual.split()))
    assert not any(map(packages.allows, ["scipy", "click", "ipython", ""]))
    assert packages.missing() == []


def test_import_names_are_known_without_the_package(declare):
    packages = declare(
        'packages = ["Absent-Thing>=1", "scikit_learn", '
        '{ requirement = "absent-other", imports = ["one", "Two"] }]'
    )
    assert all(map(packages.allows, ["absent_thing", "sklearn", "one", "Two"]))
    assert not packages.allows("absent_other")


def test_import_names_come_from_an_installed_package_and_not_its_requirements(declare, install):
    install("oddly", "1.0", ["Named/__init__.py", "single.py", "docs/a.txt"], ["click"])
    packages = declare('packages = ["oddly"]')
    assert packages.allows("Named") and packages.allows("single")
    assert not packages.allows("docs") and not packages.allows("click")


@pytest.mark.parametrize(
    ("requirement", "is_missing"),
    [
        ("present", False),
        ("Present>=1.5,<3", False),
        ("present>=3", True),
        ("absent", True),
        ("absent; python_version < '3'", False),
        ("present[met]", False),
        ("present[unmet]", True),
    ],
)
def test_missing(declare, install, requirement, is_missing):
    install("present", "2.0rc1", requires=["numpy; extra == 'met'", "absent; extra == 'unmet'"])
    assert bool(declare(f'packages = ["{requirement}"]').missing()) == is_missing


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ('"scipy"', "expected a list"),
        ("[3]", "but found 3"),
        ('["scipy=1.11"]', "but found 'scipy=1.11'"),
        ('["--pre"]', "expected a pip requirement"),
        ('["a @ file:///a\\n--pre"]', "expected a pip requirement"),
        ('["random"]', "standard library"),
        ("[\"a; python_version ~= 'x'\"]", "marker"),
        ('[{ imports = ["a"] }]', "requirement: expected text"),
        ('[{ requirement = "a", import = ["a"] }]', "Did you mean imports"),
        ('[{ requirement = "a", imports = "a" }]', "imports: expected a list"),
        ('[{ requirement = "a", imports = ["a.b"] }]', "top-level name"),
    ],
)
def test_a_bad_declaration_is_named(declare, value, words):
    with pytest.raises(CourseError, match=f"course.toml: packages: .*{words}"):
        declare(f"packages = {value}")


def test_the_usual_course_and_answer_read_no_metadata():
    code = (
        "import sys; from grader.course import find_course; packages = find_course().packages;"
        "packages.allows('numpy'), packages.allows('scipy'), packages.missing();"
        "sys.exit(bool({'importlib.metadata', 'packaging'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
