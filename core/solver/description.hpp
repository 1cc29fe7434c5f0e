// What a method that is set up says about itself.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "rowan/solver.hpp"

namespace rowan::detail {

class Described;

struct Description {
  /// What set-up found, a short phrase each, such as "1204 entries in L and U".
  std::vector<std::string> facts;
  /// The methods that it holds, each under its role. Null ones are left out.
  std::vector<std::pair<std::string, const Described*>> parts;
};

class Described {
 public:
  Described() = default;
  virtual ~Described() = default;
  Described(const Described&) = delete;
  Described& operator=(const Described&) = delete;

  /// Its name and options are known already.
  virtual Description describe() const { return {}; }

  /// The options that would set it up again.
  virtual Method method() const { return method_; }
  void set_method(Method method) { method_ = std::move(method); }

 private:
  Method method_;
};

/// The whole tree, a line for each method and each fact.
std::string description_of(const Described& root);

}  // namespace rowan::detail
