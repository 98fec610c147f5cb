#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "coverset/base/error.h"
#include "coverset/base/probabilities.h"
#include "coverset/base/random.h"
#include "coverset/base/simd/members.h"
#include "coverset/classification/class_sets.h"

namespace coverset {
namespace {

using Doubles = std::vector<double>;

TEST(ClassSets, HoldExactlyTheClassesWhoseScoreIsWithinTheThreshold) {
  Random random(5);
  for (const std::size_t columns : {1, 2, 7, 16, 17, 130}) {
    for (int method = 0; method <= static_cast<int>(ClassMethod::kMargin); ++method) {
      std::vector<float> row(columns);
      for (float& logit : row) logit = random.below(30) / 4.0F;
      softmaxRows<float>({row.data(), 1, columns});
      const Matrix<const float> matrix{row.data(), 1, columns};
      requireProbabilities(matrix);
      ClassScore score{static_cast<ClassMethod>(method), true, 1, 0.01, 2};
      score.forTracker();
      Doubles scores(columns);
      classScores(score, matrix, {scores.data(), 1, columns});
      for (std::int32_t label = 0; label < std::ssize(row); ++label) {
        double threshold = 0;
        labelScores(score, matrix, {&label, 1}, {&threshold, 1});
        ASSERT_EQ(threshold, scores[label]);
        std::vector<std::uint8_t> bits((columns + 7) / 8);
        std::vector<float> keys(columns + simd::kSpareKeys);
        classSets<float>(score, matrix, {&threshold, 1, 1}, {}, bits, keys);
        for (std::size_t k = 0; k < columns; ++k) {
          ASSERT_EQ((bits[k / 8] >> (k % 8)) & 1, scores[k] <= threshold);
        }
      }
    }
  }
}

TEST(ClassScores, ApsKeepsTinyProbabilitiesApartAndSparesTheTop) {
  const Doubles row{1e-40, 1, 1e-20, 0};
  const ClassScore aps{ClassMethod::kAps, true};
  Doubles scores(4);
  classScores<double>(aps, {row.data(), 1, 4}, {scores.data(), 1, 4});
  EXPECT_EQ(publishedScore(aps, scores[1]), 0);
  EXPECT_LT(scores[2], scores[0]);
  EXPECT_LT(scores[0], scores[3]);
}

}  // namespace
}  // namespace coverset
