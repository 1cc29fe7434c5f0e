// Builds the text of an error.
#pragma once

#include <string>
#include <string_view>

#include "rowan/types.hpp"

namespace rowan::detail {

struct Shape {
  Size rows;
  Size cols;
};

/// The shape of a matrix, vector or operator, which prints as "3 x 4".
template <class T>
Shape shape_of(const T& operand) {
  return {operand.rows(), operand.cols()};
}

inline void append(std::string& text, std::string_view part) { text += part; }

template <std::integral T>
void append(std::string& text, T part) {
  text += std::to_string(part);
}

inline void append(std::string& text, Shape part) {
  text += std::to_string(part.rows) + " x " + std::to_string(part.cols);
}

/// Joins strings, integers and shapes.
template <class... Parts>
std::string message(const Parts&... parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

}  // namespace rowan::detail
