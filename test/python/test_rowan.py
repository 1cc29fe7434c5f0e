"""The installed Python package. test/consumers/test_python.py installs it and runs these."""

import gc
import signal
import threading
import time
from typing import Any, TypeAlias

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as spla

import rowan

pytestmark = pytest.mark.filterwarnings("error::rowan.ConvergenceWarning")

# SciPy has no type stubs.
Untyped: TypeAlias = Any


def poisson(points: int) -> Untyped:
    line = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(points, points))
    return sp.csr_array(sp.kronsum(line, line, format="csr"))


def residual(a: Untyped, x: Untyped, b: Untyped) -> float:
    return float(np.linalg.norm(b - a @ x) / np.linalg.norm(b))


A = poisson(12)
B = np.random.default_rng(1).random(144)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "lil", "dia", "array"])
def test_every_format_is_solved(form: str) -> None:
    a = A + sp.diags([0.5], [1], shape=A.shape)
    x, result = rowan.solve(a.asformat(form), B)
    assert result.converged and result.status == "converged"
    assert result.relative_residual == pytest.approx(residual(a, x, B), abs=1e-13)
    assert np.allclose(x, spla.spsolve(sp.csc_matrix(a), B))


@pytest.mark.parametrize(
    ("of_a", "of_b", "of_x"),
    [
        ("float32", "float32", "float32"),
        ("float32", "float64", "float64"),
        ("int64", "float32", "float64"),
        (">f8", ">f8", "float64"),
        ("float64", "complex64", "complex128"),
        ("complex64", "float32", "complex64"),
    ],
)
def test_it_computes_in_the_type_that_holds_both(of_a: str, of_b: str, of_x: str) -> None:
    b = (B * (1 + 2j) if "complex" in of_b else B).astype(of_b)
    x, _ = rowan.solve(A.toarray().astype(of_a), b)
    assert x.dtype == of_x
    assert residual(A, x, b) < 2e-5


def test_any_layout_of_the_arrays_is_taken() -> None:
    a = sp.csr_array(([1.0, 3.0, 1.0, 2.0], [1, 0, 0, 1], [0, 3, 4]), shape=(2, 2))
    a.indices, a.indptr = a.indices.astype("int64"), a.indptr.astype("int64")
    b = np.asfortranarray([[2.0, 4.0], [5.0, 10.0]])[::-1]
    b.flags.writeable = False
    x, result = rowan.solve(a, b)
    assert np.allclose(x, [[1, 2], [1, 2]])
    assert result.column(1).converged
    assert a.indices.tolist() == [1, 0, 0, 1]
    assert rowan.solve(sp.csr_array((0, 0)), [])[0].shape == (0,)


def test_a_tall_system_gets_its_least_squares_solution() -> None:
    x, result = rowan.solve(sp.csr_array([[1.0], [1.0]]), [1, 3])
    assert (result.status, x.tolist()) == ("least_squares", [pytest.approx(2)])


def test_options_reach_the_method() -> None:
    method = {"type": "gmres", "restart": np.int64(7), "stop": {"max_iterations": 500}}
    solver = rowan.Solver(A, method, preconditioner={"type": "ilu", "level": 1}, rtol=1e-12)
    x, _ = solver.solve(B)
    assert residual(A, x, B) <= 1e-12
    assert solver.method["restart"] == 7 and solver.method["stop"]["max_iterations"] == 500
    assert "ilu" in str(solver) and "ilu" in rowan.method_names()
    assert rowan.solve(A, B, solver.method, x0=x)[1].iterations == 0
    assert rowan.Solver(A, executor="reference").executor == "reference"


def test_a_solve_that_fails_says_so() -> None:
    with pytest.warns(rowan.ConvergenceWarning, match="max_iterations") as caught:
        _, result = rowan.solve(A, B, "cg", max_iterations=2)
    assert not result.converged and result.iterations == 2
    with pytest.raises(TypeError, match="converged"):
        bool(result)
    assert caught[0].filename == __file__
    with pytest.warns(rowan.ConvergenceWarning):
        rowan.solve(sp.csr_array([[1.0, 1.0], [1.0, 1.0]]), [1, 0])


def test_a_solver_refers_to_the_matrix_and_keeps_it_alive() -> None:
    a = A.copy()
    solver = rowan.Solver(a, "cg", copy=False)
    a.data *= 2
    del a
    gc.collect()
    assert residual(2 * A, solver.solve(B)[0], B) <= 1e-8
    solver.update(3 * A)
    assert residual(3 * A, solver.solve(B)[0], B) <= 1e-8


@pytest.mark.parametrize("form", ["csr", "csc"])
def test_by_default_it_keeps_the_values_that_it_was_given(form: str) -> None:
    a = A.asformat(form).copy()
    solver = rowan.Solver(a, "cg")
    a.data *= 2
    assert residual(A, solver.solve(B)[0], B) <= 1e-8


