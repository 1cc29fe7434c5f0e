#include "core/kernels/survey.hpp"

#include "omp/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<omp::Context, SurveyKernels>;

}  // namespace rowan::detail
