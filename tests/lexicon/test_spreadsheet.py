import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.errors import MoodlensError
from lexicon.spreadsheet import format_rows, read_rows
from tests.wording import worded


def read(tmp_path, content):
    path = tmp_path / "sheet.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_rows(path, ("name", "score"))


@pytest.mark.parametrize(
    "content",
    [
        "name,score\n雨,1.5\n",
        "\ufeffname,score\r\n雨,1.5",
        "name,score\r雨,1.5\r",
        "Name;SCORE\n雨;1,5\n",
        "name\tscore\n雨\t1.5\n",
        "sep=;\nname;score\n雨;1.5\n",
        "My list,\n\nname,score\n,\n\n雨,1.5\n , \n",
        ' name , score \n "雨" , +1.5 \n',
        "score,note,name,,\n1.5,x,雨,,\n",
        "name,score\nname,score\n雨,１.５\n",
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    assert [(row["name"], row.number("score")) for row in read(tmp_path, content)] == [("雨", 1.5)]


def test_lines_count_blank_rows_and_wrapped_cells(tmp_path):
    rows = read(tmp_path, 'name,score\n\n"a\nb",1\nc,2\n')
    assert [row.line for row in rows] == [3, 5]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("title\nname,points\na,1\n", "line 2: the header has no column score"),
        ("name,score,Score\na,1,2\n", "line 1, column score: named twice"),
        ("name,score\na,b,1\n", "line 2, column 3: more cells"),
        ('name,score\n"a,1\nb,2\n', "line 2, column 1: a quote is never closed"),
        ("name,score\na,high\n", "line 2, column score: expected a number"),
        ("name,score\na,nan\n", "expected a number"),
        ("name,score\na\n", "an empty cell"),
        ("name;score\na;1,234\n", "ambiguous"),
        ("name,score\n雨,1\n".encode("gbk"), "line 2: not UTF-8"),
    ],
)
def test_faults_name_their_place(tmp_path, content, message):
    with pytest.raises(MoodlensError, check=worded(f"sheet.csv.*{message}")):
        [row.number("score") for row in read(tmp_path, content)]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(MoodlensError, check=worded(r"Cannot read .*gone\.csv")):
        read_rows(tmp_path / "gone.csv", ("name",))


def test_text_is_guarded_and_numbers_are_not():
    assert format_rows(["name", "score"], [["=1+1", -2]]) == "name,score\n'=1+1,-2\n"


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(st.text("=+-@'\",;\t\n a雨").map(str.strip), max_size=4))
def test_written_text_is_read_back(tmp_path_factory, names):
    text = format_rows(["name", "score"], [[name, 1] for name in names])
    assert [row["name"] for row in read(tmp_path_factory.getbasetemp(), text)] == names
