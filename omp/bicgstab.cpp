#include "core/kernels/bicgstab.hpp"

#include "omp/column.hpp"

namespace rowan::detail {
namespace omp {

template <class N>
inline constexpr bool is_vectorised<bicgstab::Direction<N>> = true;
template <class N>
inline constexpr bool is_vectorised<bicgstab::Alpha<N>> = true;
template <class N>
inline constexpr bool is_vectorised<bicgstab::HalfUpdate<N>> = true;
template <class N>
inline constexpr bool is_vectorised<bicgstab::Measure<N>> = true;

template <class N>
inline constexpr auto product_input<bicgstab::Direction<N>> = &bicgstab::Direction<N>::p;
template <class N>
inline constexpr auto product_input<bicgstab::HalfUpdate<N>> = &bicgstab::HalfUpdate<N>::z;

}  // namespace omp

template struct FamilyTable<omp::Context, BicgstabKernels>;

}  // namespace rowan::detail
