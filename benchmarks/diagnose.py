"""`lemmalab diagnose` against a process that only calls `pandas.read_csv` on the same file.

Each log is a noisy grokking run of six columns, written at full float precision as training loops write it. Both
commands run as whole processes, imports included, alternately; the figures are the least wall time of three and the
peak resident memory. `--large` adds ten million rows (a 1 GB file, several minutes). `--cpu` reports CPU time.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

WRITE = """
import sys, numpy as np, pandas as pd
rows, noise = int(sys.argv[2]), np.random.default_rng(0).random
x = np.linspace(0, 1, rows)
test = 0.98 * (1 + np.tanh((x - 0.5) / 0.05)) / 2 + 0.02 * noise(rows)
pd.DataFrame({
    "step": np.arange(rows), "train_loss": np.exp(-20 * x), "test_loss": 5 * (1 - test),
    "train_acc": 1 - np.exp(-50 * x), "test_acc": test, "weight_norm": 30 - 20 * (x - 0.3) ** 2,
}).to_csv(sys.argv[1], index=False)
"""


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    seconds = usage.ru_utime + usage.ru_stime if "--cpu" in sys.argv else time.perf_counter() - start
    return seconds, usage.ru_maxrss / 1024


def main() -> None:
    print("| Rows | `pandas.read_csv` | `lemmalab diagnose` | Ratio | Memory, pandas | Memory, lemmalab |")
    print("|---|---|---|---|---|---|")
    for rows in (100_000, 1_000_000, *([10_000_000] if "--large" in sys.argv else [])):
        with TemporaryDirectory() as folder:
            path = str(Path(folder, "log.csv"))
            # Written by a child, since a process inherits its parent's peak memory as the start of its own.
            subprocess.run([sys.executable, "-c", WRITE, path, str(rows)], check=True)
            commands = (
                [sys.executable, "-c", f"import pandas; pandas.read_csv({path!r})"],
                [sys.executable, "-m", "lemmalab", "diagnose", path],
            )
            rounds = [[measure(command) for command in commands] for _ in range(3)]
        (base, base_memory), (ours, memory) = map(min, zip(*rounds, strict=True))
        print(
            f"| {rows:,} | {base:.2f} s | {ours:.2f} s | {ours / base:.2f}× | {base_memory:.0f} MB | {memory:.0f} MB |"
        )


if __name__ == "__main__":
    main()
