#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "coverset/base/error.h"
#include "coverset/base/probabilities.h"
#include "coverset/base/random.h"
#include "coverset/base/simd/members.h"
#include "coverset/classification/class_sets.h"
#include "coverset/sets/band.h"
#include "coverset/sets/candidates.h"
#include "coverset/sets/summary.h"

namespace coverset {
namespace {

using Doubles = std::vector<double>;

TEST(Band, ScoresAndIntervals) {
  const Doubles lower{0, 0, 0};
  const Doubles upper{4, 4, 4};
  Doubles scores(3);
  bandScores({lower, upper, {}}, Doubles{5, 2, -3}, Side::kBoth, {}, scores);
  EXPECT_EQ(scores, (Doubles{1, -2, 3}));

  const Doubles thresholds{1, kInfinity, -5};
  Doubles low(3);
  Doubles high(3);
  std::vector<std::uint8_t> empty(3);
  bandIntervals({lower, upper, {}}, Values(thresholds), Values(thresholds), {-9, kInfinity},
                {low, high, empty});
  EXPECT_EQ(low, (Doubles{-1, -9, 2}));
  EXPECT_EQ(high, (Doubles{5, kInfinity, 2}));
  EXPECT_EQ(empty, (std::vector<std::uint8_t>{0, 0, 1}));
}

TEST(Band, RefusalNamesTheRow) {
  const Doubles predictions{1, NAN};
  Doubles scores(2);
  try {
    bandScores(Bands::around(predictions), Doubles{1, 2}, Side::kBoth, {}, scores);
    FAIL();
  } catch (const InputError& error) {
    EXPECT_STREQ(error.field, "predictions");
    EXPECT_EQ(error.row, 1);
  }
}

TEST(ClassSets, HoldExactlyTheClassesWhoseScoreIsWithinTheThreshold) {
  Random random(5);
  for (const std::size_t columns : {1, 2, 7, 16, 17, 130}) {
    for (int method = 0; method <= static_cast<int>(ClassMethod::kMargin); ++method) {
      std::vector<float> row(columns);
      for (float& logit : row) logit = random.below(30) / 4.0F;
      softmaxRows<float>({row.data(), 1, columns});
      const Matrix<const float> matrix{row.data(), 1, columns};
      requireProbabilities(matrix);
      const ClassScore score{
          static_cast<ClassMethod>(method), true, 1, 0.01, 2, TopClass::kScoresLeast};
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

TEST(Candidates, RowsOfAnyLength) {
  const std::vector<std::int32_t> starts{0, 2, 2, 11};
  std::vector<std::uint8_t> bits(2);
  Doubles keys(11 + simd::kSpareKeys);
  EXPECT_EQ(candidateSets(Doubles{1, 5, 3, 3, 9, 0, 4, 4, 1, 2, 7}, starts, 3.0, bits, keys), 6U);
  Doubles sizes(3);
  countMembers(bits, starts, sizes);
  EXPECT_EQ(sizes, (Doubles{1, 0, 5}));
}

TEST(Summary, IntervalScoreChargesMisses) {
  Doubles scores(2);
  intervalScores(Doubles{0, 0}, Doubles{4, 4}, Doubles{5, 1}, 0.1, scores);
  EXPECT_EQ(scores, (Doubles{24, 4}));
}

}  // namespace
}  // namespace coverset
