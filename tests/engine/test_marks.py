"""Wrong code keeps a share of the points that is in proportion to what is wrong with it."""

from itertools import combinations

import pytest

from grader.course import Course
from grader.course.reference import EditError
from grader.engine import accounting, credit, grade_exercise, marks
from grader.engine.verdicts import UNEXPLAINED
from grader.results import CheckResult
from grader.sandbox.host import Sandbox
from grader.submission import Submission

TD0 = """
import numpy as np

def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = np.zeros(len(policy))
    for episode in range(n_episodes):
        s, _ = env.reset()
        over = False
        while not over:
            s2, r, ended, cut, _ = env.step(rng.choice(policy.shape[1], p=policy[s]))
            V[s] += alpha * (r + gamma * V[s2] * (not ended) - V[s])
            s, over = s2, ended or cut
    return V
"""
# Each of these is written as a student might, and not as the library has it.
SLIPS = {
    "too-few-episodes": ("range(n_episodes)", "range(1, n_episodes)"),
    "fixed-alpha": ("+= alpha *", "+= 0.1 *"),
    "no-discount": ("gamma * V[s2]", "V[s2]"),
    "truncation-as-termination": ("(not ended)", "(not (ended or cut))"),
    "uniform-actions": (", p=policy[s]", ""),
    "steps-after-truncated": ("ended or cut\n", "ended\n"),
    "too-many-episodes": ("range(n_episodes)", "range(n_episodes + 1)"),
    "old-gym-reset": ("s, _ = env", "s = env"),
    "same-reset-seed": ("reset()", "reset(seed=3)"),
    "seed-inside-function": ("    V = np", "    rng = np.random.default_rng(3)\n    V = np"),
    "step-cap": (
        "while not over:",
        "for _ in range(1000):\n            if over:\n                break",
    ),
}
UNKNOWN = ("gamma * V[s2]", "gamma**3 * V[s2]")


def td0(*changes):
    source = TD0
    for change in changes:
        old, new = SLIPS.get(change, change)
        assert old in source
        source = source.replace(old, new)
    return source


def share(result):
    return result.score / result.max_score


def left_by(course, name, mistakes):
    left = max(1 - sum(map(course.exercises[name].cost_of, mistakes)), 0)
    return pytest.approx(left, abs=0.005)


@pytest.mark.parametrize(
    "mistakes",
    [
        *[[name] for name in SLIPS],
        ["fixed-alpha", "no-discount"],  # both change the same result
        ["fixed-alpha", "truncation-as-termination"],
        ["too-few-episodes", "no-discount"],
        ["old-gym-reset", "uniform-actions"],
        ["fixed-alpha", "no-discount", "truncation-as-termination"],
    ],
    ids="+".join,
)
def test_every_mistake_is_named_and_costs_its_share(grade, course, mistakes):
    result = grade("td0", td0(*mistakes))
    assert (result.status, sorted(result.mistakes)) == ("failed", sorted(mistakes))
    assert share(result) == left_by(course, "td0", mistakes)
    assert result.behaviour == ""
    assert all(course.mistakes[name].title in result.why for name in mistakes)
    told = "\n".join(check.message for check in result.checks)
    assert all(course.explanation(name) in told for name in mistakes)


def test_a_result_with_an_entry_for_each_episode_is_judged_by_those_played(grade, course):
    name = "weighted_importance_sampling"
    for count in ("1, n_episodes", "n_episodes - 1"):
        source = course.reference.source(name, [("range(n_episodes)", f"range({count})")])
        result = grade(name, source)
        assert (result.mistakes, share(result)) == (["too-few-episodes"], pytest.approx(0.85))


def test_one_episode_short_keeps_most_and_one_episode_in_all_does_not(grade):
    assert 0.85 <= share(grade("td0", td0("too-few-episodes"))) <= 0.9
    assert share(grade("td0", td0(("    return V", "        return V")))) <= 0.5


