"""clang-tidy sees every file that has changed."""

from pathlib import Path

import pytest
from tidy import BASE, advance_base, cover, git, unchanged_since_base

A, B, SHARED, PRIVATE = map(Path, ("a.cpp", "b.cpp", "shared.hpp", "private.hpp"))
UNITS = {A: {A, SHARED}, B: {B, SHARED, PRIVATE}}


def test_a_changed_source_file_is_checked() -> None:
    assert cover({A}, UNITS) == [A]


def test_a_changed_header_is_checked_through_a_file_that_includes_it() -> None:
    assert cover({PRIVATE}, UNITS) == [B]
    assert cover({A, PRIVATE}, UNITS) == [A, B]


def test_a_header_is_not_checked_twice() -> None:
    assert cover({A, SHARED}, UNITS) == [A]


@pytest.fixture
def repository(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """A repository in which A and B have passed."""
    monkeypatch.chdir(tmp_path)
    for file in (A, B, Path(".clang-tidy")):
        file.write_text("old")
    BASE.parent.mkdir()
    git("init", "-q")
    git("add", ".")
    git("-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Test")
    assert advance_base()
    assert {A, B} <= unchanged_since_base()


@pytest.mark.usefixtures("repository")
def test_the_base_vouches_for_no_edited_or_new_file() -> None:
    A.write_text("new")
    SHARED.write_text("new")
    assert unchanged_since_base() & {A, B, SHARED} == {B}
    assert not advance_base()


@pytest.mark.usefixtures("repository")
@pytest.mark.parametrize("file", [BASE, Path(".clang-tidy")])
def test_an_unknown_base_or_new_settings_vouch_for_nothing(file: Path) -> None:
    file.write_text("0" * 40)
    assert unchanged_since_base() == set()
