"""`python -m tests.benchmark [--keep DIR] [HOME...]` prints a Markdown table. With no HOME it generates its own."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmark import homes

_REPEATS = 3
_COLUMNS = (
    "Home",
    "MB",
    "Requests",
    "First report",
    "Repeat",
    "Next day",
    "compare",
    "status",
    "Paint",
    "Slowest step",
    "Peak MB",
)


def _run(environment, *arguments):
    """Seconds, and the peak memory of its largest process in MB."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "auditui", *map(str, arguments)]
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(command)}")
    return time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(home, scratch):
    environment = {key: value for key, value in os.environ.items() if not key.startswith("XDG_")}
    environment["HOME"] = str(own := scratch / "own")
    source, saved, peaks = ("--home", home, "--days", 30), scratch / "audit.json", []

    def timed(*arguments, cold=False):
        runs = []
        for _ in range(_REPEATS):
            if cold:
                shutil.rmtree(own, ignore_errors=True)
            runs.append(_run(environment, *arguments))
        peaks.extend(peak for _, peak in runs)
        return median(seconds for seconds, _ in runs)

    seconds = [timed("report", *source, cold=True), timed("report", *source)]
    # Another period stands for a database that changed, since a home that was given to us must stay as it is.
    seconds.append(median(_run(environment, "report", *source[:-1], 31 + n)[0] for n in range(_REPEATS)))
    _run(environment, "report", *source, "--format", "json", "-o", saved)
    seconds += [timed("compare", saved, *source), timed("status", "--home", home)]
    wizard = [sys.executable, "-m", "tests.benchmark.wizard", str(home), str(time.time())]
    times = json.loads(subprocess.run(wizard, env=environment, check=True, capture_output=True).stdout)
    size = sum(file.stat().st_size for file in home.rglob("*") if file.is_file()) / 1e6
    requests = json.loads(saved.read_bytes())["totals"]["requests"]
    seconds += [times["paint"], max(times["steps"])]
    return [f"{size:,.0f}", f"{requests:,}", *(f"{each:.2f}" for each in seconds), f"{max(peaks):.0f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("homes", nargs="*", type=Path)
    parser.add_argument("--keep", type=Path, help="keep the generated homes here, and reuse them")
    options = parser.parse_args()
    print("| " + " | ".join(_COLUMNS) + " |\n|---" + "|--:" * (len(_COLUMNS) - 1) + "|")
    with tempfile.TemporaryDirectory() as scratch:
        named = [(home.name, home) for home in options.homes] or homes.build(options.keep or Path(scratch))
        for name, home in named:
            print("| " + " | ".join([name, *measure(home, Path(scratch))]) + " |", flush=True)


if __name__ == "__main__":
    main()
