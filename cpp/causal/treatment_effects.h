// Intervals for what a treatment does to each unit (Lei and Candès 2021). Use it when the features
// hold every confounder, and a model of each arm gives a band for that arm's outcome.
//
// Each arm is calibrated on its own units, with the weights of armWeights. For a new unit, the
// effect is [treated.lower - control.upper, treated.upper - control.lower] with each arm at
// alpha / 2. For an observed unit only the other outcome is unknown, and it gets all of alpha.
//
// With equal propensities and errors of 1, 2, ..., 99 in each arm, alpha 0.1 gives each outcome
// ± 90, a new unit's effect ± 190, and an observed unit's ± 90.
#pragma once

#include "coverset/causal/arm_calibration.h"
#include "coverset/sets/summary.h"

namespace coverset {

// Each part has a row for every unit, whichever arm it was in.
struct StudyUnits {
  Bands control;
  Bands treated;
  // The chance of being treated.
  Values propensities;
};

// What happened to each unit.
struct Observed {
  // 1 or 0.
  ConstFlags treated;
  Values y;
};

// Each of the three holds its own truth with probability 1 - alpha.
struct PotentialOutcomes {
  Intervals treated;
  Intervals control;
  // Treated minus control.
  Intervals effect;
};

// The promise holds among the treated, and among the controls.
struct Counterfactuals {
  // The outcome under the treatment that the unit did not get.
  Intervals counterfactual;
  Intervals effect;
};

class TreatmentEffects : public Saveable {
 public:
  // A save of JavaScript's TreatmentEffects also holds a table's models, so it is another kind.
  static constexpr const char* kKind = "TreatmentBands";

  explicit TreatmentEffects(Range range = {});

  // Calibrates on units that neither model was trained on. `range` has the values that y can take.
  static TreatmentEffects calibrate(const StudyUnits& units, const Observed& observed,
                                    double alpha = 0.1, Range range = {}, Indices clusters = {});

  [[nodiscard]] double alpha() const { return arms_[0].calibration().level().alpha; }
  [[nodiscard]] const ArmCalibration& arm(bool treatedArm, Population population) const;

  // For units that have had neither outcome.
  [[nodiscard]] PotentialOutcomes predict(const StudyUnits& units,
                                          std::optional<double> alpha = {}) const;
  // For observed units that were not in the calibration.
  [[nodiscard]] Counterfactuals counterfactuals(const StudyUnits& units, const Observed& observed,
                                                std::optional<double> alpha = {}) const;

  void state(Archive& archive) override;

  // The steps of the calls above, for a caller whose arms each have several calibrations.

  // The level of each arm's interval in a new unit's effect.
  static double alphaOfEachArm(double alpha) { return alpha / 2; }
  static std::vector<std::int32_t> unitsInArm(ConstFlags treated, bool treatedArm);
  // Treated minus control. It is empty where either is.
  static void effects(const IntervalsView& treated, const IntervalsView& control,
                      const IntervalsOut& out);
  static void observedEffects(const Observed& observed, const IntervalsView& counterfactual,
                              const IntervalsOut& out);

 private:
  // The control's for everyone and for the other arm, then the treated's.
  std::array<ArmCalibration, 4> arms_;
};

}  // namespace coverset
