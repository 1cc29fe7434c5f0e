"""Runs every linter on the files of the checkout. `./dev lint` installs them and calls this."""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import portability
import tidy

CXX_SUFFIXES = {".cpp", ".hpp", ".c", ".h", ".cu", ".cuh"}


def project_files() -> list[Path]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(command, text=True).split("\0")
    return [Path(name) for name in names if Path(name).is_file()]


def tool(command: str, files: list[Path]) -> bool:
    if not files:
        print(f"no files for {command}")
        return False
    return subprocess.run([*command.split(), *map(str, files)]).returncode == 0


def check_portability(files: list[Path]) -> bool:
    found = [
        f"{file}:{line}: {rule.name}: {rule.advice}\n"
        for file in files
        for line, rule in portability.violations(file.as_posix(), file.read_text("utf-8"))
    ]
    print(*found, sep="", end="")
    return bool(files) and not found


def check_workflows(files: list[Path]) -> bool | None:
    if shutil.which("actionlint"):
        return tool("actionlint", files)
    print("actionlint is absent: put it, or micromamba to install it with, on the PATH")
    return False if os.environ.get("CI") else None


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint", description=__doc__)
    parser.add_argument("--cache", required=True, type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--all", action="store_true", help="clang-tidy on unchanged files too")
    parser.add_argument("--advance", action="store_true", help=f"on a pass, update {tidy.BASE}")
    options = parser.parse_args()

    files = project_files()
    # cmake/windows stands in for Microsoft's runtime, and is never compiled by MSVC.
    sources = [f for f in files if f.suffix in CXX_SUFFIXES and f.parts[0] != "cmake"]
    python = [f for f in files if f.suffix in (".py", ".pyi")]
    shell = [Path("dev"), Path(".ci/run"), *(f for f in files if f.suffix == ".sh")]
    checks: dict[str, Callable[[], bool | None]] = {
        "clang-format": lambda: tool("clang-format-19 --dry-run --Werror", sources),
        "MSVC's rules": lambda: check_portability(sources),
        "ruff": lambda: tool("ruff check --quiet", python),
        "ruff format": lambda: tool("ruff format --check --quiet", python),
        "mypy": lambda: tool("mypy --no-error-summary", python),
        "shellcheck": lambda: tool("shellcheck --external-sources", shell),
        "actionlint": lambda: check_workflows([f for f in files if f.parent.name == "workflows"]),
        "clang-tidy": lambda: tidy.run(sources, options.cache, options.all),
    }
    outcomes = []
    for name, check in checks.items():
        outcomes.append(check())
        word = {True: "ok", False: "FAILED", None: "NOT RUN"}[outcomes[-1]]
        print(f"lint: {name}: {word}", flush=True)
    if False in outcomes or (options.advance and not tidy.advance_base()):
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
