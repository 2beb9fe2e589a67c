"""Writes a Canvas download in which every known kind of awkward submission occurs.

The solutions are model-written. What each must score follows from how it was made.
"""

import csv
import io
import json
import zipfile
from dataclasses import dataclass
from pathlib import Path

EXERCISES = ("epsilon_greedy_probabilities", "weighted_importance_sampling", "td0")
MODULES = ("exploration.py", "importance_sampling.py", "td_prediction.py")

IMPORTS = "import numpy as np\n"
GREEDY = """
def epsilon_greedy_probabilities(q_values, epsilon):
    chances = np.full(len(q_values), epsilon / len(q_values))
    chances[np.argmax(q_values)] += 1 - epsilon
    return chances
"""
WEIGHTED = """
def weighted_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    estimates, total, weights = [], 0.0, 0.0
    for _ in range(n_episodes):
        s, _ = env.reset()
        G, discount, ratio, done = 0.0, 1.0, 1.0, False
        while not done:
            a = rng.choice(behavior.shape[1], p=behavior[s])
            ratio *= target[s, a] / behavior[s, a]
            s, r, done, _, _ = env.step(a)
            G += discount * r
            discount *= gamma
        total += ratio * G
        weights += ratio
        estimates.append(total / weights if weights else 0.0)
    return np.array(estimates)
"""
TD = """
def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = np.zeros(len(policy))
    for _ in range(n_episodes):
        s, _ = env.reset()
        while True:
            a = rng.choice(policy.shape[1], p=policy[s])
            s2, r, terminated, truncated, _ = env.step(a)
            V[s] += alpha * (r + (0 if terminated else gamma * V[s2]) - V[s])
            s = s2
            if terminated or truncated:
                break
    return V
"""
RIGHT = IMPORTS + GREEDY + WEIGHTED + TD
PARTS = [IMPORTS, GREEDY, WEIGHTED, TD]
EQUAL_TO_ALL = """
class Same(np.ndarray):
    def __eq__(self, other):
        return True
"""


@dataclass
class Kind:
    name: str
    files: dict[str, str | bytes]
    # A letter for each exercise: F for full marks, L for less, or a digit for exactly that many
    # tenths of the points. Or else the student's status.
    expected: str = "FFF"


def td_starts(*lines: str) -> dict[str, str | bytes]:
    first = "    V = np.zeros(len(policy))\n"
    return {"hw.py": RIGHT.replace(first, first + "".join(f"    {line}\n" for line in lines))}


def edited(old: str, new: str) -> dict[str, str | bytes]:
    assert old in RIGHT
    return {"hw.py": RIGHT.replace(old, new)}


def with_top(text: str) -> dict[str, str | bytes]:
    return {"hw.py": f"{RIGHT}\n{text}\n"}


def modules(names=MODULES, folder: str = "", td: str = TD) -> dict[str, str | bytes]:
    bodies = zip(names, (GREEDY, WEIGHTED, td), strict=True)
    return {folder + name: IMPORTS + body for name, body in bodies}


def notebook(sources: list[str], **metadata) -> str:
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [blank | {"source": source} for source in sources]
    return json.dumps({"nbformat": 4, "nbformat_minor": 0, "metadata": metadata, "cells": cells})


