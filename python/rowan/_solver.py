"""Solvers and preconditioners."""

import json
import warnings
from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from scipy.sparse.linalg import LinearOperator

from rowan import _arrays, _core
from rowan._arrays import Array, Matrix
from rowan._configuration import Method, configuration
from rowan._core import ArgumentError, DimensionError, SolveResult


class ConvergenceWarning(RuntimeWarning):
    """A solve has ended without meeting its tolerance."""


class Solver:
    """A method that is set up for a matrix. It serves one thread at a time.

    `method` and `preconditioner` are each a name, or a configuration as a dict. `executor` is
    "reference", "omp" or "cuda"; by default the solver runs where the matrix lies. It computes in
    `dtype`, by default the matrix's type.

    It solves with the values that it was given last. With `copy=False` it refers to the matrix's
    arrays where it can, and they must not change without an `update`.
    """

    def __init__(
        self,
        a: Matrix,
        /,
        method: Method = "auto",
        *,
        preconditioner: Method | None = None,
        rtol: float | None = None,
        atol: float | None = None,
        max_iterations: int | None = None,
        executor: str | None = None,
        dtype: DTypeLike | None = None,
        copy: bool = True,
    ) -> None:
        csr = _arrays.as_csr(a)
        self._copy = copy
        self.shape: tuple[int, int] = (csr.shape[0], csr.shape[1])
        self.dtype = np.dtype(_arrays.value_type(csr if dtype is None else np.empty(0, dtype)))
        text = configuration(
            method, preconditioner, rtol=rtol, atol=atol, max_iterations=max_iterations
        )
        self._core = _core.Solver(self._matrix(csr), text, executor)

    @property
    def executor(self) -> str:
        return self._core.executor()

    @property
    def method(self) -> dict[str, Any]:
        """The configuration that runs. For "auto" it is the latest choice."""
        return dict(json.loads(self._core.configuration()))

    def __str__(self) -> str:
        return self._core.description()

    def update(self, a: Matrix, /, *, keep_preconditioner: bool = False) -> None:
        """Takes new values on the same pattern."""
        self._core.update(self._matrix(_arrays.as_csr(a)), keep_preconditioner)

    def solve(self, b: Array, x0: Array = None) -> tuple[Array, SolveResult]:
        """Solves for a vector, or for each column of a matrix. x is new, and of the kind of b."""
        return self._solve(b, x0)

    def _solve(self, b: Array, x0: Array) -> tuple[Array, SolveResult]:
        b = _arrays.as_array(b)
        self._check_type(b, "b")
        if not np.can_cast(given := _arrays.value_type(b), self.dtype):
            raise ArgumentError(f"b is {given}, which a solver in {self.dtype} would have to round")
        b = self._vector(b, "b")
        x = _arrays.zeros_beside(b, self.shape[1])
        if x0 is not None:
            start = self._vector(x0, "x0")
            if tuple(start.shape) != tuple(x.shape):
                raise DimensionError(f"x0 has the shape {tuple(start.shape)}, not {tuple(x.shape)}")
            x[...] = start
        result = self._core.solve(_arrays.exported(b), _arrays.exported(x))
        if result.status not in ("converged", "least_squares") or (
            not result.converged and self.shape[0] == self.shape[1]
        ):
            warnings.warn(
                f"the solve has not converged: {result}", ConvergenceWarning, stacklevel=3
            )
        return x, result

    def _check_type(self, array: Array, name: str) -> None:
        if _arrays.value_type(array).startswith("complex") and self.dtype.kind != "c":
            raise ArgumentError(
                f"{name} is complex, but the solver is real; give it a complex dtype"
            )

    def _matrix(self, csr: Matrix) -> _core.CsrArrays:
        self._check_type(csr, "the matrix")
        return _arrays.csr_arrays(csr, self.dtype.name, self._copy)

    def _vector(self, given: Array, name: str) -> Array:
        array = _arrays.as_array(given)
        if array.ndim not in (1, 2):
            raise DimensionError(f"{name} has {array.ndim} dimensions, not 1 or 2")
        self._check_type(array, name)
        return _arrays.contiguous(array, self.dtype.name)

    def _apply(self, v: Array, adjoint: bool = False) -> Array:
        if np.iscomplexobj(v) and self.dtype.kind != "c":
            return self._apply(v.real, adjoint) + 1j * self._apply(v.imag, adjoint)
        b = self._vector(v, "the vector")
        x = _arrays.zeros_beside(b, self.shape[0 if adjoint else 1])
        self._core.apply(b, x, adjoint)
        return x


def solve(
    a: Matrix,
    b: Array,
    /,
    method: Method = "auto",
    *,
    x0: Array = None,
    preconditioner: Method | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    max_iterations: int | None = None,
    executor: str | None = None,
) -> tuple[Array, SolveResult]:
    """Solves A x = b, in the sense of least squares if A is not square.

    A is a sparse matrix of SciPy, CuPy or PyTorch, and b an array of NumPy, CuPy or PyTorch. It
    computes in the type that holds both, and takes the options of `Solver`. Unless it converges, it
    gives a `ConvergenceWarning`, and the result says why.
    """
    a, b = _arrays.as_csr(a), _arrays.as_array(b)
    solver = Solver(
        a,
        method,
        preconditioner=preconditioner,
        rtol=rtol,
        atol=atol,
        max_iterations=max_iterations,
        executor=executor,
        dtype=_arrays.value_type(a, b),
        copy=False,
    )
    return solver._solve(b, x0)


def preconditioner(a: Matrix, /, method: Method, *, executor: str | None = None) -> LinearOperator:
    """Any method, such as "ilu" or "amg", as the `M` of SciPy's solvers."""
    solver = Solver(a, method, executor=executor)
    return LinearOperator(
        solver.shape[::-1],
        dtype=solver.dtype,
        matvec=solver._apply,
        matmat=solver._apply,
        rmatvec=lambda v: solver._apply(v, adjoint=True),
    )