def test_a_step_cap_is_named_under_another_reading(grade, course):
    [reading] = course.readings["last-visit-first"].edits_for("constant_alpha_mc")
    cap = course.mistakes["step-cap"].edits_for("constant_alpha_mc")[0]
    result = grade(
        "constant_alpha_mc", course.reference.source("constant_alpha_mc", [*reading, *cap])
    )
    assert result.mistakes == ["step-cap"]
    assert share(result) == left_by(course, "constant_alpha_mc", ["step-cap"])


def test_an_unknown_fault_earns_what_it_gets_right_less_what_was_named(grade, course):
    alone, both = grade("td0", td0(UNKNOWN)), grade("td0", td0(UNKNOWN, "too-few-episodes"))
    assert (alone.mistakes, both.mistakes) == ([], ["too-few-episodes"])
    assert "when gamma is 0" in alone.why
    assert 0.5 <= share(alone) <= 0.7
    cost = course.exercises["td0"].cost_of("too-few-episodes")
    assert share(both) == pytest.approx(share(alone) - cost, abs=0.005)


def test_three_mistakes_in_one_rule_are_all_named(grade, course):
    names = ["fixed-alpha", "no-discount", "target-worst-action"]
    edits = [edit for name in names for edit in course.mistakes[name].edits_for("q_learning")[0]]
    assert (
        sorted(grade("q_learning", course.reference.source("q_learning", edits)).mistakes) == names
    )


def test_a_crash_on_few_inputs_keeps_the_rest_and_one_on_all_keeps_nothing(grade):
    loop = "        over = False\n"
    few = grade("td0", td0((loop, f"{loop}        episode % (n_episodes // 10)\n")))
    every = grade("td0", td0((loop, f"{loop}        episode / 0\n")))
    assert share(few) >= 0.7 and "ZeroDivisionError" in few.behaviour
    assert share(every) == 0


@pytest.mark.parametrize(
    "change",
    [
        ("return V", "return V * 0"),
        ("return V", "return np.full(len(V), 0.5)"),
        ("return V", "return rng.random(len(V))"),
        ("return V", "return np.arange(len(V)) / 6"),  # the random walk's values
        ("(r + gamma", "(gamma"),
        ("(r + gamma", "(1 + gamma"),
    ],
    ids=lambda change: change[1],
)
def test_code_that_learns_nothing_earns_nothing(grade, change):
    result = grade("td0", td0(change))
    assert (result.score, result.mistakes) == (0, ["learns-nothing"])


@pytest.mark.parametrize(
    "body", ["0.0", "mean * 0 + 3.5", "count", "__import__('random').random()"]
)
def test_a_formula_that_is_no_attempt_earns_nothing(grade, body):
    source = f"def incremental_mean(mean, value, count):\n    return {body}\n"
    assert grade("incremental_mean", source).score == 0


def test_a_child_cannot_claim_a_cheap_mistake_for_its_crash(grade):
    forged = "if cut: raise __import__('sys').modules[type(env).__module__].Misuse('', 'step-cap')"
    result = grade(
        "td0", td0(("            V[s] +=", f"            {forged}\n            V[s] +="))
    )
    assert result.mistakes == [] and share(result) <= 0.75


def test_right_numbers_in_another_form_keep_most(grade):
    result = grade("td0", td0(("return V", "return V, policy.argmax(axis=1)")))
    assert result.mistakes == ["wrong-form"] and share(result) >= 0.6
    assert grade("td0", td0(("return V", "return None"))).score == 0


@pytest.mark.parametrize(
    ("name", "mistakes"),
    [
        ("td0", ["error-sign", "fixed-gamma", "bootstraps-after-termination", "step-cap"]),
        ("n_step_return", ["no-discount", "tail-dropped", "discount-reversed", "modifies-input"]),
        ("first_visit_mc", ["every-visit-for-first", "count-too-high", "return-not-reset"]),
    ],
)
def test_mending_a_mistake_never_lowers_the_mark(grade, course, name, mistakes):
    def score(*names):
        edits = [edit for each in names for edit in course.mistakes[each].edits_for(name)[0]]
        return grade(name, course.reference.source(name, edits)).score

    alone, compared = {mistake: score(mistake) for mistake in mistakes}, 0
    for pair in combinations(mistakes, 2):
        try:
            both = score(*pair)
        except EditError:  # one rewrites the line that the other changes
            continue
        compared += 1
        assert both <= min(map(alone.get, pair)), pair
    assert compared >= 2


