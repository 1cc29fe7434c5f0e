// A kernel's name comes from its struct's type information, which is mangled under gcc and clang,
// spelled out with keywords under Microsoft's library, and decorated under libc++ on Windows.
#include <cctype>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/profile/profile.hpp"

#if !defined(_MSC_VER) && __has_include(<cxxabi.h>)
#include <cxxabi.h>
#define ROWAN_HAVE_CXXABI
#endif

namespace rowan::detail {
namespace profile {
namespace {

/// Reads as much of Microsoft's decoration as the kernels' structs use.
class Undecorator {
 public:
  explicit Undecorator(std::string_view text) : rest_(text) {}

  /// Empty for what it does not know.
  std::string run() {
    std::vector<std::string> seen;
    std::string name = type(seen);
    return failed_ ? std::string() : name;
  }

 private:
  bool take(std::string_view prefix) {
    const bool found = rest_.starts_with(prefix);
    if (found) rest_.remove_prefix(prefix.size());
    return found;
  }

  /// Whether a list goes on. Each ends with '@'.
  bool more() {
    failed_ = failed_ || rest_.empty();
    return !failed_ && !take("@");
  }

  /// The next character's value if it is a digit, else -1.
  int digit() {
    if (rest_.empty() || rest_[0] < '0' || rest_[0] > '9') return -1;
    const int value = rest_[0] - '0';
    rest_.remove_prefix(1);
    return value;
  }

  std::string word() {
    std::string text;
    for (; more(); rest_.remove_prefix(1)) text += rest_[0];
    return text;
  }

  std::string number() {
    if (const int value = digit(); value >= 0) return std::to_string(value + 1);
    std::size_t value = 0;
    for (const char nibble : word()) value = 16 * value + static_cast<std::size_t>(nibble - 'A');
    return std::to_string(value);
  }

  /// A digit stands for an earlier name, of which each template's arguments have a list apart.
  std::string scope(std::vector<std::string>& seen) {
    if (const int index = digit(); index >= 0) {
      failed_ = failed_ || index >= std::ssize(seen);
      return failed_ ? std::string() : seen[static_cast<std::size_t>(index)];
    }
    if (!take("?$")) return seen.emplace_back(word());
    std::string name = word();
    std::vector<std::string> own{name};
    for (const char* lead = "<"; more(); lead = ",") name.append(lead).append(type(own));
    return seen.emplace_back(name + ">");
  }

  std::string type(std::vector<std::string>& seen) {
    constexpr std::pair<std::string_view, std::string_view> built_in[] = {
        {"M", "float"},         {"N", "double"},         {"H", "int"},
        {"_J", "__int64"},      {"F", "short"},          {"_N", "bool"},
        {"I", "unsigned int"},  {"X", "void"},           {"C", "signed char"},
        {"E", "unsigned char"}, {"G", "unsigned short"}, {"_K", "unsigned __int64"}};
    for (const auto& [code, name] : built_in) {
      if (take(code)) return std::string(name);
    }
    if (take("$0")) return number();
    if (take("$$CB")) return type(seen);
    failed_ = failed_ || !(take("U") || take("V") || take("W4"));
    std::string name;
    while (more()) name.insert(0, scope(seen) + (name.empty() ? "" : "::"));
    return name;
  }

  std::string_view rest_;
  bool failed_ = false;
};

std::string spelled_out(std::string_view type_name) {
  std::string text(type_name);
  // libc++ leaves out the dot.
  if (const std::size_t first = type_name.find("?A"); first <= 1) {
    std::string name = Undecorator(type_name.substr(first + 2)).run();
    return name.empty() ? text : name;
  }
#if defined(ROWAN_HAVE_CXXABI)
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(text.c_str(), nullptr, nullptr, nullptr), std::free);
  if (name != nullptr) return name.get();
#endif
  return text;
}

/// Replaces `from` wherever it is not a part of a longer word.
void replace_phrase(std::string& text, std::string_view from, std::string_view to) {
  const auto joined = [&](std::size_t right) {
    const auto in_word = [](char c) {
      return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
    };
    return right > 0 && right < text.size() && in_word(text[right - 1]) && in_word(text[right]);
  };
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at)) {
    if (joined(at) || joined(at + from.size())) {
      ++at;
    } else {
      text.replace(at, from.size(), to);
      at += to.size();
    }
  }
}

}  // namespace
}  // namespace profile

std::string kernel_name(std::string_view type_name) {
  constexpr std::pair<std::string_view, std::string_view> rewrites[] = {{"struct ", ""},
                                                                        {"class ", ""},
                                                                        {"enum ", ""},
                                                                        {"rowan::", ""},
                                                                        {"detail::", ""},
                                                                        {" >", ">"},
                                                                        {", ", ","},
                                                                        {",", ", "},
                                                                        {"Complex", "complex"},
                                                                        {"Float16<10>", "half"},
                                                                        {"Float16<7>", "bfloat16"},
                                                                        {"int", "int32"},
                                                                        {"long long", "int64"},
                                                                        {"long", "int64"},
                                                                        {"__int64", "int64"}};
  std::string name = profile::spelled_out(type_name);
  for (const auto& [from, to] : rewrites) profile::replace_phrase(name, from, to);
  // These only say how a body is run.
  for (const std::string_view wrapper :
       {"Map<", "Sweep<", "Jobs<", "structure::EntryRun<int32, ", "structure::EntryRun<int64, "}) {
    if (name.starts_with(wrapper) && name.ends_with('>')) {
      name = name.substr(wrapper.size(), name.size() - wrapper.size() - 1);
    }
  }
  return name;
}

}  // namespace rowan::detail
