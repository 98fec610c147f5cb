// The center is ridge or a forest, and a second forest may correct it. A third describes its
// errors. Any part but the center's may be empty.
#pragma once

#include "coverset/learners/linear_model.h"
#include "coverset/learners/regression_learner.h"

namespace coverset {

// What the errors' forest is told of a row, beside its features.
enum class RowDescription : std::uint8_t {
  kNone,
  // The center, and the spread of the targets' distribution. Only formats 1 and 2 have this.
  kCenterAndSpread,
  // The center, and how much the trees of the targets' forest disagree.
  kCenterAndDisagreement,
  kCenter,
};

struct ModelStack final : LearnedRegression {
  TargetScale unit;
  LinearModel linear;
  Forest targets;
  Forest correction;
  Forest errors;
  RowDescription description = RowDescription::kNone;
  BandRule bandRule;
  DensityRule densityRule;

  [[nodiscard]] RegressorChoice choice() const override;
  [[nodiscard]] std::vector<CenteredBand> bands(const Table& x) const override;
  [[nodiscard]] RowDensities densities(const Table& x) const override;
  void save(Archive& archive) override { parts(archive); }

  // Transfers the parts, without a check that they make a stack.
  void parts(Archive& archive);
  [[nodiscard]] bool hasCenter() const;
  // What the errors' forest reads, given the centers and the targets' distributions.
  [[nodiscard]] Table errorFeatures(const Table& x, const Forecast& forecast) const;

 private:
  [[nodiscard]] Forecast forecast(const Table& x, bool withDistributions) const;
};

}  // namespace coverset
