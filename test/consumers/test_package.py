"""The installed package, through find_package and CPack."""

import re
import shutil
from pathlib import Path

import pytest
from harness import (
    BUILD,
    PROJECT,
    ROOT,
    assert_solves,
    backends,
    build_project,
    configure,
    needs_cuda,
    needs_openblas,
    run,
)
from toolkits import make_toolkit


def test_find_package_on_a_moved_prefix(prefix: Path, tmp_path: Path) -> None:
    assert_solves(build_project(tmp_path, f"-DRowan_ROOT={prefix}") / "consumer", *backends())


def test_the_package_names_neither_the_checkout_nor_its_first_prefix(prefix: Path) -> None:
    files = [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]
    assert len(files) > 3
    for file in files:
        assert str(ROOT) not in file.read_text()
        assert str(prefix.parent) not in file.read_text()


@pytest.mark.parametrize("name", backends())
def test_a_component_needs_no_other_backend(name: str, prefix: Path, tmp_path: Path) -> None:
    packages = {"omp": "OpenMP", "cuda": "CUDAToolkit"}
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{p}=ON" for n, p in packages.items() if n != name]
    options = [f"-DRowan_ROOT={prefix}", f"-DCOMPONENTS={name}", "-DOPTIONAL_COMPONENTS=absent"]
    assert_solves(build_project(tmp_path, *options, *hidden) / "consumer", name)


def test_an_unknown_component_is_named(prefix: Path, tmp_path: Path) -> None:
    output = configure(PROJECT, tmp_path, f"-DRowan_ROOT={prefix}", "-DCOMPONENTS=hip", fails=True)
    assert "'hip' cannot be used, because this installation has only core, reference" in output


@needs_cuda
def test_the_package_refuses_another_major_toolkit(prefix: Path, tmp_path: Path) -> None:
    root = f"-DCUDAToolkit_ROOT={make_toolkit(tmp_path / 'cuda', '11.8')}"
    output = configure(PROJECT, tmp_path / "build", f"-DRowan_ROOT={prefix}", root, fails=True)
    assert "is CUDA 11.8: set CUDAToolkit_ROOT to CUDA" in output


def test_the_installed_command_solves(prefix: Path) -> None:
    assert "converged" in run(prefix / "bin/rowan", "solve", ROOT / "examples/data/sample.mtx")


def build_example(name: str, prefix: Path, folder: Path) -> Path:
    return build_project(folder, f"-DRowan_ROOT={prefix}", source=ROOT / "examples" / name) / name


@pytest.mark.parametrize(
    "name",
    [
        "custom-executor",
        "mixed-spmv",
        pytest.param("batched-solver", marks=pytest.mark.full),
        pytest.param("custom-preconditioner", marks=pytest.mark.full),
        pytest.param("heat-equation", marks=pytest.mark.full),
        pytest.param("matrix-free", marks=pytest.mark.full),
        pytest.param("mixed-precision-refinement", marks=pytest.mark.full),
        pytest.param("multigrid", marks=pytest.mark.full),
        pytest.param("preconditioned-solver", marks=pytest.mark.full),
        pytest.param("simple-solver", marks=pytest.mark.full),
        pytest.param("wrap-user-arrays", marks=pytest.mark.full),
    ],
)
def test_an_example_builds_against_the_package(name: str, prefix: Path, tmp_path: Path) -> None:
    run(build_example(name, prefix, tmp_path))


@needs_cuda
def test_cuda_stream_builds_against_the_package(prefix: Path, tmp_path: Path) -> None:
    assert "usage" in run(build_example("cuda-stream", prefix, tmp_path), "omp", fails=True)


@needs_openblas
def test_blas_is_loaded_by_gemm_and_not_at_the_start(prefix: Path, tmp_path: Path) -> None:
    program = build_example("dense-gemm", prefix, tmp_path)
    assert "gemm on omp runs on libopenblas.so" in run(program, "omp")
    for file in (program, prefix / "bin/rowan"):
        libraries = run("ldd", file)
        assert "libc.so" in libraries
        assert not re.search(r"lib\w*blas", libraries)


@pytest.mark.full
@needs_openblas
def test_a_static_blas_reaches_consumers(tmp_path: Path) -> None:
    off = [f"-DROWAN_{name}=OFF" for name in ("CUDA", "TOOLS", "TESTS", "BENCHMARKS", "EXAMPLES")]
    configure(ROOT, tmp_path / "rowan", "-DROWAN_WERROR=ON", "-DBLA_STATIC=ON", *off)
    run("cmake", "--build", tmp_path / "rowan")
    prefix = tmp_path / "prefix"
    run("cmake", "--install", tmp_path / "rowan", "--prefix", prefix)
    assert "runs on libopenblas.a" in run(build_example("dense-gemm", prefix, tmp_path), "omp")
    line = f"g++ -std=c++20 {PROJECT}/main.cpp $(pkg-config --cflags --libs rowan)"
    run("bash", "-c", line, cwd=tmp_path, env={"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"})
    assert_solves(tmp_path / "a.out", "reference", "omp")


def test_the_libraries_stay_within_60_mb(prefix: Path) -> None:
    assert 0 < sum(file.stat().st_size for file in prefix.rglob("*.a")) < 60e6


@pytest.mark.parametrize(("generator", "suffix"), [("TGZ", ".tar.gz"), ("DEB", ".deb")])
def test_cpack(generator: str, suffix: str, tmp_path: Path) -> None:
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", tmp_path)
    [package] = tmp_path.glob(f"*{suffix}")
    if generator == "DEB":
        assert run("dpkg-deb", "--field", package, "Package") == "rowan"
        run("dpkg-deb", "--extract", package, tmp_path / "unpacked")
    else:
        shutil.unpack_archive(package, tmp_path / "unpacked")
    [prefix] = (tmp_path / "unpacked").iterdir()
    assert_solves(build_project(tmp_path, f"-DRowan_ROOT={prefix}") / "consumer", *backends())


@pytest.mark.full
def test_a_moved_shared_build(tmp_path: Path) -> None:
    options = ["-DBUILD_SHARED_LIBS=ON", "-DROWAN_TESTS=OFF", "-DROWAN_BENCHMARKS=OFF"]
    configure(ROOT, tmp_path / "rowan", "-DROWAN_WERROR=ON", "-DROWAN_EXAMPLES=OFF", *options)
    run("cmake", "--build", tmp_path / "rowan")
    run("cmake", "--install", tmp_path / "rowan", "--prefix", tmp_path / "installed")
    shutil.rmtree(tmp_path / "rowan")
    prefix = (tmp_path / "installed").rename(tmp_path / "moved")
    assert "reference" in run(prefix / "bin/rowan", "executors")
    assert_solves(build_project(tmp_path, f"-DRowan_ROOT={prefix}") / "consumer", *backends())
    line = f"g++ -std=c++20 {PROJECT}/main.cpp $(pkg-config --cflags --libs rowan)"
    run("bash", "-c", line, cwd=tmp_path, env={"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"})
    assert_solves(tmp_path / "a.out", *backends())
