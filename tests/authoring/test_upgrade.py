"""`grade upgrade`, from this release to a made-up later one. tests/released has the first's."""

import shutil
import sys
import zipfile

import pytest

from grader.authoring.upgrade import applying, base
from grader.kit.package import package_files

RETURNS = "assignments/01-returns"
LESSON, CHECKS = f"{RETURNS}/lesson.md", f"{RETURNS}/checks.py"


@pytest.fixture
def copy(desk, desk_at):
    desk.run("init", "copy", "--course", "--assignment", "01")
    return desk_at(desk.root / "copy")


@pytest.fixture
def release(copy, monkeypatch):
    """The files of a later release, which is now installed, for a test to change."""
    files = dict(base.installed_release().files)
    monkeypatch.setattr(base, "installed_release", lambda: base.Snapshot("99.0", files))
    return files


def change(files, name, old, new):
    assert old.encode() in files[name]
    files[name] = files[name].replace(old.encode(), new.encode())


def contents(desk):
    return {path: path.read_bytes() for path in desk.root.rglob("*") if path.is_file()}


def test_a_new_copy_is_up_to_date(copy):
    before = contents(copy)
    assert "up to date" in copy.run("upgrade")
    assert contents(copy) == before


def test_files_are_updated_added_and_removed_and_deleted_ones_stay_so(copy, release):
    (copy.root / RETURNS / "hints.toml").unlink()
    for name in (LESSON, f"{RETURNS}/hints.toml", "assignments/05-td-prediction/lesson.md"):
        release[name] += b"# More\n"
    release[f"{RETURNS}/data/table.bin"] = b"\0\r\n"
    del release["reference/equivalent.toml"]
    before = contents(copy)
    assert LESSON in copy.run("upgrade", "--dry-run") and contents(copy) == before
    assert "not brought back" in copy.run("upgrade")
    assert copy.read(LESSON).endswith("# More\n")
    assert (copy.root / RETURNS / "data/table.bin").read_bytes() == b"\0\r\n"
    for name in (f"{RETURNS}/hints.toml", "reference/equivalent.toml"):
        assert not (copy.root / name).exists()
    assert copy.read(".grade/backups/1/reference/equivalent.toml")
    assert [each.name for each in (copy.root / "assignments").iterdir()] == ["01-returns"]


def test_a_conflict_leaves_the_instructors_file_and_the_new_one_beside_the_course(copy, release):
    copy.edit(CHECKS, "weight=3", "weight=1")
    own = copy.read(CHECKS)
    change(release, CHECKS, "weight=3", "weight=4")
    printed = copy.run("upgrade", status=1)
    assert "both changed `discounting`" in printed and f"unmerged/{CHECKS}" in printed
    assert copy.read(CHECKS) == own
    assert "weight=4" in copy.read(f"unmerged/{CHECKS}")
    assert '+        Exact("discounting"' in copy.read(f"unmerged/{CHECKS}.diff")
    before = contents(copy)
    assert CHECKS in copy.run("upgrade") and contents(copy) == before
    shutil.rmtree(copy.root / "unmerged")
    assert CHECKS not in copy.run("upgrade")


def test_a_change_that_would_break_the_course_is_held_back_alone(copy, release):
    copy.edit(CHECKS, "CHECKS = {", "SAMPLE = episode(Random(0), 2, 0.5)\nCHECKS = {")
    copy.edit(CHECKS, "from grader.checks", "from random import Random\nfrom grader.checks")
    own = copy.read(CHECKS)
    change(release, CHECKS, "def episode(rng, length, gamma)", "def episode(rng, length, gamma, n)")
    release[LESSON] += b"More.\n"
    assert "would not load" in copy.run("upgrade", status=1)
    assert copy.read(CHECKS) == own and copy.read(LESSON).endswith("More.\n")


def test_a_broken_assignment_is_named_and_the_rest_is_upgraded(copy, release):
    copy.write(CHECKS, "CHECKS = oops\n")
    release[LESSON] += b"More.\n"
    assert "checks.py, line 1: NameError" in copy.run("upgrade", status=1)
    assert copy.read(LESSON).endswith("More.\n")


