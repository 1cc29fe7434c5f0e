// The Harwell-Boeing format and its successor, Rutherford-Boeing: four or five lines of header,
// then column pointers, row indices and values, each in a Fortran format.
#pragma once

#include <memory>
#include <string_view>

#include "core/io/reader.hpp"
#include "core/io/text.hpp"

namespace rowan::detail::harwell_boeing {

/// Whether a text that starts so is of this format. Its first line, the title, may be anything.
bool recognises(std::string_view start);

/// Reads the header. Throws FileError.
std::unique_ptr<MatrixReader> open(TextReader text);

}  // namespace rowan::detail::harwell_boeing
