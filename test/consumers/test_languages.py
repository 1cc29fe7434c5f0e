"""C, Fortran and MPI programs, against the installed package."""

import re
import shutil
from pathlib import Path

import pytest
from harness import PROJECT, ROOT, build_project, configure, needs_mpi, run


def assert_both_solved(output: str) -> None:
    """Without c the solution is i (101 - i) / 2; with it, 1 / c away from the ends."""
    assert re.findall(r"[\d.]+(?= in the middle)", output) == ["1275.000", "2.000"]


@pytest.mark.parametrize("name", ["c-solver", "fortran-solver"])
def test_an_example_without_cxx(name: str, prefix: Path, tmp_path: Path) -> None:
    source = ROOT / "examples" / name
    program = build_project(tmp_path, f"-DRowan_ROOT={prefix}", source=source) / name
    assert_both_solved(run(program))
    assert "rowan_executor_create: " in run(program, "hip", fails=True)


@pytest.mark.parametrize(
    "command",
    [
        "gcc -std=c99 -Wall -Wextra -Wpedantic -Werror {examples}/c-solver/c-solver.c",
        "gfortran -std=f2018 {prefix}/include/rowan/rowan.f90"
        " {examples}/fortran-solver/fortran-solver.f90",
    ],
)
def test_one_line_without_cxx(command: str, prefix: Path, tmp_path: Path) -> None:
    line = command.format(prefix=prefix, examples=ROOT / "examples")
    env = {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"}
    run("bash", "-c", f"{line} $(pkg-config --cflags --libs rowan)", cwd=tmp_path, env=env)
    assert_both_solved(run(tmp_path / "a.out", "reference"))


def test_fortran_declares_all_that_c_does() -> None:
    def names(file: str) -> tuple[set[str], set[str]]:
        text = (ROOT / "include/rowan" / file).read_text()
        return set(re.findall(r"ROWAN_\w+ = \d+", text)), set(re.findall(r"(rowan_\w+)\(", text))

    constants, functions = names("rowan.h")
    assert len(constants) > 20 and len(functions) > 10
    assert names("rowan.f90") == (constants, functions | {"rowan_last_message"})


@needs_mpi
def test_mpi_is_needed_only_by_who_names_it(prefix: Path, tmp_path: Path) -> None:
    options = [f"-DRowan_ROOT={prefix}", "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON"]
    configure(PROJECT, tmp_path / "without", *options)
    source = ROOT / "examples/distributed-solver"
    assert "MPI was not found" in configure(source, tmp_path / "with", *options, fails=True)
    assert "mpi" not in (prefix / "lib/pkgconfig/rowan.pc").read_text()


@needs_mpi
def test_an_mpi_program_links_both_ways(prefix: Path, tmp_path: Path) -> None:
    source = ROOT / "examples/distributed-solver"
    assert (build_project(tmp_path, f"-DRowan_ROOT={prefix}", source=source) / source.name).exists()
    shutil.copy(source / "distributed-solver.cpp", tmp_path / "main.cpp")
    line = "mpicxx -std=c++20 main.cpp $(pkg-config --cflags --libs rowan-mpi)"
    run("bash", "-c", line, cwd=tmp_path, env={"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"})
    assert (tmp_path / "a.out").exists()
