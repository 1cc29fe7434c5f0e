"""One-line commands, and the README's and the manual's, run as they are written."""

import resource
import shutil
from pathlib import Path

import pytest
from harness import PROJECT, ROOT, assert_solves, backends, cached, code_blocks, needs_cuda, run

README = ROOT / "README.md"
FLAGS = "$(pkg-config --cflags --libs rowan)"


def shell(line: str, prefix: Path, folder: Path, fails: bool = False) -> str:
    env = {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "CCACHE_DISABLE": "1"}
    return run("bash", "-c", line, cwd=folder, env=env, fails=fails)


def test_gcc_with_pkg_config(prefix: Path, tmp_path: Path) -> None:
    shutil.copy(PROJECT / "main.cpp", tmp_path)
    shell(f"g++ -std=c++20 main.cpp {FLAGS}", prefix, tmp_path)
    assert_solves(tmp_path / "a.out", *backends())


@needs_cuda
def test_nvcc_with_pkg_config(prefix: Path, tmp_path: Path) -> None:
    shutil.copy(PROJECT / "main.cpp", tmp_path / "main.cu")
    nvcc = cached("CMAKE_CUDA_COMPILER")
    shell(f"{nvcc} -std=c++20 -Werror=all-warnings main.cu {FLAGS}", prefix, tmp_path)
    assert_solves(tmp_path / "a.out", *backends())


def test_an_older_standard_is_named(prefix: Path, tmp_path: Path) -> None:
    line = f"g++ -std=c++17 -E -o /dev/null {PROJECT}/main.cpp $(pkg-config --cflags rowan)"
    assert "Rowan needs C++20: pass -std=c++20" in shell(line, prefix, tmp_path, fails=True)


@pytest.mark.parametrize("page", ["README.md", "docs/linking.md"])
def test_the_commands_of_a_page(page: str, tmp_path: Path) -> None:
    """In a stand-in for the checkout and the home folder, with the README's program as main.cpp."""
    for name in ("build", "examples"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "app").mkdir()
    for name in ("main.cpp", "main.cu", "app/main.cpp"):
        (tmp_path / name).write_text(code_blocks(README, "cpp")[0])
    for project in code_blocks(ROOT / page, "cmake")[:1]:
        (tmp_path / "app/CMakeLists.txt").write_text(project)

    # The blocks with ./dev are steps of CI.
    blocks = [block for block in code_blocks(ROOT / page, "sh") if "./dev" not in block]
    assert any("g++" in block for block in blocks), f"{page} does not say how to link"
    script = "".join(block for block in blocks if "cuda" in backends() or "nvcc" not in block)
    nvcc = Path(cached("CMAKE_CUDA_COMPILER"))
    run(
        "bash",
        "-ec",
        f"PATH=$PATH:{nvcc.parent}\n{script}",
        cwd=tmp_path,
        env={"HOME": str(tmp_path)},
    )


def test_the_readme_program_builds_in_3_seconds(prefix: Path, tmp_path: Path) -> None:
    """In processor time, and the best of three, so that a busy machine does not fail it."""
    (tmp_path / "main.cpp").write_text(code_blocks(README, "cpp")[0])

    def seconds() -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        shell(f"g++ -std=c++20 main.cpp {FLAGS}", prefix, tmp_path)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    assert any(seconds() < 3 for _ in range(3))
