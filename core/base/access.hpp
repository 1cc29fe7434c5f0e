// The library's way in to the private parts of its handles.
#pragma once

#include <utility>

#include "rowan/types.hpp"

namespace rowan::detail {

struct Access {
  template <class Handle, class... Args>
  static Handle make(Args&&... args) {
    return Handle(std::forward<Args>(args)...);
  }

  template <class Handle>
  static const auto& impl(const Handle& handle) {
    return handle.impl_;
  }

  template <class Array>
  static const auto& owner(const Array& array) {
    return array.owner_;
  }

  template <class Dense>
  static const auto& storage(const Dense& dense) {
    return dense.storage_;
  }

  template <class Result, class Status>
  static void set_figures(Result& result, Status status, Size iterations, double residual,
                          double relative_residual) {
    result.status_ = status;
    result.iterations_ = iterations;
    result.residual_ = residual;
    result.relative_residual_ = relative_residual;
  }

  template <class Result, class Columns>
  static void set_columns(Result& result, Size cols, Columns columns) {
    result.cols_ = cols;
    for (const auto& column : columns) {
      if (column.iterations_ > result.iterations_) result.iterations_ = column.iterations_;
    }
    result.columns_ = std::move(columns);
  }
};

}  // namespace rowan::detail
