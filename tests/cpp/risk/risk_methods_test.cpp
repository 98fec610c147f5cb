#include <cmath>

#include "coverset/risk/false_discovery.h"
#include "coverset/risk/false_negatives.h"
#include "coverset/risk/risk_control.h"
#include "support.h"

namespace coverset {
namespace {

using namespace testing;

Matrix<const double> rowsOf(const Doubles& values, std::size_t columns) {
  return {values.data(), values.size() / columns, columns};
}

// Nine rows whose totals are 3, 1 and 0.
Doubles nineLosses() {
  Doubles losses{1, 1, 0, 1, 0, 0, 1, 0, 0};
  losses.resize(27);
  return losses;
}

TEST(RiskControl, ChoosesTheBoldestSafeLambda) {
  const auto control = RiskControl::calibrate(Doubles{10, 20, 30}, rowsOf(nineLosses(), 3), {0.2});
  EXPECT_EQ(control.lambda(), 20);
  EXPECT_TRUE(control.isControlled());
  EXPECT_EQ(control.threshold(0.4), 10);
  EXPECT_EQ(control.threshold(0.19), 30);
  EXPECT_EQ(control.threshold(0.09), kInfinity);
  EXPECT_EQ(control.risks(), (Doubles{3.0 / 9, 1.0 / 9, 0}));
  EXPECT_EQ(throughJson(control).lambda(), 20);
  expectToOpenReleasedSaves<RiskControl>();

  const auto unsafe = RiskControl::calibrate(Doubles{3, 2, 1}, rowsOf(nineLosses(), 3), {0.1, 2});
  EXPECT_EQ(unsafe.lambda(), -kInfinity);
  EXPECT_FALSE(unsafe.isControlled());
}

TEST(RiskControl, CountsEachClusterOnceAcrossBatches) {
  RiskTally tally(Doubles{1}, 1, 3, Ints{0, 1, 1});
  tally.add(rowsOf({0, 1}, 1));
  EXPECT_NE(refusal([&] { return tally.finish(0.5); }), "");
  tally.add(rowsOf({0}, 1));
  EXPECT_EQ(tally.finish(0.5).size(), 2U);
  EXPECT_EQ(tally.finish(0.5).risks(), Doubles{0.25});
  EXPECT_NE(refusal([&] { tally.add(rowsOf({0}, 1)); }), "");
  EXPECT_NE(refusal([&] { return tally.finish(0.5); }), "");
}

TEST(RiskControl, RefusesWhatWouldVoidThePromise) {
  const auto of = [](const Doubles& lambdas, const Doubles& losses, RiskLimit limit = {}) {
    return refusal([&] { return RiskControl::calibrate(lambdas, rowsOf(losses, 2), limit); });
  };
  EXPECT_EQ(of({1, 2}, {1, 0}), "");
  EXPECT_EQ(of({1, 1}, {1, 0}), "lambdas, row 1: must keep rising, or keep falling, got 1");
  EXPECT_EQ(of({1, 2}, {2, 0}), "losses, row 0, column 0: must be between 0 and bound, got 2");
  EXPECT_NE(of({1, 2}, {0, 1}), "");
  EXPECT_NE(of({1}, {1, 0}), "");
  EXPECT_NE(of({1, 2}, {1, 0}, {.alpha = 1}), "");
  EXPECT_NE(of({1, 2}, {1, 0}, {.bound = kInfinity}), "");
}

// Nine rows with two true labels, whose probabilities are 1/32 to 18/32, and a row with none.
FalseNegativeControl tenRows(const Conditions& conditions = {}) {
  Doubles probabilities = upTo(20);
  for (double& value : probabilities) value /= 32;
  Doubles truth(18, 1);
  truth.resize(20);
  return FalseNegativeControl::calibrate(rowsOf(probabilities, 2), rowsOf(truth, 2), {0.16},
                                         conditions);
}

TEST(FalseNegativeControl, MayMissHalfOfOneRow) {
  // (0.5 + 1) / 10 <= 0.16 < (1 + 1) / 10.
  const FalseNegativeControl control = throughJson(tenRows());
  EXPECT_EQ(control.size(), 9U);
  EXPECT_EQ(control.threshold(), 2.0 / 32);
  EXPECT_EQ(control.rowsNeeded(), 0);
  EXPECT_EQ(control.threshold({.alpha = 0.05}), 0);
  EXPECT_EQ(control.rowsNeeded({.alpha = 0.05}), 19);

  const LabelSets sets = control.predict(rowsOf({0.05, 0.0625, 0.5, 0.9, 0, 0}, 2));
  EXPECT_EQ(Ints(sets.at(1).begin(), sets.at(1).end()), (Ints{1, 0}));
  const Doubles shares = missedShares(sets, rowsOf({1, 1, 0, 1, 0, 0}, 2));
  EXPECT_EQ(shares[0], 0.5);
  EXPECT_TRUE(std::isnan(shares[2]));
  EXPECT_EQ(meanMissed(shares).rate, 0.25);
  EXPECT_EQ(meanMissed(shares).count, 2U);
  expectToOpenReleasedSaves<FalseNegativeControl>();
}

TEST(FalseNegativeControl, CountsRowsWithinGroupsAndClusters) {
  std::vector<Label> groups(10, "many");
  groups[0] = "one";
  const FalseNegativeControl control = tenRows({.groups = Groups::of(groups)});
  const auto thresholdOf = [&](const Label& group) {
    return control.threshold({.groups = control.groupCodes({&group, 1})});
  };
  EXPECT_EQ(thresholdOf("many"), 3.0 / 32);
  EXPECT_EQ(thresholdOf("one"), 0);
  EXPECT_EQ(thresholdOf("unseen"), 0);
  EXPECT_NE(refusal([&] { return control.threshold(); }), "");
  EXPECT_EQ(tenRows({.clusters = Ints{0, 0, 1, 1, 2, 2, 3, 3, 4, 4}}).rowsNeeded(), 6);
}

TEST(FalseNegativeControl, RefusesBadInput) {
  const auto of = [](const Doubles& probabilities, const Doubles& truth) {
    return refusal([&] {
      return FalseNegativeControl::calibrate(rowsOf(probabilities, 2), rowsOf(truth, 2));
    });
  };
  EXPECT_EQ(of({0.5, 1}, {1, 2}), "y, row 0, column 1: must be 0 or 1, got 2");
  EXPECT_NE(of({0.5, 3}, {1, 0}), "");
  EXPECT_NE(of({0.5, 1}, {0, 0}), "");
  EXPECT_NE(of({0.5, 1}, {1, 0, 1, 0}), "");
  EXPECT_NE(refusal([] { return tenRows({.weights = upTo(10)}); }), "");
  EXPECT_NE(refusal([] { return tenRows().predict(rowsOf({0, 0, 0}, 3)); }), "");
}

TEST(FalseDiscovery, FlagsUpToTheLastStepThatIsReached) {
  const Doubles pValues{0.5, 0.01, 0.06};
  const double cutoff = falseDiscoveryCutoff(pValues, 0.1);
  EXPECT_NEAR(cutoff, 0.2 / 3, 1e-15);
  std::vector<std::uint8_t> flags(3);
  flagAtMost(pValues, cutoff, flags);
  EXPECT_EQ(flags, (std::vector<std::uint8_t>{0, 1, 1}));
  flagAbove(Doubles{1, 2, 3}, 2.0, flags);
  EXPECT_EQ(flags, (std::vector<std::uint8_t>{0, 0, 1}));
  EXPECT_EQ(falseDiscoveryCutoff(Doubles{0.5, 0.06}, 0.1), 0);
  EXPECT_NE(refusal([&] { return falseDiscoveryCutoff(pValues, 1); }), "");
}

TEST(RiskControl, CountsTheNewRowAtTheBound) {
  const Doubles totals{3, 1, 0};
  EXPECT_EQ(firstControlled(totals, 9, 1, 0.2), 1U);
  EXPECT_EQ(firstControlled(totals, 9, 1, 0.19), 2U);
  EXPECT_EQ(firstControlled(totals, 9, 2, 0.19), 3U);
}

}  // namespace
}  // namespace coverset
