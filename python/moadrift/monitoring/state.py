"""The file in which a job goes on from one run to the next: an SQLite database.

`job` has the kind, the format, the settings and the packed job, `tracks` has each key's detector,
and `marks` and `dated` the inputs so far. A run is one transaction: it counts whole or not at all.
"""

import json
import os
import sqlite3
import stat
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from io import UnsupportedOperation
from pathlib import Path
from typing import TYPE_CHECKING, Any

from moadrift import __version__
from moadrift.core.saving import FORMAT
from moadrift.core.schema import Columns
from moadrift.errors import InputError
from moadrift.files import check_writable, locked
from moadrift.monitoring.shelf import pack, unpack
from moadrift.monitoring.watch import Watch

if TYPE_CHECKING:  # it needs pandas, which is slow to import
    from moadrift.monitoring.seen import Input

WAIT_SECONDS = 600
APPLICATION_ID = int.from_bytes(b"moad")
TABLE = "CREATE TABLE job (kind TEXT, format INTEGER, version TEXT, settings TEXT, packed BLOB)"


@contextmanager
def opened_state(path: Path | None, kind: str) -> Iterator["State | None"]:
    """Has the file to itself, after waiting for any other run. Only `State.save` changes it."""
    if path is None:
        yield None
        return
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: expected a file to write, found a folder or a device")
    check_writable(path)
    lock = locked(path, Path(f"{path.resolve()}.lock"), WAIT_SECONDS)
    try:
        with lock, closing(sqlite3.connect(path, isolation_level=None)) as database:
            yield State(path, kind, database)
    except sqlite3.OperationalError as why:
        raise InputError(f"{path}: {why}; the state is as it was last saved") from None
    except sqlite3.DatabaseError as why:
        raise InputError(f"{path}: expected a state of `moadrift {kind}`, but {why}") from None


class State:
    """Call `load`, then `keep`, and `save` when the alarms have been delivered."""

    def __init__(self, path: Path, kind: str, database: sqlite3.Connection) -> None:
        self.path, self.kind, self.database = path, kind, database
        self.settings: dict[str, Any] = {}
        database.execute("BEGIN IMMEDIATE")
        if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
            database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            database.execute(TABLE)
        if database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            raise sqlite3.DatabaseError("it is another program's database")

    def load(self, settings: Mapping[str, Any], defaults: Mapping[str, Any] | None = None) -> Any:
        """Gives the saved job, or None. A setting is as it was saved, or else left as None.

        Args:
            settings: JSON's types, by the names of their options.
            defaults: What a new state records for those that are None.
        """
        self.settings = json.loads(json.dumps(settings))
        found = self.database.execute("SELECT kind, format, settings, packed FROM job").fetchone()
        if not found:
            self.settings |= {k: x for k, x in (defaults or {}).items() if settings[k] is None}
            return None
        kind, format, text, packed = found
        if kind != self.kind:
            raise sqlite3.DatabaseError(f"it is one of `moadrift {kind}`")
        if format != FORMAT:
            raise InputError(
                f"{self.path}: expected format {FORMAT}, found {format}; upgrade moadrift"
            )
        given, self.settings = self.settings, json.loads(text)
        for name, value in given.items():
            if value is not None and value != (before := self.settings.get(name)):
                was = f"no --{name}" if before is None else f"--{name} {_shown(before)}"
                raise InputError(
                    f"{self.path}: it began with {was}, and cannot go on with --{name}"
                    f" {_shown(value)}. Leave the option out, or name a new file"
                )
        return unpack(packed)

    def keep(self, job: Any, watch: Watch) -> None:
        """Names what `save` writes: the job, and the detectors of the watch that it is or holds."""
        self._job, self._watch = job, watch
        watch.shelf.move_to(self.database)

    def new_input(self) -> "Input":
        from moadrift.monitoring.seen import Input

        return Input(self.database, self._watch.coder)

    def save(self) -> None:
        """Printed alarms reach the disk first, so a crash may repeat one but cannot lose one."""
        sys.stdout.flush()
        with suppress(UnsupportedOperation):
            if stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode):
                os.fsync(sys.stdout.fileno())
        self._watch.shelf.flush()
        job = self.kind, FORMAT, __version__, json.dumps(self.settings), pack(self._job)
        self.database.execute("DELETE FROM job")
        self.database.execute("INSERT INTO job VALUES (?, ?, ?, ?, ?)", job)
        self.database.execute("COMMIT")
        self.database.execute("BEGIN IMMEDIATE")


def reference_setting(table: Columns | None) -> str | None:
    """Names a reference by its rows, so that it may move but not change."""
    from moadrift.monitoring.seen import running_digests

    return table and f"of {table.rows:,} rows ({running_digests(table)[-1] & 0xFFFFFFFFFF:010x})"


def _shown(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)
