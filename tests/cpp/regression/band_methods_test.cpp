#include "coverset/regression/cqr.h"
#include "coverset/regression/split_conformal.h"
#include "support.h"

namespace coverset::testing {
namespace {

TEST(SplitConformal, TakesTheConformalRankOfTheErrors) {
  const auto model = SplitConformal::calibrate({Doubles(99)}, upTo(99), {.alpha = 0.1});
  const Intervals sets = model.predict({Doubles{10, 20}});
  EXPECT_EQ(sets.lower, (Doubles{-80, -70}));
  EXPECT_EQ(sets.upper, (Doubles{100, 110}));
  EXPECT_TRUE(sets.contains(0, 100));
  EXPECT_EQ(model.threshold({.alpha = 0.5}), 50);
  EXPECT_EQ(model.threshold({.alpha = 0.001}), kInfinity);
}

TEST(SplitConformal, GivesEachTailHalfOfAlpha) {
  const auto model =
      SplitConformal::calibrate({Doubles(99)}, upTo(99), {}, {.sides = Sides::kEqualTailed});
  const Intervals sets = throughJson(model).predict({Doubles{0}});
  EXPECT_EQ(sets.lower[0], 5);
  EXPECT_EQ(sets.upper[0], 95);
}

TEST(SplitConformal, LeavesTheOtherEndOpenUpToTheRange) {
  const auto model =
      SplitConformal::calibrate({Doubles(99)}, upTo(99), {}, {Sides::kUpper, {-3, kInfinity}});
  const Intervals sets = model.predict({Doubles{0}});
  EXPECT_EQ(sets.lower[0], -3);
  EXPECT_EQ(sets.upper[0], 90);
}

TEST(SplitConformal, KeepsGroupsApartAndGivesAnUnseenOneTheWholeLine) {
  std::vector<Label> groups(9, "north");
  groups.resize(18, 7);
  const auto model = throughJson(
      SplitConformal::calibrate({Doubles(18)}, upTo(18), {}, {}, {.groups = Groups::of(groups)}));
  const std::vector<Label> asked{"7", "north", "south"};
  EXPECT_EQ(model.predict({Doubles(3)}, {.groups = model.groupCodes(asked)}).upper,
            (Doubles{18, 9, kInfinity}));
}

TEST(SplitConformal, RefusesBadValuesAndShapes) {
  Doubles y = upTo(20);
  const auto model = SplitConformal::calibrate({Doubles(20), y}, y);
  EXPECT_EQ(refusal([&] { return model.predict({Doubles{0}}); }),
            "scales: is missing, but calibration had it");
  EXPECT_EQ(refusal([&] { return SplitConformal::calibrate({Doubles(19)}, y); }),
            "y: must have a length that matches, got 20");
  y[13] = kInfinity;
  EXPECT_EQ(refusal([&] { return SplitConformal::calibrate({Doubles(20)}, y); }),
            "y, row 13: must be a finite number, got inf");
}

TEST(CQR, CorrectsEachBandByItsWidth) {
  // The outcomes lie 1 to 9 above bands of width 2.
  const auto model = CQR::calibrate({Doubles(9, -2), Doubles(9, 0)}, upTo(9), {}, {}, {}, {true});
  const Intervals sets = throughJson(model).predict({Doubles{0}, Doubles{4}});
  EXPECT_EQ(sets.lower[0], -18);
  EXPECT_EQ(sets.upper[0], 22);
}

TEST(BandMethods, OpenWhatJavaScriptSaved) {
  expectToOpenReleasedSaves<SplitConformal>();
  expectToOpenReleasedSaves<CQR>();
}

}  // namespace
}  // namespace coverset::testing
