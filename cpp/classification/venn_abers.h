// Probabilities that mean what they say, from any classifier (Vovk, Petej and Fedorova 2015). A new
// row gets a lower and an upper probability of a class. For exchangeable rows, the upper one if the
// row is of that class, and else the lower one, is perfectly calibrated: when it is p, the class
// occurs with probability p.
//
// The single probability is upper / (1 - lower + upper), and has no such promise. Of more than two
// classes, each is set against the rest, and the single probabilities are scaled to sum to 1.
// Scores 1, 2, 3, 4 with y = 0, 1, 0, 1 give 1/3, 2/3 and 0.5 at 2.5.
#pragma once

#include "coverset/base/class_rows.h"
#include "coverset/calibration/group_rows.h"
#include "coverset/classification/isotonic_bounds.h"

namespace coverset {

enum class OutputForm : std::uint8_t { kScores, kProbabilities, kLogits };
Names namesOf(OutputForm);

// Each has the shape of the model's output: a value for each class, or one for the second of two.
struct ProbabilityBounds {
  std::vector<double> lower;
  std::vector<double> upper;
  std::vector<double> probability;
};

// Predictions take the form that calibration had: scores, probabilities or logits. With groups, the
// promise holds in each, and an unseen one gets the bounds 0 and 1.
class VennAbers : public Saveable {
 public:
  static constexpr const char* kKind = "VennAbers";

  VennAbers() = default;

  // Scores are any numbers that are higher where y is more likely 1 than 0.
  static VennAbers calibrate(Values scores, Indices y, const Conditions& conditions = {});
  // One column stands for the second of two classes. `classes` names the columns, for saves.
  static VennAbers calibrate(const ClassRows& rows, Indices y, const Conditions& conditions = {},
                             std::optional<Labels> classes = {});
  // Either of those. Scores are one column of logits. `flatRows` is kept for JavaScript: whether
  // a flat list has an entry for each row.
  static VennAbers calibrate(OutputForm form, bool flatRows, const ClassRows& rows, Indices y,
                             const Conditions& conditions, std::optional<Labels> classes);

  [[nodiscard]] OutputForm form() const { return form_; }
  [[nodiscard]] std::size_t classCount() const { return columns_; }
  // The number of calibration rows, or of clusters if they were given.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Codes groupCodes(std::span<const Label> ofRows) const {
    return groups_.find(ofRows);
  }

  [[nodiscard]] ProbabilityBounds predict(Values scores, const Codes& groups = {}) const;
  [[nodiscard]] ProbabilityBounds predict(const ClassRows& rows, const Codes& groups = {}) const;
  // The same, into the caller's memory. Scores are one column of logits.
  void predictInto(const ClassRows& rows, const Codes& groups, Output lower, Output upper,
                   Output probability) const;

  void state(Archive& archive) override;

 private:
  [[nodiscard]] std::size_t regressionsPerGroup() const { return columns_ == 2 ? 1 : columns_; }
  // A column for each regression of a group.
  Matrix<const double> scoresOf(const ClassRows& rows, Array<double>& room) const;

  std::size_t columns_ = 2;
  std::size_t size_ = 0;
  OutputForm form_ = OutputForm::kScores;
  bool flatRows_ = true;
  bool single_ = false;
  std::optional<Labels> classes_;
  GroupRows groups_;
  IsotonicBounds bounds_;
};

}  // namespace coverset
