#include "core/solver/vectors.hpp"

#include <memory>

#include "core/base/access.hpp"
#include "core/base/instantiate.hpp"

namespace rowan::detail {

template <class V>
Vectors vectors_of(const Dense<const V>& columns) {
  const std::vector<V> values = columns.to_vector();
  return Access::make<Vectors>(std::make_shared<const VectorsData>(
      VectorsData{columns.rows(), columns.cols(), {values.begin(), values.end()}}));
}

#define ROWAN_INSTANTIATE(V) template Vectors vectors_of<V>(const Dense<const V>&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
