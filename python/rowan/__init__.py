"""Sparse linear solvers for CPUs and NVIDIA GPUs: `x, result = rowan.solve(A, b)`."""

from rowan._core import (
    AllocationError,
    ArgumentError,
    ColumnResult,
    DeviceError,
    DimensionError,
    Error,
    MemorySpaceError,
    NumericalError,
    SolveResult,
    UnsupportedError,
    method_names,
)

# Not in __all__, where it would hide the built-in one.
from rowan._core import OverflowError as OverflowError
from rowan._solver import ConvergenceWarning, Solver, preconditioner, solve

__all__ = [
    "AllocationError",
    "ArgumentError",
    "ColumnResult",
    "ConvergenceWarning",
    "DeviceError",
    "DimensionError",
    "Error",
    "MemorySpaceError",
    "NumericalError",
    "SolveResult",
    "Solver",
    "UnsupportedError",
    "method_names",
    "preconditioner",
    "solve",
]
