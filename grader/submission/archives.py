"""Opens zip and tar archives behind one interface, without extracting them."""

from __future__ import annotations

import errno
import importlib
import posixpath
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import IO

CHUNK_BYTES = 2**20
LONGEST_LINK = 4096
# How each kind of compressed stream starts, and its module. A build of Python may lack some.
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}
_TAR_MAGIC, _TAR_MAGIC_OFFSET = b"ustar", 257
_UNIX_MODE_SHIFT = 16  # a zip keeps a file's mode in the upper half of its attributes
# What the libraries raise for a damaged, encrypted or unusual archive.
DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error),
    *(EOFError, RuntimeError, ValueError, OverflowError, OSError),
)


class TooLargeError(Exception):
    """A tar archive unpacks to more than its budget."""


@dataclass
class Budget:
    """What may still be unpacked. Unlike a zip, a tar must be unpacked whole just to be listed."""

    bytes: int
    members: int


@dataclass
class Member:
    """One file, folder or link in an archive. A folder's name ends with a slash."""

    name: str
    size: int
    open: Callable[[], IO[bytes]]
    link: Callable[[], str] | None = None  # gives a link's target, from the link's own folder


def is_disks_fault(error: Exception) -> bool:
    """Return whether the error comes from the disk, and not from the archive."""
    return isinstance(error, OSError) and error.errno in (errno.EIO, errno.ENOSPC)


@contextmanager
def open_archive(stream: IO[bytes], budget: Budget) -> Iterator[list[Member]]:
    """Give the members of a zip or a tar. The content says which it is, and not the name."""
    start = stream.read(tarfile.BLOCKSIZE)
    stream.seek(0)
    compression = next((m for magic, m in _COMPRESSIONS.items() if start.startswith(magic)), None)
    is_plain_tar = start.startswith(_TAR_MAGIC, _TAR_MAGIC_OFFSET) and not start.startswith(b"PK\3")
    with ExitStack() as stack:
        if compression:
            plain = stack.enter_context(tempfile.TemporaryFile())
            _decompress(compression, stream, plain, budget)
            stream = plain
        if compression or is_plain_tar:
            tar = stack.enter_context(tarfile.open(fileobj=stream, mode="r:", encoding="utf-8"))
            yield _tar_members(tar, stream, budget)
        else:
            archive = stack.enter_context(zipfile.ZipFile(stream))
            yield [_zip_member(archive, info) for info in archive.infolist()]


def _decompress(compression: str, source: IO[bytes], target: IO[bytes], budget: Budget) -> None:
    try:
        with importlib.import_module(compression).open(source) as plain:
            while budget.bytes >= 0 and (chunk := plain.read(CHUNK_BYTES)):
                budget.bytes -= target.write(chunk)
    except OSError:
        raise
    except Exception as error:  # each library has an error of its own
        raise tarfile.ReadError(str(error)) from error
    if budget.bytes < 0:
        raise TooLargeError
    target.seek(0)


def _tar_members(tar: tarfile.TarFile, stream: IO[bytes], budget: Budget) -> list[Member]:
    infos = list(islice(tar, budget.members + 1))
    budget.members -= len(infos)
    if budget.members < 0:
        raise TooLargeError
    # tarfile takes a cut or damaged header for the end, which is really a block of zeros.
    stream.seek(tar.offset)
    if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError("it is cut short")
    files = {info.name: info for info in infos if info.isfile()}
    members = []
    for info in infos:
        content = files.get(info.linkname, info) if info.islnk() else info
        member = Member(info.name, content.size, partial(_open_tar_member, tar, content))
        if info.isdir():
            member.name += "/"
        elif content.issym() or content.islnk():
            member.link = partial(_tar_link, content)
        elif not content.isfile():
            continue  # a device or a pipe
        members.append(member)
    return members


def _tar_link(info: tarfile.TarInfo) -> str:
    if info.issym() or info.linkname.startswith("/"):
        return info.linkname
    depth = posixpath.normpath(info.name).count("/")  # a hard link starts at the archive's top
    return "../" * depth + info.linkname


def _open_tar_member(tar: tarfile.TarFile, info: tarfile.TarInfo) -> IO[bytes]:
    stream = tar.extractfile(info)
    if stream is None:
        raise tarfile.ReadError(f"{info.name} is not a file")
    return stream


def _zip_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Member:
    def open_member() -> IO[bytes]:
        # zipfile puts no bound on what one read of bzip2 or LZMA data expands to.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile("unusual compression")
        return archive.open(info)

    def read_link() -> str:
        with open_member() as link:
            return link.read(LONGEST_LINK).decode("utf-8", "replace")

    is_link = stat.S_ISLNK(info.external_attr >> _UNIX_MODE_SHIFT)
    return Member(info.filename, info.file_size, open_member, read_link if is_link else None)
