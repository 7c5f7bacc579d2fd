"""The user's own table: as really saved it reads like a clean one, or the message names the cause."""

import numpy as np
import pytest
from sklearn.datasets import load_iris

from showthat.exhibits import ExhibitError, layout
from showthat.exhibits.dataset import prepare

IRIS = load_iris()
FEATURES, CLASSES = IRIS.data[::5], IRIS.target_names[IRIS.target[::5]]
HEADER = "Sepal length,Sepal width,Petal length,Petal width,Species"
ROWS = [",".join([*map(str, x), name]) for x, name in zip(FEATURES, CLASSES)]


def lines(*rows):
    return "".join(f"{row}\n" for row in rows)


def numbered(name, numbers):
    return lines(f"{name},{HEADER}", *(f"{number},{row}" for number, row in zip(numbers, ROWS)))


CLEAN = lines(HEADER, *ROWS)
BARE = [row.rpartition(",")[0] for row in ROWS]


@pytest.fixture
def read(tmp_path):
    def read(content, label=None, classes="optional"):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return prepare(layout.read_sheet(path), label, classes)

    return read


SAME = {
    "clean": CLEAN,
    "iris.data": lines(*ROWS, ""),
    "kaggle": numbered("Id", range(1, 31)),
    "filtered ids": numbered("Id", range(1, 300, 7)),
    "shuffled row numbers": numbered("specimen", np.random.default_rng(0).permutation(30)),
    "unnamed index": numbered("", range(0, 300, 7)),
    "index saved twice": numbered("Unnamed: 0", range(0, 300, 7)),
    "row numbers without a header": lines(*(f"{i},{row}" for i, row in enumerate(ROWS, start=1))),
    "R's write.table": lines('"a" "b" "c" "d" "e"', *(f'"{i}" ' + r.replace(",", " ") for i, r in enumerate(ROWS))),
    "NumPy's savetxt": lines("# a b c d e", *ROWS).replace(",", " "),
    "numbered header": lines("0,1,2,3,4", *ROWS),
    "years as header": lines("2019,2020,2021,2022,kind", *ROWS),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas without a header": lines(*ROWS).replace(",", ";").replace(".", ","),
    "quoted decimal commas": lines(*('"' + r.replace(",", '","').replace(".", ",") + '"' for r in [HEADER, *ROWS])),
    "tabs": CLEAN.replace(",", "\t"),
    "aligned": lines(*(f"  {row.replace(',', '   ')} " for row in ROWS)),
    "spaces after commas": CLEAN.replace(",", ", "),
    "trailing separators": lines(HEADER, *(f"{row}," for row in ROWS)),
    "jottings": lines(f"{HEADER},,,,,,", f"{ROWS[0]},,,,,r,0.8", *(f"{row},,,,,," for row in ROWS[1:])),
    "codes, most of them digits": numbered("ticket", [f"A/{i}" if i < 14 else i * i for i in range(30)]),
    "empty rows": lines("", HEADER, "", *ROWS[:4], ",,,,", "  ", *ROWS[4:], "", ",,,,"),
    "title": lines("Iris, as measured by Anderson", "", CLEAN),
    "padded title": lines("Iris,,,,", "Year,1936,,,", ",,,,", CLEAN),
    "title without a header": lines("Iris", *ROWS),
    "separator hint": lines("sep=;", CLEAN.replace(",", ";")),
    "comments": lines("# Iris", HEADER, *ROWS[:4], "# checked, twice", *ROWS[4:]),
    "repeated header": lines(HEADER, *ROWS[:4], HEADER, *ROWS[4:]),
    "totals and a source": lines(CLEAN + "175.1,90.1,111.1,36.1,Total", "Source: Fisher"),
    "BOM and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": CLEAN.replace("\n", "\r"),
    "Windows-1252": CLEAN.replace("Species", "Espèce").encode("cp1252"),
    "letter case": CLEAN.replace("setosa", "SETOSA ", 2).replace("virginica", "Virginica", 1),
    "terminal colours": CLEAN.replace("setosa", "\x1b[32msetosa\x1b[0m", 1),
}


