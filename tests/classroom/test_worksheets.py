"""Moodle's worksheet, in the columns and wording that its settings and languages give it."""

import csv
from dataclasses import dataclass

import pytest

from grader.classroom.lms.columns import find_columns
from grader.classroom.lms.roster import people_in, read_class_sheet


@dataclass
class Language:
    headings: str
    participant: str
    submitted: str
    draft: str
    absent: str
    extension: str
    yes_no: tuple[str, str]
    time: str
    maximum: str


ROLES = (
    *("id", "name", "email", "status", "opens", "due", "closes", "group", "grade", "max", "open"),
    *("sent", "text", "graded", "notes"),
)
LANGUAGES = {
    "en": Language(
        "Identifier|Full name|Email address|Status|Allow submissions from|Due date|Cut-off date|"
        "Group|Grade|Maximum grade|Grade can be changed|Last modified (submission)|Online text|"
        "Last modified (grade)|Feedback comments",
        *("Participant ", "Submitted for grading", "Draft (not submitted)", "No submission"),
        *("Extension granted until: {}", ("Yes", "No"), "Monday, {} March 2027, 6:05 PM", "10.00"),
    ),
    "de": Language(
        "ID|Vollständiger Name|E-Mail-Adresse|Status|Abgabebeginn|Fälligkeitsdatum|Letzte Abgabe|"
        "Gruppe|Bewertung|Bestwertung|Änderbar|Geändert (Abgabe)|Text|Geändert (Bewertung)|Notiz",
        *("Teilnehmer/in", "Zur Bewertung abgegeben", "Entwurf (nicht abgegeben)", "Keine Abgabe"),
        *("Verlängert bis: {}", ("Ja", "Nein"), "Montag, {}. März 2027, 18:05", "10,00"),
    ),
    "ja": Language(
        "ID|姓名|メール|ステータス|開始|終了|遮断|グループ|評点|最大評点|"
        "変更可|更新 (提出)|文|更新 (評定)|評",
        *("参加者", "提出済み", "下書き (未提出)", "提出なし"),
        *("延長: {}", ("Yes", "No"), "2027年 03月 {}日(月曜日) 18:05", "10.00"),
    ),
    "tr": Language(
        "Tanımlayıcı|Tam adı|E-posta|Durum|Başlangıç|Teslim|Son|Grup|Not|En yüksek not|Değişebilir|"
        "Düzenleme (gönderim)|Metin|Düzenleme (not)|Yorum",
        *("Katılımcı ", "Gönderildi", "Taslak (gönderilmedi)", "Gönderim yok"),
        *("Ek süre : {}", ("Evet", "Hayır"), "Pazartesi, {} Mart 2027, 6:05 ÖS", "10,00"),
    ),
}


def write_worksheet(path, language, without=()):
    """Participant 11 has an extension, 12 a draft and a locked grade, and 13 has done nothing."""
    words = LANGUAGES[language]
    extension = words.extension.format(words.time.format(15))
    statuses = [f"{words.submitted} - {extension} -  - ", words.draft, words.absent]
    rows = [dict(zip(ROLES, words.headings.split("|"), strict=True))]
    for n, status in enumerate(statuses, 11):
        own = {"id": f"{words.participant}{n}", "name": f"Student {'ABC'[n - 11]}"}
        own |= {"email": f"s{n}@example.org", "status": status, "due": words.time.format(8)}
        own |= {"group": "Red", "max": words.maximum, "open": words.yes_no[n == 12], "graded": "-"}
        own |= {"sent": "-" if n == 13 else words.time.format(1), "text": "x" * 140_000 * (n == 11)}
        rows.append(dict.fromkeys(ROLES, "") | own)
    roles = [role for role in ROLES if role not in without]
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([row[role] for role in roles] for row in rows)
    return roles


DATES = ("opens", "due", "closes")


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "without",
    [(), DATES, (*DATES, "group", "text", "notes"), ("name", "email"), ("email", "group", *DATES)],
)
def test_every_column_is_found(tmp_path, language, without):
    roles = write_worksheet(tmp_path / "sheet.csv", language, without)
    sheet = read_class_sheet(tmp_path / "sheet.csv")
    found = find_columns(sheet).worksheet
    places = [found.grade, found.maximum, found.graded, found.feedback]
    assert [roles[each] for each in places if each] == [
        role for role in ("grade", "max", "graded", "notes") if role in roles
    ]
    first, second, third = people = people_in(sheet)
    assert [person.ids[0] for person in people] == ["11", "12", "13"]
    assert first.name == ("Student A" if "name" in roles else "")
    assert ("s11@example.org" in first.ids) == ("email" in roles)
    assert first.group == ("Red" if "group" in roles else "")
    assert (first.submitted, third.submitted) == ("2027-03-01 18:05:00", "")
    assert first.extension == "2027-03-15 18:05:00"
    assert second.extension == ("2027-03-08 18:05:00" if "due" in roles else "")
    assert [person.is_draft for person in people] == [False, True, False]
    assert [person.is_locked for person in people] == [False, True, False]


@pytest.mark.parametrize(
    "content",
    [
        "student_id,name,group,submitted\nst1,A,1,2027-03-01 18:30\nst2,B,1,2027-03-01 18:30\n",
        "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator\n#1,#a,A,A,,#\n",
        "identifier,github_username,github_id,name\nst1,a,1,A\nst2,b,2,B\n",
    ],
)
def test_other_sheets_of_numbered_ids_are_not_moodles(tmp_path, content):
    (tmp_path / "sheet.csv").write_text(content, encoding="utf-8")
    assert find_columns(read_class_sheet(tmp_path / "sheet.csv")).worksheet is None


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_worksheet_goes_back_with_what_moodle_knows_respected(desk, language):
    desk.hand_in({f"Student {s}_assignsubmission_file/hw.py": desk.RIGHT for s in ("A_11", "B_12")})
    desk.set_policy("due = 2027-02-27\n[late]\npercent_per_day = 10")
    write_worksheet(desk.folder / "sheet.csv", language, ("group", *DATES))
    assert "draft" in desk.grade("--roster=sheet.csv")["students"][1]["attention"][0]
    assert "cannot be changed" in desk.run("export", "sheet.csv")
    assert desk.scores("marks/final.csv") == {"11": "10", "12": "8", "13": ""}
    words = LANGUAGES[language]
    header, *rows = csv.reader(desk.read("marks/upload.csv").lstrip("\ufeff").splitlines())
    assert header == [words.headings.split("|")[index] for index in (0, 1, 2, 8, 9, 13)]
    identity = [f"{words.participant}11", "Student A", "s11@example.org"]
    assert rows == [[*identity, words.maximum, words.maximum, "-"]]
    assert list(desk.feedback()) == ["Student A_11_assignsubmission_file_feedback.html"]


def test_another_assignments_worksheet_is_not_matched_by_email(desk):
    desk.hand_in({"Student A_11_assignsubmission_file/hw.py": desk.RIGHT})
    write_worksheet(desk.folder / "sheet.csv", "de", ("group",))
    desk.grade("--roster=sheet.csv")
    desk.write("sheet.csv", desk.read("sheet.csv").replace("Teilnehmer/in1", "Teilnehmer/in7"))
    assert "Is it this assignment's sheet?" in desk.run("export", "sheet.csv", code=2)
    assert [each["student_id"] for each in desk.grade()["students"]] == ["11", "12", "13"]
