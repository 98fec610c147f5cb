#pragma once

#include "coverset/learners/category_means.h"

namespace coverset {

// Turns a raw table into complete numbers of order 1, learning only from training rows.
//
// In a raw table NaN is a missing value. A text column holds codes from 0 up, and any other number
// for a category that training never saw.
//
// - A number is standardized. A missing one becomes the mean, beside a 0/1 column that marks it.
// - A number vastly far from the rest, as no-data values are, is pulled in and marked likewise.
// - A common category gets a 0/1 column. Where there are too many for that, more columns hold each
//   category's mean target. An unseen category is 0 throughout.
// - A constant column is dropped.
class FeatureEncoder {
 public:
  // `categories[j]` is the number of codes in column `j`, or 0 for a column of numbers.
  // `encoded` receives these rows as a model should learn from them.
  static FeatureEncoder fit(const Table& raw, Indices categories, const Supervision& supervision,
                            Table& encoded);
  // Leaves a complete numeric table as it is.
  static FeatureEncoder identity(std::size_t columns);

  Table apply(const Table& raw) const;
  std::size_t inputs() const { return inputs_; }
  std::size_t outputs() const { return terms_.size(); }
  void state(Archive& archive);

 private:
  enum Kind : std::uint32_t {
    kCopy,
    kStandardize,
    kIsMissing,
    kIsCategory,
    kCategoryMean,
    kPullIn,
    kIsBelow,
    kIsAbove
  };

  struct Term {
    std::uint32_t kind = kCopy;
    std::uint32_t column = 0;
    // The mean of a number, the code of a category, or the end of the usual values.
    double center = 0;
    double scale = 1;
    // Where its category means, or the two ends of its usual values, are in `lookups_`.
    std::uint32_t first = 0;
    std::uint32_t count = 0;

    void state(Archive& archive) { archive(kind, column, center, scale, first, count); }
  };

  void addNumber(std::uint32_t column, Column present, bool frozen);
  // Returns whether the categories are too many for a column each.
  bool addIndicators(std::uint32_t column, Values present, std::size_t count, std::size_t rows);
  void addLookup(Term term, Values values);
  double evaluate(const Term& term, double value) const;

  std::uint32_t inputs_ = 0;
  std::vector<Term> terms_;
  Column lookups_;
};

}  // namespace coverset
