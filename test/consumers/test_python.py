"""The Python package, installed in a new environment outside the checkout."""

import shutil
import sys
from pathlib import Path

import pytest
from harness import ROOT, code_blocks, commit_checkout, like_the_release_build, run


@pytest.fixture(scope="module")
def python(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin/pip", "install", "-q", "pytest", "numpy", "scipy")
    return folder / "bin/python"


def pip(python: Path, command: str, *arguments: str, base: Path | None = None) -> None:
    settings, env = like_the_release_build()
    if base:
        env["CCACHE_BASEDIR"] = str(base)
    werror = f"-Ccmake.define.ROWAN_WERROR={settings['ROWAN_WERROR']}"
    run(python, "-m", "pip", command, "--no-deps", werror, *arguments, env=env)


def test_from_a_wheel(python: Path, tmp_path: Path) -> None:
    options = ["--wheel-dir", str(tmp_path), "-Cbuild-dir=build/wheel"]
    shutil.rmtree(ROOT / "build/wheel", ignore_errors=True)
    pip(python, "wheel", *options, str(ROOT), base=ROOT)
    [wheel] = tmp_path.glob("rowan-*.whl")
    run(python, "-m", "pip", "install", "--force-reinstall", "--no-deps", wheel)

    shutil.copy(ROOT / "test/python/test_rowan.py", tmp_path)
    assert " passed" in run(python, "-m", "pytest", "-q", "test_rowan.py", cwd=tmp_path)
    (tmp_path / "manual.py").write_text("".join(code_blocks(ROOT / "docs/python.md", "python")))
    run(python, "-W", "error", "manual.py", cwd=tmp_path)

    # The installed stubs catch a mistake.
    (tmp_path / "typed.py").write_text("import rowan\nrowan.solve([[1]], [1])[1].iterations + ''\n")
    check = [sys.executable, "-m", "mypy", "--python-executable", str(python), "typed.py"]
    assert 'Unsupported operand types for + ("int" and "str")' in run(
        *check, cwd=tmp_path, fails=True
    )


def test_from_a_git_url(python: Path, tmp_path: Path) -> None:
    url = commit_checkout(tmp_path / "origin")
    options = ["-Ccmake.define.ROWAN_OPTIONAL=OFF", "-Cbuild-dir=build/pip"]
    pip(python, "install", "--force-reinstall", *options, f"git+{url}")
    program = (
        "import rowan; s = rowan.Solver([[2, 0], [1, 1]]); print(s.executor, s.solve([2, 3])[0])"
    )
    assert run(python, "-c", program, cwd=tmp_path) == "reference [1. 2.]"
