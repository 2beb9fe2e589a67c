import pytest

STUBS, SUMS = "exercises/sums.py", "reference/sums.py"


@pytest.fixture
def published(author):
    assert not author.failures("stubs", "--write-stubs")
    return author


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [("its weight", "its own weight", "docstring"), ("-> float", "-> int", "signature")],
)
def test_stubs_that_have_drifted_fail_until_they_are_renewed(published, old, new, part):
    published.edit(SUMS, old, new)
    assert f"its {part} is not" in published.failures("stubs")["weighted"]
    assert not published.failures("stubs", "--write-stubs")


@pytest.mark.parametrize("work", ["return 1", "# first multiply\n    raise NotImplementedError"])
def test_a_started_function_is_never_rewritten(published, work):
    published.edit(STUBS, "raise NotImplementedError", work)
    before = published.read(STUBS)
    published.edit(SUMS, "its weight", "its own weight")
    result = published.run("--part", "stubs", "--write-stubs")
    assert (result.exit_code, published.read(STUBS)) == (1, before)
    assert "Left weighted" in result.stderr


@pytest.mark.parametrize("work", ["import math", "# à lire", "def helper():\n    return 1"])
def test_work_beside_a_stub_outlasts_its_renewal(published, work):
    published.edit(STUBS, "def weighted", f"{work}\n\n\ndef weighted")
    published.edit(SUMS, "its weight", "its own weight")
    assert not published.failures("stubs", "--write-stubs")
    assert work in published.read(STUBS)


def test_a_missing_stub_is_added(published):
    published.write({STUBS: "LIMIT = 3\n"})
    assert "lacks it" in published.failures("stubs")["weighted"]
    assert not published.failures("stubs", "--write-stubs")
    assert published.read(STUBS).startswith("LIMIT = 3\n")
