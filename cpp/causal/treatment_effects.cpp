#include "coverset/causal/treatment_effects.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/pick.h"
#include "coverset/calibration/clusters.h"

namespace coverset {
namespace {

std::size_t placeOf(bool treatedArm, Population population) {
  return 2 * std::size_t(treatedArm) + std::size_t(population);
}

IntervalsView viewOf(const Intervals& intervals) {
  return {intervals.lower, intervals.upper, intervals.empty};
}

void requireRows(const IntervalsView& intervals, std::size_t rows) {
  for (const std::size_t length :
       {intervals.lower.size(), intervals.upper.size(), intervals.empty.size()}) {
    requireLength("the intervals", length, rows);
  }
}

void requireTreatments(ConstFlags treated) {
  for (std::size_t i = 0; i < treated.size(); ++i) {
    if (treated[i] > 1) refuse("treated", "must be 1 or 0", treated[i], i);
  }
}

void requireObserved(const Observed& observed, std::size_t rows, Range range = {}) {
  requireLength("treated", observed.treated.size(), rows);
  requireLength("y", observed.y.size(), rows);
  requireTreatments(observed.treated);
  requireWithin("y", observed.y, range);
}

// Checks every unit before any is picked, so that an error names the caller's own row.
void requireUnits(const StudyUnits& units) {
  const std::size_t rows = units.propensities.size();
  requirePropensities(units.propensities);
  for (const Bands& bands : {units.control, units.treated}) {
    requireLength("lower", bands.lower.size(), rows);
    requireLength("upper", bands.upper.size(), rows);
    if (given(bands.scales)) requireLength("scales", bands.scales.size(), rows);
    requireFinite("lower", bands.lower);
    requireFinite("upper", bands.upper);
    requirePositive("scales", bands.scales);
  }
}

// Some units, with the bands of one arm's model.
struct Picked {
  Picked(const StudyUnits& units, bool treatedArm, Indices rows)
      : propensities(pickRows(units.propensities, rows)) {
    const Bands& all = treatedArm ? units.treated : units.control;
    lower = pickRows(all.lower, rows);
    upper = pickRows(all.upper, rows);
    if (given(all.scales)) scales = pickRows(all.scales, rows);
  }

  [[nodiscard]] Bands bands() const { return {lower, upper, scales}; }

