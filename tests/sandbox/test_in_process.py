import gc
import os

from grader.sandbox.child.in_process import LocalFunction
from grader.sandbox.program import Program

WHERE = Program.of_source("where", "import os\ndef where(): return os.getcwd()")
COLLECTING = Program.of_source("f", "import gc\ngc.collect()\ndef f(): pass")


def test_a_folder_is_removed_even_if_it_is_collected_while_other_code_loads():
    gc.disable()
    try:
        function = LocalFunction(WHERE)
        folder, function.itself = function(), function  # only a collection frees it now
        del function
        assert os.path.isdir(folder)
        LocalFunction(COLLECTING)
    finally:
        gc.enable()
    assert not os.path.exists(folder)
