#include "coverset/causal/treatment_effects.h"
#include "coverset/causal/importance_weights.h"

#include <cmath>

#include "coverset/causal/study_split.h"
#include "support.h"

namespace coverset::testing {
namespace {

using Bytes = std::vector<std::uint8_t>;

// 99 controls and then 99 treated units, whose errors from a prediction of 0 are 1 to 99.
struct Study {
  Study() : y(upTo(99)) {
    const Doubles again = y;
    y.insert(y.end(), again.begin(), again.end());
    treated.resize(198, 1);
  }

  [[nodiscard]] TreatmentEffects calibrate(Range range = {}) const {
    const Bands bands = Bands::around(zeros);
    return TreatmentEffects::calibrate({bands, bands, propensities}, {treated, y}, 0.1, range);
  }

  Doubles y;
  Doubles zeros = Doubles(198);
  Doubles propensities = Doubles(198, 0.5);
  Bytes treated = Bytes(99);
};

// Units whose outcome is predicted as 0 without the treatment, and as 10 with it.
struct NewUnits {
  operator StudyUnits() const {
    return {Bands::around(control), Bands::around(treated), propensities};
  }

  Doubles propensities;
  Doubles control = Doubles(propensities.size(), 0);
  Doubles treated = Doubles(propensities.size(), 10);
};

TEST(TreatmentEffects, GiveEachArmHalfOfAlphaInANewUnitsEffect) {
  const auto [treated, control, effect] = throughJson(Study().calibrate()).predict(NewUnits{{0.5}});
  EXPECT_EQ(treated.upper[0], 100);
  EXPECT_EQ(control.lower[0], -90);
  EXPECT_EQ(effect.lower[0], 10 - 190);
  EXPECT_EQ(effect.upper[0], 10 + 190);
}

TEST(TreatmentEffects, WeighAUnitByItsChanceOfEachArm) {
  // As treated it weighs 8 beside 99 rows of 2, and 0.9 of 206 takes 93 of them. As a control it
  // weighs 8 / 7, which takes 90.
  const auto model = Study().calibrate();
  const PotentialOutcomes found = model.predict(NewUnits{{0.125, 0.001}});
  EXPECT_EQ(found.treated.upper, (Doubles{10 + 93, kInfinity}));
  EXPECT_EQ(found.control.upper, (Doubles{90, 90}));
  EXPECT_EQ(model.predict(NewUnits{{0.5}}, 0.5).control.upper[0], 50);
}

TEST(TreatmentEffects, GiveAllOfAlphaToTheOutcomeThatWasNotSeen) {
  // The last is a control that weighs 7 beside 99 treated rows of 1, and 0.9 of 106 takes 96.
  const auto [other, effect] = Study().calibrate().counterfactuals(
      NewUnits{{0.5, 0.5, 0.125}}, {Bytes{1, 0, 0}, Doubles{7, 3, 3}});
  EXPECT_EQ(other.lower, (Doubles{-90, -80, -86}));
  EXPECT_EQ(effect.lower, (Doubles{7 - 90, -80 - 3, -86 - 3}));
  EXPECT_EQ(effect.upper, (Doubles{7 + 90, 100 - 3, 106 - 3}));
}

TEST(TreatmentEffects, KeepOutcomesInTheRange) {
  const auto found = throughJson(Study().calibrate({0, 99})).predict(NewUnits{{0.5}});
  EXPECT_EQ(found.effect.lower[0], -95);
  EXPECT_EQ(found.effect.upper[0], 99);
}

TEST(TreatmentEffects, HaveNoEffectWhereAnArmIsEmpty) {
  Intervals out(1);
  TreatmentEffects::effects({Doubles{5}, Doubles{5}, Bytes{1}}, {Doubles{0}, Doubles{2}, Bytes{0}},
                            out.out());
  EXPECT_EQ(out.empty[0], 1);
  EXPECT_EQ(out.lower[0], 4);
  EXPECT_EQ(out.upper[0], 4);
}

TEST(TreatmentEffects, NameTheCallersOwnRow) {
  const auto refusalAfter = [](auto change) {
    Study study;
    change(study);
    return refusal([&] { return study.calibrate(); });
  };
  EXPECT_EQ(refusalAfter([](Study& study) { study.propensities[150] = 1; }),
            "propensities, row 150: must be above 0 and below 1, got 1");
  EXPECT_EQ(refusalAfter([](Study& study) { study.treated[120] = 2; }),
            "treated, row 120: must be 1 or 0, got 2");
  EXPECT_EQ(refusalAfter([](Study& study) { study.y[130] = kInfinity; }),
            "y, row 130: must be a finite number, got inf");
  EXPECT_EQ(refusalAfter([](Study& study) { study.y.pop_back(); }),
            "y: must have a length that matches, got 197");
}

TEST(ArmCalibration, OpensTheArmsThatJavaScriptSaved) {
  const auto saves = releasedSaves("TreatmentEffects", kFormatVersion);
  ASSERT_FALSE(saves.empty());
  const std::string text = saves[0]["state"]["arms"][1]["lanes"][0]["calibration"];
  const nlohmann::json saved = nlohmann::json::parse(text)[0];
  ArmCalibration arm(true, Population::kEveryone);
  readSave(saved.dump(), ArmCalibration::kKind, arm);
  EXPECT_EQ(nlohmann::json::parse(toJson(arm)), saved);
}

TEST(StudySplit, FitsPropensitiesOnTheUnitsThatTrainEitherArm) {
  Ints rows = propensityRows(Bytes{0, 1, 1, 0, 1}, Ints{1}, Ints{2, 0}, 0);
  std::ranges::sort(rows);
  EXPECT_EQ(rows, (Ints{1, 3, 4}));
  EXPECT_NE(refusal([] { return propensityRows(Bytes{0, 1}, Ints{1}, Ints{0}, 0); }), "");
}

TEST(ImportanceWeights, AreTheOddsCorrectedForTheTablesSizes) {
  Doubles weights(3);
  shiftWeights(Doubles{0.5, 0.75, 1}, 200, 100, weights);
  EXPECT_EQ(weights[0], 2);
  EXPECT_EQ(weights[1], 6);
  EXPECT_NEAR(weights[2], 1998, 1e-6);
  EXPECT_DOUBLE_EQ(effectiveSampleSize(Doubles{1, 1, 2}), 8.0 / 3);
  EXPECT_DOUBLE_EQ(overlappingSampleSize(Doubles(8, 0.5)), 2);
  Doubles fitted{0, 0.3, 1};
  trimPropensities(fitted);
  EXPECT_EQ(fitted, (Doubles{0.01, 0.3, 0.99}));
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

}  // namespace
}  // namespace coverset::testing
