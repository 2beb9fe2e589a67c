"""Finds each question's answer among a submission's files. Nothing is run."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ..submission.files import MAX_DOCUMENT_BYTES, MAX_TOTAL_DOCUMENT_BYTES, MB, is_document
from ..submission.files import kind_of as kind_of_file
from .attachments import Attachment, linked_names, resolve, stem_of
from .documents import Passage, is_too_long, read_notebook, read_text, sections
from .names import names_within
from .places import NUMBER_HERE, WRITE_HERE

MAX_LINKS = 200  # that are followed in one submission

_TEXT_FILE = re.compile(r"\.(md|markdown|txt)$", re.IGNORECASE)
# What a workspace or a repository holds anyway.
_LESSON_FIGURE = re.compile(r"(^|/)lessons/[^/]+/figures/")
_NO_ANSWER = re.compile(r"(^|/)lessons/|(readme|requirements|licen[cs]e)[^/]*$", re.IGNORECASE)
_PLACEHOLDER = re.compile(rf"([*_]?)(?:{re.escape(WRITE_HERE)}|{re.escape(NUMBER_HERE)})\1")
_BARE_LABEL = re.compile(r"\A[#*_ ]*answer[*_]*(:(\*\*|__)? *|\n)", re.IGNORECASE)


@dataclass
class Answer:
    """All that a student gave for one question. It is their text and their files: escape it."""

    passages: list[Passage] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    has_place: bool = False  # whether any file has its heading, even with nothing below

    @property
    def is_given(self) -> bool:
        """Whether there is any text or attachment."""
        return bool(self.passages or self.attachments)

    @property
    def places(self) -> list[str]:
        """The files and cells in which the answer stands."""
        places = [each.place for each in self.passages] + [each.name for each in self.attachments]
        return list(dict.fromkeys(places))


@dataclass
class Answers:
    """What a submission holds for all the questions, and what could not be placed or read."""

    by_question: dict[str, Answer]
    # Files that name no question, such as one scan of everything. They may answer any of them.
    unplaced: list[Attachment] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)  # the names of files that may hold more
    # Notebooks, and code that names a question: they may answer it in a form that we do not know.
    searched: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # files that an answer links to in vain
    notes: list[str] = field(default_factory=list)  # for the student and the marker

    @property
    def has_any(self) -> bool:
        """Whether anything was handed in that may answer a question."""
        return bool(self.unplaced) or any(each.is_given for each in self.by_question.values())


def find_answers(files: Mapping[str, bytes], prompts: Mapping[str, str]) -> Answers:
    """Return the answer to each question. `prompts` has each one's prompt, by its name."""
    search = _Search(files, prompts)
    for name in files if prompts else ():
        search.read(name)
    search.place_other_files()
    return search.answers


