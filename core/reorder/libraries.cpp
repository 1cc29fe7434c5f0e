// ROWAN_AMD_NAME and ROWAN_METIS_NAME are defined if the build has the library. With its _FOLDER it
// is loaded on first use, and without it is linked.
#include "core/reorder/libraries.hpp"

#include <array>
#include <cstddef>
#include <mutex>

#include "core/base/shared_library.hpp"
#include "rowan/error.hpp"

#if defined(ROWAN_AMD_NAME)
#include <amd.h>
#endif
#if defined(ROWAN_METIS_NAME)
#include <metis.h>
#endif

namespace rowan::detail {

std::optional<MinimumDegree> order_by_amd([[maybe_unused]] const Graph& graph) {
#if defined(ROWAN_AMD_NAME)
  decltype(&amd_order) order = nullptr;
#if defined(ROWAN_AMD_FOLDER)
  static const SharedLibrary library(ROWAN_AMD_FOLDER, ROWAN_AMD_NAME);
  if (!library.find("amd_order", order)) return std::nullopt;
#else
  order = &amd_order;
#endif
  // It refuses null pointers, even to no elements.
  std::vector<std::int32_t> vertices(graph.offsets.size());
  const std::int32_t* neighbours =
      graph.neighbours.empty() ? graph.offsets.data() : graph.neighbours.data();
  std::array<double, AMD_INFO> info{};
  if (order(graph.vertices(), graph.offsets.data(), neighbours, vertices.data(), nullptr,
            info.data()) < AMD_OK) {
    throw AllocationError("ordering: AMD ran out of memory");
  }
  vertices.pop_back();
  return MinimumDegree{std::move(vertices), info[AMD_NMULTSUBS_LDL]};
#else
  return std::nullopt;
#endif
}

std::optional<std::vector<std::int32_t>> order_by_metis([[maybe_unused]] const Graph& graph) {
#if defined(ROWAN_METIS_NAME)
  decltype(&METIS_NodeND) order = nullptr;
#if defined(ROWAN_METIS_FOLDER)
  static const SharedLibrary library(ROWAN_METIS_FOLDER, ROWAN_METIS_NAME);
  if (!library.find("METIS_NodeND", order)) return std::nullopt;
#else
  order = &METIS_NodeND;
#endif
  // It divides by zero on a graph without edges.
  if (graph.neighbours.empty()) return std::nullopt;
  idx_t count = graph.vertices();
  std::vector<idx_t> offsets(graph.offsets.begin(), graph.offsets.end());
  std::vector<idx_t> neighbours(graph.neighbours.begin(), graph.neighbours.end());
  std::vector<idx_t> vertices(static_cast<std::size_t>(count)), places(vertices.size());
  // It seeds one generator for the whole process, so calls side by side would change each other.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (order(&count, offsets.data(), neighbours.data(), nullptr, nullptr, vertices.data(),
            places.data()) != METIS_OK) {
    throw AllocationError("ordering: METIS ran out of memory");
  }
  std::vector<std::int32_t> result;
  result.reserve(vertices.size());
  for (const idx_t vertex : vertices) result.push_back(static_cast<std::int32_t>(vertex));
  return result;
#else
  return std::nullopt;
#endif
}

}  // namespace rowan::detail
