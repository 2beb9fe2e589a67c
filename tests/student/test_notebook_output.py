"""Experiments, hints, progress and the stop button, in a real kernel."""

import base64

EXPERIMENTS = """
from grader.plots import Experiment

def run(run, setting):
    return float(run.call("incremental_mean", 1.0, 4.0, 3, shape=()))

def draw(figure, results):
    assert results == {None: [2.0, 2.0, 2.0]}
    figure.subplots().plot(results[None])

EXPERIMENTS = [
    Experiment(name="mean", description="A mean", needs=["incremental_mean"], run=run, draw=draw,
               repeats=3)
]
"""
MEAN = "def incremental_mean(mean, value, count):\n    "


def test_an_experiment_is_drawn_from_the_kernels_functions(own_course, start_kernel):
    (own_course / "assignments/01-own/experiments.py").write_text(EXPERIMENTS, encoding="utf-8")
    kernel = start_kernel(own_course)
    assert 'grade.plot("mean")' in kernel.run("grade.plot()")
    assert "Did you mean mean?" in kernel.run("grade.plot('maen')")
    assert "First write incremental_mean" in kernel.run("grade.plot('mean')")
    kernel.run(MEAN + "return mean + (value - mean) / count")
    *before, picture = kernel.outputs(kernel.start("grade.plot('mean', jobs=1)"))
    assert any("of 3 done" in output["text/html"] for output in before)
    assert base64.b64decode(picture["image/png"]).startswith(b"\x89PNG")


def test_only_asking_again_spends_a_hint(tmp_path, start_kernel):
    kernel, ask = start_kernel(tmp_path), "grade.hint('n_step_return')"
    for _ in range(2):  # Run All, of a notebook that asks in two cells
        kernel.run("x = 1", "other")
        assert [kernel.run(ask, cell).count("Hint ") for cell in ("first", "second")] == [1, 1]
    shown = kernel.run(ask, "second")
    assert shown.count("Hint ") == 2 and "lessons/" not in shown


def test_a_slow_check_shows_progress_and_stops_in_one_line(tmp_path, start_kernel):
    kernel = start_kernel(tmp_path)
    kernel.run(MEAN + "while True: pass")
    outputs = kernel.outputs(kernel.start("grade.check('incremental_mean')"))
    assert next(outputs)["text/plain"] == "Checking incremental_mean"
    kernel.manager.interrupt_kernel()
    assert [*outputs][-1]["text/plain"] == "Stopped. Your variables are as they were."
    kernel.run(MEAN + "return mean + (value - mean) / count")
    assert "1 passed" in kernel.run("grade.check('incremental_mean')")
