#include "core/kernels/survey.hpp"

#include "cuda/sweep.cuh"

namespace rowan::detail {

template struct FamilyTable<cuda::Context, SurveyKernels>;

}  // namespace rowan::detail
