"""Compares the iterations of Rowan's Krylov methods with SciPy's and Eigen's.

Both sides solve A x = A 1 from 0 to a true relative residual of 1e-8, with Jacobi where the method
can take it. A ratio is taken wherever the peer arrives, and is infinite if Rowan does not. The exit
status is 1 if a method's median ratio is above 1.1. It needs SciPy 1.15 or newer.
"""

import argparse
import csv
import json
import math
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import peers

PROGRAMS = Path(__file__).resolve().parents[2] / "build/release/bin"
METHODS = ["cg", "minres", "bicg", "cgs", "bicgstab", "idr", "gmres", "lsmr"]
TARGET = 1.1


@dataclass
class Case:
    matrix: str
    ours: int | None
    theirs: int | None


def applies(method: str, problem: peers.Problem, definite: bool) -> bool:
    """SciPy's MINRES, and the program around Eigen's IDR(s), take only real matrices."""
    if method == "cg":
        return definite
    if method == "minres":
        return problem.is_real and problem.is_hermitian
    if method == "idr":
        return problem.is_real and problem.is_square
    return method == "lsmr" or problem.is_square


def rowan_iterations(
    program: Path, problem: peers.Problem, method: str, jacobi: bool, limit: int
) -> int | None:
    command = [str(program), "solve", str(problem.path), "--json", "--executor", "omp"]
    command += ["--solver", method, "--preconditioner", "jacobi" if jacobi else "none"]
    command += ["--rtol", str(peers.RTOL), "--max-iterations", str(limit)]
    if method == "gmres":
        command += ["--option", f"restart={peers.RESTART}"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"{' '.join(command)} failed: {done.stderr}")
    found = json.loads(done.stdout)
    return int(found["iterations"]) if found["status"] == "converged" else None


def measure(args: argparse.Namespace, method: str, problem: peers.Problem) -> Case:
    name = problem.path.name.split(".")[0]
    jacobi = method != "lsmr" and problem.admits_jacobi(definite=method == "minres")
    known: dict[str, int | None] = {}
    if args.cache and args.cache.exists():
        known = json.loads(args.cache.read_text())
    key = f"{method} {name} {args.limit}"
    if key not in known:
        known[key] = (
            peers.eigen_iterations(args.programs / "rowan-eigen-idrs", problem, jacobi, args.limit)
            if method == "idr"
            else peers.scipy_iterations(problem, method, jacobi, args.limit)
        )
        if args.cache:
            args.cache.write_text(json.dumps(known, indent=1))
    ours = rowan_iterations(args.programs / "rowan", problem, method, jacobi, args.limit)
    print(f"{method} {name}: Rowan {ours}, peer {known[key]}", file=sys.stderr, flush=True)
    return Case(name, ours, known[key])


def summarise(method: str, cases: list[Case]) -> bool:
    """Prints one row of the table, and returns whether the method meets the target."""
    ratios = [((case.ours or math.inf) / case.theirs, case.matrix) for case in cases if case.theirs]
    if not ratios:
        print(f"| {method} | the peer solves none |")
        return False
    median = statistics.median(ratio for ratio, _ in ratios)
    worst, matrix = max(ratios)
    print(
        f"| {method} | {'Eigen' if method == 'idr' else 'SciPy'} | {len(cases)} "
        f"| {sum(case.ours is not None for case in cases)} | {len(ratios)} | {median:.2f} "
        f"| {f'{worst:.2f}' if math.isfinite(worst) else 'not solved'} ({matrix}) |"
    )
    return median <= TARGET


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="NAME.mtx.gz, with a manifest.tsv: name, spd")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    parser.add_argument("--limit", type=int, default=5000, help="the most iterations")
    parser.add_argument("--programs", type=Path, default=PROGRAMS, help="Rowan's bin folder")
    parser.add_argument("--cache", type=Path, help="a file that keeps the peers' counts")
    args = parser.parse_args()
    for target in ["rowan", *(["rowan-eigen-idrs"] if "idr" in args.methods else [])]:
        if not (args.programs / target).is_file():
            parser.error(f"{args.programs / target} is missing: build it")

    cases: dict[str, list[Case]] = {method: [] for method in args.methods}
    with (args.folder / "manifest.tsv").open(encoding="utf-8", newline="") as manifest:
        for row in csv.DictReader(manifest, delimiter="\t"):
            problem = peers.load(args.folder / f"{row['name']}.mtx.gz")
            for method, found in cases.items():
                if applies(method, problem, definite=row["spd"] == "yes"):
                    found.append(measure(args, method, problem))
    print("| method | peer | matrices | Rowan solves | peer solves | median ratio | worst ratio |")
    print("|---|---|" + "--:|" * 4 + "---|")
    met = [summarise(method, found) for method, found in cases.items()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
