"""Classes of independent work and of disguised copies, for the search for similar work."""

import ast

from grader.classroom.similarity.comparison import ShingledWork, find_similar_pairs
from grader.classroom.similarity.shingles import shingles_of
from grader.leads.excerpts import helpers_of
from grader.submission import Submission

from .corpus import COURSE, FOLDER
from .renaming import renamed

# Ways to write each step of TD(0) and of Q-learning, the commonest first. Generated students choose
# independently, so they are alike as a real class is, and more so than the styles are.
STEPS = {
    "n": [
        "n = policy.shape[0]",
        "n = len(policy)",
        "n = env.observation_space.n",
        "n, m = policy.shape",
    ],
    "table": ["np.zeros({})", "np.zeros({}, dtype=float)", "np.full({}, 0.0)", "0 * np.ones({})"],
    "episodes": ["range(n_episodes)", "range(1, n_episodes + 1)", "np.arange(n_episodes)"],
    "reset": ["s, _ = env.reset()", "s = env.reset()[0]", "s, info = env.reset(); s = int(s)"],
    "draw": [
        "rng.choice(len(policy[s]), p=policy[s])",
        "rng.choice(policy.shape[1], p=policy[s])",
        "rng.choice(env.action_space.n, p=policy[s, :])",
        "int(rng.choice(np.arange(policy.shape[1]), p=policy[s]))",
        "np.searchsorted(np.cumsum(policy[s]), rng.random())",
        "rng.multinomial(1, policy[s]).argmax()",
    ],
    "step": ["s2, r, end, cut, _ = env.step(a)", "s2, r, end, cut = env.step(int(a))[:4]"],
    "target": [
        "t = r + (0 if end else gamma * {})",
        "t = r if end else r + gamma * {}",
        "t = r + gamma * {} * (not end)",
        "t = r\n            if not end:\n                t += gamma * {}",
        "if end:\n                t = r\n            else:\n                t = r + gamma * {}",
        "t = r + (1 - int(end)) * gamma * {}",
    ],
    "update": [
        "{0} += alpha * (t - {0})",
        "{0} = {0} + alpha * (t - {0})",
        "d = t - {0}; {0} += alpha * d",
        "{0} = (1 - alpha) * {0} + alpha * t",
        "{0} -= alpha * ({0} - t)",
    ],
    "best": ["np.max(Q[s2])", "Q[s2].max()", "max(Q[s2])", "Q[s2, np.argmax(Q[s2])]"],
    "loop": [
        ("done = False\n        while not done:", "done = end or cut"),
        ("while True:", "if end or cut:\n                break"),
        ("end = cut = False\n        while not (end or cut):", "pass"),
    ],
}
LEARNER = """
def {name}(env, policy, n_episodes, alpha, gamma, rng):
    {n}
    {table} = {zeros}
    for _ in {episodes}:
        {reset}
        {loop[0]}
            a = {draw}
            {step}
            {target}
            {update}
            s = s2
            {loop[1]}
    return {table}
"""


def shingles_in(files):
    """Return the shingles of each answer, from the same excerpts as `grade class` stores."""
    submission = Submission(files, COURSE.modules)
    answers = {name: submission.find(name) for name in COURSE.exercises}
    return {
        name: shingles_of([answer.code, *(each.code for each in helpers_of(answer))])
        for name, answer in answers.items()
        if answer and answer.started
    }


def disguised(files):
    """Return the files with other names, comments and layout, and a `print` in every function."""
    trees = {name: ast.parse(code) for name, code in renamed(files, COURSE.exercises).items()}
    for node in (node for tree in trees.values() for node in ast.walk(tree)):
        if isinstance(node, ast.FunctionDef):
            node.body[:0] = ast.parse("'My own work.'\nprint('starting')").body
    return {n: ast.unparse(t).replace("\n", "  # step\n\n").encode() for n, t in trees.items()}


def styles():
    folders = sorted(path for path in (FOLDER / "right").iterdir() if path.is_dir())
    return {each.name: {p.name: p.read_bytes() for p in each.glob("*.py")} for each in folders}


def listed(code, reference, names, behaviours=None):
    """Return the pairs in a class that was set these exercises. "" stands for the reference."""
    works = [
        ShingledWork(id, {n: each[n] for n in names if n in each}) for id, each in code.items()
    ]
    for work in works if behaviours else ():
        work.behaviours = {"td0": behaviours[work.id]}
    found = find_similar_pairs(works, {name: reference[name] for name in names})
    return {frozenset((each.first, each.second)) for each in found}


def generated_student(rng, mistake):
    """Return two learners with the same habits. A mistake's number becomes a wrong step size."""
    # Zipf's law, squared: the commonest way is taken about seven times in ten.
    habits = {
        step: rng.choices(ways, [rank**-2 for rank in range(1, len(ways) + 1)])[0]
        for step, ways in STEPS.items()
    }
    learners = {
        "td0": ("V", "n", "V[s]", "V[s2]"),
        "q_learning": ("Q", "(n, env.action_space.n)", "Q[s, a]", habits["best"]),
    }
    code = {}
    for name, (table, shape, entry, future) in learners.items():
        filled = {"zeros": habits["table"].format(shape), "table": table, "name": name}
        filled |= {"target": habits["target"].format(future)}
        filled |= {"update": habits["update"].format(entry)}
        code[name] = LEARNER.format(**habits | filled)
    if mistake:
        code["td0"] = code["td0"].replace("alpha *", f"alpha / {mistake + 1} *")
    return code
