import pytest

from mdlframe import cli
from mdlframe.data.transactions import Transactions
from mdlframe.errors import InputError
from tests.krimp import naive
from tests.krimp.cases import entries_of, fitted, planted, prepared, rows_of

SHOP = Transactions.from_rows([["whole milk", "(1)", 'a"b', "#x"]] * 9 + [["tea", "jam"]] * 9)


def written(tmp_path, text):
    path = tmp_path / "sets.txt"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return str(path)


@pytest.mark.parametrize("seed", range(5))
def test_any_sets_give_the_naive_table_whatever_supports_they_claim(tmp_path, seed):
    data = planted(seed, rows=80, items=8)
    sets = naive.frequent(rows_of(data), 1)[::3]
    lines = [" ".join(data.names(itemset)) + " (1)" for itemset in sets]
    table = fitted(data, candidates=written(tmp_path, "\n".join(lines * 2)))
    assert entries_of(table) == naive.krimp(rows_of(data), sets)
    assert table.details().figures["candidates"] == len(sets)


def test_what_mine_writes_is_read_back(tmp_path, capsys):
    path = written(tmp_path, 'whole milk,(1),"a""b",#x\n' * 9 + "tea,jam\n" * 9)
    assert cli.run(["mine", path, "--minsup", "2", "--layout", "basket"]) == 0
    coder = prepared(SHOP, candidates=written(tmp_path, capsys.readouterr().out))
    assert coder.details().notices == []
    assert coder.fit(SHOP).patterns() == fitted(SHOP, minsup=2).patterns()


def test_a_typed_file_is_read_and_unknown_items_are_named(tmp_path):
    text = "\ufeff# mine\r\n\r\njam\t tea\r\ntea cake (3)\r\n"
    coder = prepared(SHOP, candidates=written(tmp_path, text))
    assert coder.fit(SHOP).patterns()[0].items == ("jam", "tea")
    assert "line 4" in coder.details().notices[0]
    assert "'cake'" in coder.details().notices[0]


def test_a_minimum_support_still_applies(tmp_path):
    assert not fitted(SHOP, candidates=written(tmp_path, "tea jam"), minsup=10).entries()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("whole milk", "line 1 .* names 'whole'.*double quotes"),
        ('tea\n"whole milk', "line 2 .* broken quoted name"),
        (b"\xff\xfe\x00", "not UTF-8"),
        (None, "cannot read"),
    ],
)
def test_unusable_files_are_refused(tmp_path, text, message):
    path = str(tmp_path / "absent") if text is None else written(tmp_path, text)
    with pytest.raises(InputError, match=message):
        prepared(SHOP, candidates=path)
