#include "coverset/risk/risk_control.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/calibration/clusters.h"

namespace coverset {
namespace {

void requirePositiveOption(const char* field, double value) {
  if (value > 0 && value < kInfinity) return;
  refuseOption(field, "must be a finite number above 0", value);
}

bool falls(Values lambdas) { return lambdas.size() > 1 && lambdas[1] < lambdas[0]; }

}  // namespace

void requireLambdas(Values lambdas) {
  if (lambdas.empty()) refuse("lambdas", "must have at least 1 value", 0);
  for (std::size_t i = 0; i < lambdas.size(); ++i) {
    const bool inOrder = i == 0           ? !std::isnan(lambdas[0])
                         : falls(lambdas) ? lambdas[i] < lambdas[i - 1]
                                          : lambdas[i] > lambdas[i - 1];
    if (!inOrder) refuse("lambdas", "must keep rising, or keep falling", lambdas[i], i);
  }
}

RiskControl RiskControl::calibrate(Values lambdas, Matrix<const double> losses, RiskLimit limit,
                                   Indices clusters) {
  RiskTally tally(lambdas, limit.bound, losses.rows, clusters);
  tally.add(losses);
  return tally.finish(limit.alpha);
}

std::size_t RiskControl::firstSafe(double alpha) const {
  requirePositiveOption("alpha", alpha);
  return firstControlled(totals_, size_, limit_.bound, alpha);
}

double RiskControl::threshold(double alpha) const {
  const std::size_t first = firstSafe(alpha);
  if (first < lambdas_.size()) return lambdas_[first];
  return falls(lambdas_) ? -kInfinity : kInfinity;
}

std::vector<double> RiskControl::risks() const {
  std::vector<double> means = totals_;
  for (double& mean : means) mean /= size_;
  return means;
}

void RiskControl::state(Archive& archive) {
  archive.field("alpha", limit_.alpha);
  archive.field("bound", limit_.bound);
  archive.count("size", size_, std::numeric_limits<std::int32_t>::max());
  archive.field("lambdas", lambdas_);
  archive.field("totals", totals_);
  if (!archive.reads()) return;
  requirePositiveOption("bound", limit_.bound);
  archive.require(limit_.alpha > 0 && limit_.alpha < limit_.bound, "alpha");
  requireLambdas(lambdas_);
  archive.require(totals_.size() == lambdas_.size(), "totals");
  for (const double total : totals_) archive.require(total >= 0, "totals");
}

RiskTally::RiskTally(Values lambdas, double bound, std::size_t rows, Indices clusters)
    : rows_(rows) {
  requirePositiveOption("bound", bound);
  requireLambdas(lambdas);
  if (given(clusters)) requireLength("clusters", clusters.size(), rows);
  shares_ = clusterShares({}, clusters);
  control_.limit_.bound = bound;
  control_.size_ = clusterCount(rows, clusters);
  control_.lambdas_.assign(lambdas.begin(), lambdas.end());
  control_.totals_.resize(lambdas.size());
}

void RiskTally::add(Matrix<const double> losses) {
  const bool wasIntact = std::exchange(intact_, false);
  if (losses.rows > 0 && losses.columns != control_.lambdas_.size()) {
    refuseAs("shape-mismatch", "losses", "must have a column for each of the lambdas",
             losses.columns);
  }
  if (losses.rows > rows_ - added_) requireLength("losses", added_ + losses.rows, rows_);
  const Values shares = shares_.empty() ? Values() : Values(shares_).subspan(added_, losses.rows);
  addLosses(losses, control_.limit_.bound, control_.totals_, shares);
  added_ += losses.rows;
  intact_ = wasIntact;
}

RiskControl RiskTally::finish(double alpha) const {
  if (!intact_) refuseAs("invalid-input", "losses", "had a batch that was refused");
  requireLength("losses", added_, rows_);
  // Refuses an alpha that is out of range.
  static_cast<void>(control_.firstSafe(alpha));
  RiskControl control = control_;
  control.limit_.alpha = alpha;
  return control;
}

}  // namespace coverset
