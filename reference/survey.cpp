#include "core/kernels/survey.hpp"

#include "reference/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<reference::Context, SurveyKernels>;

}  // namespace rowan::detail
