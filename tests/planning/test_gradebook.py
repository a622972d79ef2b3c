"""Filling in one column of a gradebook."""

import pytest

from raceway_cli.errors import BadInput
from raceway_cli.planning.gradebook import Gradebook
from raceway_cli.planning.roster import read_roster
from raceway_cli.results.targets import check_target
from tests.planning.test_platforms import CANVAS


def gradebook(user, text, column, points=10, out_of=None, roster=None):
    book = user.write("book.csv", text)
    people = read_roster(user.write("list.csv", roster or text))
    return Gradebook(book, column, people, points, out_of)


def filled(book, marks):
    return book.filled(marks).decode("utf-8-sig")


def test_an_excused_student_stays_so_and_marks_are_scaled_only_when_asked(user, alerts):
    with pytest.raises(BadInput, match="out of 20, but the criteria add up to 10"):
        gradebook(user, CANVAS, "Essay")
    book = gradebook(user, CANVAS, "Essay (5101)", out_of=20)
    assert filled(book, {"4101": 7.25, "4102": 1}) == CANVAS.replace("17.50", "14.50")
    assert "Two, Student as excused" in alerts[0]


def test_a_gradebook_keeps_its_separator_and_its_decimal_comma(user):
    text = 'Identifier;Grade;Maximum grade;Feedback comments\nParticipant 1;;10,00;"a\nb; c"\n'
    assert filled(gradebook(user, text, None), {"1": 7.5}) == text.replace(";;", ";7,50;")


def test_marks_from_gradescope_go_into_canvas_by_the_students_numbers(user, alerts):
    roster = "Name,SID,Email\nOne,7001,a@x\nGuest,4102,b@x\n"
    book = gradebook(user, CANVAS, "Racing bot", roster=roster)
    assert filled(book, {"7001": 9, "4102": 1}) == CANVAS.replace("17.50,", "17.50,9.00")
    assert "no row for Guest" in alerts[0]


@pytest.mark.parametrize(
    ("text", "column", "roster", "cause"),
    [
        (CANVAS, "Racing bots", None, "did you mean 'Racing bot'"),
        (CANVAS, "ID", None, "takes no marks"),
        (CANVAS, None, None, "needs --column"),
        (CANVAS.replace("Essay", "Racing bot"), "Racing bot", None, "could be"),
        (CANVAS.replace("007002", "4101"), "Racing bot", "id,name,files\n4101,A,", "fits both"),
        ("Name,SID,Email\nA,1,a@x", "SID", None, "cannot take marks"),
        ("Identifier,Grade\nParticipant 1,", None, "Identifier,Grade\nParticipant 2,", "nobody"),
    ],
)
def test_a_column_is_not_guessed(user, text, column, roster, cause):
    with pytest.raises(BadInput, match=cause):
        gradebook(user, text, column, roster=roster)


def test_only_a_copy_of_the_gradebook_is_replaced(user):
    book = gradebook(user, CANVAS, "Racing bot")
    check_target(user.write("new.csv", book.filled({"4101": 1})), book.kind)
    with pytest.raises(BadInput, match="left as it is"):
        check_target(user.write("other.csv", "Student,ID,Section\n"), book.kind)
