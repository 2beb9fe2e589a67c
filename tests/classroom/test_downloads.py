import shutil
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.classroom.lms.download import open_download
from grader.classroom.lms.layouts import LAYOUTS, detect_layout, find_entries
from grader.errors import InputError, UngradableError


@pytest.fixture(params=["folder", "zip", "wrapped zip", "tar"])
def read(request, tmp_path):
    """Opens the files as a download, and gives each entry with the contents of its files."""

    def read(files):
        path = tmp_path / "download"
        if request.param in ("folder", "tar"):
            for name, text in files.items():
                (path / name).parent.mkdir(parents=True, exist_ok=True)
                (path / name).write_text(text, encoding="utf-8")
            if request.param == "tar":
                path = Path(shutil.make_archive(path, "gztar", path))
        else:
            with zipfile.ZipFile(path, "w") as archive:
                for name, text in files.items():
                    archive.writestr("all/" * (request.param != "zip") + name, text)
        with open_download(path) as download:
            download.by_id = {entry.id: entry for entry in download.entries}
            download.texts = {
                entry.id: sorted(content.decode() for content in download.read(entry).values())
                for entry in download.entries
                if entry.parts
            }
        return download

    return read


def test_canvas(read):
    download = read(
        {
            "student1_4521_998877_hw1-2.py": "a",
            "student1_4521_998878_2_more.py": "b",
            "student1_LATE_4522_998879_my hw.ipynb": "c",
            "lab_2_4523_998880_hw1.py": "d",
            "élève_late_4524_998881_20270301_hw1.py": "e",
            "LATE_anon_Xy7Qz_998882_hw1.py": "f",
            "student6_4526_text.html": "g",
            "stray.py": "h",
        }
    )
    assert download.texts == {
        "4521": ["a", "b"],
        "4522": ["c"],
        "4523": ["d"],
        "4524": ["e"],
        "anon_Xy7Qz": ["f"],
    }
    late = [entry.id for entry in download.entries if entry.marked_late]
    assert late == ["4522", "4524", "anon_Xy7Qz"]
    assert download.unmatched == ["stray.py"]
    with pytest.raises(UngradableError, match="no file"):
        download.read(download.by_id["4526"])


@pytest.mark.parametrize(
    "pattern", ["team{}_2027_{}_{}_hw.py", "lab_{}_{}_{}_1_hw.py", "s{}_{}_{}_20270301_hw.py"]
)
def test_canvas_ids_among_other_numbers(read, pattern):
    download = read({pattern.format(n, 4520 + n, 998870 + n): str(n) for n in (1, 2, 3)})
    assert download.texts == {"4521": ["1"], "4522": ["2"], "4523": ["3"]}


@pytest.mark.parametrize("others", [{}, {"roe_4522_9988771_hw.py": "b"}])
def test_canvas_takes_the_first_two_numbers(read, others):
    assert read({"doe_4521_9988770_20271230_hw.py": "a"} | others).texts["4521"] == ["a"]


@pytest.mark.parametrize("who", ["Ann Lee-Ek- ", "Ann Lee-Ek - ", "4521 - Ann Lee-Ek - "])
@pytest.mark.parametrize(
    "day", ["Mar {}, 2027 1015 AM", "{} mars 2027 10 h 15", "2027-03-0{} 1015"]
)
def test_brightspace_names_of_other_sites(read, who, day):
    download = read({f"101-555 - {who}{day.format(n)} - hw.py": str(n) for n in (4, 3)})
    entry = download.by_id["101"]
    assert (download.texts, entry.name) == ({"101": ["4"]}, who.rstrip(" -"))
    assert entry.submitted == "2027-03-04T10:15:00"


def test_a_late_canvas_attempt_is_not_mixed_with_an_earlier_download(read):
    download = read({"s_4521_998877_hw.py": "early", "s_LATE_4521_998999_hw-1.py": "late"})
    assert download.texts == {"4521": ["late"]}


def test_each_generation_of_moodle(read):
    download = read(
        {
            "Student 1_11_assignsubmission_file_hw_1.py": "a",
            "Student 2_12_assignsubmission_file_/hw1.py": "b",
            "Student 2_13_assignsubmission_file/deep/hw1.py": "c",
            "Student 2_13_assignsubmission_onlinetext/onlinetext.html": "d",
            "Default group_assignsubmission_file/hw1.py": "e",
        }
    )
    assert download.texts == {"11": ["a"], "12": ["b"], "13": ["c"], "Default group": ["e"]}
    assert download.by_id["13"].name == "Student 2"


