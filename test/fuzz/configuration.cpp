// Any text is a tree of methods or an ArgumentError, and a tree survives being written and read.
#include <cstdint>
#include <string>

#include "rowan/config.hpp"
#include "rowan/error.hpp"
#include "test/fuzz/promise.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  rowan::Method method;
  try {
    method = rowan::from_json(std::string(data, data + size));
  } catch (const rowan::ArgumentError&) {
    return 0;
  }
  const std::string written = to_json(method);
  expect(to_json(rowan::from_json(written)) == written, "a configuration reads back as it is");
  return 0;
}
