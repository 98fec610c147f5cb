#include "coverset/distributions/r2c_conformal.h"

#include "coverset/base/error.h"

namespace coverset {
namespace {

std::size_t formOf(bool single, bool logits) { return (logits ? 2 : 0) + (single ? 1 : 0); }

}  // namespace

R2CConformal::R2CConformal(const R2COptions& options, bool single, bool logits)
    : edges_(options.binEdges.begin(), options.binEdges.end()),
      range_(options.range),
      form_(formOf(single, logits)) {
  requireEdges(edges_);
  requireRange(range_);
}

R2CConformal R2CConformal::calibrate(const ClassRows& rows, Values y, Level level,
                                     const R2COptions& options, const Conditions& conditions) {
  R2CConformal method(options, rows.single(), rows.areLogits());
  Array<double> scores(y.size());
  method.score(rows, y, scores);
  method.calibrateOn(std::move(scores), conditions, level);
  return method;
}

Matrix<const double> R2CConformal::probabilitiesOf(const ClassRows& rows,
                                                   Array<double>& room) const {
  if (rows.rows() > 0 && rows.columns() + 1 != edges_.size()) {
    refuseAs("shape-mismatch", rows.areLogits() ? "logits" : "probabilities",
             "must have a column for each bin", rows.columns());
  }
  return rows.asProbabilities(room);
}

Regions R2CConformal::predict(const ClassRows& rows, const Query& query) const {
  Array<double> room;
  const Matrix<const double> probabilities = probabilitiesOf(rows, room);
  const bool rounded = formOf(rows.single(), rows.areLogits()) != form_;
  Regions regions{range_};
  binRegions(edges_, probabilities, calibration().thresholds(query, rows.rows()), rounded, regions,
             byTail_);
  return regions;
}

void R2CConformal::score(const ClassRows& rows, Values y, Output scores) const {
  requireLength("y", y.size(), rows.rows());
  requireLength("the scores", scores.size(), y.size());
  Array<double> room;
  binScores(edges_, probabilitiesOf(rows, room), y, range_, scores, byTail_);
}

void R2CConformal::publish(Output scores) const {
  if (!byTail_) return;
  for (double& score : scores) score += 1;
}

void R2CConformal::state(Archive& archive) {
  archive.field("binEdges", edges_);
  if (archive.reads()) requireEdges(edges_);
  archive.field("range", range_);
  archive.newer("byTail", byTail_, false);
  archive.count("form", form_, formOf(true, true));
  calibrationState(archive);
}

}  // namespace coverset
