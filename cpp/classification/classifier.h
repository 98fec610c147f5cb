// Sets of classes from a classifier's probabilities or logits. A class is its column. With two
// classes, one number a row is that of the second.
#pragma once

#include "coverset/base/class_rows.h"
#include "coverset/calibration/calibrated.h"
#include "coverset/classification/class_score.h"
#include "coverset/sets/label_sets.h"

namespace coverset {

struct ClassOptions {
  ClassScore score = ClassScore::usual(ClassMethod::kLac);
  // Keep the promise for each true class on its own.
  bool byClass = false;
  // Put the most likely class in a set that would be empty.
  bool nonEmpty = false;
  // Add a last class for every label that has no column. Its probability is what a row lacks of 1.
  bool other = false;
  // The label of each column, for saves.
  std::optional<Labels> classes = {};
};

// How the numbers were given. Two forms of one row differ by rounding.
struct ClassForm {
  // Not counting `other`.
  std::size_t columns = 1;
  bool single = false;
  bool logits = false;
  // For JavaScript: whether a flat list has an entry for each row, or else is one row.
  bool flatRows = false;
};

class ConformalClassifier : public Calibrated {
 public:
  static constexpr const char* kKind = "ConformalClassifier";

  explicit ConformalClassifier(ClassOptions options = {}, ClassForm form = {});

  // Calibrates on rows that the model was not trained on. `y` has each row's true column.
  static ConformalClassifier calibrate(const ClassRows& rows, Indices y, Level level = {},
                                       const ClassOptions& options = {},
                                       const Conditions& conditions = {});

  [[nodiscard]] const ClassOptions& options() const { return options_; }
  [[nodiscard]] ClassForm form() const { return form_; }
  // With `other`.
  [[nodiscard]] std::size_t classCount() const { return form_.columns + options_.other; }

  [[nodiscard]] LabelSets predict(const ClassRows& rows, const Query& query = {}) const;
  // The same as simd::MemberWriter writes it. Key is float if calibration's rows were.
  template <class Key>
  std::size_t predictInto(const ClassRows& rows, const Query& query, Flags bits,
                          std::span<Key> keys) const;

  // A class is in the set when its p-value exceeds alpha. `out` has classCount() columns.
  void pValues(const ClassRows& rows, const Query& query, Matrix<double> out) const;
  // The scores of rows whose class is known, as they are compared: see `publish`.
  void score(const ClassRows& rows, Indices y, Output scores) const;

  void publish(Output scores) const override;
  void state(Archive& archive) override;

 protected:
  // The score of every class, for a p-value. The probabilities are added to `sums`, if given.
  void scoreClasses(const ClassRows& rows, Matrix<double> scores, Output sums = {}) const;

 private:
  [[nodiscard]] std::size_t separateClasses() const override {
    return options_.byClass ? classCount() : 0;
  }

  // These two are for a method whose calibration has columns that are not classes.
  virtual Matrix<const double> thresholdsOfClasses(Matrix<const double> found,
                                                   Array<double>& /*room*/) const {
    return found;
  }
  virtual void rankClasses(const Query& query, Matrix<const double> scores,
                           Matrix<double> out) const {
    calibration().pValues(query, scores, out);
  }

  // A column for each class, in calibration's precision: tiny probabilities must underflow, and so
  // tie in rank, just as they did then.
  template <class T>
  Matrix<const T> probabilitiesOf(const ClassRows& given, Array<T>& room) const;
  [[nodiscard]] bool differsByRounding(const ClassRows& rows) const;

  ClassOptions options_;
  ClassForm form_;
};

}  // namespace coverset
