"""The link check covers whatever a public header declares, or stops and says what it cannot."""

import subprocess
from pathlib import Path

import pytest
from declarations import DeclarationError, parse, undefined
from generate import PROLOGUE, combinations, reference

CLANG = "clang++-19"
HEADER = """
#define API __attribute__((visibility("default")))
namespace std { template <class T> struct complex {}; using int32_t = int; using int64_t = long; }
namespace std { template <class T> using remove_reference_t = __remove_reference_t(T); }
void* operator new(decltype(sizeof 0), void*);
"""


def symbols(declarations: str, folder: Path) -> list[str]:
    """What the generated file asks the linker for."""
    source = f"{HEADER}namespace rowan {{ {declarations} }}"
    found = undefined(parse(CLANG, source, []))
    pairs = [(each, types) for each in found for types in combinations(each, [])]
    source += PROLOGUE + "".join(reference(*pair, n) for n, pair in enumerate(pairs))
    command = [CLANG, "-std=c++20", "-xc++", "-c", "-", "-o", str(folder / "a.o")]
    subprocess.run(command, input=source, text=True, check=True)
    names = subprocess.check_output(["nm", "-uC", folder / "a.o"], text=True).splitlines()
    return [name.split(" U ")[1] for name in names if "rowan" in name]


@pytest.mark.parametrize(
    ("declarations", "count", "example"),
    [
        ("API void f(int); API void f(char); inline void g() {}", 2, "rowan::f(char)"),
        ("template <class V, class I> API V f(I*);", 8, "float rowan::f<float, long>(long*)"),
        ("template <class V> class A { API static void f(V); };", 4, "rowan::A<float>::f(float)"),
        ("struct A { API A(const int&); API ~A(); };", 2, "rowan::A::~A()"),
        ("struct A { enum E {}; struct B { API E f() const; }; };", 1, "rowan::A::B::f() const"),
        ("struct A { API operator int() const; };", 1, "rowan::A::operator int() const"),
        (
            "template <class V> struct A; template <class V> struct A<const V> { API A f(); };",
            4,
            "rowan::A<double const>::f()",
        ),
        (
            "template <class V> struct A { using T = V; template <class I> API void f(T, I); };",
            8,
            "void rowan::A<double>::f<int>(double, int)",
        ),
    ],
)
def test_declaration_is_covered(
    declarations: str, count: int, example: str, tmp_path: Path
) -> None:
    names = symbols(declarations, tmp_path)
    assert len(names) == count
    assert example in names


def test_a_function_that_is_neither_defined_nor_exported_is_named(tmp_path: Path) -> None:
    with pytest.raises(DeclarationError, match="rowan::forgotten .*ROWAN_API"):
        symbols("void forgotten();", tmp_path)


def test_a_template_parameter_of_unknown_types_is_named(tmp_path: Path) -> None:
    with pytest.raises(DeclarationError, match="rowan::f .*Novel"):
        symbols("template <class Novel> API void f(Novel);", tmp_path)
