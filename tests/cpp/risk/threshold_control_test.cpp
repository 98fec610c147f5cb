#include "coverset/risk/threshold_control.h"

#include <cmath>

#include "coverset/base/random.h"
#include "support.h"

namespace coverset {
namespace {

using namespace testing;

double thresholdOf(std::size_t rows, std::int32_t label, RateTarget target) {
  return throughJson(ThresholdControl::calibrate(upTo(rows), Ints(rows, label), target))
      .thresholds()[0];
}

TEST(ThresholdControl, PicksWhatTheBinomialTestAllows) {
  EXPECT_EQ(thresholdOf(100, 1, {Rate::kRecall, 0.9}), 5);
  EXPECT_EQ(thresholdOf(100, 0, {Rate::kFalsePositiveRate, 0.1}), std::nextafter(96, kInfinity));
  EXPECT_EQ(thresholdOf(29, 1, {Rate::kPrecision, 0.9}), 1);
  const auto control = ThresholdControl::calibrate(upTo(100), Ints(100, 1), {Rate::kRecall, 0.9});
  EXPECT_EQ(control.predict(Doubles{4, 5}), (std::vector<std::uint8_t>{0, 1}));
  EXPECT_EQ(control.rowsNeeded(), 29);
  expectToOpenReleasedSaves<ThresholdControl>();
}

TEST(ThresholdControl, FallsBackToTheSafeSide) {
  EXPECT_EQ(thresholdOf(28, 1, {Rate::kRecall, 0.9}), -kInfinity);
  EXPECT_EQ(thresholdOf(28, 0, {Rate::kFalsePositiveRate, 0.1}), kInfinity);
  EXPECT_EQ(thresholdOf(28, 1, {Rate::kPrecision, 0.9}), kInfinity);
  EXPECT_EQ(thresholdOf(500, 0, {Rate::kPrecision, 0.9}), kInfinity);
}

// Only the top fifth has positives, just too few of them, so every finite threshold is bad.
TEST(ThresholdControl, KeepsItsPrecisionAmongRarePositives) {
  constexpr int kTrials = 4000;
  Random random(1);
  Doubles scores(300);
  Ints y(scores.size());
  int broken = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    for (std::size_t row = 0; row < y.size(); ++row) {
      scores[row] = random.uniform();
      y[row] = scores[row] > 0.8 && random.uniform() < 0.699;
    }
    const auto control = ThresholdControl::calibrate(scores, y, {Rate::kPrecision, 0.7, 0.2});
    broken += control.thresholds()[0] < kInfinity;
  }
  EXPECT_LT(broken, 0.2 * kTrials);
  EXPECT_GT(broken, 0.1 * kTrials);
}

TEST(ThresholdControl, RefusesBadInput) {
  EXPECT_EQ(refusal([] { return thresholdOf(3, 1, {Rate::kRecall, 90}); }),
            "recall: must be above 0 and below 1, got 90");
  EXPECT_NE(refusal([] { return thresholdOf(3, 1, {Rate::kRecall, 0.9, 0}); }), "");
  EXPECT_NE(refusal([] { return thresholdOf(3, 2, {}); }), "");
  const Doubles one{1};
  EXPECT_EQ(refusal([&] {
              return ThresholdControl::calibrate(one, Ints{1}, {}, {.basis = {one.data(), 1, 1}});
            }),
            "basis: cannot be used with this method");
}

}  // namespace
}  // namespace coverset
