#include <cmath>
#include <numbers>

#include "coverset/sets/score_conformal.h"
#include "support.h"

namespace coverset::testing {
namespace {

// Its threshold is 1.
ScoreConformal unitModel() { return ScoreConformal::calibrate(Doubles{1}, {0.5}); }

TEST(Regions, CutAndMergeTheirPieces) {
  Regions sets{{0, 10}};
  sets.add({-5, 1});
  sets.add({1, 2}, true);
  sets.add({8, 12}, true);
  sets.endRow();
  sets.add({11, 12});
  sets.endRow();
  sets.add({3, 4});
  sets.endRow();
  EXPECT_EQ(sets.ends, (Doubles{0, 2, 8, 10, 3, 4}));
  EXPECT_EQ(sets.sizes(), (Doubles{4, 0, 1}));
  EXPECT_FALSE(sets.contains(0, 2));
  EXPECT_TRUE(sets.contains(0, 10));
  EXPECT_FALSE(sets.contains(1, 3));
  EXPECT_TRUE(sets.contains(2, 4));
  EXPECT_EQ(sets.hull().upper, (Doubles{10, 0, 4}));
  EXPECT_EQ(sets.hull().empty, (std::vector<std::uint8_t>{0, 1, 0}));
}

TEST(RegionSearch, FindsEveryPieceOfEachRowAndRoundsOutward) {
  const auto twoDips = [](double y, std::size_t row) { return std::abs(std::abs(y - row) - 3); };
  const Regions sets = unitModel().predictRegions(2, twoDips, {{-10, 10}});
  const Doubles ends{-4, -2, 2, 4, -3, -1, 3, 5};
  ASSERT_EQ(sets.ends.size(), ends.size());
  for (std::size_t k = 0; k < ends.size(); ++k) {
    EXPECT_NEAR(sets.ends[k], ends[k], 1e-5);
    EXPECT_TRUE(sets.contains(k / 4, ends[k]));
  }
  EXPECT_EQ(unitModel().predictRegions(1, twoDips, {{-10, 10}}, {0, 7}, {.alpha = 0.1}).ends,
            (Doubles{0, 7}));
}

TEST(RegionSearch, RefusesNaNOnlyInsideTheWindow) {
  const auto root = [](double y, std::size_t) { return y < 0 ? NAN : std::sqrt(y); };
  const auto search = [&](LineSearchOptions options) {
    return unitModel().predictRegions(1, root, options);
  };
  EXPECT_NEAR(search({{0, 4}}).sizes()[0], 1, 1e-5);
  EXPECT_EQ(refusal([&] { return search({{-1, 4}}); }),
            "score, row 0: must give a number inside the window, got nan");
  EXPECT_EQ(refusal([&] { return search({}); }),
            "search: must have a finite width above 0, got inf");
  EXPECT_EQ(refusal([&] { return search({{0, 4}, 1}); }),
            "gridSize: must be from 2 to 1000000, got 1");
}

TEST(PolygonSearch, DrawsARingWithItsHole) {
  const auto ring = [](double x, double y, std::size_t) { return std::abs(std::hypot(x, y) - 3); };
  const Polygons sets = unitModel().predictPolygons(1, ring, {{-5, 5}, {-5, 5}});
  const Contours& outline = sets.outlines[0];
  EXPECT_NEAR(outline.area, 12 * std::numbers::pi, 0.1);
  ASSERT_EQ(outline.rings.size(), 4U);
  EXPECT_EQ(outline.rings[1], 0);
  EXPECT_EQ(outline.rings[3], 1);
  EXPECT_FALSE(sets.contains(0, 0, 0, ring(0, 0, 0)));
}

TEST(PolygonSearch, RefusesNaNOnlyInsideTheWindow) {
  const auto disc = [](double x, double y, std::size_t) { return x > 3 ? NAN : x * x + y * y; };
  const auto search = [&](Range x) { return unitModel().predictPolygons(1, disc, {x, {-2, 2}}); };
  EXPECT_NEAR(search({-2, 2}).outlines[0].area, std::numbers::pi, 0.01);
  EXPECT_EQ(refusal([&] { return search({-2, 4}); }),
            "score, row 0: must give a number inside the window, got nan");
}

TEST(Contours, CrossEachEdgeWhereTheScoreMeetsTheThreshold) {
  // Only the middle point is inside, so the set is a diamond with diagonals of 1.
  const Doubles scores{2, 2, 2, 2, 0, 2, 2, 2, 2};
  const Contours diamond = traceContours(Grid::even({0, 2}, {0, 2}, 3), scores, 1);
  EXPECT_NEAR(diamond.area, 0.5, 1e-12);
  EXPECT_EQ(diamond.rings, (Ints{5, 0}));
}

}  // namespace
}  // namespace coverset::testing
