from pathlib import Path

import pytest

from grader import disk
from grader.disk import read_versioned, visible_files, write_new, write_whole


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    path = write_whole(tmp_path / "marks" / "final.csv", b"old")

    def fill_the_disk(draft, content):
        draft.write_text("ne", encoding="utf-8")
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        write_whole(path, b"new")
    assert {each.name: each.read_bytes() for each in path.parent.iterdir()} == {"final.csv": b"old"}


def test_a_new_file_that_was_cut_short_is_written_by_the_next_run(tmp_path):
    with pytest.raises(TypeError):  # the file is made, and then the write fails
        write_new(tmp_path, {"td.py": "not bytes"})
    assert write_new(tmp_path, {"td.py": b"stub"}) == ["td.py"]
    assert (tmp_path / "td.py").read_bytes() == b"stub"


@pytest.fixture
def held_open(monkeypatch):
    """Makes `replace` refuse so many times, as Windows does while a file is open elsewhere."""
    monkeypatch.setattr(disk.time, "sleep", lambda seconds: None)
    replace = Path.replace

    def hold(times):
        refusals = iter(range(times))

        def refuse(draft, path):
            if next(refusals, None) is not None:
                raise PermissionError(13, "Access is denied", str(draft))
            return replace(draft, path)

        monkeypatch.setattr(Path, "replace", refuse)

    return hold


def test_a_file_that_is_held_for_a_moment_is_replaced(tmp_path, held_open):
    path = write_whole(tmp_path / "work.zip", b"old")
    held_open(2)
    assert write_whole(path, b"new").read_bytes() == b"new"


def test_a_file_that_stays_open_is_named_and_kept(tmp_path, held_open):
    path = write_whole(tmp_path / "work.zip", b"old")
    held_open(100)
    with pytest.raises(PermissionError, match="work.zip could not be replaced.*another program"):
        write_whole(path, b"new")
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == {"work.zip": b"old"}


def test_new_files_replace_nothing(tmp_path):
    (tmp_path / "mine.py").write_bytes(b"work")
    assert write_new(tmp_path, {"mine.py": b"stub", "lessons/one.md": b"text"}) == [
        "lessons/one.md"
    ]
    assert (tmp_path / "mine.py").read_bytes() == b"work"


@pytest.mark.parametrize(
    "content", [b"", b"[1]", b"{}", b'{"format": 2}', b'{"format": 1', b"\xff"]
)
def test_a_damaged_or_newer_file_is_refused(tmp_path, content):
    with pytest.raises(ValueError):
        read_versioned(write_whole(tmp_path / "stored.json", content), 1)


def test_only_what_is_hidden_below_the_folder_is_left_out(tmp_path):
    folder = tmp_path / ".hidden-above"
    write_new(folder, dict.fromkeys(["b.py", "a/c.md", ".git/x", "a/__pycache__/c.pyc"], b""))
    assert list(visible_files(folder)) == [folder / "a/c.md", folder / "b.py"]
