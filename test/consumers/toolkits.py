"""Folders that look like a CUDA toolkit to the configure step, but cannot compile."""

from pathlib import Path

ARCHITECTURES = {"11": (35, 70, 90), "12": (50, 61, 70, 80, 90), "13": (75, 80, 90, 100, 120)}


def write(file: Path, text: str = "") -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def script(file: Path, body: str) -> None:
    write(file, f"#!/bin/sh\n{body}\n")
    file.chmod(0o755)


def add_cublas(root: Path, headers: int, libraries: int) -> Path:
    write(root / "include/cublas_api.h", f"#define CUBLAS_VER_MAJOR {headers}\n")
    for library, header in (("cublas", "cublas_v2.h"), ("cublasLt", "cublasLt.h")):
        write(root / "include" / header)
        write(root / f"lib64/lib{library}.so.{libraries}")
        (root / f"lib64/lib{library}.so").symlink_to(f"lib{library}.so.{libraries}")
    return root


def add_cusparse(root: Path, major: int, minor: int) -> None:
    text = f"#define CUSPARSE_VER_MAJOR {major}\n#define CUSPARSE_VER_MINOR {minor}\n"
    write(root / "include/cusparse.h", text)
    write(root / "lib64/libcusparse.so")


def make_toolkit(root: Path, version: str, runtime: str | None = None) -> Path:
    names = " ".join(f"compute_{number}" for number in ARCHITECTURES[version.split(".")[0]])
    script(
        root / "bin/nvcc",
        f"""case $1 in
        --version) echo 'Cuda compilation tools, release {version}, V{version}.1' ;;
        --list-gpu-arch) printf '%s\\n' {names} ;;
        *) echo 'error: unsupported GNU version' >&2; exit 1 ;;
        esac""",
    )
    major, minor = map(int, (runtime or version).split("."))
    number = 1000 * major + 10 * minor
    write(root / "include/cuda_runtime_api.h", f"#define CUDART_VERSION {number}\n")
    write(root / "lib64/libcudart_static.a")
    return root
