from grader.course import find_course
from grader.kit.recording import _sheets
from grader.recorded.record import INDEX


def test_a_check_that_needs_no_reference_keeps_its_cases_whole():
    picks = _sheets(find_course().exercises["dyna_q"])[INDEX]["picks"]
    assert picks["tiny runs"]
    assert "counted replays" not in picks
