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
from scipy.signal import lfilter

COLUMNS = 10


def stable(random: np.random.Generator, keys: int, rows_per_key: int, phi: float = 0) -> pa.Table:
    """Rows in which the keys take turns, each an AR(1) process at a level of its own."""
    key = np.tile(np.arange(keys), rows_per_key)
    noise = random.normal(size=(COLUMNS, rows_per_key + 100 * bool(phi), keys))
    series = lfilter([1], [1, -phi], noise, axis=1)[:, -rows_per_key:].reshape(COLUMNS, -1)
    return pa.table({"key": key} | {f"x{i}": (x + key % 7).round(3) for i, x in enumerate(series)})


def false_alarms(keys: int = 1000, rows: int = 1_000_000) -> None:
    print(f"{rows:,} rows of {keys:,} keys; the default interval allows {rows / 1e6:g}")
    for seed, phi in enumerate((0, 0.5, 0.9)):
        table = stable(np.random.default_rng(seed), keys, rows // keys, phi)
        alarms = Watch(Schema(), by="key").push(as_columns(table))
        print(f"autocorrelation {phi}: {sum(alarm.is_drift for alarm in alarms)}", flush=True)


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
