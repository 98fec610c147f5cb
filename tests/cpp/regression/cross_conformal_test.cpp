#include "coverset/regression/cross_conformal.h"

#include "support.h"

namespace coverset::testing {
namespace {

const Doubles kZeros(4);

TEST(CrossConformal, GivesValuesToCheckByHand) {
  const auto method =
      throughJson(CrossConformal::calibrate({kZeros, Ints{0, 0, 1, 1}}, upTo(4), 0.2));
  const Doubles predictions{10, 20};
  const Intervals intervals = method.predict({predictions.data(), 1, 2});
  EXPECT_EQ(intervals.lower, Doubles{8});
  EXPECT_EQ(intervals.upper, Doubles{24});
  EXPECT_EQ(method.predict({predictions.data(), 1, 2}, 0.1).upper, Doubles{kInfinity});
  expectToOpenReleasedSaves<CrossConformal>();
}

TEST(CrossConformal, LeavesOutEachRowOrClusterByDefault) {
  EXPECT_EQ(CrossConformal::calibrate({kZeros}, upTo(4)).folds(), 4U);
  const auto method =
      throughJson(CrossConformal::calibrate({kZeros, {}, Ints{0, 0, 0, 1}}, upTo(4)));
  EXPECT_EQ(method.folds(), 2U);
  EXPECT_EQ(method.points(), 2U);
}

TEST(CrossConformal, RefusesBadInput) {
  const auto refusalOf = [](const OutOfFold& rows, double alpha = 0.1) {
    return refusal([&] { return CrossConformal::calibrate(rows, upTo(4), alpha); });
  };
  EXPECT_TRUE(refusalOf({Doubles(3)}).starts_with("y:"));
  EXPECT_TRUE(refusalOf({kZeros}, 1).starts_with("alpha:"));
  EXPECT_TRUE(refusalOf({kZeros, Ints{0, 1}}).starts_with("folds:"));
  EXPECT_TRUE(refusalOf({kZeros, Ints{0, 1, -1, 0}}).starts_with("folds, row 2:"));
  EXPECT_TRUE(refusalOf({kZeros, Ints{0, 1, 1, 1}, Ints{0, 0, 1, 1}}).starts_with("folds, row 1:"));
  const auto method = CrossConformal::calibrate({kZeros}, upTo(4));
  EXPECT_NE(refusal([&] { return method.predict({kZeros.data(), 2, 2}); }), "");
}

}  // namespace
}  // namespace coverset::testing