  Array<double> propensities;
  Array<double> lower;
  Array<double> upper;
  Array<double> scales;
};

void setEffect(const IntervalsOut& out, std::size_t i, double lower, double upper, bool empty) {
  const double middle = lower / 2 + upper / 2;
  if (empty) lower = upper = std::isfinite(middle) ? middle : 0;
  out.lower[i] = lower;
  out.upper[i] = upper;
  out.empty[i] = empty;
}

}  // namespace

TreatmentEffects::TreatmentEffects(Range range)
    : arms_{{{false, Population::kEveryone, range},
             {false, Population::kOtherArm, range},
             {true, Population::kEveryone, range},
             {true, Population::kOtherArm, range}}} {}

TreatmentEffects TreatmentEffects::calibrate(const StudyUnits& units, const Observed& observed,
                                             double alpha, Range range, Indices clusters) {
  TreatmentEffects method(range);
  requireUnits(units);
  requireObserved(observed, units.propensities.size(), range);
  if (given(clusters)) requireLength("clusters", clusters.size(), observed.y.size());
  for (const bool treatedArm : {false, true}) {
    const auto rows = unitsInArm(observed.treated, treatedArm);
    const Picked own(units, treatedArm, rows);
    const Array<double> y = pickRows(observed.y, rows);
    const auto ownClusters = clustersOfRows(clusters, rows);
    for (const Population population : {Population::kEveryone, Population::kOtherArm}) {
      method.arms_[placeOf(treatedArm, population)].calibrate(own.bands(), y, own.propensities,
                                                              alpha, ownClusters);
    }
  }
  return method;
}

const ArmCalibration& TreatmentEffects::arm(bool treatedArm, Population population) const {
  return arms_[placeOf(treatedArm, population)];
}

PotentialOutcomes TreatmentEffects::predict(const StudyUnits& units,
                                            std::optional<double> alpha) const {
  const std::size_t rows = units.propensities.size();
  const auto outcome = [&](bool treatedArm, double level) {
    Intervals intervals(rows);
    arm(treatedArm, Population::kEveryone)
        .predictInto(treatedArm ? units.treated : units.control, units.propensities, level,
                     intervals.out());
    return intervals;
  };
  requireUnits(units);
  const double whole = alpha.value_or(this->alpha());
  PotentialOutcomes result{outcome(true, whole), outcome(false, whole), Intervals(rows)};
  const double each = alphaOfEachArm(whole);
  effects(viewOf(outcome(true, each)), viewOf(outcome(false, each)), result.effect.out());
  return result;
}

Counterfactuals TreatmentEffects::counterfactuals(const StudyUnits& units, const Observed& observed,
                                                  std::optional<double> alpha) const {
  const std::size_t count = units.propensities.size();
  requireUnits(units);
  requireObserved(observed, count);
  Counterfactuals result{Intervals(count), Intervals(count)};
  Intervals& all = result.counterfactual;
  for (const bool treatedArm : {false, true}) {
    const auto rows = unitsInArm(observed.treated, !treatedArm);
    const Picked others(units, treatedArm, rows);
    Intervals found(rows.size());
    arm(treatedArm, Population::kOtherArm)
        .predictInto(others.bands(), others.propensities, alpha.value_or(this->alpha()),
                     found.out());
    for (std::size_t at = 0; at < rows.size(); ++at) {
      all.lower[rows[at]] = found.lower[at];
      all.upper[rows[at]] = found.upper[at];
      all.empty[rows[at]] = found.empty[at];
    }
  }
  observedEffects(observed, viewOf(all), result.effect.out());
  return result;
}

void TreatmentEffects::state(Archive& archive) {
  static constexpr std::array kKeys{"control", "controlForTreated", "treated", "treatedForControl"};
  for (std::size_t k = 0; k < arms_.size(); ++k) {
    archive.field(kKeys[k], arms_[k]);
    archive.require(arms_[k].calibration().strata().weighted(), kKeys[k]);
  }
}

std::vector<std::int32_t> TreatmentEffects::unitsInArm(ConstFlags treated, bool treatedArm) {
  requireTreatments(treated);
  std::vector<std::int32_t> rows;
  for (std::size_t i = 0; i < treated.size(); ++i) {
    if ((treated[i] == 1) == treatedArm) rows.push_back(std::int32_t(i));
  }
  return rows;
}

void TreatmentEffects::effects(const IntervalsView& treated, const IntervalsView& control,
                               const IntervalsOut& out) {
  const std::size_t rows = treated.lower.size();
  requireRows(treated, rows);
  requireRows(control, rows);
  out.requireRows(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    setEffect(out, i, treated.lower[i] - control.upper[i], treated.upper[i] - control.lower[i],
              (treated.empty[i] | control.empty[i]) != 0);
  }
}

void TreatmentEffects::observedEffects(const Observed& observed,
                                       const IntervalsView& counterfactual,
                                       const IntervalsOut& out) {
  const std::size_t rows = counterfactual.lower.size();
  requireRows(counterfactual, rows);
  requireObserved(observed, rows);
  out.requireRows(rows);
  const auto [lower, upper, empty] = counterfactual;
  for (std::size_t i = 0; i < rows; ++i) {
    const double y = observed.y[i];
    const bool treated = observed.treated[i] == 1;
    setEffect(out, i, treated ? y - upper[i] : lower[i] - y, treated ? y - lower[i] : upper[i] - y,
              empty[i] != 0);
  }
}

}  // namespace coverset
