import ast

import pytest

from grader.audit.equivalents import read_equivalents, spelling
from grader.audit.mutants import targets
from grader.audit.mutation import mutants_of
from grader.course import load_course
from grader.course.discovery import builtin_root

UPDATE = """
def update(Q: list, state: int, action: int, alpha: float, gamma: float) -> float | None:
    for next_state, reward in zip(Q[state], Q[0], strict=True):
        if reward <= 0 and not action:
            raise ValueError(f"{reward + 1}")
        Q[state, action] += alpha * max(Q[next_state])
    return Q.reshape(-1)
"""
STEP = "Q[state, action] += alpha * max(Q[next_state])"


@pytest.mark.parametrize(
    "after",
    [
        "Q[state, action] -= alpha * max(Q[next_state])",
        "Q[state, action] = alpha * max(Q[next_state])",
        "Q[state, action] += alpha / max(Q[next_state])",
        "Q[state, action] += gamma * max(Q[next_state])",
        "Q[state, action] += alpha * min(Q[next_state])",
        "Q[state, action] += alpha * max(Q[state])",
        "Q[state, action] += alpha * max(Q[next_state - 1])",
        "Q[action, state] += alpha * max(Q[next_state])",
        "Q[state, action] += max(Q[next_state])",
        "pass",
    ],
)
def test_each_kind_of_change_is_made(after):
    [mutant] = [each for each in mutants_of(UPDATE) if each.change == f"{STEP} => {after}"]
    assert mutant.line == 6
    assert ast.dump(ast.parse(mutant.source)) == ast.dump(ast.parse(UPDATE.replace(STEP, after)))


def test_annotations_and_error_messages_are_left_alone():
    assert {mutant.line for mutant in mutants_of(UPDATE)} == {3, 4, 6, 7}


def test_only_plain_equivalents_are_recognised():
    plain = [mutant.change for mutant in mutants_of(UPDATE) if mutant.plainly_equivalent]
    assert len(plain) == 2
    assert "strict=False" in plain[0] and "reshape(-2)" in plain[1]


def test_equal_statements_get_distinct_keys():
    changes = [mutant.change for mutant in mutants_of("def f(x):\n    x *= x\n    g()\n    x *= x")]
    assert {"x *= x => pass", "x *= x => pass (#2)"} <= set(changes)


def test_every_record_of_the_built_in_course_names_a_mutant():
    course = load_course(builtin_root())
    everything = targets(course)
    recorded = read_equivalents(course.reference.folder)
    made = {
        (name, spelling(mutant.change))
        for name in {each.name for each in recorded}
        for mutant in mutants_of(everything[name].definition.text)
    }
    assert recorded
    assert [each for each in recorded if (each.name, spelling(each.change)) not in made] == []


AGENT = """
class Agent:
    def act(self, state):
        return self.rng.random() < self.epsilon or state < 0

    def learn(self, state, nextState):
        self.v[state] += self.alpha * (self.gamma * self.v[nextState])
"""


def test_a_method_is_mutated_with_its_own_names_and_settings():
    after = [mutant.change.partition(" => ")[2] for mutant in mutants_of(AGENT)]
    assert "self.v[state] += self.alpha * (self.gamma * self.v[state])" in after
    assert "self.v[state] += self.gamma * (self.gamma * self.v[nextState])" in after
    assert not any(text.startswith("return") and "nextState" in text for text in after)


def test_only_a_uniform_draw_makes_equality_plainly_irrelevant():
    plain = [mutant.change for mutant in mutants_of(AGENT) if mutant.plainly_equivalent]
    assert [change.partition(" => ")[2] for change in plain] == [
        "return self.rng.random() <= self.epsilon or state < 0"
    ]
