import pytest

SUMS, MISTAKES = "reference/sums.py", "reference/mistakes/sums.toml"
EQUIVALENT = "reference/equivalent.toml"
FORM = "reference/mistakes/sums.toml: no-weights: form 1"


def test_a_sound_course_passes_with_no_record_of_plain_equivalents(author):
    result = author.run("--quick", "--jobs=2")
    assert result.exit_code == 0, result.output
    assert "Plainly right: 1." in " ".join(result.output.split())
    assert "The audit passed" in result.output


def test_an_unfair_reading_is_reported_with_its_seed(author):
    reading = author.read(MISTAKES).replace('"value"', '"value / 0"')
    author.write({"reference/readings.toml": reading})
    [(subject, failure)] = author.failures("reference").items()
    assert subject == "weighted, read as no-weights"
    assert failure.startswith("On seed ") and "ZeroDivisionError" in failure


@pytest.mark.parametrize(
    ("edit", "subject", "words"),
    [
        ('"value * mass", "value"', FORM, "edits: weighted has no `value * mass`"),
        ('"value * weight", "value *"', FORM, "edits: they break the syntax of weighted"),
        ('"value * weight", "weight * value"', f"{FORM}, in weighted", "Passes"),
        ('"value * weight", "value * mass"', f"{FORM}, in weighted", "Fails, but is not named"),
    ],
)
def test_a_faulty_mistake_is_placed_by_file_and_field(author, edit, subject, words):
    author.edit(MISTAKES, '"value * weight", "value"', edit)
    assert words in author.failures("mistakes")[subject]


def test_mistakes_that_cannot_be_told_apart_fail(author):
    author.write({"reference/mistakes/twin.toml": author.read(MISTAKES).replace("no-w", "twin-w")})
    assert author.failures("mistakes")


def test_a_survivor_is_listed_until_it_is_recorded_and_its_record_can_go_stale(author):
    author.edit(SUMS, "    total = 0.0\n", "    total = 0.0\n    total = float(total)\n")
    survivor = "weighted: total = float(total) => pass"
    failures = author.failures("mutants")
    assert list(failures) == [survivor]
    assert failures[survivor].startswith("sums.py, line 7: passes")

    author.edit(EQUIVALENT, "[]", f'["{survivor}"]')
    author.edit(SUMS, '"""Sums."""\n', '"""Sums."""\n\n# A shift of the lines.\n')
    assert author.part("mutants")["counts"]["recorded"] == 1
    assert not author.failures("mutants")

    author.edit(SUMS, "    total = float(total)\n", "")
    assert "has it no more" in author.failures("mutants")[survivor]


def test_a_record_of_a_rejected_mutant_is_reported(author):
    author.edit(EQUIVALENT, "[]", '["weighted: total = 0.0 => total = 1.0"]')
    [failure] = author.failures("mutants").values()
    assert "but it is rejected" in failure


def test_weak_checks_leave_survivors(author):
    author.edit("assignments/01-sums/checks.py", "(1, 3)", "(1,)")
    result = author.run("--quick", "--part", "mutants")
    assert result.exit_code == 1
    assert "weighted: total += value * weight => total = value * weight" in result.output


def test_a_mutant_that_loops_for_ever_is_rejected(author):
    loop = "    n = len(values)\n    while n:\n        n -= 1\n    total = 0.0\n"
    author.edit(SUMS, "    total = 0.0\n", loop)
    records = {record["subject"]: record for record in author.part("mutants")["records"]}
    assert records["weighted: n -= 1 => pass"]["counts"] == {"rejected": 1}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("format = 1", "format = 2", "format"),
        ("The product is the same either way round.", " ", "equivalent 1: reason"),
        ("[]", '["weighted"]', "equivalent 1: mutants"),
        ("mutants", "mutant", "Did you mean mutants?"),
    ],
)
def test_a_faulty_record_names_its_file_and_field(author, old, new, words):
    author.edit(EQUIVALENT, old, new)
    result = author.run("--part", "mutants")
    assert result.exit_code == 2
    assert "equivalent.toml" in result.stderr and words in result.stderr
