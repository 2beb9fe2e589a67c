import json

BANDS, CHECKS = "assignments/02-walks/bands.json", "assignments/02-walks/checks.py"
KEY = "mean_reward: converges"


def stored(walker):
    return json.loads(walker.read(BANDS))["bands"][KEY]


def test_a_band_is_measured_when_missing_or_out_of_date_and_only_then(walker):
    assert "Measured" in walker.part("bands")["records"][0]["note"]
    assert 0.7 < stored(walker)["width"] < 0.8  # 8 or 9 of 9 alike has chance 4%, and 9 has 0.4%
    assert not walker.part("bands")["records"][0]["note"]
    walker.edit(CHECKS, "[3.0]", "[3.1]")
    assert not walker.failures("bands")
    assert stored(walker)["truth"] == [3.1]


def test_a_band_that_the_reference_has_outgrown_fails_until_it_is_measured_anew(walker):
    assert not walker.failures("bands")
    walker.edit("reference/walks.py", "/ counts[state]", "* 0.99")
    assert "fresh runs missed" in walker.failures("bands")[KEY]
    assert not walker.failures("bands", "--measure-bands")


def test_a_band_that_admits_zeros_fails(walker):
    walker.edit(CHECKS, "0, 2.0, True", "0, -3.0, True")
    walker.edit(CHECKS, "[3.0]", "[0.5]")
    assert "learned nothing" in walker.failures("bands")[KEY]


def test_a_band_that_admits_the_initial_table_fails(walker):
    walker.edit("reference/walks.py", "V, counts = np.zeros", "V, counts = 3 + np.zeros")
    assert "learned nothing" in walker.failures("bands")[KEY]


def test_an_installed_course_is_never_written_to(walker, monkeypatch):
    monkeypatch.setattr("grader.course.discovery.PACKAGE", walker.root.parent)
    before = sorted(walker.root.rglob("*"))
    assert "cannot be written to" in walker.failures("bands", "--measure-bands")[KEY]
    assert walker.run("--write-stubs").exit_code == 2
    assert sorted(walker.root.rglob("*")) == before
