import io
import stat
import tarfile
import zipfile

import pytest

from grader.errors import UngradableError
from grader.submission import files, read_files

CODE = b"def sarsa(): return 7\n"


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members, compression="gz"):
    """A member is its content, or the type and target of a link."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                (info.type, info.linkname), content = content, b""
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def read_tar(folder, members):
    return read_files([write(folder, {"hw.tar.gz": tarred(members)}) / "hw.tar.gz"])


def write(folder, members):
    for name, content in members.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def read_zip(folder, members):
    return read_files([write(folder, {"hw.zip": zipped(members)}) / "hw.zip"])


def link(path, target):
    try:
        path.symlink_to(target)
    except OSError:
        pytest.skip("this account cannot make links")


@pytest.mark.parametrize(
    "read", [read_zip, read_tar, lambda folder, m: read_files([write(folder, m)])]
)
def test_junk_is_left_out_before_limits_are_counted(tmp_path, monkeypatch, read):
    monkeypatch.setattr(files, "MAX_CODE_FILES", 1)
    junk = ["__MACOSX/a.py", "._a.py", ".ipynb_checkpoints/a.ipynb", ".git/a.py", "report.html"]
    junk += ["my env/bin/a.py", "my env/lib/a.py", "reference/td_control.py"]
    data = {"my env/pyvenv.cfg": b"", "course.toml": b""}
    members = {"作业/a.py": CODE, **data, **dict.fromkeys(junk, CODE)}
    assert read(tmp_path, members) == {"作业/a.py": CODE, **data}


def test_zip_in_a_wrapper_in_a_zip(tmp_path, submit):
    found = read_zip(tmp_path, {"hw/inner.zip": zipped({"work\\td_control.py": CODE})})
    assert submit(found).find("sarsa").file == "td_control.py"


def test_mapping_gives_the_students_names(tmp_path):
    write(tmp_path, {"student12_1_2_a.py": CODE})
    assert read_files({"a.py": tmp_path / "student12_1_2_a.py"}) == {"a.py": CODE}


def test_two_files_of_one_name_are_both_kept(tmp_path):
    write(tmp_path, {"x/a.py": b"1", "y/a.py": b"2"})
    assert read_files([tmp_path / "y/a.py", tmp_path / "x/a.py"]) == {
        "a.py": b"1",
        "a (2).py": b"2",
    }


@pytest.mark.parametrize("name", ["../a.py", "/a.py", "x/../../a.py", "..\\a.py", "C:\\a.py"])
@pytest.mark.parametrize("read", [read_zip, read_tar])
def test_paths_that_lead_outside(tmp_path, read, name):
    with pytest.raises(UngradableError, match="outside"):
        read(tmp_path, {name: CODE})


def test_zip_link_that_leads_outside(tmp_path):
    member = zipfile.ZipInfo("a.py")
    member.external_attr = stat.S_IFLNK << 16
    with pytest.raises(UngradableError, match="outside"):
        read_zip(tmp_path, {member: b"../other/a.py"})


def test_links_are_followed_only_inside(tmp_path):
    write(tmp_path, {"mine/a.py": CODE, "other/a.py": CODE})
    link(tmp_path / "mine/b.py", "a.py")
    link(tmp_path / "mine/loop", ".")
    assert list(read_files([tmp_path / "mine"])) == ["a.py", "b.py"]
    link(tmp_path / "mine/c.py", tmp_path / "other/a.py")
    for path in ("mine", "mine/c.py"):
        with pytest.raises(UngradableError, match="outside"):
            read_files([tmp_path / path])


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"a.py": b"#" * (files.MB + 1)}, "larger than 1 MB"),
        ({f"{n}.py": b"" for n in range(501)}, "more than 500"),
        ({"d/" * 21 + "a.py": CODE}, "Folders are nested"),
        ({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({})})})}, "Zips are nested"),
    ],
)
@pytest.mark.parametrize("read", [read_zip, read_tar])
def test_limits(tmp_path, read, members, message):
    with pytest.raises(UngradableError, match=message):
        read(tmp_path, members)


@pytest.mark.parametrize(
    ("name", "compression"),
    [("a.tar", ""), ("a.TGZ", "gz"), ("a.tar-1.gz", "gz"), ("a.tar.xz", "xz"), ("a.zip", "bz2")],
)
def test_each_kind_of_tar(tmp_path, name, compression):
    members = {
        "./hw": (tarfile.DIRTYPE, ""),
        "./hw/a.py": CODE,
        "./hw/b.py": (tarfile.LNKTYPE, "./hw/a.py"),
        "./hw/c.py": (tarfile.SYMTYPE, "a.py"),
        "./hw/d.py": (tarfile.FIFOTYPE, ""),
    }
    write(tmp_path, {name: tarred(members, compression)})
    assert read_files([tmp_path / name]) == {"hw/a.py": CODE, "hw/b.py": CODE}


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE])
@pytest.mark.parametrize("target", ["../../other/a.py", "/other/a.py"])
def test_tar_links_that_lead_outside(tmp_path, kind, target):
    with pytest.raises(UngradableError, match="outside"):
        read_tar(tmp_path, {"hw/a.py": (kind, target)})


def test_tars_share_one_budget_for_what_they_unpack(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_TOTAL_BYTES", files.MB)
    padded = tarred({"a.py": CODE, "video.mp4": bytes(600_000)})
    assert read_zip(tmp_path, {"a.tgz": padded}) == {"a.tgz/a.py": CODE}
    with pytest.raises(UngradableError, match="unpacks to more"):
        read_zip(tmp_path, {"a.tgz": padded, "b.tgz": padded})
    monkeypatch.setattr(files, "MAX_TAR_MEMBERS", 2)
    with pytest.raises(UngradableError, match="unpacks to more"):
        read_tar(tmp_path, dict.fromkeys("abc", b""))


@pytest.mark.parametrize(("compression", "length"), [("gz", 60), ("", 1024), ("", 1100)])
def test_truncated_tar(tmp_path, submit, compression, length):
    write(tmp_path, {"hw.tar": tarred({"a.py": CODE, "b.py": CODE}, compression)[:length]})
    with pytest.raises(UngradableError, match="hw.tar cannot be opened"):
        submit(read_files([tmp_path / "hw.tar"]))


def test_truncated_zip(tmp_path, submit):
    write(tmp_path, {"hw.zip": zipped({"a.py": CODE})[:-30]})
    with pytest.raises(UngradableError, match="hw.zip cannot be opened"):
        submit(read_files([tmp_path / "hw.zip"]))


def test_missing_path(tmp_path):
    with pytest.raises(UngradableError, match="a.py cannot be read"):
        read_files([tmp_path / "a.py"])
