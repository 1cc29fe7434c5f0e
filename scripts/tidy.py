"""Runs clang-tidy on the files that have changed since they last passed on this machine.

A file is known by its contents, so there is no base commit to get wrong, and a machine that has
never run the lint checks everything.
"""

import hashlib
import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

TIDY = "clang-tidy-19"
BUILD = Path("build/release")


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


def check(unit: Path, cache_folder: Path) -> bool:
    extra = [f"-idirafter{cache_folder / 'omp'}", "-Wno-unknown-warning-option", "-UNDEBUG"]
    headers = f"--header-filter=^{re.escape(str(Path.cwd()))}/"
    command = [TIDY, "-p", str(BUILD), "--quiet", headers, *(f"--extra-arg={a}" for a in extra)]
    result = subprocess.run([*command, str(unit)], capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def run(sources: list[Path], cache_folder: Path, everything: bool) -> bool:
    commands = json.loads((BUILD / "compile_commands.json").read_text("utf-8"))
    compiled = {Path(command["file"]).resolve() for command in commands}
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

    chosen = cover({file for file in marks if everything or not marks[file].exists()}, units)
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
