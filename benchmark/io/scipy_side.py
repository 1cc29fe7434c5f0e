"""The half of compare_read.py that needs SciPy: it makes the files, and times one read."""

import json
import sys
import time

import numpy as np
import numpy.typing as npt
import scipy
import scipy.io
import scipy.sparse


def generate(kind: str, megabytes: int, path: str) -> None:
    """Writes a 7-point stencil with random values, as a file of about this size."""
    line_bytes = 10 if kind == "short" else 26
    per_row = 4 if kind == "symmetric" else 7
    edge = round((megabytes * 1e6 / (line_bytes + 8) / per_row) ** (1 / 3))
    steps = [0] + [sign * edge**power for power in range(3) for sign in (-1, 1)]
    rows = edge**3
    row = np.repeat(np.arange(rows), len(steps))
    col = row + np.tile(np.sort(steps), rows)
    keep = (col >= 0) & (col <= (row if kind == "symmetric" else rows - 1))
    row, col = row[keep], col[keep]

    random = np.random.default_rng(1)
    if kind != "rows" and kind != "short":
        order = random.permutation(row.size) if kind == "shuffled" else np.lexsort((row, col))
        row, col = row[order], col[order]
    values = np.where(row == col, 6.0, -1.0) if kind == "short" else random.uniform(-1, 1, row.size)
    matrix = scipy.sparse.coo_array((values, (row, col)), shape=(rows, rows))
    scipy.io.mmwrite(path, matrix, symmetry="symmetric" if kind == "symmetric" else "general")


def checksum(array: npt.NDArray[np.generic]) -> int:
    """As in time_read.cpp. It works in blocks, so as not to add to the peak memory."""
    bits = array.view(f"u{array.itemsize}")
    total = 0
    for start in range(0, bits.size, 1 << 16):
        block = bits[start : start + (1 << 16)].astype(np.uint64)
        weights = 2 * np.arange(start, start + block.size, dtype=np.uint64) + 1
        total += int((block * weights).sum())
    return total % 2**64


def time_read(path: str) -> None:
    """Prints what time_read.cpp prints."""
    read = scipy.io.mmread
    start = time.perf_counter()
    matrix = read(path, spmatrix=False).tocsr()
    seconds = time.perf_counter() - start
    arrays = [matrix.indptr, matrix.indices, matrix.data]
    result = {
        "seconds": seconds,
        "matrix_bytes": sum(array.nbytes for array in arrays),
        "checksums": [checksum(array) for array in arrays],
    }
    print(json.dumps(result))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["version"]:
            print(scipy.__version__)
        case ["generate", kind, megabytes, path]:
            generate(kind, int(megabytes), path)
        case ["read", path]:
            time_read(path)
        case _:
            sys.exit("This script is run by compare_read.py.")
