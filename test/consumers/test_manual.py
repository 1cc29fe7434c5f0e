"""The manual's samples, against the installed package, and its links."""

import re
from pathlib import Path

import pytest
from harness import ROOT, code_blocks, needs_mpi, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PRELUDE = Path(__file__).parent / "samples.hpp"
# These need more than the package does, and have tests of their own.
APART = ("architecture", "eigen", "mpi")


def is_program(block: str) -> bool:
    return "int main(" in block


def fragments(page: Path) -> str:
    """Each becomes the body of a function, and an error names its place in the page."""
    text = page.read_text()
    bodies = [
        f'void sample_{k}() {{\n#line {text[: text.index(block)].count(chr(10)) + 1} "{page}"\n'
        f"{block}}}\n"
        for k, block in enumerate(code_blocks(page, "cpp"))
        if not is_program(block)
    ]
    return f"namespace page_{page.stem.replace('-', '_')} {{\n{''.join(bodies)}}}\n"


def check(source: str, compiler: str, prefix: Path, folder: Path, fails: bool = False) -> str:
    (folder / "samples.cpp").write_text(source)
    line = f"{compiler} -std=c++20 -fsyntax-only -Werror -I{prefix}/include samples.cpp"
    return run("bash", "-c", line, cwd=folder, fails=fails)


def test_the_fragments_compile(prefix: Path, tmp_path: Path) -> None:
    source = "".join(fragments(page) for page in PAGES if page.stem not in APART)
    assert source.count("void sample_") > 40
    check(f'#include "{PRELUDE}"\n{source}', "g++", prefix, tmp_path)


def test_a_wrong_fragment_is_found(prefix: Path, tmp_path: Path) -> None:
    page = tmp_path / "wrong.md"
    page.write_text("# Wrong\n\n```cpp\nA.multiply(x, y);\n```\n")
    source = f'#include "{PRELUDE}"\n{fragments(page)}'
    assert "wrong.md:4:" in check(source, "g++", prefix, tmp_path, fails=True)


@pytest.mark.parametrize(
    ("name", "compiler"),
    [
        ("eigen", "g++ $(pkg-config --cflags eigen3)"),
        pytest.param("mpi", "mpicxx", marks=needs_mpi),
    ],
)
def test_the_fragments_of_an_extra_header(
    name: str, compiler: str, prefix: Path, tmp_path: Path
) -> None:
    source = fragments(ROOT / f"docs/{name}.md")
    assert "void sample_" in source
    check(
        f'#include <rowan/{name}.hpp>\n#include "{PRELUDE}"\n{source}', compiler, prefix, tmp_path
    )


def test_the_architecture_quotes_the_sources() -> None:
    [quote] = code_blocks(ROOT / "docs/architecture.md", "cpp")
    assert quote in (ROOT / "omp/csr.cpp").read_text()


@pytest.mark.parametrize(
    ("name", "block"),
    [
        pytest.param(f"main.{language}", block, id=page.stem)
        for page in PAGES[1:]
        for language in ("cpp", "c")
        for block in code_blocks(page, language)
        if is_program(block)
    ],
)
def test_a_whole_program_runs(name: str, block: str, prefix: Path, tmp_path: Path) -> None:
    (tmp_path / name).write_text(block)
    compiler = "gcc -std=c99" if name == "main.c" else "g++ -std=c++20"
    line = f"{compiler} -Wall -Werror {name} $(pkg-config --cflags --libs rowan) && ./a.out"
    run("bash", "-c", line, cwd=tmp_path, env={"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"})


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)$", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_links_lead_somewhere() -> None:
    broken = []
    for page in PAGES:
        prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.DOTALL)
        for file, anchor in re.findall(r"\]\((?!http)([^#)]*)#?([^)]*)\)", prose):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert not broken
