#include "coverset/classification/venn_abers.h"

#include "coverset/diagnostics/reliability.h"
#include "support.h"

namespace coverset {
namespace {

using namespace testing;

ClassRows rowsOf(const Doubles& values, std::size_t columns) {
  return ClassRows::probabilities(
      Matrix<const double>{values.data(), values.size() / columns, columns});
}

TEST(VennAbers, GivesTheWorkedExample) {
  const auto model = VennAbers::calibrate(upTo(4), Ints{0, 1, 0, 1});
  const ProbabilityBounds found = throughJson(model).predict(Doubles{2.5, 0, 2, kInfinity});
  EXPECT_EQ(found.lower, (Doubles{1.0 / 3, 0, 1.0 / 3, 0.5}));
  EXPECT_EQ(found.upper, (Doubles{2.0 / 3, 0.5, 2.0 / 3, 1}));
  EXPECT_DOUBLE_EQ(found.probability[0], 0.5);
  expectToOpenReleasedSaves<VennAbers>();
}

TEST(VennAbers, SetsEachClassAgainstTheRest) {
  const Doubles rows{0.8, 0.1, 0.1, 0.1, 0.8, 0.1, 0.8, 0.1, 0.1};
  const auto model = VennAbers::calibrate(rowsOf(rows, 3), Ints{0, 1, 0});
  const ProbabilityBounds found = model.predict(rowsOf({0.8, 0.1, 0.1}, 3));
  EXPECT_EQ(found.lower, (Doubles{2.0 / 3, 0, 0}));
  EXPECT_EQ(found.upper, (Doubles{1, 1.0 / 3, 0.25}));
  EXPECT_DOUBLE_EQ(found.probability[0], 0.75 / (0.75 + 0.25 + 0.2));
}

TEST(VennAbers, KnowsNothingOfAnUnseenGroup) {
  const std::vector<Label> groups{"a", "a", "b"};
  const auto model = VennAbers::calibrate(upTo(3), Ints{1, 1, 0}, {Groups::of(groups)});
  const auto found =
      model.predict(Doubles{3, 3, 3}, model.groupCodes(std::vector<Label>{"a", "b", "c"}));
  EXPECT_EQ(found.lower, (Doubles{2.0 / 3, 0, 0}));
  EXPECT_EQ(found.upper, (Doubles{1, 0.5, 1}));
  EXPECT_NE(refusal([&] { return model.predict(upTo(1)); }), "");
}

TEST(VennAbers, RefusesBadInput) {
  const auto model = VennAbers::calibrate(upTo(2), Ints{0, 1});
  EXPECT_NE(refusal([] { return VennAbers::calibrate(upTo(2), Ints{0, 2}); }), "");
  EXPECT_NE(refusal([] { return VennAbers::calibrate(upTo(2), Ints{0}); }), "");
  EXPECT_NE(refusal([] { return VennAbers::calibrate(upTo(1), Ints{0}, {.weights = upTo(1)}); }),
            "");
  EXPECT_NE(refusal([&] { return model.predict(rowsOf({0.5}, 1)); }), "");
  EXPECT_NE(refusal([&] { return model.predict(Doubles{std::nan("")}); }), "");
}

TEST(Reliability, GivesTheWorkedExample) {
  const Doubles probabilities{0.2, 0.4, 0.6, 0.8};
  const Reliability found = reliability(rowsOf(probabilities, 1), Ints{0, 1, 1, 1}, {2});
  ASSERT_EQ(found.bins.size(), 2U);
  EXPECT_DOUBLE_EQ(found.bins[0].predicted, 0.3);
  EXPECT_EQ(found.bins[0].observed, 0.5);
  EXPECT_DOUBLE_EQ(found.expectedCalibrationError, 0.25);
  EXPECT_DOUBLE_EQ(found.brierScore, 0.15);
  EXPECT_NE(refusal([] { return reliability(rowsOf({0.5}, 1), Ints{0}, {.column = 2}); }), "");
}

}  // namespace
}  // namespace coverset
