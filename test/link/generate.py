"""Writes a source file that refers to every function that the public headers only declare.

The file sees no definition, so it asks the linker for exactly the names that a user's program
would. A template is referred to once for each combination of types in TYPES.
"""

import argparse
import itertools
import re
import sys
from pathlib import Path

from declarations import Declaration, DeclarationError, descendants, parse, undefined

VALUES = ["float", "double", "std::complex<float>", "std::complex<double>"]
STORAGE = [*VALUES, "rowan::half", "rowan::bfloat16"]

# What a template parameter stands for, by its name.
TYPES = {
    "V": VALUES,
    "S": STORAGE,
    "T": STORAGE,
    "I": ["std::int32_t", "std::int64_t"],
}

# Parameters that do not combine freely, and the headers' own word on which combinations exist.
CONDITIONS = {
    ("S", "I"): "rowan::detail::stores",
    ("T", "I"): "rowan::detail::stores",
    ("T", "S"): "rowan::detail::casts_to",
}

# The formats that can also store 16-bit values, named with a value type.
MIXED_FORMAT = re.compile(r"\b(Csr|Ell|Sell)<V\b")
# The types that refuse 16-bit values when they are compiled.
VALUES_ONLY = re.compile(r"\b(IfValue|Dense|LinOp|Diagonal|Identity|Optimized)<(const )?V\b")

PROLOGUE = """
// An explicit instantiation may name a private member, and its function is always emitted.
template <class Pointer, Pointer function>
struct Reference {
  static Pointer address() { return function; }
};

template <class T>
T&& argument(void* storage) {
  return static_cast<T&&>(*static_cast<std::remove_reference_t<T>*>(storage));
}
"""

Combination = dict[str, str]


def product(names: tuple[str, ...]) -> list[Combination]:
    lists = [TYPES[name] for name in names]
    return [dict(zip(names, types, strict=True)) for types in itertools.product(*lists)]


def conditions() -> list[tuple[Combination, str]]:
    return [
        (combination, f"{condition}<{', '.join(combination.values())}>")
        for names, condition in CONDITIONS.items()
        for combination in product(names)
    ]


def read_headers(
    clang: str, includes: str, flags: list[str]
) -> tuple[list[Declaration], list[Combination]]:
    """The declarations to refer to, and the combinations of types that do not exist."""
    tests = ", ".join(f"c{i} = {test}" for i, (_, test) in enumerate(conditions()))
    *tree, answers = parse(clang, f"{includes}enum class rowan_conditions {{{tests}}};", flags)
    values = [node["value"] for node in descendants(answers) if node.get("kind") == "ConstantExpr"]
    pairs = zip(conditions(), values, strict=True)
    return undefined(tree), [pair[0] for pair, value in pairs if value in ("0", "false")]


def combinations(declaration: Declaration, excluded: list[Combination]) -> list[Combination]:
    for name in declaration.all_parameters:
        if name not in TYPES:
            raise DeclarationError(
                f"{declaration} has the template parameter {name}: "
                "say in TYPES of test/link/generate.py which types it takes"
            )
    # A user's call could make V a 16-bit type, unless another type in the signature forbids that.
    signature = declaration.signature
    guarded = VALUES_ONLY.search(signature)
    if "V" in declaration.parameters and MIXED_FORMAT.search(signature) and not guarded:
        raise DeclarationError(
            f"{declaration} would compile for half and not link: return detail::IfValue"
        )
    return [
        combination
        for combination in product(declaration.all_parameters)
        if not any(bad.items() <= combination.items() for bad in excluded)
    ]


def reference(declaration: Declaration, types: Combination, number: int) -> str:
    scope = declaration.scope
    space = f"{scope.namespace}::link_{number}".lstrip(":")
    lines = [f"using {name} = {spelling};" for name, spelling in types.items()]
    if scope.owner:
        lines.append(f"using Self = {scope.owner};")
        used = set(re.findall(r"(?<!:)\b\w+", declaration.signature))
        members = dict(scope.member_types).items()
        lines += [f"using {name} = {owner}::{name};" for name, owner in members if name in used]

    instantiation = ""
    if declaration.kind == "CXXConstructorDecl":
        arguments = ", ".join(f"::argument<{t}>(storage)" for t in declaration.argument_types)
        lines.append(f"void construct(void* storage) {{ ::new (storage) Self({arguments}); }}")
    elif declaration.kind == "CXXDestructorDecl":
        lines.append("void destroy(Self& object) { object.~Self(); }")
    else:
        member = "Self::" if scope.owner and not declaration.is_static else ""
        lines.append(f"using Signature = {declaration.signature};")
        lines.append(f"using Pointer = Signature {member}*;")
        name = f"{space}::Self" if scope.owner else scope.namespace
        name += f"::{declaration.name}"
        if declaration.parameters:
            name += f"<{', '.join(types[name] for name in declaration.parameters)}>"
        instantiation = f"template struct Reference<{space}::Pointer, &{name}>;\n"
    return f"namespace {space} {{\n" + "\n".join(lines) + f"\n}}\n{instantiation}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clang", required=True)
    parser.add_argument("--include", required=True, action="append", type=Path)
    parser.add_argument("--output", required=True, type=Path)
    parser.add_argument("--absent", nargs="*", default=[], help="functions that are not built")
    parser.add_argument("--only", help="refer to the functions of this name alone")
    parser.add_argument("--headers", nargs="+", required=True, type=Path)
    options = parser.parse_args()

    includes = "".join(f'#include "{header.as_posix()}"\n' for header in options.headers)
    flags = [*(f"-I{folder}" for folder in options.include), "-DROWAN_BUILDING_SHARED", "-w"]
    try:
        declarations, excluded = read_headers(options.clang, includes, flags)
        wanted = [
            (declaration, types)
            for declaration in declarations
            if declaration.name not in options.absent and options.only in (None, declaration.name)
            for types in combinations(declaration, excluded)
        ]
    except DeclarationError as error:
        sys.exit(f"error: {error}")
    if not wanted:
        sys.exit("error: the headers declare nothing to refer to")
    references = [reference(*pair, number) for number, pair in enumerate(wanted)]
    heading = f"// Generated: {len(wanted)} references.\n#include <new>\n{includes}{PROLOGUE}"
    options.output.write_text("\n".join([heading, *references]), encoding="utf-8")


if __name__ == "__main__":
    main()