@pytest.mark.parametrize("form", SAME)
def test_a_saved_form_reads_like_the_clean_table(read, form):
    data = read(SAME[form])
    assert data.features.tolist() == FEATURES.tolist()
    assert data.classes.tolist() == CLASSES.tolist()


@pytest.mark.parametrize("label", ["Species", "species", " SPECIES", "5"])
def test_the_label_goes_by_name_in_any_case_or_by_number(read, label):
    assert "Classes, from Species: setosa (10), versicolor (10), virginica (10)." in read(CLEAN, label).notes


def test_the_label_is_no_feature_even_where_classes_are_unused(read):
    assert read(CLEAN, "Species", "unused").features.tolist() == FEATURES.tolist()


def test_numbers_can_be_labels(read):
    text = CLEAN.replace("setosa", "1.0", 3).replace("setosa", "1").replace("versicolor", "2").replace("virginica", "3")
    assert read(text, "Species").classes.tolist() == ["1"] * 10 + ["2"] * 10 + ["3"] * 10


@pytest.mark.parametrize("classes", ["unused", "optional"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        lines(*ROWS),
        lines("Class,a,b,c,d", *(f"{number // 10},{row}" for number, row in enumerate(BARE))),
    ],
)
def test_classes_are_no_feature_without_a_label_either(read, text, classes):
    assert read(text, classes=classes).features.tolist() == FEATURES.tolist()


def test_categories_become_indicators(read):
    data = read(lines("Site,a,b,c,d", *(f"{name},{row}" for name, row in zip(CLASSES, BARE))), classes="unused")
    assert data.names[:3] == ("Site = setosa", "Site = versicolor", "Site = virginica")
    assert data.features[:, :3].tolist() == np.repeat(np.eye(3), 10, axis=0).tolist()
    assert "Site is coded as one 0/1 column for each of setosa, versicolor, virginica." in data.notes


@pytest.mark.parametrize("header", [[HEADER], []])
@pytest.mark.parametrize("gap", ["", "*", "?", "NA", "n/a", "None"])
def test_rows_with_gaps_are_dropped_and_counted(read, gap, header):
    data = read(lines(*header, f"{gap},{gap},{gap},0.2,setosa", *ROWS, f"1,2,3,4,{gap}"))
    assert data.features.tolist() == FEATURES.tolist()
    assert "Rows used: 30 of 32; 2 dropped for gaps." in data.notes


@pytest.mark.parametrize(
    ("separator", "cell", "other", "value"),
    [
        (",", '"1,234"', "2", 1234),
        (",", "1.234", "2", 1.234),
        (",", '"$1,234.50"', "2", 1234.5),
        (",", "12%", "2", 12),
        (",", "−1e-3", "2", -0.001),
        (";", "1.234", "2,5", 1234),
        (";", "1,234", "2,5", 1.234),
        (";", "1.234", "0.125", 1.234),
        (";", "1 234,5 €", "2", 1234.5),
    ],
)
def test_numbers_as_people_write_them(read, separator, cell, other, value):
    rows = [("a", "b"), (cell, other), *((str(i * i), str(i % 3)) for i in range(9))]
    assert read(lines(*map(separator.join, rows))).features[0, 0] == value


def test_the_layout_of_islr_college(read):
    rows = [f'"College {i}, Main",{"Yes" if i % 3 else "No"},{i * i},{i % 7}.5' for i in range(20)]
    data = read(lines(",Private,Apps,S.F.Ratio", *rows).replace("\n", "\r\n"), classes="unused")
    assert data.features.tolist() == [[i % 3 > 0, i * i, i % 7 + 0.5] for i in range(20)]
    assert data.notes == (
        "Columns used: Private, Apps, S.F.Ratio.",
        "Private is coded No = 0, Yes = 1.",
        "Columns left out: column 1 (text with 20 different values).",
        "Rows used: 20 of 20; 0 dropped for gaps.",
    )


