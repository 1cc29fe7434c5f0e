#include "mpi/failure.hpp"

#include <new>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/base/message.hpp"
#include "rowan/error.hpp"

namespace rowan::detail::distributed {
namespace {

/// A kind is a position in this list. The base class comes last.
template <class... E>
struct Kinds {
  static int of(const std::exception& error) {
    int kind = 0;
    const bool found = (... || (dynamic_cast<const E*>(&error) != nullptr || ++kind < 0));
    return found ? kind : Failure::foreign;
  }

  static void raise(const Failure& failure, const std::string& origin) {
    int kind = 0;
    (raise_if<E>(kind++ == failure.kind, failure, origin), ...);
  }

  template <class Thrown>
  static void raise_if(bool matches, const Failure& failure, const std::string& origin) {
    if (!matches) return;
    if constexpr (std::is_same_v<Thrown, FileError>) {
      const std::string text = failure.text.data(), line = message(":", failure.place, ": ");
      const std::size_t at = failure.place > 0 ? text.find(line) : text.npos;
      if (at == text.npos) throw FileError(origin, 0, text);
      throw FileError(message(origin, ": ", text.substr(0, at)), failure.place,
                      text.substr(at + line.size()));
    } else if constexpr (std::is_same_v<Thrown, NumericalError>) {
      throw NumericalError(message(origin, ": ", failure.text.data()), failure.place);
    } else {
      throw Thrown(message(origin, ": ", failure.text.data()));
    }
  }
};

using Errors =
    Kinds<AllocationError, ArgumentError, DimensionError, MemorySpaceError, OverflowError,
          UnsupportedError, DeviceError, NumericalError, FileError, Error>;
constexpr int allocation_error = 0;

}  // namespace

Failure Failure::of(const std::exception_ptr& exception) noexcept {
  Failure failure;
  const auto say = [&](std::string_view words) {
    words.copy(failure.text.data(), failure.text.size() - 1);
  };
  try {
    std::rethrow_exception(exception);
  } catch (const std::bad_alloc&) {
    failure.kind = allocation_error;
    say("out of host memory");
  } catch (const std::exception& error) {
    failure.kind = Errors::of(error);
    if (const auto* numerical = dynamic_cast<const NumericalError*>(&error)) {
      failure.place = numerical->row();
    }
    if (const auto* file = dynamic_cast<const FileError*>(&error)) failure.place = file->line();
    say(error.what());
  } catch (...) {
    say("an exception of an unknown type");
  }
  return failure;
}

void Failure::raise(int origin) const {
  const std::string rank = message("rank ", origin);
  Errors::raise(*this, rank);
  throw Error(message(rank, ": ", text.data()));
}

}  // namespace rowan::detail::distributed
