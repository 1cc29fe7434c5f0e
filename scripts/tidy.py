"""Runs clang-tidy on the files that have changed since they last passed.

A file has passed if it is as it was in the commit that .ci/tidy-base names, or if these very
contents passed on this machine. Without either, as in a shallow clone, everything is checked.
"""

import hashlib
import json
import os
import re
import subprocess
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import nanobind

TIDY = "clang-tidy-19"
BUILD = Path("build/lint")
BASE = Path(".ci/tidy-base")
# Other builds compile these. clang-tidy takes a neighbour's command for them.
BUILT_ELSEWHERE = (Path("python"), Path("test/fuzz"))


@cache
def direct_includes(file: Path) -> list[Path]:
    names = re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', file.read_text("utf-8"), re.MULTILINE)
    places = (folder / name for name in names for folder in (file.parent, Path(), Path("include")))
    return [place for place in places if place.is_file()]


def closure(unit: Path) -> set[Path]:
    """A source file and the project's headers that it includes."""
    found, pending = {unit}, [unit]
    while pending:
        new = set(direct_includes(pending.pop())) - found
        found |= new
        pending += new
    return found


def cover(changed: set[Path], units: dict[Path, set[Path]]) -> list[Path]:
    """Each changed source file, and enough others to include each changed header."""
    chosen = sorted(changed & units.keys())
    left = changed.difference(*(units[unit] for unit in chosen))
    while best := [unit for unit in sorted(units) if units[unit] & left]:
        chosen.append(max(best, key=lambda unit: len(units[unit] & left)))
        left -= units[chosen[-1]]
    return chosen


def git(*arguments: str) -> list[str]:
    return subprocess.check_output(["git", *arguments], text=True).splitlines()


def unchanged_since_base() -> set[Path]:
    try:
        base = BASE.read_text("utf-8").strip()
        changed = set(git("diff", "--name-only", "--no-renames", f"{base}^{{commit}}", "--"))
    except (FileNotFoundError, subprocess.CalledProcessError):
        return set()
    if any(name.endswith(".clang-tidy") for name in changed):
        return set()
    return {Path(name) for name in set(git("ls-tree", "-r", "--name-only", base)) - changed}


def advance_base() -> bool:
    """Call it only when every file has passed."""
    if git("status", "--porcelain", "--", "*.cpp", "*.hpp", "*.h", "*.clang-tidy"):
        print(f"commit the sources first: {BASE} names a commit that passed")
        return False
    BASE.write_text(git("rev-parse", "HEAD")[0] + "\n", "utf-8")
    return True


def check(unit: Path, cache_folder: Path) -> bool:
    extra = [f"-idirafter{cache_folder / 'omp'}", "-Wno-unknown-warning-option", "-UNDEBUG"]
    if unit.parts[0] == "python":
        extra += [f"-isystem{nanobind.include_dir()}", f"-isystem{sysconfig.get_path('include')}"]
    headers = f"--header-filter=^{re.escape(str(Path.cwd()))}/"
    command = [TIDY, "-p", str(BUILD), "--quiet", headers, *(f"--extra-arg={a}" for a in extra)]
    result = subprocess.run([*command, str(unit)], capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def run(sources: list[Path], cache_folder: Path, everything: bool) -> bool:
    commands = json.loads((BUILD / "compile_commands.json").read_text("utf-8"))
    compiled = {Path(command["file"]).resolve() for command in commands}
    compiled |= {s.resolve() for s in sources if s.parent in BUILT_ELSEWHERE}
    # clang 19 cannot parse the headers of CUDA 13.
    units = {s: closure(s) for s in sources if s.suffix == ".cpp" and s.resolve() in compiled}
    if not units:
        print(f"{BUILD}/compile_commands.json lists none of this checkout's files")
        return False

    settings = subprocess.check_output([TIDY, "--version"])
    settings += b"".join(file.read_bytes() for file in sorted(Path().glob("*/.clang-tidy")))
    settings += Path(".clang-tidy").read_bytes()
    passed = cache_folder / "tidy"
    passed.mkdir(parents=True, exist_ok=True)
    marks = {
        file: passed / hashlib.sha256(settings + bytes(file) + file.read_bytes()).hexdigest()
        for file in set().union(*units.values())
    }

    changed = {file for file in marks.keys() - unchanged_since_base() if not marks[file].exists()}
    chosen = cover(set(marks) if everything else changed, units)
    print(
        f"clang-tidy: {len(chosen)} of {len(units)} files; the rest passed as they are", flush=True
    )
    with ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "1"))) as pool:
        results = list(pool.map(lambda unit: check(unit, cache_folder), chosen))
    clean = [unit for unit, ok in zip(chosen, results, strict=True) if ok]
    suspect = set().union(*(units[unit] for unit in chosen if unit not in clean))
    for file in set().union(*(units[unit] for unit in clean)) - suspect:
        marks[file].touch()
    for unit in set(chosen) - set(clean):
        marks[unit].unlink(missing_ok=True)
    return all(results)
