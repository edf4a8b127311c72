"""Opening the archive: its place, its schema version, transactions, and the lock that keeps runs apart."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias

from platformdirs import user_data_path

from phanloai.errors import PhanloaiError
from phanloai.messages import Message, cause_in_vietnamese
from phanloai.progress import log
from phanloai.store.secrets import hide_secrets, wipe

Database: TypeAlias = sqlite3.Connection
Row: TypeAlias = dict[str, Any]
Location: TypeAlias = str | os.PathLike[str] | None

APPLICATION_ID = int.from_bytes(b"PHLO")
MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
"""Script n takes the schema from version n − 1 to n. What a released script does never changes."""

_OLDEST_SQLITE = (3, 34)
_BUSY_SECONDS = 60
_PROBE_SECONDS = 0.2
"""`is_worked_on` holds the lock for a moment, which must not turn a run away."""
_probing = threading.Lock()
_OTHER_PYTHON = Message(
    "Install phanloai under a Python that brings its own SQLite, from conda-forge or `uv python install`.",
    "SQLite của máy này quá cũ. Hãy cài phanloai với Python của conda-forge hoặc của `uv python install`.",
)
_MAY_WRITE = "Hãy kiểm tra quyền ghi vào tệp này và thư mục chứa nó."
_ADVICE = {
    sqlite3.SQLITE_CORRUPT: Message(
        "It is damaged. Put back a backup, or save what is left with `sqlite3 FILE .recover`.",
        "Tệp bị hỏng. Hãy dùng lại bản sao lưu, hoặc cứu phần còn lại bằng lệnh `sqlite3 FILE .recover`.",
    ),
    sqlite3.SQLITE_NOTADB: Message(
        "It is damaged, or is not an archive. Put back a backup, or give another file with --db.",
        "Tệp bị hỏng, hoặc không phải kho tin. Hãy dùng lại bản sao lưu.",
        on_page="It is damaged, or is not an archive. Put back a backup.",
    ),
    sqlite3.SQLITE_FULL: Message(
        "Free some space on its disk, and in the folder for temporary files.",
        "Đĩa đã đầy. Hãy giải phóng dung lượng trên đĩa chứa kho và trong thư mục tạm.",
    ),
    sqlite3.SQLITE_IOERR: Message(
        "Check that its disk is not full, faulty or on the network.",
        "Lỗi đọc ghi. Hãy kiểm tra đĩa: không phải ổ mạng, không hỏng và chưa đầy.",
    ),
    sqlite3.SQLITE_BUSY: Message(
        "Another program is writing to it. Close that, and try again.",
        "Một chương trình khác đang ghi vào kho. Hãy đóng nó rồi thử lại.",
    ),
    sqlite3.SQLITE_READONLY: Message("Check that you may write to it and to its folder.", _MAY_WRITE),
    sqlite3.SQLITE_CANTOPEN: Message(
        "Check that you may write to it and to its folder, or give another place with --db.",
        _MAY_WRITE,
        on_page="Check that you may write to it and to its folder.",
    ),
}


class ArchiveError(PhanloaiError):
    """The archive is missing, damaged, from a newer version or cannot be written."""


class ArchiveBusyError(ArchiveError):
    """Another run is working on the archive."""


def archive_path(db: Location = None) -> Path:
    """`db`, else $PHANLOAI_DB, else a file in the user's data folder."""
    default = user_data_path("phanloai", appauthor=False) / "archive.db"
    return Path(db or os.environ.get("PHANLOAI_DB") or default).expanduser().absolute()


