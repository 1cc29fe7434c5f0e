"""clang-tidy sees every file that has changed."""

from pathlib import Path

from tidy import cover

A, B, SHARED, PRIVATE = map(Path, ("a.cpp", "b.cpp", "shared.hpp", "private.hpp"))
UNITS = {A: {A, SHARED}, B: {B, SHARED, PRIVATE}}


def test_a_changed_source_file_is_checked() -> None:
    assert cover({A}, UNITS) == [A]


def test_a_changed_header_is_checked_through_a_file_that_includes_it() -> None:
    assert cover({PRIVATE}, UNITS) == [B]
    assert cover({A, PRIVATE}, UNITS) == [A, B]


def test_a_header_is_not_checked_twice() -> None:
    assert cover({A, SHARED}, UNITS) == [A]
