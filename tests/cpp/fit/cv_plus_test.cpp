#include "coverset/fit/cv_plus.h"

#include <cmath>

#include "coverset/base/random.h"
#include "coverset/calibration/clusters.h"
#include "coverset/regression/cross_cqr.h"
#include "support.h"

namespace coverset::testing {
namespace {

Table uniformRows(std::size_t rows, std::uint64_t seed) {
  Random random(seed);
  Table table(rows, 2);
  for (double& value : table.values) value = random.uniform();
  return table;
}

Column outcomesOf(const Table& x) {
  Random random(x.rows);
  Column y = x.column(0);
  for (double& value : y) value = 4 * value + random.uniform();
  return y;
}

const Ints kNumbers(2);

TEST(CrossCQR, RanksTheEndsOfEachFoldsBand) {
  const auto model = throughJson(
      CrossCQR::calibrate(Doubles(4), Doubles(4, 2), Doubles{3, 4, 5, 6}, Ints{0, 0, 1, 1}, 0.2));
  const Doubles ends{10, 20, 12, 22};
  const Intervals intervals = model.predict({ends.data(), 1, 2}, {ends.data() + 2, 1, 2});
  EXPECT_EQ(intervals.lower[0], 8);
  EXPECT_EQ(intervals.upper[0], 26);
}

TEST(CvPlus, WidensEachFoldsBandByItsOwnScale) {
  const Table x = uniformRows(199, 1);
  const Column y = outcomesOf(x);
  const CvPlus model = throughJson(
      CvPlus::fit({x, kNumbers, y}, {.tuning = {.trees = 9}, .output = FoldOutput::kBand}));
  const Ints folds = dealFolds(x.rows, {}, 5, 0);
  const Table fresh = uniformRows(1, 2);
  Column ends = model.residuals();
  for (std::size_t i = 0; i < x.rows; ++i) {
    const PredictedBands bands = model.models()[folds[i]].bands(fresh);
    ends[i] = bands.upper[0] + ends[i] * bands.scales[0];
  }
  std::ranges::sort(ends);
  EXPECT_EQ(model.predict(fresh).upper[0], ends[179]);
}

TEST(CvPlus, CalibratesOnEachRowsErrorUnderTheModelWithoutIt) {
  const Table x = uniformRows(200, 1);
  const Column y = outcomesOf(x);
  const CvPlus model =
      CvPlus::fit({x, kNumbers, y}, {.folds = 4, .tuning = {.seed = 3, .trees = 9}});
  ASSERT_EQ(model.models().size(), 4U);
  const Ints folds = dealFolds(x.rows, {}, 4, 3);
  const Column residuals = model.residuals();
  for (std::size_t i = 0; i < x.rows; ++i) {
    const double center = model.models()[folds[i]].bands(x.slice(i, 1)).centers[0];
    // Rounded up to 11 significant bits.
    const double error = std::abs(y[i] - center);
    const double step = std::ldexp(1.0, std::ilogb(error) - 10);
    EXPECT_EQ(residuals[i], std::ceil(error / step) * step);
  }

  const Table fresh = uniformRows(1000, 2);
  const Column truth = outcomesOf(fresh);
  const Intervals intervals = model.predict(fresh);
  int covered = 0;
  for (std::size_t i = 0; i < fresh.rows; ++i) covered += intervals.contains(i, truth[i]);
  EXPECT_NEAR(covered, 900, 70);
  const CvPlus again = throughJson(model);
  EXPECT_EQ(again.predict(fresh).upper, intervals.upper);
  EXPECT_EQ(again.centers(fresh), model.centers(fresh));
}

TEST(CvPlus, HasNoMoreFoldsThanClustersAndReportsProgress) {
  struct Recorder final : ProgressListener {
    Doubles heard;
    void onProgress(double done) override { heard.push_back(done); }
  } recorder;
  const Table x = uniformRows(60, 1);
  const Column y = outcomesOf(x);
  Ints clusters(x.rows);
  for (std::size_t i = 0; i < x.rows; ++i) clusters[i] = std::int32_t(i % 3);
  const CvPlus model =
      CvPlus::fit({x, kNumbers, y, clusters}, {.tuning = {.trees = 3}}, {&recorder});
  EXPECT_EQ(model.models().size(), 3U);
  EXPECT_EQ(model.points(), 3U);
  EXPECT_GT(recorder.heard.back(), 2.0 / 3);
  EXPECT_TRUE(
      refusal([&] { return CvPlus::fit({x, kNumbers, y}, {.folds = 1}); }).starts_with("folds:"));
  EXPECT_TRUE(refusal([&] { return CvPlus::fit({x, kNumbers, upTo(2)}); }).starts_with("y:"));
}

}  // namespace
}  // namespace coverset::testing
