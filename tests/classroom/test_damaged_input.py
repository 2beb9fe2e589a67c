"""Valid times, names and histories with a part replaced: each is read, or is refused in words."""

import contextlib
import csv
import io
import json
import tarfile
from datetime import datetime, timezone

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from grader.classroom.gradebook.lateness import LatePolicy, Timing
from grader.classroom.gradebook.overrides import HISTORY_HEADER
from grader.classroom.gradebook.rubrics import ITEM, Item, Rubric, is_item_value
from grader.classroom.gradebook.stored_files import store_files, stored_files
from grader.classroom.lms.dates import column_to_iso, parse_time
from grader.classroom.lms.download import open_download
from grader.errors import UngradableError
from grader.submission.files import MAX_NAME_LENGTH, read_files

QUICK = settings(derandomize=True, max_examples=60, deadline=None, database=None)
DUE = datetime(2027, 3, 1, 12)
PIECES = ["", "0001", "9999", "9" * 40, "²", "-", "/", "+23:59", "\0", "x" * 70_000]
TIMES = ["2027-03-01 23:30+02:00", "9999-12-31 23:59", "0001-01-01 00:00+01:00", "2 March 2027 6pm"]
NAMES = ["doe_4521_998877_hw.py", "101-555 - Ann - Mar 3, 2027 1015 AM - hw.py", "ann/src/hw.py"]


@st.composite
def damaged(draw, samples):
    text = draw(st.sampled_from(samples))
    start = draw(st.integers(0, len(text)))
    return text[:start] + draw(st.sampled_from(PIECES)) + text[start + draw(st.integers(0, 4)) :]


def write_tar(path, names):
    with tarfile.open(path, "w") as archive:
        for name in names:
            member = tarfile.TarInfo("member")
            member.size, member.pax_headers = 1, {"path": name}
            archive.addfile(member, io.BytesIO(b"1"))
    return path


@QUICK
@given(damaged(TIMES), damaged(TIMES))
@example("2027-03-01 23:" + "9" * 40, "9" * 40 + ". März 2027, 18:05")
@example("0001-01-01 00:00+01:00", "")
@example("2027-03-05 12:00", "9999-12-31 23:59")
def test_any_times_give_a_delay_or_a_reason(submitted, extension):
    submitted, extension = column_to_iso([submitted, extension])
    for due in (DUE, DUE.replace(tzinfo=timezone.utc)):
        with contextlib.suppress(ValueError):  # which the export shows as the reason
            policy = LatePolicy(due, percent_per_day=10, grace_minutes=15)
            assert policy.days_late(Timing(submitted, extension=extension)) >= 0


def test_an_extension_to_the_end_of_time_is_never_missed():
    policy = LatePolicy(DUE, percent_per_day=10, grace_minutes=15)
    assert policy.days_late(Timing("2027-03-05 12:00", extension="9999-12-31")) == 0


def test_a_long_text_is_no_time():
    with pytest.raises(ValueError, match="is not a time"):
        parse_time("2. März 2027, 18:05" + " und" * 100)


@QUICK
@given(damaged(NAMES))
@example("ann/h\0w.py")
@example("ann/" + "x" * 70_000 + ".py")
def test_any_name_in_a_download_can_be_stored_or_is_refused(tmp_path_factory, name):
    folder = tmp_path_factory.mktemp("download")
    with open_download(write_tar(folder / "class.tar", [name, "bo.py", "cy.py"])) as download:
        assert {"bo", "cy"} <= {entry.id for entry in download.entries}
        for number, entry in enumerate(download.entries):
            with contextlib.suppress(UngradableError):
                files = download.read(entry)
                store_files(folder, str(number), files)
                assert stored_files(folder, str(number)) == files


def test_a_name_that_is_too_long_is_listed_or_refused(tmp_path):
    path = write_tar(tmp_path / "work.tar", ["x" * MAX_NAME_LENGTH + ".py", "bo.py"])
    with open_download(path) as download:
        assert download.unmatched == ["x" * MAX_NAME_LENGTH]
    with pytest.raises(UngradableError, match="name has more than"):
        read_files([path])


@QUICK
@given(
    st.sampled_from(["key", "text", "points"]),
    st.sampled_from([None, 2, -0.5, 10**400, float("nan"), "", "a", "\ud800", [], {}]),
)
def test_any_rubric_item_that_is_accepted_can_be_used(field, value):
    fields = {"key": "k", "text": "Says why", "points": 1} | {field: value}
    if is_item_value(json.dumps(fields)) and fields["points"] is not None:
        item = Item(**fields)
        assert 0 <= Rubric("zero", {item.key: item}).mark([item.key], 3, None) <= 3
        assert item.text.encode().decode() == item.text


def test_a_history_with_a_damaged_rubric_item_is_not_imported(desk):
    desk.hand_in({"s1.py": desk.RIGHT})
    desk.grade()
    item = json.dumps({"key": "k", "text": "Says why", "points": ""})
    with open("history.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([HISTORY_HEADER, ["2027-03-01", "m", "", "double", ITEM, item]])
    assert "is damaged" in desk.run("override", "--import=history.csv", code=2)
