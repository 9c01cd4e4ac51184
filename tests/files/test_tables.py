"""Tables as people save them give the clean file's numbers, or a message that names the cause."""

import numpy as np
import pandas as pd
import pytest

from haithem.files import tables
from haithem.files.errors import InputError
from haithem.files.tables import number_columns, read_chunks, select_numbers, write_csv

NAMES = ["m_S", "lam"]
CLEAN = pd.DataFrame({"m_S": [62.5, 1500], "lam": [1e-3, -0.25]})


def read_table(path, required, optional=()):
    return pd.concat(read_chunks(path, required, optional), ignore_index=True)


def read(folder, text, required=NAMES, optional=()):
    path = folder / "points.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_table(path, required, optional)


@pytest.mark.parametrize(
    "text",
    [
        "m_S,lam\n62.5,0.001\n1500,-0.25",
        "\ufeffm_S,lam\r\n62.5,1E-03\r\n1500,-.25\r\n",
        "m_S,lam\r62.5,0.001\r+1500.,−0.25\r",
        "sep=;\nm_S;lam\n62,5;0,001\n1500;-0,25\n;\n",
        "m_S;lam\n62.5;0.001\n1500;-0.25\n",
        'm_S,lam\n"62,5","0,001"\n1500,"-0,25"\n',
        "note\tm_S\tlam\none, two\t62,5\t0,001\n\t1500\t-0,25\n",
        "# m_S lam\n6.25e+01 1.0e-03\n# 70 0.1\n1.5e+03 -2.5e-01\n",
        "#m_S,lam\n62.5,0.001\n#70,0.1\n1500,-0.25\n",
        "   m_S \t lam\n\n  62.5   0.001 \n1500\t-0.25\n",
        " LAM , M_s ,\n 0.001 , 62.5 ,\n\n,,\n -0.25 ,\xa01500,\n",
        "M_S,m_S,lam\n1,62.5,0.001\n2,1500,-0.25\n",
        'Scan of m_S and lam at 13 TeV\n"made in 2026\n\nm_S,lam\n62.5,0.001\n1500,-0.25\n',
        "m_S,lam\n# m_S and lam are inputs\n62.5,0.001\n1500,-0.25\n",
        ',"m_S","lam",note\n0,62.5,0.001,"a, ""b""\nc"\n1,1500,-0.25\n',
        "# Scan of m_S, lam\n# m_S and lam are inputs\n# m_S lam\n62.5 0.001\n1500 -0.25\n",
        "m_S\t\tlam\n62.5\t\t0.001\n1500\t\t-0.25\n",
        "# m_S lam\n62.5 0.001\n# m_S lam\n1500 -0.25\n",
        "#,m_S,lam\n#1,62.5,0.001\n#2,1500,-0.25\n",
        "m_S,lam,note\n62.5,0.001,é\n1500,-0.25,°\n".encode("cp1252"),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_numbers(tmp_path, text):
    pd.testing.assert_frame_equal(read(tmp_path, text), CLEAN, check_exact=True)
    assert {name.lower() for name in number_columns(tmp_path / "points.csv")} == {"m_s", "lam"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row names the columns m_S, lam"),
        ("m_S,lam\n1,2\n".encode("utf-16"), "UTF-8"),
        ("m_S,lam\n\n", "no rows"),
        ("title\nmS,lam\n1,2\n", "line 2: no column for m_S. Did you mean 'mS'"),
        ("m_S,lam,lam\n1,2,3\n", "2 columns are called lam"),
        ("m_S,lam\n62,5,0,001\n", "line 2: more cells"),
        ("m_S,lam\n1,2\n\n62,5,0,001\n", "line 4: more cells"),
        ("m_S lam note\n1 2 a\n3 4\n", "line 3: fewer cells"),
        ("# Scan of m_S vs lam\n# m_S lam a b c\n1 2 3 4 5\n", "lines 1 and 2 could both be"),
        ("m_S\t\tlam\tx\n1\t\t2\t3\n4.000000\t5\t6\n", "line 3: a cell stands under no name"),
        ("# m_S lam\n1 2\n# lam m_S\n4 3\n", "line 3: a second header"),
        ("# m_S,lam\n1,2\n# lam,m_S\n4,3\n", "line 3: a second header"),
        ("m_S,lam\n1,2\n3,\n", "line 3: lam is empty"),
        ("m_S,lam\n1,2\n#REF!,2\n", "line 3: m_S is '#REF!'"),
        ("m_S,lam\n1 TeV,2\n", "line 2: m_S is '1 TeV'"),
        ("m_S,lam\n1,5%\n", "'5%'"),
        ("m_S;lam\n1.500;0,1\n", "line 2: 1.500 may have a decimal mark or a thousands"),
        ("m_S;lam\n1.500;2\n", "thousands"),
        ('m_S,lam\n"1,500",0.1\n', "thousands"),
        ("m_S\tlam\n1,500\t2\n", "thousands"),
        ("m_S;lam\n1.500,5;2\n", "'1.500,5'"),
        ('m_S,lam\n1,"2\n3,4\n', "cannot be read as a table"),
        pytest.param("x" * 200_000, "limit", id="long line"),
    ],
)
def test_a_doubtful_file_gets_a_message(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_a_title_with_the_names_yields_to_the_header_that_fits(tmp_path):
    text = "# Scan of m_S vs lam\n# m_S lam a b c d\n1 2 3 4 5 6\n"
    assert read(tmp_path, text).to_numpy().tolist() == [[1, 2]]


def test_three_decimals_are_read_where_the_file_settles_the_mark(tmp_path):
    for text in ("m_S,lam\n1.500,2\n", "m_S;lam\n1,500;2\n", "m_S;lam\n1.500;0.25\n"):
        assert read(tmp_path, text)["m_S"].tolist() == [1.5]


def test_names_that_differ_only_in_case_are_not_confused(tmp_path):
    assert list(read(tmp_path, "M_S,lam\n1,2\n", ["lam"], ["m_S", "M_S"])) == ["lam", "M_S"]
    with pytest.raises(InputError, match="no column for m_S, M_S"):
        read(tmp_path, "m_s,lam\n1,2\n", ["lam", "m_S", "M_S"])


def test_a_long_table_streams_and_reads_back_exactly(tmp_path):
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=(60_000, 2)) * 10.0 ** rng.integers(-300, 300, (60_000, 2))
    table, path = pd.DataFrame(numbers, columns=NAMES), tmp_path / "points.csv"
    write_csv([table[:7], table[7:]], path)
    chunks = list(read_chunks(path, NAMES))
    assert len(chunks) > 2
    np.testing.assert_array_equal(np.concatenate(chunks), numbers)
    with pytest.raises(InputError, match="line 60002: lam is 'x'"):
        read(tmp_path, path.read_text() + "1,x\n")


def test_parquet_and_data_frames_are_matched_like_text(tmp_path):
    table = CLEAN.rename(columns={"lam": "LAM "}).assign(note="x")
    table.to_parquet(tmp_path / "points.parquet")
    pd.testing.assert_frame_equal(read_table(tmp_path / "points.parquet", NAMES), CLEAN)
    pd.testing.assert_frame_equal(select_numbers(table, NAMES, (), "points"), CLEAN)
    for wrong in ("0,1", 1j, True):
        with pytest.raises(InputError, match="lam holds"):
            select_numbers(CLEAN.assign(lam=wrong), NAMES, (), "points")


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    words = ["=1+1", "+x", "-x", "@x", 'a,"b"', None]
    write_csv(pd.DataFrame({"=name": words, "x": -1.5, "y": np.nan}), tmp_path / "out.csv")
    lines = (tmp_path / "out.csv").read_text().splitlines()
    assert lines[0].startswith('"\'=name"')
    cells = ['"\'=1+1"', '"\'+x"', '"\'-x"', '"\'@x"', '"a,""b"""', ""]
    assert lines[1:] == [f"{cell},-1.5," for cell in cells]


def test_any_text_gives_numbers_or_the_input_error(tmp_path):
    rng = np.random.default_rng(0)
    pieces = ["m_S", "lam", *'1234.,,;\t  \n\n\r"#-e\0é', "nan", "\n1,2\n", "\x0c", "\u2028"]
    outcomes = set()
    for _ in range(200):
        header = rng.choice(["", "m_S,lam\n", "m_S lam\n", "m_S;lam;x\n", "# lam\tm_S\n"])
        text = header + "".join(rng.choice(np.array(pieces, object), rng.integers(8)))
        text += rng.choice(["", "\n1,2\n", "\n1 2\n", "\n1;2\n"])
        try:
            outcomes.add(tuple(read(tmp_path, text).dtypes))
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"refused", (np.dtype(float),) * 2}