@pytest.mark.parametrize("name", ["course.toml", f"{RETURNS}/assignment.toml"])
def test_a_course_that_does_not_load_is_left_as_it_is(copy, release, name):
    copy.write(name, "format = ")
    release[name] += b"# More\n"
    before = contents(copy)
    assert name.split("/")[-1] in copy.run("upgrade", status=2)
    assert contents(copy) == before


def test_both_halves_of_a_split_assignment_are_upgraded(copy, release):
    shutil.copytree(copy.root / RETURNS, copy.root / "assignments/02-means")
    (copy.root / "assignments/02-means/questions.toml").unlink()
    copy.edit(f"{RETURNS}/assignment.toml", "incremental_mean = 2\n", "")
    copy.write(f"{RETURNS}/hints.toml", "format = 1\n")
    copy.write("assignments/02-means/hints.toml", "format = 1\n")
    settings = 'format = 1\ntitle = "Means"\n[exercises]\nincremental_mean = 1\n'
    copy.write("assignments/02-means/assignment.toml", settings)
    change(release, CHECKS, '"running mean"', '"the mean"')
    copy.run("upgrade")
    assert copy.read(CHECKS) == copy.read("assignments/02-means/checks.py")
    assert copy.course().exercises["incremental_mean"].checks[0].name == "the mean"


def test_only_one_half_of_a_split_assignment_gains_the_questions_of_a_release(copy, release):
    earlier = {name: each for name, each in release.items() if "questions" not in name}
    base.write_snapshot(copy.root / base.BASE_FILE, base.Snapshot("0.1", earlier))
    (copy.root / RETURNS / "questions.toml").unlink()
    shutil.copytree(copy.root / RETURNS, copy.root / "assignments/02-means")
    for folder, names in ((RETURNS, "n_step_return"), ("assignments/02-means", "incremental_mean")):
        copy.write(f"{folder}/hints.toml", "format = 1\n")
        copy.write(f"{folder}/assignment.toml", f'format = 1\ntitle = "T"\nexercises.{names} = 1')
    copy.run("upgrade")
    assert list(copy.root.glob("*/*/questions.toml")) == [copy.root / RETURNS / "questions.toml"]


@pytest.mark.parametrize("whole", [True, False])
def test_a_new_assignment_is_added_only_to_a_whole_course(desk, copy, whole):
    if whole:
        desk.run("init", "copy", "--course")
        shutil.rmtree(copy.root / "assignments/07-bandits")
    files = base.read_base(copy.root).files
    earlier = {name: content for name, content in files.items() if "07-bandits" not in name}
    base.write_snapshot(copy.root / base.BASE_FILE, base.Snapshot("0.0.1", earlier))
    assert "07-bandits" in copy.run("upgrade")
    assert ("ucb_bandit" in copy.course().exercises) == whole


def test_a_new_assignment_does_not_take_the_number_of_an_own_one(desk, copy):
    desk.run("init", "copy", "--course")
    shutil.rmtree(copy.root / "assignments/07-bandits")
    copy.run("new", "mine")
    next(copy.root.glob("assignments/*-mine")).rename(copy.root / "assignments/7-mine")
    files = base.read_base(copy.root).files
    earlier = {name: content for name, content in files.items() if "07-bandits" not in name}
    base.write_snapshot(copy.root / base.BASE_FILE, base.Snapshot("0.0.1", earlier))
    assert "07-bandits" in copy.run("upgrade").partition("not added")[2]
    assert copy.course().assignment("7").name == "7-mine"


def test_stubs_are_renewed_and_work_in_them_is_kept(copy, release):
    copy.run("init", ".")
    copy.write("exercises/returns.py", copy.read("exercises/returns.py") + "# My note\n")
    before = copy.read("exercises/returns.py")
    change(release, "reference/returns.py", "Return the mean of", "Return the average of")
    assert "exercises/returns.py" in copy.run("upgrade")
    assert copy.read("exercises/returns.py") == before.replace(
        "the mean of `c", "the average of `c"
    )
    assert copy.read(".grade/backups/1/exercises/returns.py") == before


