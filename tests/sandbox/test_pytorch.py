"""PyTorch in a confined child."""

import multiprocessing
import sys
import textwrap
from dataclasses import replace

import numpy as np
import psutil
import pytest

from grader.sandbox import pytorch
from grader.sandbox.calls import Call
from grader.sandbox.host import Sandbox

pytestmark = pytest.mark.deep
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
TRAINS = """
import sys, tempfile, torch
torch.set_num_threads(4)
torch.set_num_interop_threads(4)
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

def f():
    before = set(sys.modules)
    weight = torch.nn.Parameter(torch.tensor([1.0], device=device))
    optimizer = torch.optim.SGD([weight], lr=0.25)
    torch.compile(torch.square)(weight).backward()
    optimizer.step()
    with tempfile.TemporaryFile() as file:
        torch.save(weight, file)
    return weight, torch.get_num_threads(), len(set(sys.modules) - before) < 20
"""


@pytest.fixture
def run(sandbox, program):
    """Call `f` with each seed, in one child that has PyTorch."""

    def run(source, seeds=(0,), sandbox=sandbox):
        with sandbox.open(replace(program(source), uses_torch=True)) as runner:
            return runner.run([Call((), seed) for seed in seeds], 10)

    return run


def test_a_child_trains_on_one_thread_and_imports_next_to_nothing(run):
    [outcome] = run(TRAINS)
    assert (outcome.fault, outcome.value) == (None, [[0.5], 1, 1])


def test_so_does_a_spawned_child_and_the_next_one_loads_meanwhile(run):
    with Sandbox(start_method="spawn") as sandbox:
        sandbox.expect_torch()
        first = sandbox._spare.pid
        [outcome] = run(TRAINS, sandbox=sandbox)
        second = sandbox._spare.pid
        assert psutil.pid_exists(second) and not psutil.pid_exists(first)
    assert (outcome.fault, outcome.value) == (None, [[0.5], 1, 1])
    assert not psutil.pid_exists(second)


def test_the_rehearsal_runs_to_its_end(run):
    [outcome] = run(pytorch.WARM_UP + "\ndef f():\n    return use(None, None, None)")
    assert np.isfinite(outcome.value)


@pytest.mark.parametrize("first", ["pass", "torch.seed()"])
def test_each_call_is_seeded_whatever_the_top_of_the_file_does(run, first):
    source = f"import torch\ntorch.manual_seed(0)\ndef f():\n    {first}\n    return torch.rand(3)"
    one, two, again = (outcome.value for outcome in run(source, [1, 2, 1]))
    assert one == again == run(source, [1])[0].value != two


def test_torch_and_numpy_draw_unrelated_numbers(run):
    source = """
    import numpy as np, torch
    def f():
        return torch.randint(256, (20,)), np.random.randint(2**32, size=20) % 256
    """
    ours, theirs = run(source)[0].value
    assert len(set(ours) & set(theirs)) < 10


def test_tensors_of_every_kind_become_numbers(run):
    source = """
    import torch
    def f():
        x = torch.ones(2, requires_grad=True) * 2
        return x, x.sum(), x.bfloat16(), x.long(), x > 0, x.to_sparse(), list(x), x.max(0)
    """
    assert run(source)[0].value == [[2, 2], 4, [2, 2], [2, 2], [1, 1], [2, 2], [2, 2], [2, 0]]


def test_a_traceback_has_only_the_students_lines(run):
    source = "import torch\ndef f():\n    return torch.nn.Linear(2, 2)(torch.ones(3))"
    cause, *frames = run(source)[0].fault.message.splitlines()
    assert cause.startswith("RuntimeError: mat1 and mat2")
    assert textwrap.dedent("\n".join(frames)).splitlines() == [
        "answer.py, line 3, in f",
        "  return torch.nn.Linear(2, 2)(torch.ones(3))",
    ]


@linux
def test_the_memory_of_torch_itself_is_not_counted_but_that_of_tensors_is(run, sandbox):
    source = "import torch\ndef f():\n    return torch.empty({}, dtype=torch.uint8).numel()"
    allowance = sandbox._settings.memory
    assert run(source.format(allowance * 7 // 8))[0].value == allowance * 7 // 8
    assert "allocate" in run(source.format(allowance * 2))[0].fault.message


@linux
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_workers_share_one_import_which_other_children_do_not_have(run, call, sandbox):
    # A second import would put the module at another address.
    source = "import torch\ndef f():\n    return id(torch), id(torch._dynamo)"
    context = multiprocessing.get_context("fork")
    results = context.SimpleQueue()
    worker = context.Process(target=lambda: results.put(run(source)[0].value))
    worker.start()
    worker.join()
    assert worker.exitcode == 0
    assert results.get() == run(source)[0].value
    assert call(sandbox, "import sys\ndef f():\n    return 'torch' in sys.modules").value == 0
