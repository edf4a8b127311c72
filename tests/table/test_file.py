import io
import json
import random
import zipfile

import pytest

from phanloai import table
from phanloai.errors import InputError, ModelError
from phanloai.model import container
from phanloai.table.writing import write_predictions, write_probability_tables

ODD = [None, True, -1, 0, 1e400, 2**70, "", "x", "\ud800", "numeric", "categorical", "<f4", [], [[]], ["a", "A"], {}]


def test_a_saved_model_is_the_same(model, tmp_path):
    model.save(tmp_path / "first")
    loaded = table.load(tmp_path / "first")
    loaded.save(tmp_path / "second")
    assert loaded.probability_tables() == model.probability_tables()
    assert sorted(loaded.kinds) == sorted(model.kinds)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


def test_a_value_of_one_row_is_not_spelt_out_and_still_counts(tmp_path):
    teachers = ["cô Lan", "thầy Minh"] * 5 + ["Trần Thị Bích Ngọc", "zx-90817"]
    rows = [{"teacher": teacher, "passed": "yes" if place % 3 else "no"} for place, teacher in enumerate(teachers)]
    trained = table.train(table.from_records(rows), "passed")
    trained.save(tmp_path / "first")
    with zipfile.ZipFile(tmp_path / "first") as archive:
        header = archive.read(container.HEADER).decode()
    assert "cô Lan" in header and "Ngọc" not in header and "zx-90817" not in header
    loaded, cases = table.load(tmp_path / "first"), [*rows, {"teacher": "ZX-90817 "}, {"teacher": "(hidden 1)"}]
    assert loaded.columns[0].values == ["cô Lan", "thầy Minh", "(hidden 1)", "(hidden 2)"]
    assert list(loaded.predict(cases).records(explain=True)) == list(trained.predict(cases).records(explain=True))
    loaded.save(tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


def test_a_text_model_is_refused(tmp_path):
    container.write(tmp_path / "model", "text", 1, {}, {})
    with pytest.raises(ModelError, match="phanloai classify"):
        table.load(tmp_path / "model")


def places(value):
    """Each (holder, key) in a JSON value."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def damage(members, chance):
    name = chance.choice([container.HEADER, chance.choice(list(members))])
    if name == container.HEADER:
        header = json.loads(members[name])
        holder, key = chance.choice(list(places(header)))
        holder[key] = chance.choice(ODD)
        if chance.random() < 0.2:
            del holder[key]
        return members | {name: json.dumps(header)}
    data = bytearray(members[name])
    data[chance.randrange(len(data)) | chance.choice([0, 7])] = chance.choice([0, 0x7F, 0xFF, chance.randrange(256)])
    return members | {name: bytes(data)}


@pytest.mark.filterwarnings("error")
def test_a_damaged_model_is_refused_or_works(model, students, as_csv, tmp_path, attempts=600):
    path, chance, cases = tmp_path / "model", random.Random(0), table.read(as_csv(students[:3]))
    model.save(path)
    whole = path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    refused = 0
    for attempt in range(attempts):
        if attempt % 4:
            with zipfile.ZipFile(path, "w") as archive:
                for name, data in damage(members, chance).items():
                    archive.writestr(name, data)
        else:
            place = chance.randrange(len(whole))
            path.write_bytes(whole[:place] + chance.choice([b"", chance.randbytes(1) + whole[place + 1 :]]))
        try:
            loaded = table.load(path)
            predictions = loaded.predict(cases)
        except (ModelError, InputError):
            refused += 1
            continue
        json.dumps([loaded.probability_tables(), *predictions.records(explain=True)], allow_nan=False)
        write_predictions(io.BytesIO(), predictions, "table", explain=True)
        write_probability_tables(io.BytesIO(), loaded)
    assert attempts / 2 < refused < attempts