def test_a_long_table_is_read_alike_in_all_its_parts(tmp_path):
    start = "m_S,lam\n" + "1.25,2\n" * 200_000
    rows = '1.500,-3e2\n+4, 5\n\n,\n"6",nan\n# 7,8\n'
    expected = read(tmp_path, "m_S,lam\n" + rows).to_numpy()
    np.testing.assert_array_equal(read(tmp_path, start + rows)[200_000:], expected)
    with pytest.raises(InputError, match="thousands"):
        read(tmp_path, start + "1.500,2\n" + start[8:] * 4 + '"0,5",2\n')


ODD_ROWS = [
    "", "|", "||", "1D5|2D5|a", "1D5||a", "|2D5|", "1D5|2D5", "1D5|2D5|a|b", " 1D5 | 2D5 |a ",
    '"1D5"|"2D5"|"a|b"', '1D5|2D5|"a', '1D5|2D5|a"b', '1D5|2D5|"a\nb"', '1D5| "2D5"|a', '""|""|a',
    "+1D|-D5e-3|é", "1.5|2,5|a", "1,500|2.500|a", "nan|inf|a", "true|NA|a", "0x1|1|a", "1_0|1|a",
    "1e|1|a", "1d3|1|a", "−1|\xa02|a", "#1|2|a", "1|2|\0", '"1"5|2|a', "\ufeff1|2|a",
]  # fmt: skip


