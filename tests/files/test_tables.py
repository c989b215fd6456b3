import itertools

import numpy as np
import pandas as pd
import pytest

from dsreg.files import UnreadableError, holds, read, tables

VALUES = np.random.default_rng(0).normal(size=(30, 3)).round(5)
NAMES = ["a", "b", "c"]
TABLE = pd.DataFrame(VALUES, columns=NAMES)
CLEAN = TABLE.to_csv(index=False)
BARE = TABLE.to_csv(index=False, header=False)
TIMES = pd.date_range("2024-01-01", periods=30, freq="s")
JITTER = np.cumsum(np.random.default_rng(1).uniform(0.99, 1.01, 30))


def beside(name, column, **options):
    return pd.concat([pd.Series(column, name=name), TABLE], axis=1).to_csv(index=False, **options)


def saved(tmp_path, text):
    path = tmp_path / "table.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


NAMED = {
    "clean": CLEAN,
    "pandas index": TABLE.to_csv(),
    "index with gaps": TABLE.set_axis(np.arange(30) ** 2).to_csv(),
    "index saved twice": beside("Unnamed: 0", range(30)),
    "shuffled index": beside("k", np.random.default_rng(0).permutation(30)),
    "R row names": "a,b,c\n" + TABLE.set_axis([f"r{i}" for i in range(30)]).to_csv(header=False),
    "timestamps": beside("when", TIMES),
    "timestamp index": TABLE.set_axis(TIMES).to_csv(),
    "seconds with jitter": beside("t", JITTER),
    "Unix time with repeats": beside("ts", 1_700_000_000 + np.arange(30) // 4),
    "clock that restarts": beside("Time (s)", np.arange(30) % 10 / 10),
    "clock of each trial": beside("t", (np.arange(30) % 10 / 30).round(4)),
    "trial": beside("trial", np.arange(30) // 10),
    "Unicode minus": CLEAN.replace("-", "−"),
    "Unicode minus and decimal commas": TABLE.to_csv(index=False, sep=";", decimal=",").replace("-", "−"),
    "text": beside("activity", ["walk; 5", 'say "hi", twice', "two\nlines"] * 10),
    "semicolons and decimal commas": TABLE.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": TABLE.to_csv(index=False, decimal=","),
    "tabs": TABLE.to_csv(index=False, sep="\t"),
    "aligned with spaces": TABLE.to_string(index=False),
    "NumPy header": "# a b c\n" + BARE.replace(",", " "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "trailing delimiter on the data alone": "// Rate: 50 Hz\na,b,c\n" + BARE.replace("\n", ",\n"),
    "dashes for units": "a,b,c\n-,-,-\n" + BARE,
    "dates with points": beside("day", pd.date_range("2024-01-01", periods=30).strftime("%d.%m.%Y")),
    "blank rows": "\n\n" + CLEAN.replace("\n", "\n\n", 5).replace("\n\n", "\n,,\n", 2) + "\n  \n",
    "titles": "Run 7, exported 2024-01-01\nRate,100\n\n" + CLEAN,
    "padded titles": "Run 7,,\nRate,100,\n,,\n" + CLEAN,
    "units under the header": "a,b,c\nm,kg,s\n" + BARE,
}
NUMBERED = {
    "pandas default": pd.DataFrame(VALUES).to_csv(),
    "pandas without index": pd.DataFrame(VALUES).to_csv(index=False),
    "named index": pd.DataFrame(VALUES).rename_axis("frame").to_csv(),
    "timestamp index": pd.DataFrame(VALUES, index=TIMES).to_csv(),
}
HEADERLESS = {
    "bare": BARE,
    "byte-order mark": "\ufeff" + BARE,
    "title": "Run 7\n" + BARE,
    "Unicode minus": BARE.replace("-", "−"),
    "index": TABLE.to_csv(header=False),
    "timestamps": beside("when", TIMES, header=False),
    "text": beside("activity", ["walk", "run"] * 15, header=False),
    "decimal commas": TABLE.to_csv(index=False, header=False, sep=";", decimal=","),
}


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        pytest.param(text, columns, id=f"{group}: {name}")
        for group, texts, columns in [
            ("named", NAMED, NAMES),
            ("numbered", NUMBERED, ["0", "1", "2"]),
            ("headerless", HEADERLESS, None),
        ]
        for name, text in texts.items()
    ],
)
def test_untidy_tables_read_as_the_clean_one(tmp_path, text, columns):
    source = read(saved(tmp_path, text))
    np.testing.assert_allclose(source.values, VALUES)
    assert source.columns == columns


def test_what_is_left_out_is_said(tmp_path):
    source = read(saved(tmp_path, "Run 7\n" + beside("when", TIMES)))
    assert source.notes == ["skipped line 1 above the data", "left out 'when' (text)"]
    assert read(saved(tmp_path, CLEAN)).notes == []


def test_measurements_that_resemble_bookkeeping_are_kept(tmp_path):
    table = TABLE.sort_values("a").rename(columns={"b": "time of flight", "c": "T"})
    np.testing.assert_allclose(read(saved(tmp_path, table.to_csv(index=False))).values, table)


@pytest.mark.parametrize("n_rows", [1, 2, 3])
def test_a_few_rows_keep_every_column(tmp_path, n_rows):
    np.testing.assert_allclose(read(saved(tmp_path, TABLE[:n_rows].to_csv())).values, VALUES[:n_rows])


def test_a_name_in_another_encoding_does_not_change_the_numbers(tmp_path):
    np.testing.assert_allclose(read(saved(tmp_path, ("°C,b,c\n" + BARE).encode("cp1252"))).values, VALUES)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "\n1.5,oops,2.5\n", "line 33 has 'oops' in column 'b'"),
        (CLEAN + "1.5,,2.5\n", "line 32 has a missing or infinite value in column 'b'"),
        (CLEAN + "nan,nan,nan\n", "line 32"),
        (CLEAN + "1.5,2.5\n", "line 32"),
        (CLEAN + "1,2,3,4\n", "Expected 3 fields in line 32, saw 4"),
        (CLEAN + "1,2,3,4,5,6\n", "line 32"),
        ("1,2,3,4,5,6\n" + BARE, "line 1 "),
        ("1.5,oops,2.5\n" + BARE, "line 1 has 'oops'"),
        (",1.5,2.5\n" + BARE, "line 1 has a missing"),
        (NAMED["semicolons and decimal commas"] + "1,5;oops;2,5\n", "line 32 has 'oops'"),
        ("0,1,2\n4,7,1\n3,3,9\n", "line 1 .* could be column numbers or the first sample"),
        ("a\tb\n1,234\t987\n12,001\t5\n", "could have a decimal mark or a thousands separator"),
        (beside("rpm", ["1,234.5", "2,001.25"] * 15), "line 2 has '1,234.5' in column 'rpm'"),
        (beside("gain", ["−1.5", "(2.5)"] * 15), r"line 3 has '\(2.5\)' in column 'gain'"),
        (TABLE.to_csv() + "Total,1.5,2.5,3.5\n", "line 32 .Total. sums up"),
        ("a,b\nyes,no\n", "no rows of numbers"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        ("", "empty"),
    ],
    ids=itertools.count(),
)
def test_doubtful_tables_are_refused_with_the_place(tmp_path, text, message):
    with pytest.raises(UnreadableError, match=f"table.csv: .*{message}"):
        read(saved(tmp_path, text))


def test_a_key_picks_columns_by_name_or_pattern(tmp_path):
    path = saved(tmp_path, beside("step", range(30)))
    np.testing.assert_allclose(read(f"{path}:c,[ab]").values, VALUES[:, [2, 0, 1]])
    assert [holds(f"{path}:{key}") for key in ["step", "z"]] == [True, False]
    assert read(f"{path}:step,a").columns == ["step", "a"]
    with pytest.raises(UnreadableError, match="no column matches 'z'; choose from 'step', 'a'"):
        read(f"{path}:z")


def test_a_table_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MOST_TABLE_BYTES", 100)
    with pytest.raises(UnreadableError, match=r"tables are read up to .* \.npy"):
        read(saved(tmp_path, CLEAN))
