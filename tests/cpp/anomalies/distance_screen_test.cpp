#include "coverset/anomalies/distance_screen.h"

#include "coverset/base/random.h"
#include "support.h"

namespace coverset::testing {
namespace {

using Floats = std::vector<float>;

// Whether the screen lets a row through when the limit is this many times its squared distance.
bool passes(const Floats& known, const Floats& row, float times) {
  DistanceScreen screen(DistanceScreen::kBlockRows, row.size());
  float squared = 0;
  for (std::size_t column = 0; column < row.size(); ++column) {
    screen.set(21, column, known[column]);
    squared += (known[column] - row[column]) * (known[column] - row[column]);
  }
  DistanceScreen::Probe probe;
  screen.aim(probe, row);
  screen.narrow(probe, times * squared);
  return (screen.mayBeNear(probe, 0) >> 21 & 1) != 0;
}

TEST(DistanceScreen, KeepsARowAtTheVeryLimit) {
  Random random(1);
  for (const std::size_t columns : {1, 2, 3, 20, 201, 5000}) {
    for (const double spread : {0.0, 1e-6, 1e-3, 1.0, 40.0, 1e15}) {
      for (int trial = 0; trial < 60; ++trial) {
        // Columns that are all alike all round the same way, which is the worst case.
        Floats known(columns, 40 * (random.uniform() - 0.5));
        Floats row(columns, known[0] + spread * (random.uniform() - 0.5));
        for (std::size_t j = 0; trial % 2 == 1 && j < columns; ++j)
          row[j] = known[j] + spread * (random.uniform() - 0.5);
        ASSERT_TRUE(passes(known, row, 1)) << columns << " columns, spread " << spread;
      }
    }
  }
}

TEST(DistanceScreen, KeepsRowsThatRoundApartInEveryColumn) {
  // Some of these close pairs lie on the two sides of a half step.
  for (int i = 0; i < 2000; ++i)
    ASSERT_TRUE(passes(Floats(50, i * 1e-5F), Floats(50, (i + 1) * 1e-5F), 1)) << i;
}

TEST(DistanceScreen, RulesOutARowJustPastTheLimit) {
  for (const std::size_t columns : {1, 20, 201}) {
    EXPECT_FALSE(passes(Floats(columns, 1), Floats(columns, -1), 0.95F));
    EXPECT_FALSE(passes(Floats(columns, 16), Floats(columns, -16), 0.95F));
  }
}

}  // namespace
}  // namespace coverset::testing
