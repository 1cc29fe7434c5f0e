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
    OverflowError,
    SolveResult,
    UnsupportedError,
    method_names,
)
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
    "OverflowError",
    "SolveResult",
    "Solver",
    "UnsupportedError",
    "method_names",
    "preconditioner",
    "solve",
]