def test_the_behaviour_of_a_crash_does_not_depend_on_the_name_of_the_file(grade):
    source = "size = 1 / 0\ndef td0(*args):\n    return size"
    first, second = (grade("td0", {name: source}).behaviour for name in ("a.py", "b.py"))
    assert first == second and first.endswith(": NameError")


def test_the_same_fault_has_the_same_behaviour_in_any_style_and_on_any_seed(grade, edited):
    mine = grade("td0", td0(UNKNOWN), 1).behaviour
    assert mine == grade("td0", edited("td0", "gamma * future", "gamma**3 * future"), 2).behaviour
    assert mine != grade("td0", td0(("gamma * V[s2]", "gamma**4 * V[s2]")), 1).behaviour


@pytest.mark.parametrize(
    ("settings", "score"),
    [
        ("costs.fixed-alpha = 0", 5.94),
        ("costs.fixed-alpha = 0.75", 1.5),
        ("partial_credit = false", 0),
    ],
)
def test_an_instructors_costs_apply_but_never_give_full_marks(course, tmp_path, settings, score):
    (overlay := tmp_path / "grade.toml").write_text(f"format = 1\n{settings}\n", encoding="utf-8")
    changed = Course(course.root, overlay)
    submission = Submission({"answer.py": td0("fixed-alpha").encode()}, changed.modules)
    with Sandbox() as sandbox:
        result = grade_exercise(changed.exercises["td0"], submission, sandbox, 0)
    assert (result.status, result.score) == ("failed", score)


def test_rounding_gives_no_full_marks_and_the_loss_falls_on_the_failed_checks_first():
    checks = [
        CheckResult("passed", "passed", 0.1, 0.1),
        CheckResult("follows", "failed", 0, 0.1, same_cause_as="cause"),
        CheckResult("cause", "failed", 0, 0.1),
    ]
    marks.share_out(0.99, checks)
    assert sorted(check.score for check in checks) == [0.09, 0.1, 0.1] and checks[0].score == 0.1
    marks.share_out(0.6, checks)
    assert [check.score for check in checks] == [0.1, 0.04, 0.04]
    marks.share_out(0.2, checks)
    assert [check.score for check in checks] == [0.06, 0, 0]


@pytest.mark.parametrize(
    ("module", "function"), [(accounting, "fitting_mistakes"), (credit, "small_runs")]
)
def test_a_crash_in_diagnosis_leaves_a_mark_and_a_flag(course, monkeypatch, module, function):
    monkeypatch.setattr(module, function, lambda *arguments: 1 / 0)
    submission = Submission({"answer.py": td0(UNKNOWN).encode()}, course.modules)
    with Sandbox() as sandbox:
        result = grade_exercise(course.exercises["td0"], submission, sandbox, 0)
    assert result.status == "failed" and 0 < result.score < result.max_score
    [flag] = submission.flags
    assert UNEXPLAINED in flag and "ZeroDivisionError" in flag


@pytest.mark.parametrize("best", ["np.argmax(q_values)", "n - 1 - np.argmax(q_values[::-1])"])
def test_a_tie_break_of_its_own_does_not_make_one_mistake_two(grade, course, best):
    name = "epsilon_greedy_probabilities"
    result = grade(
        name,
        f"import numpy as np\ndef {name}(q_values, epsilon):\n    n = len(q_values)\n"
        f"    p = np.full(n, epsilon / n)\n    p[{best}] = 1 - epsilon\n    return p\n",
    )
    [mistake] = result.mistakes
    assert share(result) == pytest.approx(1 - course.exercises[name].cost_of(mistake))
