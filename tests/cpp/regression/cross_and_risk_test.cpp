#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "coverset/base/error.h"
#include "coverset/base/random.h"
#include "coverset/causal/importance_weights.h"
#include "coverset/diagnostics/coverage_law.h"
#include "coverset/diagnostics/strata.h"
#include "coverset/diagnostics/worst_slab.h"
#include "coverset/regression/cross_conformal.h"
#include "coverset/risk/risk_control.h"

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
    crossConformalIntervals({residuals, starts, {}, 1}, {predictions.data(), 1, predictions.size()},
                            0.2, {}, {{&lower, 1}, {&upper, 1}, {&empty, 1}});
    ASSERT_EQ(upper, sums[conformalRank(residuals.size(), {0.2}) - 1]);
  }
}

TEST(RiskControl, CountsTheNewRowAtTheBound) {
  const Numbers totals{3, 1, 0};
  EXPECT_EQ(firstControlled(totals, 9, 1, 0.2), 1U);
  EXPECT_EQ(firstControlled(totals, 9, 1, 0.19), 2U);
  EXPECT_EQ(firstControlled(totals, 9, 2, 0.19), 3U);
}

TEST(Weights, FollowThePropensity) {
  const auto weight = [](bool treatedArm, Population population) {
    const double propensity = 0.2;
    double result = 0;
    armWeights({&propensity, 1}, treatedArm, population, {&result, 1});
    return result;
  };
  EXPECT_DOUBLE_EQ(weight(true, Population::kEveryone), 5);
  EXPECT_DOUBLE_EQ(weight(false, Population::kEveryone), 1.25);
  EXPECT_DOUBLE_EQ(weight(true, Population::kOtherArm), 4);
  EXPECT_DOUBLE_EQ(weight(false, Population::kOtherArm), 0.25);
}

TEST(CoverageLaw, IsAPowerAtTheTopRank) {
  const CoverageLaw law = CoverageLaw::of(9, {0.1});
  EXPECT_NEAR(law.cdf(0.5), 1.0 / 512, 1e-15);
  EXPECT_NEAR(law.density(0.5), 9.0 / 256, 1e-14);
  EXPECT_NEAR(law.quantile(1.0 / 512), 0.5, 1e-10);
}

TEST(Strata, LeaveRoomForTheRestAfterAHeavyTie) {
  const Numbers values{0, 0, 0, 0, 0, 0, 1, 2, 3, 4};
  std::vector<std::int32_t> strata(values.size());
  const Numbers ranges = stratify(values, 3, strata);
  EXPECT_EQ(ranges, (Numbers{0, 0, 1, 2, 3, 4}));
  EXPECT_EQ(strata, (std::vector<std::int32_t>{0, 0, 0, 0, 0, 0, 1, 1, 2, 2}));
}

TEST(WorstSlab, CutsBetweenTiedValues) {
  Numbers features(500);
  std::vector<std::uint8_t> covered(features.size());
  for (std::size_t i = 0; i < features.size(); ++i) {
    features[i] = i % 5;
    covered[i] = i % 5 == 2 ? 0 : 1;
  }
  const Slab slab = worstSlab({features.data(), features.size(), 1}, covered);
  EXPECT_EQ((Numbers{slab.direction[0], slab.range.min, slab.range.max, slab.covered}),
            (Numbers{1, 1.5, 2.5, 0}));
  EXPECT_GT(slab.count, 30);
}

}  // namespace
}  // namespace coverset