@contextmanager
def open_archive(db: Location = None, *, create: bool = False) -> Iterator[Database]:
    """A connection in autocommit mode, at the current schema version. SQLite's errors become ArchiveError."""
    path = _usable(archive_path(db), create)
    try:
        with closing(sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)) as database:
            database.row_factory = sqlite3.Row
            migrate(database, path, MIGRATIONS)
            database.execute("PRAGMA foreign_keys = ON")
            database.execute("PRAGMA synchronous = NORMAL")
            yield database
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.ProgrammingError | sqlite3.IntegrityError):
            raise
        what = Message(f"Cannot use the archive {path}:", f"Không dùng được kho tin {path}.")
        raise ArchiveError(what.then(explain(error))) from error


def explain(error: sqlite3.DatabaseError) -> Message:
    """SQLite's message, and what to do about it."""
    primary_code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF  # none for undecodable text
    too_new = str(error).startswith("malformed database schema") and sqlite3.sqlite_version_info < (3, 35)
    lacking = too_new or str(error).startswith(("no such module", "no such function"))
    advice = _OTHER_PYTHON if lacking else _ADVICE.get(primary_code, _ADVICE[sqlite3.SQLITE_CORRUPT])
    return Message(f"{error}. {advice}", advice.vietnamese, f"{error}. {advice.on_page}")


@contextmanager
def working_on(db: Location = None, *, create: bool = False, wait: float = 0) -> Iterator[Database]:
    """The archive, for one long job at a time, if free within `wait` seconds. The system frees a dead job's lock."""
    path = _usable(archive_path(db), create)
    lock = _lock(path, max(wait, _PROBE_SECONDS))
    try:
        lock.acquire()
    except TimeoutError as error:
        raise ArchiveBusyError(
            f"Another run is in progress on {path}. Try again when it has ended.",
            vietnamese=f"Kho tin {path} đang có một lần chạy khác. Hãy thử lại khi lần chạy đó kết thúc.",
        ) from error
    except OSError as error:
        raise ArchiveError(
            f"Cannot write beside {path}: {error.strerror}. Give another place with --db.",
            vietnamese=f"Không ghi được vào thư mục của {path}: {cause_in_vietnamese(error)}. Hãy kiểm tra thư mục đó.",
            on_page=f"Cannot write beside {path}: {error.strerror}. Check that folder.",
        ) from error
    try:
        with open_archive(path, create=create) as database:
            yield database
    finally:
        lock.release()


def is_worked_on(path: Path) -> bool:
    """Whether a long job has the archive just now."""
    try:
        with _probing, _lock(path, 0):
            return False
    except OSError as error:
        return isinstance(error, TimeoutError)


@contextmanager
def transaction(database: Database) -> Iterator[None]:
    """All of the block's changes, or none."""
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


@contextmanager
def snapshot(database: Database) -> Iterator[None]:
    """One view of the archive for all of the block's reading, while others go on writing."""
    database.execute("BEGIN")
    with database:
        yield


@contextmanager
def if_writable(database: Database) -> Iterator[None]:
    """For optional writes by a reader. The block ends at once if the archive is busy, read-only or full."""
    (timeout,) = database.execute("PRAGMA busy_timeout").fetchone()
    database.execute("PRAGMA busy_timeout = 0")
    try:
        with suppress(sqlite3.OperationalError):
            yield
    finally:
        database.execute(f"PRAGMA busy_timeout = {timeout}")


@contextmanager
def urgently(database: Database, wait: float) -> Iterator[None]:
    """For a person's change: it is on the disk when the block ends, or ArchiveBusyError comes after `wait` seconds."""
    database.execute(f"PRAGMA busy_timeout = {wait * 1000:.0f}")
    database.execute("PRAGMA synchronous = FULL")
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise
        busy = "A run or another program is writing to the archive."
        raise ArchiveBusyError(busy, vietnamese="Một lần chạy hoặc chương trình khác đang ghi vào kho tin.") from error
    finally:
        database.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")
        database.execute("PRAGMA synchronous = NORMAL")


def rows(database: Database, query: str, *values: object) -> list[Row]:
    return list(map(dict, database.execute(query, values)))


