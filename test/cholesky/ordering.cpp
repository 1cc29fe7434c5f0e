// The orderings, seen through the matrix that `Reordered` hands on and the size of the factor.
#include <set>

#include "test/cholesky/cases.hpp"

namespace rowan::test::definite {
namespace {

std::vector<Ordering> built_in_orderings() {
  std::vector<Ordering> all{Ordering::automatic, Ordering::natural, Ordering::rcm,
                            Ordering::nested_dissection};
#if defined(ROWAN_TEST_AMD)
  all.push_back(Ordering::amd);
#endif
  return all;
}

/// Each vertex's place in the order. The matrix stores one triangle only.
std::vector<Size> places_by(Ordering ordering, const Shape& shape) {
  Entries<double> a{shape.vertices, shape.vertices};
  for (Size v = 0; v < a.rows; ++v) a.list.push_back({v, v, double(v + 1)});
  for (const auto& edge : shape.edges) a.list.push_back({edge.first, edge.second, -1});
  std::vector<Size> places(std::size_t(a.rows), -1);
  const Method spy = custom<double>("spy", [&](const LinOp<double>& reordered) {
    Size place = 0;
    for (const double value : reordered.as<Csr<double>>().value().values().to_vector()) {
      if (value > 0) places.at(std::size_t(value) - 1) = place++;
    }
    return reordered;
  });
  Reordered{.method = spy, .ordering = ordering}.setup(a.on(reference()));
  return places;
}

/// The entries of each column of L, by eliminating one vertex after the other.
std::vector<Size> column_counts(const Shape& shape, const std::vector<Size>& places) {
  std::vector<std::set<Size>> later(places.size());
  for (const auto& [v, w] : shape.edges) {
    later[(std::min)(places[v], places[w])].insert((std::max)(places[v], places[w]));
  }
  std::vector<Size> counts;
  counts.reserve(later.size());
  for (const std::set<Size>& rows : later) {
    counts.push_back(std::ssize(rows) + 1);
    if (!rows.empty()) later[*rows.begin()].insert(std::next(rows.begin()), rows.end());
  }
  return counts;
}

std::string description_by(Ordering ordering, const Shape& shape) {
  return Cholesky{.ordering = ordering}
      .setup(matrix_on(shape, false).on(reference()))
      .description();
}

Size fill_by(Ordering ordering, const Shape& shape) {
  return figure_before("entries in L", description_by(ordering, shape));
}

TEST(Ordering, IsAPermutationWhoseFactorIsCountedExactly) {
  for (const Shape& shape :
       {Shape{"one", 1}, Shape{"no edges", 9}, clique(2), clique(12), star(150), grid(7, 6, 3),
        random_graph(90, 60, 1), random_graph(90, 300, 2)}) {
    for (const Ordering ordering : built_in_orderings()) {
      SCOPED_TRACE(testing::Message() << shape.name << ", ordering " << int(ordering));
      const std::vector<Size> places = places_by(ordering, shape);
      ASSERT_EQ(std::count(places.begin(), places.end(), -1), 0);
      EXPECT_EQ(places_by(ordering, shape), places);
      Size entries = 0, multiplications = 0;
      for (const Size count : column_counts(shape, places)) {
        entries += count;
        multiplications += count * (count - 1) / 2;
      }
      const std::string description = description_by(ordering, shape);
      EXPECT_EQ(figure_before("entries in L", description), entries);
      EXPECT_EQ(figure_before("multiplications", description), multiplications);
    }
  }
}

TEST(Ordering, RcmFindsTheNarrowBand) {
  for (const Size width : {1, 6}) {
    const Shape shape = shuffled(grid(width, 50, 1));
    const std::vector<Size> places = places_by(Ordering::rcm, shape);
    Size band = 0;
    for (const auto& [v, w] : shape.edges) band = (std::max)(band, std::abs(places[v] - places[w]));
    EXPECT_LE(band, width == 1 ? 1 : width + 1);
  }
}

TEST(Ordering, FillsLessThanABandAndPutsAHubLast) {
  const Shape plane = shuffled(grid(40, 40, 1)), hub = shuffled(star(200));
  const Size band = fill_by(Ordering::rcm, plane);
  for (const Ordering ordering : built_in_orderings()) {
    if (ordering == Ordering::natural) continue;
    EXPECT_EQ(fill_by(ordering, hub), 2 * hub.vertices - 1) << int(ordering);
    if (ordering == Ordering::rcm) continue;
    EXPECT_LT(fill_by(ordering, plane), band * 2 / 3) << int(ordering);
  }
}

TEST(Ordering, DissectsASolidOnItsOwn) {
  const std::string description = description_by(Ordering::automatic, grid(16, 16, 16));
  EXPECT_NE(description.find("ordering: nested dissection"), std::string::npos) << description;
  EXPECT_LT(figure_before("entries in L", description), 250000);
}

TEST(Ordering, SaysWhatTheBuildHas) {
  const Shape shape = grid(5, 5, 1);
#if defined(ROWAN_TEST_AMD)
  EXPECT_NE(description_by(Ordering::automatic, shape).find("ordering: amd"), std::string::npos);
#else
  EXPECT_TRUE(throws<UnsupportedError>([&] { description_by(Ordering::amd, shape); }, {"AMD"}));
#endif
  const std::size_t levels = description_by(Ordering::nested_dissection, shape).find("by levels");
#if defined(ROWAN_TEST_METIS)
  EXPECT_EQ(levels, std::string::npos);
#else
  EXPECT_NE(levels, std::string::npos);
#endif
}

}  // namespace
}  // namespace rowan::test::definite
