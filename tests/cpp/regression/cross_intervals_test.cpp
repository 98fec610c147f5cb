#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "coverset/base/error.h"
#include "coverset/base/random.h"
#include "coverset/regression/cross_conformal.h"

namespace coverset {
namespace {

using Numbers = std::vector<double>;

TEST(CrossConformal, SelectsWhatSortingDoes) {
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto draw = [&] { return trial % 2 == 0 ? random.uniform() : 0.1 * random.below(4); };
    Numbers residuals;
    Numbers predictions(1 + random.below(6));
    Numbers sums;
    std::vector<std::int32_t> starts{0};
    for (double& prediction : predictions) {
      // A huge prediction rounds many different residuals to one sum.
      prediction = draw() + (random.below(4) == 0 ? 1e15 : 0);
      for (std::size_t left = random.below(80); left > 0; --left) {
        residuals.push_back(draw());
        sums.push_back(prediction + residuals.back());
      }
      std::sort(residuals.begin() + starts.back(), residuals.end());
      starts.push_back(residuals.size());
    }
    std::ranges::sort(sums);
    sums.push_back(kInfinity);
    double lower = 0;
    double upper = 0;
    std::uint8_t empty = 0;
    const Matrix<const double> row{predictions.data(), 1, predictions.size()};
    crossConformalIntervals({residuals, starts, {}, 1}, {row, row}, 0.2, {},
                            {{&lower, 1}, {&upper, 1}, {&empty, 1}});
    ASSERT_EQ(upper, sums[conformalRank(residuals.size(), {0.2}) - 1]);
  }
}

}  // namespace
}  // namespace coverset
