"""What differs between NumPy and SciPy, CuPy and PyTorch. The last two are never imported."""

import sys
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse

from rowan._core import ArgumentError, CsrArrays, DimensionError

# Their classes share no base, and two of the libraries are optional.
Array: TypeAlias = Any
Matrix: TypeAlias = Any

VALUE_TYPES = ("float32", "float64", "complex64", "complex128")
DLPACK_CUDA = 2
LEGACY_DEFAULT_STREAM = 1


def comes_from(library: str, array: Array) -> bool:
    return any(kind.__module__.startswith(library) for kind in type(array).__mro__)


def as_array(array: Array) -> Array:
    if comes_from("torch", array):
        return array.detach()
    if scipy.sparse.issparse(array):
        raise ArgumentError("a right-hand side or a start must be dense")
    return array if comes_from("cupy", array) else np.asarray(array)


def value_type(*arrays: Array) -> str:
    """The narrowest of Rowan's types that holds them all. Integers count as float64."""
    names = [getattr(a.dtype, "name", str(a.dtype)).removeprefix("torch.") for a in arrays]
    names = ["float32" if name in ("float16", "bfloat16") else name for name in names]
    names = ["float64" if name.startswith(("int", "uint", "bool")) else name for name in names]
    for name in names:
        if name not in VALUE_TYPES:
            raise ArgumentError(f"the values are {name}; Rowan takes {', '.join(VALUE_TYPES)}")
    return str(np.result_type(*names))


def contiguous(array: Array, dtype: str, copy: bool = False) -> Array:
    """Without `copy` the array itself, if it has that type and lies row by row."""
    if comes_from("torch", array):
        typed = array.to(getattr(sys.modules["torch"], dtype), copy=copy)
        return typed.resolve_conj().resolve_neg().contiguous()
    return array.astype(dtype, order="C", copy=copy)


def zeros_beside(array: Array, rows: int) -> Array:
    """Of the same kind, type, device and columns."""
    shape = (rows, *array.shape[1:])
    if comes_from("torch", array):
        return array.new_zeros(shape)
    if comes_from("cupy", array):
        with array.device:
            return sys.modules["cupy"].zeros(shape, array.dtype)
    return np.zeros(shape, array.dtype)


def exported(array: Array) -> object:
    """A device's array comes with the promise that Rowan's stream follows its producer's."""
    if array.__dlpack_device__()[0] == DLPACK_CUDA:
        return array.__dlpack__(stream=LEGACY_DEFAULT_STREAM)
    return array


def as_csr(a: Matrix) -> Matrix:
    """The matrix itself, if it is in CSR form with sorted rows and no duplicates."""
    if not hasattr(a, "ndim"):
        a = np.asarray(a)
    if a.ndim != 2:
        raise DimensionError(f"the matrix has {a.ndim} dimensions, not 2")
    if comes_from("torch", a):
        return a.detach().to_sparse_csr()
    if not hasattr(a, "tocsr"):
        if not isinstance(a, np.ndarray):
            raise ArgumentError(f"the matrix is a {type(a).__name__}; give one with its entries")
        return scipy.sparse.csr_array(contiguous(np.asarray(a), value_type(a)))
    csr = a.tocsr()
    if not csr.has_canonical_format:
        csr = csr.copy()
        csr.sum_duplicates()
    return csr


def csr_arrays(csr: Matrix, dtype: str, copy: bool) -> CsrArrays:
    if comes_from("torch", csr):
        offsets, indices, values = csr.crow_indices(), csr.col_indices(), csr.values()
    else:
        offsets, indices, values = csr.indptr, csr.indices[: csr.nnz], csr.data[: csr.nnz]
    wide = any(str(array.dtype).endswith("64") for array in (offsets, indices))
    index_type = "int64" if wide else "int32"
    return CsrArrays(
        csr.shape[0],
        csr.shape[1],
        exported(contiguous(offsets, index_type, copy)),
        exported(contiguous(indices, index_type, copy)),
        exported(contiguous(values, dtype, copy)),
    )
