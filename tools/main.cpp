#include <cstdio>
#include <iostream>
#include <string>
#include <vector>

#include "tools/command.hpp"

#ifdef _WIN32

#include <io.h>
#include <windows.h>

namespace {

std::string to_utf8(const wchar_t* text) {
  const int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, nullptr, 0, nullptr, nullptr);
  std::string result(static_cast<std::size_t>(size), '\0');
  WideCharToMultiByte(CP_UTF8, 0, text, -1, result.data(), size, nullptr, nullptr);
  if (!result.empty()) result.pop_back();
  return result;
}

/// main's own arguments are in the local code page, which cannot spell every path.
std::vector<std::string> arguments(int /*argc*/, char** /*argv*/) {
  int count = 0;
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> result;
  for (int k = 1; k < count; ++k) result.push_back(to_utf8(wide[k]));
  LocalFree(wide);
  return result;
}

bool err_is_terminal() { return _isatty(_fileno(stderr)) != 0; }

}  // namespace

#else

#include <unistd.h>

namespace {

std::vector<std::string> arguments(int argc, char** argv) {
  return {argv + (argc > 0 ? 1 : 0), argv + argc};
}

bool err_is_terminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace

#endif

int main(int argc, char** argv) {
  return rowan::cli::run(arguments(argc, argv), std::cout, std::cerr, err_is_terminal());
}
