"""SciPy's and Eigen's iterations to a true relative residual, for b = A 1 and x = 0."""

import contextlib
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse
import scipy.sparse.linalg

RTOL = 1e-8
RESTART = 30


@dataclass
class Problem:
    path: Path
    a: Any
    b: Any

    @property
    def is_square(self) -> bool:
        return bool(self.a.shape[0] == self.a.shape[1])

    @property
    def is_real(self) -> bool:
        return not np.iscomplexobj(self.a)

    @property
    def is_hermitian(self) -> bool:
        return self.is_square and (self.a != self.a.conj().T).nnz == 0

    def admits_jacobi(self, definite: bool) -> bool:
        diagonal = self.a.diagonal()
        return bool(np.all(diagonal.real > 0 if definite else diagonal != 0))

    def is_solved_by(self, x: Any) -> bool:  # noqa: ANN401
        return bool(np.linalg.norm(self.b - self.a @ x) <= RTOL * np.linalg.norm(self.b))


def load(path: Path) -> Problem:
    a = scipy.sparse.csr_array(scipy.io.mmread(path))
    a = a.astype(complex if np.iscomplexobj(a) else float)
    return Problem(path, a, a @ np.ones(a.shape[1]))


class Enough(Exception):
    """Ends a solve from its callback."""


def first_arrival(problem: Problem, method: str, m: object, limit: int) -> int | None:
    """The first iteration whose true residual is small enough, whatever the method's own test."""
    count = 0
    arrived = False

    def watch(x: object) -> None:
        nonlocal count, arrived
        count += 1
        arrived = problem.is_solved_by(x)
        if arrived or not np.all(np.isfinite(x)):
            raise Enough

    solve = getattr(scipy.sparse.linalg, method)
    with contextlib.suppress(Enough):
        solve(problem.a, problem.b, rtol=0, maxiter=limit, M=m, callback=watch)
    return count if arrived else None


def gmres(problem: Problem, m: object, limit: int) -> int | None:
    """SciPy preconditions from the left, so it gets A M, and minimises the true residual too."""
    estimates: list[float] = []
    y, _ = scipy.sparse.linalg.gmres(
        problem.a if m is None else problem.a @ m,
        problem.b,
        rtol=RTOL,
        restart=RESTART,
        maxiter=limit,
        callback=estimates.append,
        callback_type="legacy",
    )
    return len(estimates) if problem.is_solved_by(y if m is None else m @ y) else None


def lsmr(problem: Problem, limit: int) -> int | None:
    x, _, count, *_ = scipy.sparse.linalg.lsmr(
        problem.a, problem.b, atol=0, btol=RTOL, conlim=0, maxiter=limit
    )
    return int(count) if problem.is_solved_by(x) else None


def scipy_iterations(problem: Problem, method: str, jacobi: bool, limit: int) -> int | None:
    m = scipy.sparse.diags_array(1 / problem.a.diagonal(), format="csr") if jacobi else None
    with np.errstate(all="ignore"):
        if method == "lsmr":
            return lsmr(problem, limit)
        if method == "gmres":
            return gmres(problem, m, limit)
        return first_arrival(problem, method, m, limit)


def eigen_iterations(program: Path, problem: Problem, jacobi: bool, limit: int) -> int | None:
    command = [program, problem.path, "jacobi" if jacobi else "none", str(RTOL), str(limit)]
    found = json.loads(subprocess.check_output(command))
    return int(found["products"]) if found["solved"] else None
