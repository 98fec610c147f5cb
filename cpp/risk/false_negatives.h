// Sets for rows that may have several true labels, which miss at most alpha of a row's true labels,
// on average over the rows that have any. Each label has its own probability, and a label is its
// column. `truth` has the same shape, and is 0 or 1.
//
// It is the rule of risk_control.h with every threshold as a lambda: a calibration in which each
// true label scores -probability, and the labels of a row, or of a new row, weigh 1 together. Of 9
// rows with two true labels each at alpha 0.15, the threshold is the second least probability.
#pragma once

#include "coverset/calibration/calibration.h"
#include "coverset/sets/label_sets.h"

namespace coverset {

struct MultiLabelOptions {
  // The most that the expected share of missed labels may be.
  double alpha = 0.1;
  // The label of each column, for saves.
  std::optional<Labels> classes = {};
};

struct MeanMissed {
  // NaN if no row has a true label.
  double rate = 0;
  // The rows that have one.
  std::size_t count = 0;
};

// What the promise is about: the share of each row's true labels that its set leaves out, or NaN
// without any, and the mean of those shares.
std::vector<double> missedShares(const LabelSets& sets, Matrix<const double> truth);
MeanMissed meanMissed(Values shares);

// Neither the conditions nor a query may have weights or a basis.
class FalseNegativeControl : public Saveable {
 public:
  static constexpr const char* kKind = "FalseNegativeControl";

  FalseNegativeControl() = default;

  static FalseNegativeControl calibrate(Matrix<const double> probabilities,
                                        Matrix<const double> truth, MultiLabelOptions options = {},
                                        const Conditions& conditions = {});

  [[nodiscard]] double alpha() const { return calibration_.level().alpha; }
  // The number of calibration rows that have a true label.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const std::optional<Labels>& classes() const { return classes_; }
  // For Query::groups.
  [[nodiscard]] Codes groupCodes(std::span<const Label> ofRows) const;

  // The least probability that a set admits, or 0 if sets hold every label. The query is of one
  // row.
  [[nodiscard]] double threshold(const Query& query = {}) const;
  // If one of the query's groups has too few rows, so that its sets hold every label: how many
  // rows a group needs. Else 0.
  [[nodiscard]] double rowsNeeded(const Query& query = {}) const;

  [[nodiscard]] LabelSets predict(Matrix<const double> probabilities,
                                  const Query& query = {}) const;
  // The same as simd::MemberWriter writes it.
  std::size_t predictInto(Matrix<const double> probabilities, const Query& query, Flags bits,
                          std::span<float> keys) const;

  void state(Archive& archive) override;

 private:
  [[nodiscard]] RowThresholds thresholds(const Query& query, std::size_t rows) const;

  std::size_t columns_ = 1;
  std::optional<Labels> classes_;
  std::size_t size_ = 0;
  Calibration calibration_;
};

}  // namespace coverset
