import threading
import time

import pytest

from phanloai.text.batch import side_by_side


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