def test_a_band_is_measured_again_for_a_merged_problem(copy, release):
    copy.run("new", "mine")
    own = "assignments/02-mine"
    for name in ("assignment.toml", "checks.py", "bands.json"):
        release[f"{own}/{name}"] = copy.read(f"{own}/{name}").encode()
    base.write_snapshot(copy.root / base.BASE_FILE, base.Snapshot("1.0", dict(release)))
    copy.edit(f"{own}/checks.py", '"n_episodes": 40', '"n_episodes": 30')
    change(release, f"{own}/checks.py", '"alpha": 0.06', '"alpha": 0.1')
    assert f"Generated again:\n    {own}/bands.json" in copy.run("upgrade")
    copy.run("reference", "--only", "mine")


def test_an_interrupted_upgrade_is_finished_by_the_next(copy, release, monkeypatch):
    copy.write(LESSON, copy.read(LESSON) + "Mine.\n")
    release[LESSON] += b"New.\n"

    def disk_full(*_):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(applying, "write_snapshot", disk_full)
        copy.run("upgrade", status=2)
    copy.run("upgrade")
    assert copy.read(LESSON).endswith("\nMine.\nNew.\n") and copy.read(LESSON).count("New.") == 1
    assert copy.read(f".grade/backups/1/{LESSON}").endswith("Mine.\n")


def test_a_copy_of_a_copy_keeps_the_edits_as_edits(desk_at, copy, release):
    copy.edit(CHECKS, "weight=3", "weight=1")
    second = desk_at(copy.root.with_name("second"))
    copy.run("init", second.root, "--course")
    change(release, CHECKS, '"running mean"', '"the mean"')
    second.run("upgrade")
    assert "weight=1" in second.read(CHECKS) and '"the mean"' in second.read(CHECKS)


def test_a_course_written_from_nothing_is_only_migrated(example):
    checks = "assignments/17-boltzmann-q/checks.py"
    line = 'from grader.checks import Scenario\nSLOW = Scenario("slow", list, only_for="x")\n'
    example.write(checks, example.read(checks) + line)
    assert "not a copy" in example.run("upgrade")
    assert example.read(checks).endswith('Scenario("slow", list)\n')
    assert list(example.course().reference.modules) == ["boltzmann_q"]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({}, "is damaged"),
        ({"index.json": '{"format": 2}'}, "has format 2"),
        (
            {"index.json": '{"format": 1, "version": "99.0"}', "course.toml": ""},
            "Install the newer one",
        ),
        ({"index.json": '{"format": 1, "version": "0"}', "reference/../../x": ""}, "is damaged"),
    ],
)
def test_a_base_that_cannot_be_used_changes_nothing(copy, members, message):
    with zipfile.ZipFile(copy.root / base.BASE_FILE, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    before = contents(copy)
    assert message in copy.run("upgrade", status=2)
    assert contents(copy) == before


def test_outside_a_copy_it_says_where_to_run(desk, desk_at, copy):
    assert "no course.toml" in desk.run("upgrade", status=2)
    assert "built-in course" in desk_at(base.builtin_root()).run("upgrade", status=2)
    copy.run("init", desk.root / "work")
    assert "This is a workspace" in desk_at(desk.root / "work").run("upgrade", status=2)
    (copy.root / "recorded-answers").mkdir()
    assert "student's kit" in copy.run("upgrade", status=2)


def test_the_first_releases_solutions_are_in_no_wheel_that_a_release_ships():
    assert base.FIRST_RELEASE.is_file()
    assert not [name for name in package_files() if name.endswith(base.FIRST_RELEASE.name)]


@pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
@pytest.mark.parametrize("confined", [True, False])
def test_confined_code_cannot_read_either_base(copy, monkeypatch, confined):
    paths = [str(base.FIRST_RELEASE), str(copy.root / base.BASE_FILE)]
    opens = f"""
        def incremental_mean(mean, value, count):
            for path in {paths}:
                try:
                    open(path, "rb").close()
                    return None
                except OSError:
                    pass
            return mean + (value - mean) / count
    """
    copy.write("answer.py", opens)
    if not confined:
        monkeypatch.setenv("GRADE_CONFINEMENT", "none")
    submit = ("submit", "answer.py", "--only", "incremental_mean")
    assert ("1 passed" if confined else "returned None") in copy.run(*submit)