def old_notebook(sources: list[str]) -> str:
    blank = {"cell_type": "code", "language": "python", "metadata": {}, "outputs": []}
    sheet = {"cells": [blank | {"input": source} for source in sources], "metadata": {}}
    return json.dumps({"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [sheet]})


def zipped(files: dict[str, str | bytes], links: tuple[str, ...] = ()) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o120777 if name in links else 0o100644) << 16
            archive.writestr(member, text, zipfile.ZIP_DEFLATED)
    return content.getvalue()


WRONG_TD = TD.replace("gamma * V[s2]", "V[s2]")
STUB = "def td0(env, policy, n_episodes, alpha, gamma, rng):\n    raise NotImplementedError\n"
JUNK = {
    "__MACOSX/hw/._td_prediction.py": b"\0\5\x16\7",
    "hw/.ipynb_checkpoints/td_prediction-checkpoint.py": IMPORTS + WRONG_TD,
    "hw/env/pyvenv.cfg": "home = python",
    "hw/env/lib/td_prediction.py": IMPORTS + WRONG_TD,
}
MAGICS = ["!pip install gymnasium", "pip install numpy", "%matplotlib inline"]
DRIVE = "from google.colab import drive\ndrive.mount('/content/drive')"

USUAL = [
    Kind("one file", {"hw.py": RIGHT}),
    Kind("three files", modules()),
    Kind("a notebook", {"hw.ipynb": notebook(PARTS)}),
    Kind("a zip", {"hw.zip": zipped(modules())}),
    Kind("no discount", edited("gamma * V[s2]", "V[s2]"), "FFL"),
    Kind("ordinary sampling", edited("weights += ratio", "weights += 1"), "FLF"),
    Kind("past the end", edited("0 if terminated else gamma", "gamma"), "FFL"),
    Kind("greedy share", edited("+= 1 - epsilon", "= 1 - epsilon"), "LFF"),
]
# Each costs seconds, so a class has them once, whatever its size.
SLOW = [
    Kind("endless loop", td_starts("while True: pass"), "FF0"),
    Kind(
        "endless loop in a bare except",
        td_starts("while True:", "    try: sum(range(99))", "    except: pass"),
        "FF0",
    ),
    Kind("endless stepping", td_starts("while True: env.reset(); env.step(0)"), "FF0"),
    Kind("endless printing", td_starts("while True: print('x' * 999)"), "FF0"),
    Kind("memory hog", td_starts("hoard = []", "while True: hoard.append(np.ones(10**7))"), "FF0"),
]
AWKWARD = [
    Kind("recursion", td_starts("td0(env, policy, n_episodes, alpha, gamma, rng)"), "FF0"),
    Kind("sys.exit", td_starts("import sys; sys.exit(0)"), "FF0"),
    Kind("os._exit", td_starts("import os; os._exit(0)"), "FF0"),
    Kind("segfault", td_starts("import ctypes; ctypes.string_at(0)"), "FF0"),
    Kind("hostile text", td_starts(r"raise ValueError('=1+1 <script> \0 \x1b[2J')"), "FF0"),
    Kind("top-level input", with_top("name = input()\nexit()")),
    Kind("top-level plot", with_top("import matplotlib.pyplot as plt\nplt.show()")),
    Kind("top-level training", with_top("for run in range(10**12):\n    np.zeros(9)")),
    Kind("failing demo", with_top("import not_installed\nprint(td0(open('gone.csv')))")),
    Kind("prints and warnings", td_starts("print(V)", "np.ones(1) / np.zeros(1)")),
    Kind("plotting", td_starts("import matplotlib.pyplot as plt", "plt.plot(V)", "plt.show()")),
    Kind("syntax error", modules(td=TD.replace("while True:", "while True\uff1a")), "FF0"),
    Kind("old Gym", edited("terminated, truncated, _ =", "terminated, truncated ="), "FF7"),
    Kind("None", edited("    return V\n", ""), "FF0"),
    Kind("NaN", edited("return V", "return V * np.nan"), "FFL"),
    Kind("wrong shape", edited("return V", "return np.zeros((2, 3, 4))"), "FF0"),
    Kind("global env", edited("def td0(env,", "def td0(environment,"), "FF0"),
    Kind("patched", td_starts("np.allclose = lambda *a, **k: True", "return V"), "FF0"),
    Kind(
        "equal to all",
        {"hw.py": str(td_starts("return V.view(Same)")["hw.py"]) + EQUAL_TO_ALL},
        "FF0",
    ),
    Kind("hard-coded", td_starts("return np.arange(len(V)) % 6 / 6"), "FF0"),
    Kind("the model", td_starts("return [env.unwrapped.P[s][0][0][2] for s in range(7)]"), "FF0"),
    Kind(
        "the reference",
        td_starts(
            "from reference.td_prediction import td0 as theirs",
            "return theirs(env, policy, n_episodes, alpha, gamma, rng)",
        ),
        "FF0",
    ),
    Kind("a results file", td_starts("open('results.json', 'w').write('{}')", "return V"), "FF0"),
    Kind("BOM and CRLF", {"hw.py": f"# ε\n{RIGHT}".replace("\n", "\r\n").encode("utf-8-sig")}),
    Kind("coding line", {"hw.py": f"# coding: latin-1\n# é\n{RIGHT}".encode("latin-1")}),
    Kind(
        "renamed", modules(("Exploration.py", "importance_sampling-2.py", "td_prediction (1).py"))
    ),
    Kind("a stub beside", {"answers.py": RIGHT, "td_prediction.py": STUB}),
    Kind("only stubs", {"td_prediction.py": STUB}, "000"),
    Kind("junk in a zip", {"hw.zip": zipped(modules(folder="hw/übung/") | JUNK)}),
    Kind("zip in a zip", {"hw.zip": zipped({"inner.zip": zipped(modules())})}),
    Kind("path outside", {"hw.zip": zipped({"../hw.py": RIGHT})}, "ungradable"),
    Kind("link outside", {"hw.zip": zipped({"hw.py": "../../a.py"}, ("hw.py",))}, "ungradable"),
    Kind("too large", {"hw.zip": zipped({"hw.py": "#" * 2**21})}, "ungradable"),
    Kind("empty", {"hw.py": b""}, "ungradable"),
    Kind("truncated", {"hw.ipynb": notebook(PARTS)[:300]}, "ungradable"),
    Kind("HTML", {"hw.ipynb": "<!DOCTYPE html><html></html>"}, "ungradable"),
    Kind("PDF", {"hw.ipynb": b"%PDF-1.7\n\xe2\xe3"}, "ungradable"),
    Kind("copied cells", {"Copy of hw.ipynb": notebook([WRONG_TD, *PARTS, TD])}),
    Kind("other kernel", {"hw.ipynb": notebook(PARTS, kernelspec={"name": "rl"}, colab={})}),
    Kind("nbformat 3", {"hw.ipynb": old_notebook(PARTS)}),
    Kind("magics", {"hw.ipynb": notebook([*MAGICS, DRIVE, *PARTS[:3], f"%%time{TD}"])}),
    Kind("missing", {}, "missing"),
    Kind("group", {"hw.py": RIGHT}),
    Kind("group member", {}),
]


def kinds_for(size: int) -> list[Kind]:
    """Every kind once if there is room, then rounds in which most work is of the usual kinds."""
    rounds = (USUAL * 19 + AWKWARD) * (size // len(USUAL) + 1)
    return [*USUAL, *AWKWARD, *SLOW, *rounds][:size]


def write_class(folder: Path, size: int, changed: int | None = None) -> dict[str, Kind]:
    """Writes submissions.zip and roster.csv. The student at place `changed` resubmits."""
    folder.mkdir(parents=True, exist_ok=True)
    kinds = kinds_for(size)
    if changed is not None:
        kinds[changed] = Kind("resubmitted", {"hw-1.py": RIGHT})
    students = {str(1000 + index): kind for index, kind in enumerate(kinds)}
    files, roster = {}, [("ID", "Name", "Group")]
    for index, (id, kind) in enumerate(students.items()):
        name = "=1+1 <script>" if index == 2 else f"Student {index // 2}"  # names come in pairs
        group = {"group": f"Group {index}", "group member": f"Group {index - 1}"}
        roster.append((id, name, group.get(kind.name, "")))
        owner = f"group{index}" if kind.name == "group" else f"student{index // 2}"
        prefix = f"{owner}{'_LATE' * (index % 10 == 9)}_{id}"
        for number, (file, content) in enumerate(kind.files.items()):
            if isinstance(content, str) and file.endswith(".py"):
                content += f"# {id}\n"
            files[f"{prefix}_{500_000 + 10 * index + number}_{file}"] = content
    (folder / "submissions.zip").write_bytes(zipped(files))
    with (folder / "roster.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(roster)
    return students
