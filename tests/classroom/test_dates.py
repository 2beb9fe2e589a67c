from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.classroom.lms.dates import column_to_iso, parse_time

YY = f"{date.today().year % 100:02}"


@pytest.mark.parametrize(
    ("zone", "offset"),
    [
        ("GMT+2", "+02:00"),
        ("UTC-5", "-05:00"),
        ("(UTC\N{MINUS SIGN}03:30)", "-03:30"),
        ("utc +0530", "+05:30"),
        ("GMT+0100 (Central European Time)", "+01:00"),
        ("UTC", "+00:00"),
        ("-0500", "-05:00"),
    ],
)
@pytest.mark.parametrize("text", ["2027-03-01 23:30", "1 March 2027, 11:30 PM"])
def test_an_offset_is_east_of_greenwich(text, zone, offset):
    assert parse_time(f"{text} {zone}").isoformat() == f"2027-03-01T23:30:00{offset}"


@pytest.mark.parametrize(
    "text",
    [
        "Tuesday, 2 March 2027, 6:05 PM",
        "Dienstag, 2. März 2027, 18:05",
        "mardi 2 mars 2027, 18:05",
        "martes, 2 de marzo de 2027, 6:05 p. m.",
        "terça-feira, 2 de março de 2027 às 18:05",
        "tiistaina 2. maaliskuuta 2027, 18.05",
        "вторник, 2 марта 2027, 18:05",
        "Τρίτη, 2 Μαρτίου 2027, 6:05 μ.μ.",
        "Thứ Ba, 2 tháng 3 2027, 6:05 CH",
        "2027年 03月 2日(火曜日) 18:05",
        "2027年03月2日 下午6:05",
        "2027년 3월 2일, 오후 6:05",
        "Dydd Mawrth, 2 Mawrth 2027, 18:05",
        "Verlängertes Abgabeende bis: Dienstag, 2. März 2027, 18:05",
        "2027/3/2 18:05",
    ],
)
def test_a_time_in_any_language(text):
    assert parse_time(text) == datetime(2027, 3, 2, 18, 5)


def test_the_weekday_tells_apart_months_of_one_name():
    assert parse_time("wtorek, 2 listopada 2027, 18:05").month == 11
    assert parse_time("subota, 2. listopada 2027, 18:05").month == 10
    with pytest.raises(ValueError, match="not a time"):
        parse_time("2 listopada 2027, 18:05")


@pytest.mark.parametrize(
    "text",
    [
        *("01/02/2027", "March 3", "18:30", "soon", "2027-03-01 9:00 XYZ", "2027-02-30", "46447.5"),
        *("1. März 2027, 9:00 MEZ", "2027-03-01 9:00 GMT+25", f"{YY}-03-{int(YY) + 1}"),
    ],
)
def test_times_that_would_need_a_guess_are_refused(text):
    with pytest.raises(ValueError, match="Write it like"):
        parse_time(text)


@pytest.mark.parametrize("text", [f"{YY}-03-14", f"3/14/{YY}", f"14.03.{YY}", f"14-Mar-{YY}"])
def test_a_year_of_two_digits_is_near_the_present(text):
    assert parse_time(text).date() == date(date.today().year, 3, 14)


@pytest.mark.parametrize(
    ("other", "first"),
    [
        ("3/14/2027", "2027-03-01 09:00:00"),
        ("14/3/2027", "2027-01-03 09:00:00"),
        ("4/1/2027", "3/1/2027 9:00"),
        ("2027-03-14", "3/1/2027 9:00"),
    ],
)
def test_a_column_settles_the_order_of_day_and_month(other, first):
    assert column_to_iso(["3/1/2027 9:00", "", other, "soon"])[:2] == [first, ""]


def test_a_column_in_two_orders_settles_nothing():
    cells = ["3/1/2027", "3/14/2027", "15/3/2027"]
    assert column_to_iso(cells) == ["3/1/2027", "2027-03-14", "2027-03-15"]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.datetimes(datetime(2000, 1, 1), datetime(2099, 1, 1)))
def test_a_stored_time_reads_back(moment):
    assert parse_time(moment.isoformat()) == moment
