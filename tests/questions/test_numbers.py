from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.questions import Answer, Answers, Passage, Question
from grader.questions.marking import mark_number
from grader.questions.numbers import read_number


def status(text, answer, unit=""):
    accepted = Fraction(answer) - Fraction("0.005"), Fraction(answer) + Fraction("0.005")
    question = Question("q", "hw", 2, "?", is_numeric=True, unit=unit, accepted=accepted)
    result = mark_number(question, Answers({"q": Answer([Passage("a.md", text)], [], True)}))
    assert result.score == (2 if result.status == "passed" else 0)
    return result.status


QUARTERS = [
    *("0.25", "0,25", ".25", "+0.250", "1/4", "1 / 4", "¼", "25%", "25 %", "25,0 per cent"),
    *("2.5e-1", "2,5E-01", "2.5·10⁻¹", "2.5 x 10^-1", "2.5*10**-1", "０．２５", "٠٫٢٥", "0.25."),
    *("**0.25**", "*0.25*", "`0.25`", r"$\frac{1}{4}$", r"$$V(s) = 0{,}25$$", r"\boxed{25\%}"),
    *("≈ 0.25", "Q(s, a) = 0.5 * 0.5 = 0.25", "The answer is about 0.25.", "np.float64(0.25)"),
    *("0.245", "0.255", "```\n0.25\n```"),
]


@pytest.mark.parametrize("text", QUARTERS)
def test_a_number_counts_however_it_is_typed(text):
    assert status(text, "0.25") == "passed"
    assert status(text, "0.75") == "failed"


@pytest.mark.parametrize(
    ("text", "answer", "unit"),
    [
        ("−1,5", "-1.5", ""),
        ("–3/2", "-1.5", ""),
        (r"$-\frac{3}{2}$", "-1.5", ""),
        ("-1½", "-1.5", ""),
        ("1 1/2", "1.5", ""),
        ("1.234", "1.234", ""),
        ("0,271", "0.271", ""),
        ("1 234,5", "1234.5", ""),
        ("1.234,5", "1234.5", ""),
        ("1,234.5", "1234.5", ""),
        ("1'234", "1234", ""),
        ("1,000,000", "1e6", ""),
        ("12 steps", "12", "steps"),
        ("27", "27", "%"),
        ("27 percent", "27", "%"),
        ("0", "0", ""),
    ],
)
def test_signs_groups_and_units(text, answer, unit):
    assert status(text, answer, unit) == "passed"


@pytest.mark.parametrize(
    ("text", "answer", "unit"),
    [
        ("1,234", "1.234", ""),
        ("1,234", "1234", ""),
        ("1.234", "1234", ""),
        ("- 0.5", "0.5", ""),
        ("27", "0.27", ""),
        ("0.27%", "0.27", ""),
        ("0.27", "27", "%"),
        ("1/3 = 0.3", "1/3", ""),
        ("2²", "22", ""),
        ("0.2 or 0.3", "0.3", ""),
        ("x = 0.2 or x = 0.3", "0.3", ""),
        ("x <= 0.3", "0.3", ""),
        ("not 0.3", "0.3", ""),
        ("0.2\n0.3", "0.3", ""),
        ("one half", "0.5", ""),
        ("0.9 * 0.9", "0.81", ""),
        ("12 episodes", "12", "steps"),
        ("1/0", "1", ""),
        ("1e99999999", "1", ""),
        ("nan", "1", ""),
    ],
)
def test_doubt_goes_to_a_person(text, answer, unit):
    assert status(text, answer, unit) == "unmarked"


@pytest.mark.parametrize("text", ["0.2449", "0.2551", "-0.25", "1,234", "1/5"])
def test_wrong_in_every_reading_is_wrong(text):
    assert status(text, "0.25") == "failed"


@settings(max_examples=300, deadline=None)
@given(st.text("0123456789.,/ -+e%=^²½'_x*٣\n"))
def test_no_text_crashes_the_reader(text):
    meanings = read_number(text)
    assert meanings.plain or not meanings.remote