@pytest.mark.parametrize(("separator", "mark"), [",.", ";,", "\t,", " ."])
def test_the_quick_way_reads_what_the_careful_way_does(tmp_path, monkeypatch, separator, mark):
    def outcome(exported):
        try:
            chunks = read_chunks(path, NAMES, exported=exported)
            return str(np.concatenate(list(chunks)).tolist())
        except InputError:
            return "refused"

    path, quick, taken = tmp_path / "points.csv", tables._plain_rows, []
    monkeypatch.setattr(tables, "MAX_TITLE_LINES", 0)
    for number, row in enumerate(ODD_ROWS):
        text = f"m_S|lam|note\n1D25|2|a\n3|4|a\n5|6|a\n{row}\n7|8|a\n"
        path.write_text(text.replace("|", separator).replace("D", mark), encoding="utf-8")
        exported = number < 6 or number % 2 == 1
        monkeypatch.setattr(tables, "_plain_rows", lambda *given: None)
        careful = outcome(exported)
        monkeypatch.setattr(tables, "_plain_rows", lambda *a: taken.append(quick(*a)) or taken[-1])
        assert outcome(exported) == careful, row
    assert sum(table is not None for table in taken) >= 5


@pytest.mark.parametrize("cell", ["m_X [GeV]", "m_X (GeV)", "mX", "M X"])
def test_a_misspelt_optional_column_is_not_passed_over(tmp_path, cell):
    with pytest.raises(InputError, match="looks like m_X"):
        read(tmp_path, f"m_S,lam,{cell}\n1,2,3\n", optional=["m_X"])
    assert read(tmp_path, f"m_S,lam,m_X,{cell}\n1,2,3,4\n", optional=["m_X"])["m_X"][0] == 3


@pytest.mark.parametrize("cell", ["1\xa0200,5", "1.200,5", "1.2D-03", "1.2*^-3", "12%"])
def test_numbers_in_another_spelling_are_refused_and_not_taken_for_text(tmp_path, cell):
    with pytest.raises(InputError, match="weight is"):
        read(tmp_path, f"m;weight;day\n1;{cell};01.02.2026\n", ["m", "weight"])
    assert number_columns(tmp_path / "points.csv") == ["m", "weight"]
