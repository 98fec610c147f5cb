#include "coverset/risk/false_negatives.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/pick.h"
#include "coverset/calibration/group_rows.h"
#include "coverset/risk/multi_label.h"

namespace coverset {
namespace {

// They are sorted together.
constexpr std::size_t kMostTrueLabels = 20'000'000;

void requireColumns(const char* field, Matrix<const double> values, std::size_t columns) {
  if (values.rows == 0 || values.columns == columns) return;
  refuseAs("shape-mismatch", field, "must have a column for each label", values.columns);
}

}  // namespace

std::vector<double> missedShares(const LabelSets& sets, Matrix<const double> truth) {
  requireLength("y", truth.rows, sets.size());
  std::vector<std::uint8_t> bits((truth.flat().size() + 7) / 8);
  for (std::size_t row = 0; row < truth.rows; ++row) {
    for (const std::size_t label : sets.at(row)) {
      if (label >= truth.columns) requireColumns("y", truth, label + 1);
      const std::size_t at = row * truth.columns + label;
      bits[at / 8] |= 1U << (at % 8);
    }
  }
  std::vector<double> shares(truth.rows);
  falseNegativeRates(bits, truth, shares);
  return shares;
}

MeanMissed meanMissed(Values shares) {
  double total = 0;
  std::size_t count = 0;
  for (const double share : shares) {
    if (std::isnan(share)) continue;
    total += share;
    ++count;
  }
  return {total / count, count};
}

FalseNegativeControl FalseNegativeControl::calibrate(Matrix<const double> probabilities,
                                                     Matrix<const double> truth,
                                                     MultiLabelOptions options,
                                                     const Conditions& conditions) {
  requireNoWeightsOrBasis(conditions.weights, conditions.basis);
  requireLength("y", truth.rows, probabilities.rows);
  requireColumns("y", truth, probabilities.columns);
  if (options.classes) requireColumns("probabilities", probabilities, options.classes->size());
  if (probabilities.columns > kMostColumns) {
    refuseAs("too-large", "probabilities", "must have at most 2000000 columns",
             probabilities.columns);
  }
  const Strata ofRows(probabilities.rows, conditions, {});

  FalseNegativeControl method;
  method.columns_ = probabilities.columns;
  method.classes_ = std::move(options.classes);
  std::vector<double> scores;
  std::vector<double> weights;
  std::vector<std::int32_t> rows;
  method.size_ = trueLabelScores(probabilities, truth, scores, weights, rows);
  if (method.size_ == 0) refuse("y", "must have at least 1 true label", 0);
  if (scores.size() > kMostTrueLabels) {
    refuseAs("too-large", "y", "must have at most 20000000 true labels, which is the limit",
             scores.size());
  }
  if (!ofRows.clusters().empty()) {
    shareAmongClusters(rows, ofRows.cells(), ofRows.clusters(), weights);
  }

  Conditions ofLabels{.weights = weights};
  Array<std::int32_t> groups;
  if (ofRows.groups()) {
    groups = pickRows(ofRows.cells(), rows);
    ofLabels.groups = {Codes(groups), conditions.groups.labels};
  }
  Calibration::Scores sides(1);
  sides[0] = Array<double>(Values(scores));
  method.calibration_ =
      Calibration(std::move(sides), Strata(rows.size(), ofLabels, {}), {options.alpha});
  return method;
}

Codes FalseNegativeControl::groupCodes(std::span<const Label> ofRows) const {
  const std::optional<Labels>& groups = calibration_.strata().groups();
  requireSameUse("groups", true, groups.has_value());
  return groups.value_or(Labels()).find(ofRows);
}

RowThresholds FalseNegativeControl::thresholds(const Query& query, std::size_t rows) const {
  requireNoWeightsOrBasis(query.weights, query.basis);
  if (size_ == 0) return {};
  // Without groups, one threshold serves every row.
  const std::vector<double> ones(calibration_.strata().groups() ? rows : 1, 1);
  Query weighted = query;
  weighted.weights = ones;
  return calibration_.thresholds(weighted, ones.size());
}

double FalseNegativeControl::threshold(const Query& query) const {
  return std::max(0.0, -thresholds(query, 1)[0]);
}

double FalseNegativeControl::rowsNeeded(const Query& query) const {
  const RowThresholds found = thresholds(query, query.groups.view().size());
  for (const double own : found.matrix().flat()) {
    if (own == kInfinity) return pointsNeeded({calibration_.alphaOf(query)});
  }
  return 0;
}

std::size_t FalseNegativeControl::predictInto(Matrix<const double> probabilities,
                                              const Query& query, Flags bits,
                                              std::span<float> keys) const {
  requireColumns("probabilities", probabilities, columns_);
  const std::size_t candidates = probabilities.rows * columns_;
  requireLength("the bits", bits.size(), (candidates + 7) / 8);
  requireLength("the keys", keys.size(), candidates + simd::kSpareKeys);
  if (candidates == 0) return 0;
  return multiLabelSets(probabilities, thresholds(query, probabilities.rows), bits, keys);
}

LabelSets FalseNegativeControl::predict(Matrix<const double> probabilities,
                                        const Query& query) const {
  return LabelSets::written<float>(LabelSets::evenStarts(probabilities.rows, columns_),
                                   [&](Flags bits, std::span<float> keys) {
                                     return predictInto(probabilities, query, bits, keys);
                                   });
}

void FalseNegativeControl::state(Archive& archive) {
  archive.count("columns", columns_, kMostColumns);
  archive.require(columns_ > 0, "columns");
  archive.field("classes", classes_);
  archive.require(!classes_ || classes_->size() == columns_, "classes");
  archive.count("size", size_, kMostTrueLabels);
  archive.require(size_ > 0, "size");
  archive.nested("calibration", [&] { calibration_.state(archive); });
  archive.require(calibration_.strata().weighted(), "weights");
}

}  // namespace coverset
