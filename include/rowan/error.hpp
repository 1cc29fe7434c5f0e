// The exceptions that Rowan throws.
#pragma once

#include <stdexcept>
#include <string>

#include "rowan/types.hpp"

namespace rowan {

/// The base of every exception of Rowan's. `what()` names the operation and the cause.
class ROWAN_VISIBLE Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An argument is invalid: a null pointer, an index out of range, an unknown name.
class ROWAN_VISIBLE ArgumentError : public Error {
 public:
  using Error::Error;
};

/// The operands' sizes do not fit together.
class ROWAN_VISIBLE DimensionError : public Error {
 public:
  using Error::Error;
};

/// An operand lies in memory that the executor cannot use.
class ROWAN_VISIBLE MemorySpaceError : public Error {
 public:
  using Error::Error;
};

/// A size or a value does not fit the type that was chosen for it.
class ROWAN_VISIBLE OverflowError : public Error {
 public:
  using Error::Error;
};

/// Memory ran out, or a request is above the memory limit.
class ROWAN_VISIBLE AllocationError : public Error {
 public:
  using Error::Error;
};

/// This build, machine, executor or operator does not offer what was asked for.
class ROWAN_VISIBLE UnsupportedError : public Error {
 public:
  using Error::Error;
};

/// There is no device, or its runtime reported a failure.
class ROWAN_VISIBLE DeviceError : public Error {
 public:
  using Error::Error;
};

/// The matrix's values rule a method out, as a zero on the diagonal does for Jacobi.
class ROWAN_VISIBLE NumericalError : public Error {
 public:
  NumericalError(const std::string& message, Size row) : Error(message), row_(row) {}

  /// The row at fault, counted from 0.
  Size row() const { return row_; }

 private:
  Size row_;
};

/// A file cannot be opened, read or written, or its contents are invalid.
class ROWAN_VISIBLE FileError : public Error {
 public:
  /// The message reads "path:line: cause", or "path: cause" where `line` is 0.
  FileError(const std::string& path, Size line, const std::string& cause)
      : Error((line > 0 ? path + ":" + std::to_string(line) : path) + ": " + cause), line_(line) {}

  /// The line at fault, counted from 1; 0 where the fault lies in no line.
  Size line() const { return line_; }

 private:
  Size line_;
};

}  // namespace rowan
