from datetime import datetime

import pytest

from grader.classroom.gradebook.lateness import LatePolicy, Timing, read_policy
from grader.course import Course
from grader.errors import CourseError

DUE = datetime.fromisoformat("2027-03-01T23:59:00-05:00")
POLICY = LatePolicy(DUE, 5, 10, max_percent=30, grace_minutes=15, zero_after_days=4)


@pytest.mark.parametrize(
    ("timing", "lost"),
    [
        (Timing("2027-03-02 00:14"), 0),
        (Timing("2027-03-02 00:15"), 0.15),
        (Timing("2027-03-02T04:59:00+00:00"), 0),
        (Timing("Wednesday, 3 March 2027, 6:31 PM"), 0.25),
        (Timing("2027-03-05 12:00"), 0.3),
        (Timing("2027-03-06 12:00"), 1),
        (Timing("2027-03-06 12:00", extension="2027-03-05"), 0.15),
        (Timing("2027-03-01 12:00", extension="2027-02-01"), 0),
        (Timing("2027-03-01 12:00", marked_late=True), 0),
        (Timing(marked_late=True, extension="2027-03-05"), 0),
        (Timing(), 0),
    ],
)
def test_penalties(timing, lost):
    assert POLICY.share_lost(POLICY.days_late(timing)) == pytest.approx(lost)


def test_a_late_marker_alone_is_enough_only_where_the_days_do_not_matter():
    marked = Timing(marked_late=True)
    assert LatePolicy(DUE, percent=20).days_late(marked) == 1
    assert LatePolicy(DUE, percent_per_day=20, assume_days=2).days_late(marked) == 2
    with pytest.raises(ValueError, match="by how much"):
        POLICY.days_late(marked)


def test_a_date_alone_is_not_guessed_on_the_day_of_the_deadline():
    assert POLICY.days_late(Timing("2027-03-01")) == 0
    assert LatePolicy(DUE, 10).days_late(Timing("2027-03-01")) == 0
    at_noon = LatePolicy(DUE.replace(hour=12), 10)
    assert at_noon.days_late(Timing("2027-02-28")) == 0
    assert at_noon.days_late(Timing("2027-03-01", extension="2027-03-02")) == 0
    with pytest.raises(ValueError, match="hour is not known"):
        at_noon.days_late(Timing("2027-03-01"))


def test_an_unreadable_extension_matters_only_to_late_work():
    assert POLICY.days_late(Timing("2027-03-01 12:00", extension="next week")) == 0
    with pytest.raises(ValueError, match="next week"):
        POLICY.days_late(Timing("2027-03-03 12:00", extension="next week"))


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ('due = "Friday"', "due"),
        ("[late]\npercent = 10", "due"),
        ("due = 2027-03-01\n[late]\npercent = 110", "late: percent"),
        ("due = 2027-03-01\n[late]\npercent_a_day = 1", "late: percent_a_day"),
    ],
)
def test_a_wrong_policy_names_the_file_and_the_field(desk, text, field):
    desk.set_policy(text)
    with pytest.raises(CourseError, match=f"assignment.toml: {field}"):
        read_policy(Course(desk.folder).assignments[0])
