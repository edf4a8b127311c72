import csv
import io
from pathlib import Path

import pytest

from phanloai import table

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


@pytest.fixture
def students():
    """The example table as rows of text, the header first."""
    return list(csv.reader((EXAMPLES / "students.csv").read_text("utf-8").splitlines()))


@pytest.fixture(scope="session")
def model():
    return table.train(table.read(EXAMPLES / "students.csv"), "Tốt nghiệp")


@pytest.fixture(scope="session")
def as_csv():
    def write(rows, encoding="utf-8", **dialect):
        text = io.StringIO()
        csv.writer(text, **dialect).writerows(rows)
        return text.getvalue().encode(encoding)

    return write


@pytest.fixture(scope="session")
def from_columns(as_csv):
    """A table read from CSV that holds these columns."""
    return lambda cells, **options: table.read(as_csv([cells, *zip(*cells.values(), strict=True)]), **options)
