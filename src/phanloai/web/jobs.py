"""Work that outlasts a request. Each job commits as it goes, so stopping the server in the middle loses nothing."""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from phanloai.errors import PhanloaiError
from phanloai.progress import Progress, log
from phanloai.times import stamp

Work = Callable[[Progress], Any]


class Job(threading.Thread):
    """It starts when the job before it has ended, and ends with a `result` or an `error`."""

    def __init__(self, work: Work, before: "Job | None") -> None:
        super().__init__(daemon=True)
        self._work, self._before, self.started = work, before, stamp()
        self.share: float | None = None
        """How much of its present step is done, if that is known."""
        self.result: Any = None
        self.error: PhanloaiError | None = None

    def run(self) -> None:
        if self._before:
            self._before.join()
            self._before = None
        try:
            self.result = self._work(self._progress)
        except PhanloaiError as error:
            self.error = error.with_traceback(None)
        except Exception as error:
            log.exception("A job failed")
            self.error = PhanloaiError(
                f"Unexpected error: {error!r}",
                vietnamese=f"Lỗi bất ngờ ({type(error).__name__}). Chi tiết có trong cửa sổ dòng lệnh của máy chủ.",
            )

    def _progress(self, items: Iterable[Any], description: str, total: int | None) -> Iterator[Any]:
        for done, item in enumerate(items):
            self.share = min(done / total, 1) if total else None
            yield item


class Jobs:
    """The `latest` job of each kind."""

    def __init__(self) -> None:
        self.latest: dict[str, Job] = {}
        self._lock = threading.Lock()

    def start(self, kind: str, work: Work, *, again: bool = False) -> Job:
        """Start a job, or return the running one of this kind. With `again`, queue a new one after that."""
        with self._lock:
            job = self.latest.get(kind)
            if again or not (job and job.is_alive()):
                job = Job(work, before=job)
                job.start()
                self.latest = self.latest | {kind: job}
            return job
