"""Checks from the libraries' symbol tables what a linker lets pass.

A linker takes one of two definitions in silence, and lld-link takes archives in any order.
"""

import argparse
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

DLL_EXPORT_LIMIT = 65_535
BACKEND_RUNTIME = re.compile(r"_*(GOMP_|omp_|kmpc_|vcomp|cuda[A-Z]|cusparse|cublas|cu[A-Z])")


@dataclass
class Library:
    name: str
    # Each symbol, with the object files that define it.
    defined: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    undefined: set[str] = field(default_factory=set)
    readable: dict[str, str] = field(default_factory=dict)


def read(nm: str, name: str, files: list[Path]) -> Library:
    library = Library(name)
    for file in files:
        dynamic = ["--dynamic"] if ".so" in file.suffixes else []
        command = [nm, "--extern-only", "--no-sort", "--print-file-name", *dynamic, str(file)]
        plain, demangled = (
            subprocess.check_output(command + extra, text=True).splitlines()
            for extra in ([], ["--demangle"])
        )
        for line, readable in zip(plain, demangled, strict=True):
            match = re.fullmatch(r"(.*?): +(?:[0-9a-f]+ )?(\S) (\S+)", line)
            if not match:
                sys.exit(f"error: cannot read this line of {nm}: {line}")
            where, kind, symbol = match.groups()
            library.readable[symbol] = readable[match.start(3) :]
            if kind in "Uwv":
                library.undefined.add(symbol)
            else:
                library.defined[symbol].append(re.split(r"[/\\]", where)[-1])
    library.undefined -= library.defined.keys()
    return library


def ours(library: Library) -> set[str]:
    """The undefined symbols that Rowan has to define, apart from the standard library's."""
    return {name for name in library.undefined if "rowan" in name and not name.startswith(".")}


def check_definitions(user: Library, libraries: list[Library]) -> list[str]:
    problems = []
    for symbol in sorted(ours(user)):
        places = [place for library in libraries for place in library.defined.get(symbol, [])]
        if len(places) != 1:
            problems.append(f"{user.readable[symbol]} is defined {len(places)} times {places}")
    return problems


def check_layers(libraries: list[Library]) -> list[str]:
    """Libraries come in link order. A backend needs only core, and core needs no other."""
    core = libraries[-1]
    problems = [
        f"{core.name} refers to {symbol}, of a backend's runtime"
        for symbol in sorted(core.undefined)
        if BACKEND_RUNTIME.match(symbol.removeprefix("__imp_"))
    ]
    for library in libraries:
        allowed = libraries[1:] if library is libraries[0] else [core]
        for symbol in sorted(ours(library)):
            if not any(symbol in other.defined for other in allowed):
                owners = [other.name for other in libraries if symbol in other.defined]
                owner = owners[0] if owners else "no library"
                problems.append(f"{library.name} refers to {library.readable[symbol]}, of {owner}")
    return problems


def count_exports(library: Library) -> int:
    """An import library has two symbols for each export."""
    imports = [symbol for symbol in library.defined if symbol.startswith("__imp_")]
    return len(imports or library.defined)


def check_exports(libraries: list[Library]) -> list[str]:
    counts = {library.name: count_exports(library) for library in libraries}
    print(f"exports, of the {DLL_EXPORT_LIMIT} that a DLL can hold: {counts}")
    return [f"{name} exports {n} symbols" for name, n in counts.items() if n > DLL_EXPORT_LIMIT]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nm", required=True)
    parser.add_argument("--source", required=True, type=Path, help="the output of generate.py")
    parser.add_argument("--references", required=True, type=Path, help="its object file")
    parser.add_argument("--tables", type=Path, help="tables.cpp's object file, in a static build")
    parser.add_argument("--plant", nargs="+", type=Path, default=[], help="objects to add to core")
    parser.add_argument("--libraries", required=True, nargs="+", type=Path, help="in link order")
    options = parser.parse_args()

    *upper, core = options.libraries
    libraries = [read(options.nm, file.name, [file]) for file in upper]
    libraries.append(read(options.nm, core.name, [core, *options.plant]))
    references = read(options.nm, "references", [options.references])

    problems = check_definitions(references, libraries)
    expected = int(options.source.read_text(encoding="utf-8").split()[2])
    if len(ours(references)) != expected:
        problems.append(f"{expected} references gave {len(ours(references))} undefined symbols")
    print(f"{expected} public functions and instantiations")

    if options.tables:
        tables = read(options.nm, "tables", [options.tables])
        print(f"{len(ours(tables))} kernel tables")
        if not ours(tables):
            problems.append("tables.cpp refers to nothing: it must see declarations only")
        problems += check_definitions(tables, libraries) + check_layers(libraries)
    else:
        problems += check_exports(libraries)

    for problem in problems:
        print(f"error: {problem}")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