class _Search:
    """Collects the answers of one submission, file by file."""

    def __init__(self, files: Mapping[str, bytes], prompts: Mapping[str, str]) -> None:
        self.files, self.prompts = files, prompts
        self.answers = Answers({name: Answer() for name in prompts})
        self._documents = [name for name in files if prompts and is_document(name)]
        self._used: set[str] = set()
        self._seen: set[tuple[str, str | bytes]] = set()  # what each question has been given
        self._links = 0

    def read(self, file: str) -> None:
        """Take the answers out of a notebook or a text file."""
        content, kind = self.files[file], kind_of_file(file)
        if kind == "ipynb" or (kind == "py" and self._names_a_question(content)):
            self.answers.searched.append(file)
        if kind == "ipynb":
            passages = read_notebook(file, content)
        elif kind in (None, "data") and _TEXT_FILE.search(file) and content:
            passages = read_text(file, content)
        elif kind == "archive":  # one that could be opened is not among the files
            passages = None
        else:
            return
        if passages is None or is_too_long(passages):
            self.answers.unreadable.append(file)
            return
        found = sections(passages, self.prompts)
        if not found and kind != "ipynb":
            found = dict.fromkeys(names_within(stem_of(file), self.prompts), passages)
        if found:
            self._used.add(file)
        for question, section in found.items():
            self._add(question, section, file)

    def place_other_files(self) -> None:
        """Attach each remaining document to the questions that its name has, or to none."""
        for file in self._documents:
            if _LESSON_FIGURE.search(file):  # it may well have a question's name
                continue
            if not self.files[file] and not _NO_ANSWER.search(file):
                self.answers.unreadable.append(file)
                self._note(
                    f"{file} was left out. It is empty, or over the limit of "
                    f"{MAX_DOCUMENT_BYTES // MB} MB for a file or "
                    f"{MAX_TOTAL_DOCUMENT_BYTES // MB} MB for them all."
                )
            elif not (_TEXT_FILE.search(file) and file in self._used):
                named = names_within(stem_of(file), self.prompts)
                for question in named:
                    self._attach(question, self._attachment(file))
                if not (named or file in self._used or _NO_ANSWER.search(file)):
                    self.answers.unplaced.append(self._attachment(file))

    def _add(self, question: str, section: list[Passage], file: str) -> None:
        """Add the passages under a question's heading to its answer.

        Another question's links are followed too, so that its files are not unplaced.
        """
        answer = self.answers.by_question.get(question, Answer())
        answer.has_place = True
        for passage in _own_words(section, self.prompts.get(question, "")):
            if self._is_new(question, passage.text):
                answer.passages.append(passage)
            for picture in passage.pictures:
                self._attach(question, picture)
            if passage.kind == "text":
                for link in filter(is_document, linked_names(passage.text)):
                    self._follow(link, question, file)

    def _follow(self, link: str, question: str, file: str) -> None:
        self._links += 1
        if self._links > MAX_LINKS:
            return  # its file is still shown, as unplaced
        targets = resolve(link, file, self._documents)
        self._used.update(targets)
        for target in targets:
            self._attach(question, self._attachment(target))
        if not targets and question in self.prompts:
            self.answers.missing.append(link)
            self._note(f"The answer to {question} links to {link}, which is not there.")

    def _names_a_question(self, code: bytes) -> bool:
        return any(name.encode() in code for name in self.prompts)

    def _attachment(self, file: str) -> Attachment:
        return Attachment(file, self.files[file])

    def _attach(self, question: str, attachment: Attachment) -> None:
        if question in self.prompts and self._is_new(question, attachment.content):
            self.answers.by_question[question].attachments.append(attachment)

    def _is_new(self, question: str, content: str | bytes) -> bool:
        """Return whether it adds to the answer, as a second copy of a file does not."""
        is_new = bool(content) and (question, content) not in self._seen
        self._seen.add((question, content))
        return is_new

    def _note(self, note: str) -> None:
        if note not in self.answers.notes:
            self.answers.notes.append(note)


def _own_words(section: list[Passage], prompt: str) -> list[Passage]:
    """Return the passages without the prompt and the placeholder.

    A quotation under the heading that is not the prompt is an earlier wording of it, if an answer
    follows. If none does, it may be the answer.
    """
    first, *rest = (replace(each, text=_PLACEHOLDER.sub("", each.text)) for each in section)
    lines = first.text.strip("\n").split("\n")
    start = _prompt_end(lines, prompt)
    if not start:
        start = next((n for n, line in enumerate(lines) if not line.startswith(">")), len(lines))
        if not any(lines[start:]) and not any(each.text.strip() or each.pictures for each in rest):
            start = 0
    first.text = "\n".join(lines[start:])
    return [replace(each, text=_trimmed(each.text)) for each in (first, *rest)]


def _prompt_end(lines: list[str], prompt: str) -> int:
    """Return how many of the first lines are the prompt, however a formatter has wrapped it."""
    left = re.sub(r"[\s>]", "", prompt)
    for count, line in enumerate(lines, 1):
        letters = re.sub(r"[\s>]", "", line)
        if not left.startswith(letters):
            break
        if not (left := left.removeprefix(letters)):
            return count
    return 0


def _trimmed(text: str) -> str:
    return _BARE_LABEL.sub("", text.lstrip("\n"), count=1).lstrip("\n").rstrip()
