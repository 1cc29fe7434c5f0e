"""Rowan's sources inside a user's build."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from harness import (
    assert_solves,
    backends,
    build_project,
    commit_checkout,
    copy_checkout,
    needs_cuda,
    run,
)

REFERENCE_ONLY = "-DROWAN_OPTIONAL=OFF"


@pytest.fixture
def source(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    """Where the sources go: the same path in each test, so that ccache serves the later ones."""
    folder = tmp_path_factory.getbasetemp() / "rowan"
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def test_add_subdirectory(source: Path, tmp_path: Path) -> None:
    copy_checkout(source)
    options = ["-DWAY=add_subdirectory", f"-DROWAN_SOURCE={source}", REFERENCE_ONLY]
    build = build_project(tmp_path, *options)
    assert_solves(build / "consumer", "reference")

    # Rowan leaves the user's build type alone, and adds no programs or install rules.
    assert "CMAKE_BUILD_TYPE:STRING=\n" in (build / "CMakeCache.txt").read_text()
    assert not list(build.rglob("bin"))
    run("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    assert not (tmp_path / "prefix").exists()


def test_fetch_content_from_a_git_url(source: Path, tmp_path: Path) -> None:
    url = commit_checkout(tmp_path / "origin")
    options = ["-DWAY=FetchContent", f"-DROWAN_URL={url}", f"-DROWAN_SOURCE={source}"]
    assert_solves(build_project(tmp_path, *options, REFERENCE_ONLY) / "consumer", "reference")


@pytest.mark.full
@needs_cuda
def test_add_subdirectory_with_cuda_in_a_cxx_project(source: Path, tmp_path: Path) -> None:
    copy_checkout(source)
    options = ["-DWAY=add_subdirectory", f"-DROWAN_SOURCE={source}", "-DROWAN_CUDA=ON"]
    standard = ["-DCMAKE_CXX_STANDARD=20", "-DCMAKE_CXX_STANDARD_REQUIRED=ON"]
    assert_solves(build_project(tmp_path, *options, *standard) / "consumer", *backends())
