"""Rowan's sources inside a user's build."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from harness import ROOT, assert_solves, backends, build_project, needs_cuda, run

REFERENCE_ONLY = "-DROWAN_OPTIONAL=OFF"


@pytest.fixture
def source(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    """Where the sources go: the same path in each test, so that ccache serves the later ones."""
    folder = tmp_path_factory.getbasetemp() / "rowan"
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def copy_checkout(folder: Path) -> None:
    """What a clone would hold if the working tree were committed."""
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).split():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, folder / name)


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
    origin = tmp_path / "origin"
    copy_checkout(origin)
    run("git", "init", "--initial-branch=main", cwd=origin)
    run("git", "add", ".", cwd=origin)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Test", cwd=origin)
    options = ["-DWAY=FetchContent", f"-DROWAN_URL={origin.as_uri()}", f"-DROWAN_SOURCE={source}"]
    assert_solves(build_project(tmp_path, *options, REFERENCE_ONLY) / "consumer", "reference")


@pytest.mark.full
@needs_cuda
def test_add_subdirectory_with_cuda_in_a_cxx_project(source: Path, tmp_path: Path) -> None:
    copy_checkout(source)
    options = ["-DWAY=add_subdirectory", f"-DROWAN_SOURCE={source}", "-DROWAN_CUDA=ON"]
    standard = ["-DCMAKE_CXX_STANDARD=20", "-DCMAKE_CXX_STANDARD_REQUIRED=ON"]
    assert_solves(build_project(tmp_path, *options, *standard) / "consumer", *backends())
