import base64
import json

import pytest

from grader.questions import Question, find_answers, places, prompts_of
from grader.submission import files as collecting
from grader.submission import read_files

WHY = Question("why", "hw", 2, "Why explore?\n\nGive 2 reasons.")
WHY_NOT = Question("why_not", "hw", 1, "Why not always?")
VALUE = Question("start_value", "hw", 1, "What is $V(s_0)$?", is_numeric=True, unit="%")
QUESTIONS = [WHY, WHY_NOT, VALUE]
BLANK = places.answers_file("Homework", QUESTIONS)
PNG, PDF = b"\x89PNG\r\n\x1a\npixels", b"%PDF-1.7 pages"
ENCODED = base64.b64encode(PNG).decode()


def find(files):
    as_bytes = {name: c.encode() if isinstance(c, str) else c for name, c in files.items()}
    return find_answers(as_bytes, prompts_of(QUESTIONS))


def texts(files):
    answers = find(files).by_question
    return {
        name: [p.text for p in each.passages] for name, each in answers.items() if each.is_given
    }


def written(text, number="*Write one number here.*"):
    return BLANK.replace("*Write your answer here.*", text, 1).replace(
        "*Write one number here.*", number
    )


def notebook(*cells):
    whole = [{"cell_type": "markdown", "source": c} if isinstance(c, str) else c for c in cells]
    return json.dumps({"cells": whole})


def test_untouched_places_are_no_answers():
    cells = [text for q in QUESTIONS for text in (places.question_text(q), places.answer_text(q))]
    answers = find({"a.md": BLANK, "a.ipynb": notebook(*cells, "## Hand in\n\nSave it.")})
    assert not answers.has_any
    assert all(each.has_place for each in answers.by_question.values())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("name", ["hw-answers.md", "lee_12_345_hw-answers-2.MD", "a.md.txt"])
def test_markdown_under_any_name_and_encoding(name, encoding):
    text = written("Größe\n\n## Mine\nwhy: because", "27").replace("\n", "\r\n")
    expected = {"why": ["Größe\n\n## Mine\nwhy: because"], "start_value": ["27"]}
    assert texts({name: text.encode(encoding)}) == expected


@pytest.mark.parametrize(
    "text",
    [
        "## start_value\n27",
        "start_value: 27",
        "**Start value:** 27",
        "Question 3: start\\_value\n\n27",
        "**Answer to `start_value` (in %):** 27",
        "### Question `start_value` (1 point)\n\n> An earlier wording, with 5.\n\n27",
        "### Question `start_value` (1 point)\n\n> What is $V(s_0)$?\n> 27",
        "### Question `start_value` (1 point)\n\nWhat is $V(s_0)$?\n\n**Answer:** 27",
        "### Question `start_value` (1 point)\n\n27\n\n### Question `other` (1 point)\n\n5",
        "**Answer to `start_value`:**\n\n*Write one number here.* 27",
    ],
)
def test_headings_as_students_leave_them(text):
    [found] = texts({"a.md": text})["start_value"]
    assert found.strip("> ") == "27"


def test_a_notebook_without_metadata_and_with_the_answer_cell_overwritten():
    plot = {"output_type": "display_data", "data": {"image/png": ENCODED, "text/plain": "<Figure>"}}
    code = {"cell_type": "code", "source": ["draw()"], "outputs": [plot]}
    check = {"cell_type": "code", "source": 'grade.check("hw")'}
    files = {"x.ipynb": notebook(places.question_text(WHY), "To learn.", code, check, "Bye.")}
    assert texts(files) == {"why": ["To learn.", "draw()"]}
    assert [each.content for each in find(files).by_question["why"].attachments] == [PNG]


def test_a_cell_is_known_by_its_id_when_its_question_is_deleted():
    cell = {"cell_type": "markdown", "id": "answer-why_not", "source": "It costs."}
    assert texts({"x.ipynb": notebook(cell)}) == {"why_not": ["It costs."]}


@pytest.mark.parametrize(
    "cell",
    [
        {"source": "![](attachment:a.png)", "attachments": {"a.png": {"image/png": ENCODED}}},
        {"source": f"![a](data:image/png;base64,{ENCODED})"},
    ],
)
def test_pasted_pictures(cell):
    files = {"x.ipynb": notebook(places.question_text(WHY), {"cell_type": "markdown", **cell})}
    answers = find(files)
    [picture] = answers.by_question["why"].attachments
    assert (picture.content, picture.media_type, answers.notes) == (PNG, "image/png", [])


@pytest.mark.parametrize("link", ["![](img/my%20plot.png)", '<img src="img/my plot.png">'])
@pytest.mark.parametrize("name", ["img/my plot.png", "my_plot-1.png", "lee_1_2_My plot (1).PNG"])
def test_a_link_outlasts_renaming(link, name):
    answers = find({"a.md": written(link), name: PNG})
    assert [each.name for each in answers.by_question["why"].attachments] == [name]
    assert not answers.unplaced


def test_files_named_after_questions_and_others():
    files = {"lee_1_2_Why-Not-1.pdf": PDF, "start_value.txt": "27", "scan.pdf": PDF + b"2"}
    answers = find(files | {"README.md": "Hello", "lessons/hw.md": "Read", "why.png": "<script>"})
    assert answers.by_question["why_not"].places == ["lee_1_2_Why-Not-1.pdf"]
    assert answers.by_question["start_value"].passages[0].text == "27"
    assert answers.by_question["why"].attachments[0].media_type == "application/octet-stream"
    assert [each.name for each in answers.unplaced] == ["scan.pdf"]


def test_what_cannot_be_read_is_named():
    files = {"a.md": written("![](gone.png)"), "b.ipynb": '{"cells": [', "c.ipynb": "[1]"}
    answers = find(files)
    assert answers.unreadable == ["b.ipynb", "c.ipynb"]
    assert "links to gone.png" in answers.notes[0]


def test_documents_are_read_on_request_and_within_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(collecting, "MAX_DOCUMENT_BYTES", 20)
    monkeypatch.setattr(collecting, "MAX_TOTAL_DOCUMENT_BYTES", 30)
    for name, content in {"a.pdf": PDF * 2, "b.pdf": PDF, "c.png": PNG, "d.png": PNG}.items():
        (tmp_path / name).write_bytes(content)
    assert read_files([tmp_path]) == {}
    files = read_files([tmp_path], documents=True)
    assert files == {"a.pdf": b"", "b.pdf": PDF, "c.png": PNG, "d.png": b""}
    assert [note.split()[0] for note in find(files).notes] == ["a.pdf", "d.png"]


def test_an_endless_text_is_not_searched():
    answers = find({"a.md": written("Yes." + "\n" * 60_000, "27")})
    assert (answers.unreadable, answers.by_question["start_value"].is_given) == (["a.md"], False)


def test_trailing_spaces_are_no_answer():
    assert not find({"a.md": BLANK.replace("\n", " \n")}).has_any
