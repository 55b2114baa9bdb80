"""`detect --by`: its false alarms for all keys together, and its memory with 10,000 keys.

python keys.py false_alarms
python keys.py memory [ROWS_PER_KEY]
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from moadrift import Schema
from moadrift.core.schema.tables import as_columns
from moadrift.monitoring.watch import Watch

COLUMNS = 10


def stable(random: np.random.Generator, keys: int, rows_per_key: int) -> pa.Table:
    """Independent rows in which the keys take turns, each at a level of its own."""
    key = np.tile(np.arange(keys), rows_per_key)
    values = {f"x{i}": random.normal(key % 7, 1).round(3) for i in range(COLUMNS)}
    return pa.table({"key": key, **values})


def false_alarms(interval: int = 100_000, rows: int = 1_000_000) -> None:
    print(f"{rows:,} rows at an interval of {interval:,}: {rows / interval:g} are allowed")
    for keys, reference_rows in ((1, 0), (100, 0), (1000, 0), (1000, 100), (2000, 0)):
        random = np.random.default_rng(keys + reference_rows)
        reference = as_columns(stable(random, keys, reference_rows)) if reference_rows else None
        spec = f"multiscale:false_alarm_interval={interval}"
        watch = Watch(Schema(), reference, by="key", detector=spec)
        alarms = watch.push(as_columns(stable(random, keys, rows // keys)))
        found = sum(alarm.is_drift for alarm in alarms)
        print(f"{keys} keys, a reference of {reference_rows} rows each: {found}", flush=True)


def memory(rows_per_key: int = 600, keys: int = 10_000) -> None:
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        path, state = Path(folder, "keys.parquet"), Path(folder, "state")
        with pq.ParquetWriter(path, stable(random, 1, 1).schema) as writer:
            for _ in range(rows_per_key // 10):
                writer.write_table(stable(random, keys, 10))
        command = ["detect", str(path), "--by", "key", "--state", str(state)]
        subprocess.run([sys.executable, "-m", "moadrift", *command], check=True)
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(f"peak {used.ru_maxrss / 1024:.0f} MB, {used.ru_utime + used.ru_stime:.0f} CPU s,")
        print(f"state {state.stat().st_size / 2**20:.0f} MB")


if __name__ == "__main__":
    {"false_alarms": false_alarms, "memory": memory}[sys.argv[1]](*map(int, sys.argv[2:]))