def test_keywords_reach_the_method_inside_a_wrapper() -> None:
    x, _ = rowan.solve(
        A, B, {"type": "matched", "method": "gmres"}, preconditioner="ilu", rtol=1e-13
    )
    assert residual(A, x, B) <= 1e-13
    with pytest.raises(rowan.ArgumentError, match="auto takes no preconditioner"):
        rowan.solve(A, B, preconditioner="ilu")
    with pytest.raises(rowan.ArgumentError, match="amg takes no tolerance"):
        rowan.solve(A, B, "amg", rtol=1e-3)


@pytest.mark.parametrize("vectors", [np.ones(144), np.stack([np.ones(144), B], 1), 1j + B])
def test_an_array_in_a_configuration_has_a_row_for_each_unknown(vectors: Untyped) -> None:
    amg = {"type": "amg", "near_null_space": vectors}
    assert rowan.solve(A, B + 0j, "cg", preconditioner=amg)[1].converged


def test_bad_input_is_named() -> None:
    with pytest.raises(rowan.ArgumentError, match="round"):
        rowan.Solver(A, dtype="float32").solve(1e-50 * B)
    with pytest.raises(rowan.ArgumentError, match="set"):
        rowan.solve(A, B, {"type": "gmres", "restart": {1}})
    with pytest.raises(rowan.DimensionError, match="143"):
        rowan.solve(A, B[1:])
    with pytest.raises(rowan.DimensionError, match="x0"):
        rowan.solve(A, B, x0=[0])
    with pytest.raises(ValueError, match='did you mean "gmres"'):
        rowan.solve(A, B, "gmers")
    with pytest.raises(rowan.NumericalError, match="row 0"):
        rowan.preconditioner(sp.csr_array([[0.0, 1], [1, 0]]), "jacobi")
    with pytest.raises(rowan.ArgumentError, match="complex"):
        rowan.Solver(A).solve(1j * B)
    with pytest.raises(rowan.ArgumentError, match="entries"):
        rowan.solve(spla.aslinearoperator(A), B)
    with pytest.raises(rowan.ArgumentError, match="object"):
        rowan.solve(A, [None] * 144)
    broken = A.copy()
    broken.indices[-1] = 144
    with pytest.raises(rowan.Error, match="row 143"):
        rowan.solve(broken, B)


def test_a_preconditioner_serves_scipys_solvers() -> None:
    def iterations(solve: Untyped, m: Untyped, b: Untyped = B) -> int:
        steps: list[Any] = []
        x, info = solve(A, b, M=m, callback=steps.append)
        assert info == 0 and residual(A, x, b) < 1e-4
        return len(steps)

    assert iterations(spla.cg, rowan.preconditioner(A, "ic")) < iterations(spla.cg, None) / 2
    assert iterations(spla.bicg, rowan.preconditioner(A, "ilu"), B * (1 + 1j)) < 20
    assert np.allclose(rowan.preconditioner(A, "lu") @ A.toarray(), np.eye(144))


def test_other_threads_run_and_ctrl_c_ends_a_solve() -> None:
    # This would go on for a minute. The timer's thread can only fire if the GIL is free.
    endless = {"type": "gmres", "restart": 2, "stop": {"max_seconds": 60}}
    solver = rowan.Solver(poisson(400), endless, rtol=1e-14, max_iterations=10**9)
    # A program that a shell starts in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        solver.solve(np.ones(160000))
    assert time.monotonic() - start < 20
    assert solver.solve(np.zeros(160000))[1].converged


@pytest.mark.parametrize("device", ["cpu", "cuda"])
@pytest.mark.filterwarnings("ignore:Sparse")
def test_pytorch_tensors_are_not_copied(device: str) -> None:
    torch = pytest.importorskip("torch")
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("PyTorch has no GPU")
    a = torch.tensor(A.toarray() + 0j, device=device).to_sparse_csr()
    b = torch.tensor(B * (1 + 1j), device=device).conj()
    solver = rowan.Solver(a, "cg", copy=False)
    a.values().mul_(2)
    x, _ = solver.solve(b)
    assert x.device == b.device and (solver.executor == "cuda") == (device == "cuda")
    assert residual(2 * A, x.cpu().numpy(), B * (1 - 1j)) <= 1e-8
    x, _ = rowan.solve(a, b)
    assert residual(2 * A, x.cpu().numpy(), B * (1 - 1j)) <= 1e-8


def test_cupy_arrays_are_not_copied() -> None:
    cupy = pytest.importorskip("cupy")
    a = pytest.importorskip("cupyx.scipy.sparse").csr_matrix(sp.csr_matrix(A))
    solver = rowan.Solver(a, "cg", copy=False)
    with cupy.cuda.Stream(non_blocking=True):
        a.data *= 2
        x, _ = solver.solve(cupy.asarray(B))
    assert solver.executor == "cuda" and residual(2 * A, x.get(), B) <= 1e-8
    assert residual(A, rowan.solve(A, B, executor="cuda")[0], B) <= 1e-8
