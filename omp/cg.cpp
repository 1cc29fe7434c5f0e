#include "core/kernels/cg.hpp"

#include "omp/column.hpp"

namespace rowan::detail {
namespace omp {

template <class N>
inline constexpr bool is_vectorised<cg::Direction<N>> = true;
template <class N>
inline constexpr bool is_vectorised<cg::Alpha<N>> = true;
template <class N>
inline constexpr bool is_vectorised<cg::Update<N>> = true;

template <class N>
inline constexpr auto product_input<cg::Direction<N>> = &cg::Direction<N>::p;

}  // namespace omp

template struct FamilyTable<omp::Context, CgKernels>;

}  // namespace rowan::detail
