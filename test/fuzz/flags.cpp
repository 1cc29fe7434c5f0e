// Any value of a flag is a number in its range or an ArgumentError.
#include <cmath>
#include <cstdint>
#include <string>

#include "rowan/error.hpp"
#include "test/fuzz/promise.hpp"
#include "tools/parse.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  const auto check = [&](auto parse, double least) {
    try {
      const auto number = static_cast<double>(parse(text));
      expect(std::isfinite(number) && number >= least, "a flag's number is in its range");
    } catch (const rowan::ArgumentError& error) {
      expect(*error.what() != 0, "an error names its cause");
    }
  };
  check(rowan::cli::parse_count, 0);
  check(rowan::cli::parse_tolerance, 0);
  check(rowan::cli::parse_bytes, 1);
  return 0;
}