def test_blackboard_uses_the_last_attempt_with_files_and_no_part_of_another(read):
    download = read(
        {
            "HW_1_s_one_attempt_2027-03-01-10-00-00_a.py": "old",
            "HW_1_s_one_attempt_2027-03-01-10-00-00_b.py": "old",
            "HW_1_s_one_attempt_2027-03-02-09-30-00_a.py": "new",
            "HW_1_s_one_attempt_2027-03-02-09-30-00.txt": "Name: Student 1 (s_one)\r\n",
            "HW_1_s_one_attempt_2027-03-03-09-30-00.txt": "only a comment",
            "HW_1_s2_attempt_2027-03-01-10-00-00_a.py": "x",
        }
    )
    assert download.texts == {"s_one": ["new"], "s2": ["x"]}
    entry = download.by_id["s_one"]
    assert (entry.name, entry.submitted) == ("Student 1", "2027-03-02T09:30:00")
    assert "b.py" in entry.flags[0]


def test_brightspace(read):
    download = read(
        {
            "71-9 - Student One-Two - Sep 12, 2025 1131 AM - hw - 1.py": "old",
            "71-9 - Student One-Two - Sep 12, 2025 6_31 PM - hw - 1.py": "new",
            "72-9 - Student 2 - Sep 9, 2025 631 PM/hw1.py": "b",
            "index.html": "",
        }
    )
    assert (download.texts, download.unmatched) == ({"71": ["new"], "72": ["b"]}, [])
    assert download.by_id["71"].name == "Student One-Two"
    assert download.by_id["72"].submitted == "2025-09-09T18:31:00"


def test_plain_folder(read):
    files = {"s.1.py": "a", "s.2/deep/hw.py": "b", "s3.py": "c", "s3.ipynb": "d"}
    download = read(files | {".DS_Store": "", "__MACOSX/._s3.py": ""})
    assert download.texts == {"s.1": ["a"], "s.2": ["b"], "s3": ["c", "d"]}
    assert download.by_id["s3"].flags


@pytest.mark.parametrize("folder", ["Submissions", "Abgaben"])
def test_students_in_a_folder_beside_a_spreadsheet(read, folder):
    download = read({f"{folder}/s1/hw.py": "a", f"{folder}/s2/hw.py": "b", "marks.xlsx": ""})
    assert (download.texts, download.unmatched) == ({"s1": ["a"], "s2": ["b"]}, ["marks.xlsx"])


def test_an_archives_suffixes_are_no_part_of_an_id():
    entries, _ = find_entries(dict.fromkeys(["s1.tar.gz", "s.2.tgz", "s3.zip"], False), "plain")
    assert [entry.id for entry in entries] == ["s.2", "s1", "s3"]


def test_plain_names_with_numbers_are_not_merged_as_one_canvas_student(read):
    download = read({"one_2027_03_hw.py": "a", "two_2027_03_hw.py": "b"})
    assert download.texts == {"one_2027_03_hw": ["a"], "two_2027_03_hw": ["b"]}


def test_a_class_of_one_is_not_taken_for_a_wrapper(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("s1/sums.py", "a")
        archive.writestr("s1/helper.py", "a")
    with open_download(tmp_path / "class.zip", modules=["sums"]) as download:
        assert [entry.id for entry in download.entries] == ["s1"]


def test_paths_that_lead_outside_are_refused_for_that_student_alone(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for name in ("../out.py", "s1/../../out.py", "s2/hw.py"):
            archive.writestr(name, "x")
    with open_download(tmp_path / "class.zip") as download:
        assert download.unmatched == ["../out.py"]
        assert download.read(download.entries[1]) == {"hw.py": b"x"}
        with pytest.raises(UngradableError, match="outside"):
            download.read(download.entries[0])


def test_one_damaged_file_in_a_download(tmp_path):
    path = tmp_path / "class.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("s1.py", "first")
        archive.writestr("s2.py", "second")
    path.write_bytes(path.read_bytes().replace(b"first", b"worst"))
    with open_download(path) as download:
        assert download.read(download.entries[1]) == {"s2.py": b"second"}
        with pytest.raises(UngradableError, match="damaged"):
            download.read(download.entries[0])


def test_a_download_that_was_cut_short(tmp_path):
    (tmp_path / "class.zip").write_bytes(b"PK\3\4 and no more")
    with pytest.raises(InputError, match="cut short"), open_download(tmp_path / "class.zip"):
        pass


PIECES = ["_", "12", "4521", "a", " - ", "-", "LATE", "_attempt_2027-03-01-10-00-00", ".py", "\0"]
NAMES = st.lists(st.sampled_from([*PIECES, "_assignsubmission_file"]), min_size=1).map("".join)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.dictionaries(NAMES, st.booleans(), min_size=1, max_size=6))
def test_every_name_has_one_owner_or_is_listed(names):
    layout = detect_layout(names)
    entries, unmatched = find_entries(names, layout)
    owned = [part.source for part in LAYOUTS[layout](names)]
    assert sorted(owned + unmatched) == sorted(names)
    assert len({entry.id for entry in entries}) == len(entries)
