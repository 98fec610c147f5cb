#include "coverset/anomalies/anomaly_detector.h"

#include "coverset/anomalies/training_split.h"
#include "coverset/base/random.h"
#include "support.h"

namespace coverset::testing {
namespace {

using Bytes = std::vector<std::uint8_t>;

Matrix<const double> column(const Doubles& values) { return {values.data(), values.size(), 1}; }

TEST(AnomalyDetector, FlagsAPValueOfAtMostAlpha) {
  const auto detector = throughJson(AnomalyDetector::calibrate(upTo(9)));
  const Doubles scores{0, 8.5, 9, 9.5, kInfinity};
  EXPECT_EQ(detector.pValues(scores), (Doubles{1, 0.2, 0.2, 0.1, 0.1}));
  EXPECT_EQ(detector.detect(scores), (Bytes{0, 0, 0, 1, 1}));
  EXPECT_EQ(detector.detect(scores, {0.2}), (Bytes{0, 1, 1, 1, 1}));
}

TEST(AnomalyDetector, DiscoversAsBenjaminiAndHochbergDo) {
  // The p-values are 0.01, 0.06 and 0.5, and the steps 1 / 30, 2 / 30 and 3 / 30.
  const Doubles scores{99.5, 94.5, 50.5};
  EXPECT_EQ(AnomalyDetector::calibrate(upTo(99)).discover(scores, 0.1), (Bytes{1, 1, 0}));
  const auto careful = AnomalyDetector::calibrate(upTo(99), {0.1, 0.05});
  EXPECT_EQ(refusal([&] { return careful.discover(scores, 0.1); }),
            "fdr: cannot be used with delta: its promise does not cover them");
}

TEST(AnomalyDetector, ScoresFeaturesInStandardDeviations) {
  const auto scoreOfFifty = [](AnomalySettings settings) {
    const auto fitted = FeatureScore::fit(column({0, 20}), settings);
    return throughJson(AnomalyDetector::calibrate(fitted, column({10}))).score(column({50}))[0];
  };
  EXPECT_EQ(scoreOfFifty({}), 4);
  EXPECT_EQ(scoreOfFifty({FeatureDistance::kKnn, 1}), 3);
  EXPECT_EQ(scoreOfFifty({FeatureDistance::kKnn}), 4);
}

TEST(AnomalyDetector, CalibratesOnTheHalfThatDidNotFitTheScore) {
  const auto detector =
      AnomalyDetector::calibrate(column(upTo(40)), {}, {FeatureDistance::kKnn, 1});
  EXPECT_EQ(detector.calibration().size(), 20U);
  // A training row would be at no distance from itself.
  EXPECT_GT(std::ranges::min(detector.scores()), 0);
  EXPECT_EQ(detector.detect(detector.score(column({20, 400}))), (Bytes{0, 1}));
}

TEST(AnomalyDetector, RefusesBadFeaturesByTheirOwnRow) {
  Doubles rows = upTo(10);
  const auto detector = AnomalyDetector::calibrate(column(rows));
  EXPECT_NE(refusal([&] { return detector.score({rows.data(), 5, 2}); }), "");
  EXPECT_NE(refusal([&] { return AnomalyDetector::calibrate(rows).score(column(rows)); }), "");
  EXPECT_NE(refusal([&] { return FeatureScore::fit(column(rows), {.neighbors = 2}); }), "");
  EXPECT_NE(refusal([&] { return FeatureScore::fit(column(rows), {FeatureDistance::kKnn, 11}); }),
            "");
  EXPECT_NE(refusal([] { return AnomalyDetector::calibrate(column(upTo(3))); }), "");
  rows[7] = kInfinity;
  EXPECT_EQ(refusal([&] { return AnomalyDetector::calibrate(column(rows)); }),
            "features, row 7, column 0: must be a finite number, got inf");
}

TEST(AnomalyDetector, OpensReleasedSaves) { expectToOpenReleasedSaves<AnomalyDetector>(); }

TEST(TrainingSplit, KeepsClustersWhole) {
  const Ints clusters{0, 0, 1, 1, 2, 2};
  const auto [kept, heldOut] = halveForTraining(column(upTo(6)), clusters, 1);
  ASSERT_EQ(kept.size(), 2U);
  EXPECT_EQ(clusters[kept[0]], clusters[kept[1]]);
  EXPECT_EQ(heldOut.size(), 4U);
}

TEST(NearestNeighbours, AgreesWithAScanOfAllRows) {
  for (const std::size_t rows : {2, 32, 33, 100, 700}) {
    for (const std::size_t columns : {1, 3, 12, 30}) {
      Random random(rows);
      std::vector<double> values((rows + 30) * columns);
      for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = i % columns == 1 && rows > 2 ? random.below(3) : 1e5 + random.uniform();
      }
      const Matrix<const double> known{values.data(), rows, columns};
      const Matrix<const double> probes{&values[rows * columns], 30, columns};
      std::vector<double> variances(columns);
      for (std::size_t j = 0; j < columns; ++j) {
        double mean = 0;
        for (std::size_t i = 0; i < rows; ++i) mean += known.row(i)[j] / rows;
        for (std::size_t i = 0; i < rows; ++i)
          variances[j] += std::pow(known.row(i)[j] - mean, 2) / rows;
      }
      const std::size_t k = std::min<std::size_t>(rows, 20);
      std::vector<double> scores(probes.rows);
      NearestNeighbours(known, k).scores(probes, scores);
      for (std::size_t probe = 0; probe < probes.rows; ++probe) {
        std::vector<double> squares(rows);
        for (std::size_t i = 0; i < known.flat().size(); ++i) {
          const std::size_t j = i % columns;
          squares[i / columns] += std::pow(values[i] - probes.row(probe)[j], 2) / variances[j];
        }
        std::ranges::sort(squares);
        double expected = 0;
        for (std::size_t i = 0; i < k; ++i) expected += std::sqrt(squares[i]) / k;
        ASSERT_NEAR(scores[probe], expected, 1e-5 * (1 + expected));
      }
    }
  }
}

TEST(TrainingSplit, KeepsCopiesTogetherUnlessTheyAreFrequent) {
  // Ten pairs, each followed by two of a row that is half of the table.
  Doubles values(40, -1);
  for (int pair = 0; pair < 10; ++pair) values[4 * pair] = values[4 * pair + 1] = pair;
  std::swap(values[1], values[39]);
  Doubles keys(40);
  rowKeys({values.data(), 40, 1}, keys);
  std::vector<std::int32_t> order(40);
  std::iota(order.begin(), order.end(), 0);
  ASSERT_EQ(splitForTraining(keys, order), 20U);
  std::vector<int> inTraining(11);
  for (int i = 0; i < 20; ++i) ++inTraining[static_cast<int>(values[order[i]]) + 1];
  EXPECT_EQ(inTraining, (std::vector<int>{10, 2, 2, 2, 2, 2, 0, 0, 0, 0, 0}));
}

}  // namespace
}  // namespace coverset::testing
