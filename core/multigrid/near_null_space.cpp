#include "core/multigrid/near_null_space.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <vector>

#include "core/base/instantiate.hpp"
#include "core/kernels/interpolation.hpp"
#include "core/solver/vectors.hpp"

namespace rowan::detail::amg {
namespace {

/// Scaled to entries of about 1 at most, so that any type holds them. Coordinates are taken from
/// the first node, since digits that they all share would be lost, and are scaled alike.
template <class V>
Array<V> upload(const Executor& exec, const VectorsData& data, bool are_coordinates,
                const std::string& name) {
  const auto cols = static_cast<std::size_t>(data.cols);
  const auto entry = [&](std::size_t k) {
    return are_coordinates ? data.values[k] - data.values[k % cols] : data.values[k];
  };
  std::vector<double> largest(are_coordinates ? 1 : cols);
  for (std::size_t k = 0; k < data.values.size(); ++k) {
    const std::complex<double> value = entry(k);
    const double size = std::fabs(value.real()) + std::fabs(value.imag());
    const bool is_finite = std::isfinite(size);
    if (!is_finite || (value.imag() != 0 && (are_coordinates || !is_complex<V>))) {
      throw ArgumentError(message(name, ": row ", k / cols, " (counted from 0) is ",
                                  is_finite ? "complex, but must be real" : "not finite"));
    }
    double& bound = largest[k % largest.size()];
    bound = size > bound ? size : bound;
  }
  if (const auto zero = std::find(largest.begin(), largest.end(), 0.0);
      zero != largest.end() && !are_coordinates && data.rows > 0) {
    throw ArgumentError(message(name, ": column ", zero - largest.begin(),
                                " (counted from 0) is zero; leave it out"));
  }
  std::vector<V> values(data.values.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    const double bound = largest[k % largest.size()];
    const std::complex<double> value = bound > 0 ? entry(k) / bound : 0;
    if constexpr (is_complex<V>) {
      values[k] = V(value);
    } else {
      values[k] = static_cast<V>(value.real());
    }
  }
  return Array<V>::from_host(exec, values);
}

}  // namespace

template <class V>
Modes<V> finest_modes(const Executor& exec, Size rows, const Plan& plan) {
  const Int block = plan.block;
  if (const VectorsData* given = data_of(plan.options.near_null_space)) {
    return {block, static_cast<Int>(given->cols),
            upload<V>(exec, *given, false, plan.path + ".near_null_space")};
  }
  if (block == 1) return {};
  std::optional<Array<V>> coordinates;
  if (const VectorsData* given = data_of(plan.options.coordinates)) {
    coordinates = upload<V>(exec, *given, true, plan.path + ".coordinates");
  }
  const Int width = coordinates ? block * (block + 1) / 2 : block;
  const auto vectors = Array<V>::uninitialized(exec, rows * width);
  map(exec, rows, width,
      RigidBodies<Plain<V>>{
          block, coordinates ? plain(coordinates->data()) : nullptr, {plain(vectors.data())}});
  return {block, width, vectors};
}

#define ROWAN_INSTANTIATE(V) template Modes<V> finest_modes<V>(const Executor&, Size, const Plan&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::amg
