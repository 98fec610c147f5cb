#include "coverset/learners/quantile_lines.h"

#include "coverset/calibration/rank.h"
#include "coverset/learners/quantile_regression.h"

namespace coverset {
namespace {

// Just enough to make a fit unique when columns are collinear or outnumber the rows.
constexpr double kPenalty = 1e-3;

}  // namespace

bool QuantileLines::isSavedIn(const ModelStack& saved) {
  return saved.linear.outputs() == kLines && saved.targets.empty() && saved.correction.empty() &&
         saved.errors.empty();
}

RegressorChoice QuantileLines::choice() const {
  return {lines_.degree, false, {BandRule::kQuantiles}, unit_};
}

std::vector<CenteredBand> QuantileLines::bands(const Table& x) const {
  const Table ends = lines_.predict(x);
  std::vector<CenteredBand> result(x.rows);
  for (std::size_t i = 0; i < x.rows; ++i)
    result[i] = {ends.at(i, kMedian), {ends.at(i, kLower), ends.at(i, kUpper), 1}};
  return result;
}

void QuantileLines::save(Archive& archive) {
  ModelStack saved;
  saved.unit = unit_;
  saved.bandRule = choice().band;
  saved.linear = LinearModel(lines_);
  saved.parts(archive);
}

QuantileLinesLearner::QuantileLinesLearner(double alpha, std::uint32_t degree)
    : alpha_(alpha), degree_(degree) {
  requireLevel({alpha});
}

std::unique_ptr<LearnedRegression> QuantileLinesLearner::learn(const EncodedRows& rows,
                                                               Progress /*progress*/) const {
  const TargetScale unit = unitFor(rows.y);
  const double levels[QuantileLines::kLines] = {0.5, alpha_ / 2, 1 - alpha_ / 2};
  const std::uint32_t degree = std::max(like() ? like()->degree : degree_, 1U);
  return std::make_unique<QuantileLines>(
      unit, fitQuantileRegression(rows.x, unit.shrink(rows.y), levels, kPenalty, degree));
}

}  // namespace coverset
