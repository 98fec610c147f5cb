#include "coverset/classification/cross_classifier.h"

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/calibration/folds.h"

namespace coverset {

CrossClassifier::CrossClassifier(const ConformalClassifier& outOfFold, Indices folds)
    : ConformalClassifier(outOfFold),
      foldOfRow_(foldsOrOwn(calibration().size(), folds, calibration().strata().clusters())) {
  checkAndRank();
}

CrossClassifier CrossClassifier::calibrate(const ClassRows& outOfFold, Indices y, Indices folds,
                                           double alpha, const ClassOptions& options,
                                           const Conditions& conditions) {
  return {ConformalClassifier::calibrate(outOfFold, y, {alpha}, options, conditions), folds};
}

void CrossClassifier::checkAndRank() {
  const Strata& strata = calibration().strata();
  if (strata.weighted() || strata.basisColumns() > 0 || calibration().level().delta > 0) {
    refuseAs("invalid-input", "folds", "can be used only with groups and clusters");
  }
  const Values scores = calibration().scores();
  folds_ = foldCount(scores.size(), foldOfRow_, strata.clusters());
  const std::size_t width = strata.cellCount();
  if (const double all = double(folds_) * width; width > 1 && all > 10 * kMostCells) {
    refuseAs("too-large", "folds", "times groups and classes must be at most 20000000", all);
  }
  Array<std::int32_t> cells(scores.size());
  for (std::size_t row = 0; row < cells.size(); ++row) {
    cells[row] = foldOfRow_[row] * width + (strata.cells().empty() ? 0 : strata.cells()[row]);
  }
  sorted_ = Array<double>(scores.size());
  starts_ = Array<std::int32_t>(folds_ * width + 1);
  std::ranges::fill(starts_, 0);
  tailWeights_ = Array<double>(strata.clusters().size());
  unit_ = rankScores(scores, cells, {}, sorted_, starts_, tailWeights_, strata.clusters());
  totals_ = std::vector<double>(width);
  const RankedScores ranked{sorted_, starts_, tailWeights_, unit_};
  for (std::size_t cell = 0; cell < folds_ * width; ++cell) {
    totals_[cell % width] += RankedCell(ranked, cell, 1).weightFrom(0);
  }
}

void CrossClassifier::compact() {
  refuseAs("invalid-input", "folds",
           "cannot be used with compact(): each new row is compared with every score");
}

void CrossClassifier::dropDerived() {
  foldOfRow_ = starts_ = {};
  sorted_ = tailWeights_ = {};
}

void CrossClassifier::addFold(std::size_t fold, const ClassRows& rows, const Query& query,
                              Indices unlearnt, const FoldVotes& votes) const {
  if (fold >= folds_ || starts_.empty()) refuse("folds", "must have been calibrated", fold);
  const std::size_t count = classCount();
  Array<double> values(rows.rows() * count);
  requireLength("folds", values.size(), votes.pValues.flat().size());
  requireLength("folds", values.size(), votes.probabilities.flat().size());
  requireIndices("classes", unlearnt, count);
  const Matrix<double> scores{values.data(), rows.rows(), count};
  scoreClasses(rows, scores, votes.probabilities.flat());
  for (std::size_t row = 0; row < scores.rows; ++row) {
    for (const std::int32_t column : unlearnt) scores.row(row)[column] = scores.row(row).back();
  }

  const RankedScores ranked{sorted_, starts_, tailWeights_, unit_};
  const Array<std::int32_t> groups = calibration().groupsOf(query, scores.rows);
  const std::size_t width = calibration().strata().width();
  const bool oneCell = totals_.size() == 1;
  if (oneCell) countBelow(RankedCell(ranked, fold, 1).scores(), values, values);
  const double own = 1 / unit_;
  for (std::size_t row = 0, at = 0; row < scores.rows; ++row) {
    const std::size_t first = groups.empty() ? 0 : groups[row] * width;
    for (std::size_t column = 0; column < count; ++column, ++at) {
      const std::size_t stratum = first + (width > 1 ? column : 0);
      const RankedCell cell(ranked, fold * totals_.size() + stratum, 1);
      double& vote = votes.pValues.data[at];
      vote += cell.weightFrom(oneCell ? std::size_t(values[at])
                                      : countBelow(cell.scores(), values[at]));
      // Weights are whole numbers, so only this last step rounds.
      if (fold + 1 == folds_) vote = (own + vote) / (own + totals_[stratum]);
    }
  }
}

std::size_t CrossClassifier::writeSets(const FoldVotes& votes, double alpha, Flags bits,
                                       Output keys) const {
  requireLevel({alpha});
  const std::size_t candidates = votes.pValues.flat().size();
  requireLength("the bits", bits.size(), (candidates + 7) / 8);
  requireLength("the keys", keys.size(), candidates + simd::kSpareKeys);
  simd::MemberWriter<double> members(bits, keys);
  for (std::size_t row = 0; row < votes.pValues.rows; ++row) {
    const Values p = votes.pValues.row(row);
    const Values mass = votes.probabilities.row(row);
    const bool needsTop = options().nonEmpty && std::ranges::max(p) <= alpha;
    const double top = needsTop ? std::ranges::max(mass) : -1;
    for (std::size_t k = 0; k < p.size(); ++k) members.add(mass[k], p[k] > alpha || mass[k] == top);
  }
  return members.finish();
}

void CrossClassifier::addFolds(std::span<const ClassRows> ofFolds, const Query& query,
                               const FoldVotes& votes) const {
  requireLength("folds", ofFolds.size(), folds_);
  for (std::size_t fold = 0; fold < folds_; ++fold) addFold(fold, ofFolds[fold], query, {}, votes);
}

void CrossClassifier::pValues(std::span<const ClassRows> ofFolds, const Query& query,
                              Matrix<double> out) const {
  std::vector<double> sums(out.flat().size());
  std::ranges::fill(out.flat(), 0);
  addFolds(ofFolds, query, {out, {sums.data(), out.rows, out.columns}});
}

LabelSets CrossClassifier::predict(std::span<const ClassRows> ofFolds, const Query& query) const {
  const std::size_t rows = ofFolds.empty() ? 0 : ofFolds[0].rows();
  const auto starts = LabelSets::evenStarts(rows, classCount());
  std::vector<double> p(starts.back());
  std::vector<double> sums(starts.back());
  const FoldVotes votes{{p.data(), rows, classCount()}, {sums.data(), rows, classCount()}};
  addFolds(ofFolds, query, votes);
  return LabelSets::written<double>(starts, [&](Flags bits, Output keys) {
    return writeSets(votes, calibration().alphaOf(query), bits, keys);
  });
}

void CrossClassifier::state(Archive& archive) {
  ConformalClassifier::state(archive);
  archive.field("folds", foldOfRow_);
  if (archive.reads()) checkAndRank();
}

}  // namespace coverset
