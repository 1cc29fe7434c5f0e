"""Compares Rowan's read_csr with scipy.io.mmread(...).tocsr(), in time and peak memory.

Run it on Linux, with a Python that has SciPy 1.15 or newer. Each read is a fresh process, the two
take turns, and their CSR arrays must have the same checksums. The exit status is 1 if Rowan is
slower on a file, or peaks at three times the matrix's memory or more.
"""

# A child's peak memory starts at its parent's, so this process does not import NumPy.
import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
SCIPY = [sys.executable, str(HERE / "scipy_side.py")]
# By rows, by columns, in random order, one triangle by columns, and by rows with one-digit values.
KINDS = ["rows", "columns", "shuffled", "symmetric", "short"]


@dataclass
class Run:
    seconds: float
    matrix_bytes: int
    checksums: list[int]
    peak_bytes: int


def measure(command: list[str]) -> Run:
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        sys.exit(f"{' '.join(command)} failed with status {child.returncode}")
    return Run(**json.loads(output), peak_bytes=usage.ru_maxrss * 1024)


def compare(program: Path, path: Path, repeats: int) -> bool:
    """Prints one row of the table, and returns whether Rowan meets both targets."""
    ours: list[Run] = []
    theirs: list[Run] = []
    for _ in range(repeats):
        ours.append(measure([str(program), str(path)]))
        theirs.append(measure([*SCIPY, "read", str(path)]))
        if ours[-1].checksums != theirs[-1].checksums:
            sys.exit(f"{path}: Rowan and SciPy read different matrices")
    seconds = [statistics.median(run.seconds for run in runs) for runs in (ours, theirs)]
    peaks = [max(run.peak_bytes for run in runs) / ours[0].matrix_bytes for runs in (ours, theirs)]
    print(
        f"| {path.name} | {path.stat().st_size / 1e6:.0f} | {ours[0].matrix_bytes / 1e6:.0f} "
        f"| {seconds[0]:.3f} | {seconds[1]:.3f} | {seconds[1] / seconds[0]:.2f} "
        f"| {peaks[0]:.2f} | {peaks[1]:.2f} |",
        flush=True,
    )
    return seconds[0] <= seconds[1] and peaks[0] < 3


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="real coordinate files; default: made")
    default_program = HERE.parents[1] / "build/release/bin/rowan-time-read"
    parser.add_argument("--program", type=Path, default=default_program)
    parser.add_argument("--megabytes", type=int, default=200, help="the size of each made file")
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    if not args.program.is_file():
        parser.error(f"{args.program} is missing: build the target rowan-time-read")

    version = subprocess.check_output([*SCIPY, "version"], text=True).strip()
    print(f"SciPy {version}, {len(os.sched_getaffinity(0))} cores, median of {args.repeats}\n")
    print("| file | MB | CSR MB | Rowan s | SciPy s | speed-up | Rowan peak/CSR | SciPy peak/CSR |")
    print("|---|" + "--:|" * 7, flush=True)
    met = [compare(args.program, path, args.repeats) for path in args.files]
    for kind in [] if args.files else KINDS:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / f"{kind}.mtx"
            subprocess.run([*SCIPY, "generate", kind, str(args.megabytes), str(path)], check=True)
            met.append(compare(args.program, path, args.repeats))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
