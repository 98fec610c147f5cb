#include "coverset/sets/row_search.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/sets/score_scans.h"

namespace coverset {

Names namesOf(Searched) {
  static constexpr std::array kNames{"score", "logDensity"};
  return kNames;
}

RowSearch::RowSearch(const Calibrated& method, const Query& query, std::size_t rows,
                     Searched searched, bool normalized)
    : rows_(rows), searched_(searched), thresholds_(method.calibration().thresholds(query, rows)) {
  if (searched == Searched::kScore) return;
  check_.kind = normalized ? MassCheck::Kind::kNormalized : MassCheck::Kind::kUnnormalized;
  check_.tolerance = massTolerance(method.calibration().alphaOf(query));
  densest_ = method.calibration().thresholds(
      {1 - check_.tolerance, query.groups, query.weights, query.basis}, rows);
}

void RowSearch::requireWindow(Range window) {
  const double width = window.max - window.min;
  if (!(width > 0 && width < kInfinity)) {
    refuseOption("search", "must have a finite width above 0", width);
  }
}

void RowSearch::select(std::size_t row) {
  if (row >= rows_) refuse("row", "must be below the number of rows", row);
  row_ = row;
}

double RowSearch::threshold() const {
  const double exact = thresholds_[row_];
  return std::isfinite(exact) ? exact + 0x1p-23 * std::abs(exact) : exact;
}

MassCheck RowSearch::massCheck() const { return {check_.kind, check_.tolerance, densest_[row_]}; }

void RowSearch::recordMiss(double found) {
  if (missed_.rows++ == 0) missed_ = {1, row_, found};
}

void RowSearch::refuseNaN() const {
  refuse(namesOf(searched_)[static_cast<int>(searched_)], "must give a number inside the window",
         std::numeric_limits<double>::quiet_NaN(), row_);
}

void RowSearch::toScores(Output values) const {
  if (searched_ == Searched::kLogDensity) negate(values);
}

}  // namespace coverset
