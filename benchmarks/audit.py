"""Whole processes of the audit's commands, on the shipped papers and on generated theories of 300 and 3,000 claims.

A generated theory repeats five kinds of claim, each with its own constants: two polynomial, one with exp, one with log,
and one false. Each claim uses the one five places before it. Nothing is cached between runs.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

THEORY = """
from lemmalab import Theory, exp, log, reals

paper, (x, y) = Theory("big"), reals("x y")
for k in range({claims}):
    c = k + 2
    given, then = [
        ([], c * x**2 + y**2 >= 2 * x * y),
        ([x > c, y > 1], x * y > c),
        ([], exp(c * x) >= 1 + c * x),
        ([x > 0], log(c * x) <= c * x - 1),
        ([x > 0], c * x**2 >= x),
    ][k % 5]
    paper.lemma(f"lem-{{k}}", f"Claim {{k}}", given=given, then=then, uses=[f"lem-{{k - 5}}"] * (k >= 5))
"""


def row(folder: str, *arguments: str) -> None:
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "lemmalab", *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    print(f"| `{' '.join(arguments)}` | {time.perf_counter() - start:.2f} | {usage.ru_maxrss // 1024} |", flush=True)


def main() -> None:
    print("| Command | Seconds | Largest process, MiB |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        row(folder, "--help")
        row(folder, "check", "log(x) <= x - 1", "--assume", "x > 0")
        row(folder, "show", "hef:prop-3.7")
        row(folder, "audit")
        for claims in (300, 3000):
            Path(folder, f"claims_{claims}.py").write_text(THEORY.format(claims=claims))
            row(folder, "audit", f"claims_{claims}.py")


if __name__ == "__main__":
    main()
