"""Runs commands and builds the project in project/ as a user would."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build/release"
PROJECT = Path(__file__).parent / "project"
NO_VARIABLES: Mapping[str, str] = {}

needs_cuda = pytest.mark.skipif(
    not (BUILD / "lib/librowan_cuda.a").exists(), reason="the build has no CUDA backend"
)
needs_mpi = pytest.mark.skipif(
    not (BUILD / "lib/librowan_mpi.a").exists(), reason="the build has no MPI"
)


def run(
    *command: str | Path,
    cwd: Path | None = None,
    env: Mapping[str, str] = NO_VARIABLES,
    fails: bool = False,
) -> str:
    """The command's output, with each run of white space as one blank, since CMake wraps lines."""
    result = subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, **env},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert (result.returncode != 0) == fails, f"{command}: {result.returncode}\n{result.stdout}"
    return " ".join(result.stdout.split())


def cached(name: str) -> str:
    """A setting of the release build."""
    match = re.search(rf"^{name}:\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
    return match[1] if match else ""


needs_openblas = pytest.mark.skipif(
    not cached("BLAS_openblas_LIBRARY").endswith(".so"), reason="the build has no shared OpenBLAS"
)


def backends() -> list[str]:
    built = ("reference", "omp", "cuda")
    return [name for name in built if (BUILD / f"lib/librowan_{name}.a").exists()]


def like_the_release_build() -> tuple[dict[str, str], dict[str, str]]:
    """The settings and the environment with which ccache serves a copy of the checkout.

    Its build folder has to lie two levels down, as build/release does.
    """
    settings = {name: cached(name) for name in ("CMAKE_BUILD_TYPE", "ROWAN_WERROR")}
    return settings, {"CXX": cached("CMAKE_CXX_COMPILER"), "CCACHE_BASEDIR": tempfile.gettempdir()}


def configure(
    source: Path,
    folder: Path,
    *options: str,
    env: Mapping[str, str] = NO_VARIABLES,
    fails: bool = False,
) -> str:
    return run("cmake", "-GNinja", "-S", source, "-B", folder, *options, env=env, fails=fails)


def build_project(folder: Path, *options: str, source: Path = PROJECT) -> Path:
    """Builds a copy of a project, so that nothing is found beside it. Gives the build folder."""
    shutil.copytree(source, folder / "source")
    configure(folder / "source", folder / "build", *options)
    run("cmake", "--build", folder / "build")
    return folder / "build"


def assert_solves(program: Path, *executors: str) -> None:
    """The project's program checks its own solution, and names the executors that are linked."""
    assert run(program, cwd=program.parent) == " ".join(["solved", "with", *executors])


def copy_checkout(folder: Path) -> None:
    """What a clone would hold if the working tree were committed."""
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).split():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, folder / name)


def commit_checkout(folder: Path) -> str:
    """Makes a repository of the working tree, and gives its URL."""
    copy_checkout(folder)
    run("git", "init", "--initial-branch=main", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Test", cwd=folder)
    return folder.as_uri()


def code_blocks(page: Path, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
