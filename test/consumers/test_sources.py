"""Rowan's sources inside a user's build."""

import shutil
from pathlib import Path

import pytest
from harness import (
    PROJECT,
    assert_solves,
    backends,
    build_project,
    commit_checkout,
    configure,
    copy_checkout,
    like_the_release_build,
    needs_cuda,
    run,
)

REFERENCE_ONLY = "-DROWAN_OPTIONAL=OFF"


def build_with(source: Path, *options: str) -> Path:
    """Builds a copy of the project, which takes Rowan from `source`. Gives the build folder."""
    project, build = shutil.copytree(PROJECT, source.parent / "project"), source / "build/user"
    settings, env = like_the_release_build()
    flags = [f"-D{name}={value}" for name, value in settings.items()]
    configure(project, build, REFERENCE_ONLY, *flags, *options, env=env)
    run("cmake", "--build", build, env=env)
    return build


def test_add_subdirectory(tmp_path: Path) -> None:
    source = tmp_path / "rowan"
    copy_checkout(source)
    options = ["-DWAY=add_subdirectory", f"-DROWAN_SOURCE={source}"]
    build = build_with(source, *options)
    assert_solves(build / "consumer", "reference")

    # Rowan adds no programs or install rules, and leaves the user's build type alone.
    assert not list(build.rglob("bin"))
    run("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    assert not (tmp_path / "prefix").exists()
    configure(PROJECT, tmp_path / "plain", REFERENCE_ONLY, *options)
    assert "CMAKE_BUILD_TYPE:STRING=\n" in (tmp_path / "plain/CMakeCache.txt").read_text()


def test_fetch_content_from_a_git_url(tmp_path: Path) -> None:
    url, source = commit_checkout(tmp_path / "origin"), tmp_path / "rowan"
    options = ["-DWAY=FetchContent", f"-DROWAN_URL={url}", f"-DROWAN_SOURCE={source}"]
    configure(PROJECT, tmp_path / "fetch", REFERENCE_ONLY, *options)
    # Fetching empties the folder, so the build that lies inside it is a second one.
    build = build_with(source, *options, f"-DFETCHCONTENT_SOURCE_DIR_ROWAN={source}")
    assert_solves(build / "consumer", "reference")


@pytest.mark.full
@needs_cuda
def test_add_subdirectory_with_cuda_in_a_cxx_project(tmp_path: Path) -> None:
    source = tmp_path / "rowan"
    copy_checkout(source)
    options = ["-DWAY=add_subdirectory", f"-DROWAN_SOURCE={source}", "-DROWAN_CUDA=ON"]
    standard = ["-DCMAKE_CXX_STANDARD=20", "-DCMAKE_CXX_STANDARD_REQUIRED=ON"]
    assert_solves(build_project(tmp_path, *options, *standard) / "consumer", *backends())
