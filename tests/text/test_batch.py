import threading
import time

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from phanloai.text.batch import code_points
from phanloai.text.spelling import strip_diacritics
from phanloai.text.threads import side_by_side


def test_ctrl_c_stops_both_jobs():
    started, finished = threading.Event(), threading.Event()

    def interrupted():
        started.wait()
        raise KeyboardInterrupt

    def long_job():
        started.set()
        for _ in range(1000):
            time.sleep(0.01)
        finished.set()

    with pytest.raises(KeyboardInterrupt):
        side_by_side(interrupted, long_job)
    assert not finished.is_set()
    assert side_by_side(lambda: 1, lambda: 2) == (1, 2)


@given(st.lists(st.text(st.sampled_from("aĐệớỹ ñ“\u0301\u0308\u0323") | st.characters(exclude_categories=()))))
@example([f"e{chr(point)}" for point in range(0x2200)])
def test_a_batch_loses_its_diacritics_as_each_text_does(texts):
    found, expected = code_points(texts, unaccented=True), code_points(list(map(strip_diacritics, texts)))
    assert [part.tolist() for part in found] == [part.tolist() for part in expected]
