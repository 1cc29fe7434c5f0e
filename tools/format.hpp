// Text for people. It is ASCII, which every terminal shows alike.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "rowan/types.hpp"

namespace rowan::cli {

/// "1,234,567".
std::string grouped(Size count);

/// "1 row", "2,000 rows".
std::string counted(Size count, const std::string& noun);

/// "1,000 x 20".
std::string shape(Size rows, Size cols);

/// As printf's %g.
std::string significant(double value, int digits);

/// "8.12e-09".
std::string scientific(double value);

/// "3.1 ms", "12.40 s".
std::string duration(double seconds);

/// "1.5 GiB".
std::string byte_size(double bytes);

/// "a, b or c".
std::string alternatives(const std::vector<std::string>& words);

/// One line of a report, with the texts of all lines aligned.
void print_line(std::ostream& out, const std::string& label, const std::string& text);

}  // namespace rowan::cli
