// Conformal risk control (Angelopoulos et al. 2022): the boldest setting whose expected loss on a
// new row is at most alpha. For a loss in [0, bound] that never rises along the settings, that is
// the first with (total loss + bound) / (n + 1) <= alpha. With n = 9, bound 1 and totals 3, 1, 0,
// it is the second at alpha 0.2.
#pragma once

#include "coverset/base/archive.h"
#include "coverset/risk/losses.h"

namespace coverset {

struct RiskLimit {
  // The most that the expected loss may be.
  double alpha = 0.1;
  // The most that one loss can be.
  double bound = 1;
};

// The settings run from the boldest to the safest, and must keep rising or keep falling.
void requireLambdas(Values lambdas);

class RiskControl : public Saveable {
 public:
  static constexpr const char* kKind = "RiskControl";

  RiskControl() = default;

  // `losses` has a row for each example and a column for each lambda. With `clusters`, as in
  // calibration/clusters.h, the promise is for a row of a new one.
  static RiskControl calibrate(Values lambdas, Matrix<const double> losses, RiskLimit limit = {},
                               Indices clusters = {});

  [[nodiscard]] RiskLimit limit() const { return limit_; }
  // The number of calibration rows, or of clusters if they were given.
  [[nodiscard]] std::size_t size() const { return size_; }

  // The setting to use. If none is safe, it is infinite, beyond the safe end of the lambdas.
  [[nodiscard]] double lambda() const { return threshold(limit_.alpha); }
  // Whether one is safe.
  [[nodiscard]] bool isControlled() const { return firstSafe(limit_.alpha) < lambdas_.size(); }
  // `lambda` at another alpha.
  [[nodiscard]] double threshold(double alpha) const;
  // The mean calibration loss at each of the lambdas.
  [[nodiscard]] std::vector<double> risks() const;

  void state(Archive& archive) override;

 private:
  friend class RiskTally;

  [[nodiscard]] std::size_t firstSafe(double alpha) const;

  RiskLimit limit_;
  std::size_t size_ = 0;
  std::vector<double> lambdas_;
  std::vector<double> totals_;
};

// Calibrates on losses that come in batches.
class RiskTally {
 public:
  // `rows` counts all the batches.
  RiskTally(Values lambdas, double bound, std::size_t rows, Indices clusters = {});

  // The next rows. After a refusal, the tally cannot be finished.
  void add(Matrix<const double> losses);
  [[nodiscard]] RiskControl finish(double alpha) const;

 private:
  RiskControl control_;
  std::vector<double> shares_;
  std::size_t rows_;
  std::size_t added_ = 0;
  bool intact_ = true;
};

}  // namespace coverset
