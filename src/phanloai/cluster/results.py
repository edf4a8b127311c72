"""The output folder: results, and under `.phanloai` their receipts, the drafts and what has been set aside."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from phanloai.atomic import replacing, writing
from phanloai.cluster.partitions import Partition
from phanloai.cluster.task import Draft, Receipt, Recipe, Task
from phanloai.errors import OutputError
from phanloai.json_text import to_json
from phanloai.output.predictions import holds_predictions

OWN = ".phanloai"


class Results:
    """Only the run that holds the lock changes results, so a worker left over from another run can do no harm."""

    def __init__(self, output: str | os.PathLike[str], source: str | os.PathLike[str]) -> None:
        self.output, self.root = output, Path(os.path.realpath(output))
        if self.root.is_relative_to(os.path.realpath(source)):
            raise OutputError(f"Cannot write to {output}: it is within the data set. Choose a folder outside {source}.")
        self._receipts, self._outdated = self.root / OWN / "receipts", self.root / OWN / "outdated"
        self._drafts = self.root / OWN / "drafts" / os.urandom(8).hex()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out, and clear the drafts away afterwards, also those of killed workers and runs."""
        with ExitStack() as stack:
            with writing(self.output):
                (self.root / OWN).mkdir(parents=True, exist_ok=True)
                try:
                    stack.enter_context(FileLock(self.root / OWN / "lock", timeout=0))
                except Timeout:
                    raise OutputError(f"Another run is writing to {self.output}. Wait until it ends.") from None
                self._drafts.mkdir(parents=True)
            stack.callback(shutil.rmtree, self._drafts.parent, ignore_errors=True)
            yield

    def plan(self, partition: Partition, recipe: Recipe) -> Task:
        """The task for a partition. OutputError if its result would replace a file that is not a result."""
        path, receipt = self.root / partition.result, self._read_receipt(partition.result)
        if path.exists() and not (path.is_file() and (receipt or holds_predictions(path))):
            shown = Path(self.output, partition.result)
            raise OutputError(f"Cannot write {shown}: it is there, and is not a result. Choose another folder.")
        return Task(partition, recipe, path, self._drafts, receipt if receipt and receipt.recipe == recipe else None)

    def set_aside_all_but(self, tasks: Sequence[Task]) -> None:
        """Before the work, so that a run that is cut short leaves no mixture of two models' results."""
        receipts = self._receipts.rglob("*.receipt")
        known = {path.relative_to(self._receipts).as_posix().removesuffix(".receipt") for path in receipts}
        current = {task.partition.result for task in tasks if task.earlier}
        for result in (known | {task.partition.result for task in tasks}) - current:
            self.set_aside(result)

    def set_aside(self, result: str) -> None:
        """Move a result that is not current out of sight. It is kept until a new one takes its place."""
        if (self.root / result).is_file():
            _move(self.root / result, self._outdated / f"{result}.old")
        self._receipt_path(result).unlink(missing_ok=True)

    def outdated(self) -> set[Path]:
        """The results that have been set aside and not replaced."""
        return set(self._outdated.rglob("*.old"))

    def accept(self, result: str, draft: Draft) -> None:
        """Put a draft in place. After a crash half-way, the receipt's digest does not match, so the work is redone."""
        with replacing(self._receipt_path(result)) as file:
            file.write(to_json(draft.receipt, indent=True))
        _move(draft.path, self.root / result)
        (self._outdated / f"{result}.old").unlink(missing_ok=True)

    def _receipt_path(self, result: str) -> Path:
        return self._receipts / f"{result}.receipt"

    def _read_receipt(self, result: str) -> Receipt | None:
        try:
            return msgspec.json.decode(self._receipt_path(result).read_bytes(), type=Receipt)
        except (OSError, ValueError):
            return None


def _move(path: Path, target: Path) -> None:
    with writing(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        path.replace(target)