def test_the_layout_of_us_news(read):
    names = ("Public (1)/ Private (2)", "# appli. rec'd", "% new stud. from top 10%", "estim. personal $")
    rng = np.random.default_rng(0)
    values = rng.integers(1, [3, 9000, 100, 3000], size=(1302, 4))
    cells, gappy = values.astype(str), rng.permutation(1302)[471:]
    cells[gappy, rng.integers(1, 4, size=len(gappy))] = ""
    rows = [",".join([f"St. Mary's {i % 1270}", f"S{i % 51}", *row]) for i, row in enumerate(cells)]
    data = read(lines(",".join(["College Name", "State", *names]), *rows))
    assert data.names == names
    assert data.features.tolist() == np.delete(values, gappy, axis=0).tolist()
    assert "Rows used: 471 of 1,302; 831 dropped for gaps." in data.notes


def test_columns_that_say_nothing_are_left_out_and_cost_no_rows(read):
    data = read(lines(f"{HEADER},unit,remark", f"{ROWS[0]},1,torn", *(f"{row},1," for row in ROWS[1:])))
    assert data.features.tolist() == FEATURES.tolist()
    assert "Columns left out: remark (mostly gaps); unit (constant)." in data.notes


REFUSED = {
    "It is empty": "\n",
    "no rows of data": lines(HEADER),
    "no column of numbers": lines("a,b", "x,y", "z,w"),
    "no columns": lines(*"123456789"),
    "not text": b"PK\x03\x04\x14\x00\x00\x00\x08\x00\x81\x8d",
    "UTF-16.*save it as CSV UTF-8": CLEAN.encode("utf-16"),
    "perhaps for an unclosed quote": lines(HEADER, *ROWS, '"' + ROWS[0]),
    "unclosed quote": lines(HEADER, '"' + ROWS[0], *ROWS),
    "Row 3 has 6 cells": lines(HEADER, ROWS[0], "5,1,3.5,1.4,0.2,setosa", *ROWS),
    "Row 4 has 4 cells": lines(HEADER, "", ROWS[0], "3.5,1.4,0.2,setosa", *ROWS),
    "Row 2 has 5 cells, and the table has 9": CLEAN.replace(",", " "),
    "'about 5' in row 32, column 'Sepal length'": CLEAN + "about 5,3,1,1,setosa",
    "mixes decimal points .* commas .'5,1' in row 2": CLEAN.replace(",", ";").replace(".", ",", 1),
    "'1.234' in row 2, column 'a' could set off decimals or thousands": lines("a;b", *["1.234;7"] * 9),
    "Rows 1 and 2 both look like its header": lines(HEADER, "cm,cm,cm,cm,name", *ROWS),
    "named 'Sepal length'": CLEAN.replace("Petal length", "Sepal length"),
    "too few complete rows: 5": lines(HEADER, *ROWS[::6]),
    "fewer than 2 usable features. Left out: Id": lines("Id,x", *(f"{i},{i * i}" for i in range(9))),
    "'1e999' in row 32.* too large": CLEAN + "1e999,3,1,1,setosa",
    "1001 columns, over the limit": lines(*[",".join("1" * 1001)] * 3),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_an_unusable_table_gets_its_cause(read, cause):
    with pytest.raises(ExhibitError, match=cause):
        read(REFUSED[cause])


@pytest.mark.parametrize(
    ("text", "label", "cause"),
    [
        (CLEAN, "Specie", "none of its columns. Its columns are: Sepal length, "),
        (CLEAN, "Petal length", "cannot be the label"),
        (lines(*BARE), None, "name their column with --label"),
    ],
)
def test_an_unusable_label_gets_its_cause(read, text, label, cause):
    with pytest.raises(ExhibitError, match=cause):
        read(text, label, "required")


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(layout, "MOST_BYTES", 100)
    with pytest.raises(ExhibitError, match="over the limit"):
        read(CLEAN)