def column(database: Database, query: str, *values: object) -> list[Any]:
    """The first value of each row, without the nulls and empty texts."""
    return [row[0] for row in database.execute(query, values) if row[0]]


def first_value(database: Database, query: str, *values: object) -> Any:
    """The first value that `column` gives, or None."""
    return next(iter(column(database, query, *values)), None)


def mapping(database: Database, query: str, *values: object) -> dict[Any, Any]:
    """For a query of two columns: the second by the first."""
    return dict(map(tuple, database.execute(query, values)))


def migrate(database: Database, path: Path, scripts: Sequence[Path]) -> None:
    """Run the scripts that the archive has not had, in one transaction."""
    if _version(database, path, len(scripts)) == len(scripts):
        return
    database.execute("PRAGMA journal_mode = WAL")
    with transaction(database):
        for script in scripts[_version(database, path, len(scripts)) :]:
            for statement in _statements(script.read_text(encoding="utf-8")):
                database.execute(statement)
        _complete_index(database)
        database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        database.execute(f"PRAGMA user_version = {len(scripts)}")
        had_secrets = scripts == MIGRATIONS and hide_secrets(database)
    if had_secrets:
        wipe(database)


def _lock(path: Path, wait: float) -> Any:
    from filelock import FileLock

    return FileLock(f"{path.resolve()}.lock", timeout=wait)


def _complete_index(database: Database) -> None:
    """SQL cannot write the search index, so a script only lists the articles that need it."""
    if all(database.execute(f"SELECT 1 FROM {table}").fetchone() for table in ("bodies", "unindexed")):
        from phanloai.store.search_index import stale_blocks, write_block  # numba is slow to import

        log.info("Indexing the archive for search. This happens once.")
        for block in stale_blocks(database):
            write_block(database, block)


def _usable(path: Path, create: bool) -> Path:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise ArchiveError(
            f"The archive needs SQLite 3.34, and this Python has {sqlite3.sqlite_version}. {_OTHER_PYTHON}",
            vietnamese=_OTHER_PYTHON.vietnamese,
        )
    try:
        if path.is_dir():
            raise ArchiveError(
                f"{path} is a folder. Give the archive's file, such as {path / 'archive.db'}.",
                vietnamese=f"{path} là một thư mục. Hãy đặt lại tệp của kho tin vào đó.",
                on_page=f"{path} is a folder. Put the archive's file back.",
            )
        if not create and not path.exists():
            raise ArchiveError(
                f"There is no archive at {path}. Make one with `phanloai run`, or name one with --db.",
                vietnamese=f"Không còn kho tin ở {path}. Hãy đặt lại tệp, hoặc khởi động lại máy chủ để tạo kho trống.",
                on_page=f"The archive {path} is gone. Put it back, or restart the server to make an empty one.",
            )
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ArchiveError(
            f"Cannot use {path}: {error.strerror}. Give another place with --db.",
            vietnamese=f"Không dùng được {path}: {cause_in_vietnamese(error)}. Hãy kiểm tra thư mục của nó.",
            on_page=f"Cannot use {path}: {error.strerror}. Check its folder.",
        ) from error
    return path


def _version(database: Database, path: Path, newest: int) -> int:
    version, application, tables = database.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if application != APPLICATION_ID and (tables or version):
        raise ArchiveError(
            f"{path} is another program's database. Give another file with --db.",
            vietnamese=f"{path} là cơ sở dữ liệu của chương trình khác. Hãy đặt lại tệp của kho tin vào đó.",
            on_page=f"{path} is another program's database. Put the archive's file back.",
        )
    if version > newest:
        raise ArchiveError(
            f"{path} was written by a newer phanloai (schema {version}). Update phanloai.",
            vietnamese=f"{path} do một phiên bản phanloai mới hơn tạo ra. Hãy nâng cấp phanloai.",
        )
    return version


def _statements(script: str) -> Iterator[str]:
    """A script's statements, to run one by one: `executescript` would end the transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
