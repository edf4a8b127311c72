"""CSV is read in blocks of lines. Where a block ends must not matter."""

import io
import random

from phanloai.sources import lines
from phanloai.sources.delimited import read_delimited

PIECES = [b'"', b'"', b",", b"\n", b"\r\n", b"\n1,abc\n", b'\n2,"x\ny"\n', "giá vàng ".encode(), b"\n\xe1\xba\n"]


def test_sound_and_broken_rows_are_the_same_in_blocks_of_any_size(monkeypatch):
    generator, errors = random.Random(0), 0

    def rows(data, block):
        monkeypatch.setattr(lines, "_BLOCK", block)
        return list(read_delimited(lines.Stream(io.BytesIO(data)), ["text"]).rows)

    for _ in range(60):
        data = b"id,text\n" + b"7,ok\n" * 210 + b"".join(generator.choices(PIECES, k=60))
        whole = rows(data, len(data))
        assert rows(data, generator.randrange(8, 40)) == whole
        errors += sum(bool(row.error) for row in whole)
    assert errors > 100
