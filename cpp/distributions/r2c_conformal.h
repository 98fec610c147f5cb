// Unions of bins, for a model that predicts which bin the target falls in. The score is the mass of
// the bins that are denser than the outcome's, as bins.h has it. With equal bins of probability
// [0.2, 0.5, 0.3] and outcomes that all fall in the last, the set is the last two.
#pragma once

#include "coverset/base/class_rows.h"
#include "coverset/calibration/calibrated.h"
#include "coverset/distributions/bins.h"

namespace coverset {

struct R2COptions {
  // One more than there are bins, increasing. Fix them before calibration.
  Values binEdges;
  // The values that y can take. Sets are cut to it.
  Range range = {};
};

class R2CConformal : public Calibrated {
 public:
  static constexpr const char* kKind = "R2CConformal";

  R2CConformal() = default;
  // To be calibrated on floats if `single`, and on logits if `logits`.
  R2CConformal(const R2COptions& options, bool single, bool logits);

  // Calibrates on rows that neither the model nor the edges have seen.
  static R2CConformal calibrate(const ClassRows& rows, Values y, Level level,
                                const R2COptions& options, const Conditions& conditions = {});

  [[nodiscard]] Values binEdges() const { return edges_; }

  [[nodiscard]] Regions predict(const ClassRows& rows, const Query& query = {}) const;

  // The scores, as they are compared, of rows whose outcome is known.
  void score(const ClassRows& rows, Values y, Output scores) const;

  void publish(Output scores) const override;
  void state(Archive& archive) override;

 private:
  Matrix<const double> probabilitiesOf(const ClassRows& rows, Array<double>& room) const;

  std::vector<double> edges_{0, 1};
  Range range_;
  bool byTail_ = true;
  // How calibration's numbers were given. Two forms of one row differ by rounding.
  std::size_t form_ = 0;
};

}  // namespace coverset
