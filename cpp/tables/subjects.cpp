#include "coverset/tables/subjects.h"

#include <cmath>

#include "coverset/learners/additive_fit.h"

namespace coverset {
namespace {

constexpr std::size_t kLeastCategories = 5;
// Fewer numbers than this are too far apart to tell a name from a quantity.
constexpr std::size_t kLeastNumbers = 10;
// With fewer, the rough fit's steps would take in each value's own effect.
constexpr std::size_t kManyNumbers = 30;
constexpr std::size_t kLeastUnprovenNumbers = 50;
constexpr std::size_t kMostRowsOfUnprovenNumber = 20;
// With fewer rows to each value, an ordinary column may well have one that the table lacks.
constexpr std::size_t kLeastRowsOfClosed = 8;
// Each comparison of two columns costs a pass over the rows.
constexpr std::size_t kMostComparedColumns = 32;
constexpr double kSlightEffect = 0.02;
constexpr double kClearEffect = 0.15;
constexpr double kStrongEffect = 0.4;

// As a patient fixes an age. A column that is merely derived from this one follows it smoothly.
bool fixesAnotherColumn(const Examples& examples, const ColumnProfile& profile,
                        std::size_t column) {
  for (std::size_t j = 0; j < std::min(examples.raw.columns, kMostComparedColumns); ++j) {
    if (j == column) continue;
    const Agreement other = profile.agreement(examples.raw.column(j), examples.categories[j] > 0);
    if (other.same < 0.02 * other.unrelated && other.adjacent > 0.6 * other.unrelated) return true;
  }
  return false;
}

// Whether rows with one number agree on the target, beyond chance, where neighbouring numbers
// don't.
bool standsApart(const ColumnProfile& profile, Agreement y) {
  const double pairs = double(profile.order.size() - profile.distinct);
  const double chance = 3 * std::sqrt(1 / pairs + 1 / double(profile.distinct));
  const double effect = 1 - y.same / std::min(y.adjacent, y.unrelated);
  return y.adjacent > 0.6 * y.unrelated && effect > std::clamp(chance, kClearEffect, kStrongEffect);
}

}  // namespace

Values Unexplained::byAll() {
  if (examples_.yIsClass || examples_.y.empty()) return examples_.y;
  if (byAll_.empty()) byAll_ = additiveResiduals(examples_.raw, examples_.categories, examples_.y);
  return byAll_;
}

Column Unexplained::without(std::size_t column) const {
  if (examples_.yIsClass) return {examples_.y.begin(), examples_.y.end()};
  RowIndices skipped(examples_.categories.begin(), examples_.categories.end());
  skipped[column] = 1;
  return additiveResiduals(examples_.raw, skipped, examples_.y);
}

std::optional<RowKey> asKey(const Examples& examples, Unexplained& unexplained,
                            ColumnProfile& profile, std::size_t column) {
  const std::size_t rows = profile.order.size();
  const std::size_t distinct = profile.distinct;
  const bool category = examples.categories[column] > 0;
  // A fraction names no subject, and gives one away only if most rows share theirs.
  if (profile.repeated * (profile.whole ? 10 : 2) < rows) return {};
  if (distinct < (category ? kLeastCategories : kLeastNumbers)) return {};

  const bool fewNumbers = !category && distinct < kManyNumbers;
  Agreement y{0, 1, 1};
  if (!examples.y.empty()) {
    y = fewNumbers && column < kMostComparedColumns
            ? profile.agreement(unexplained.without(column), examples.yIsClass)
            : profile.agreement(unexplained.byAll(), examples.yIsClass);
  }
  const double effect = y.unrelated > 0 ? 1 - y.same / y.unrelated : 0;
  const bool isTime = examples.isDate(column) || profile.couldBeYears() || profile.couldBeDates();
  // A number that the target follows, such as a dose, still tells of a new subject.
  const bool names = category || (profile.whole && !isTime && !profile.isFollowedBy(examples.y));
  // Sorting by a quantity also puts its equal values together.
  const bool inBlocks = profile.changes < distinct + distinct / 4 + profile.missing &&
                        (category || !profile.monotone || (names && profile.density() > 0.5));
  const bool fixes = (names || !fewNumbers) && fixesAnotherColumn(examples, profile, column);
  const bool belong = inBlocks || fixes;
  const bool apart =
      !category && !examples.y.empty() && (names || !fewNumbers) && standsApart(profile, y);
  // Subjects are numbered without gaps, where a measurement thins out toward its ends.
  const bool possible =
      category ? effect > (distinct >= kLeastSubjects ? kSlightEffect : kStrongEffect)
               : names && profile.density() >= 0.95 && distinct >= kLeastUnprovenNumbers &&
                     rows <= kMostRowsOfUnprovenNumber * distinct;
  const bool plainly = (inBlocks && fixes) ||
                       (belong && effect > kClearEffect && rows >= kLeastRowsOfClosed * distinct);
  const bool matters = distinct >= kLeastSubjects || effect > kClearEffect || plainly;
  if (!((belong && matters) || apart || possible)) return {};
  return RowKey{.column = std::int32_t(column),
                .clusters = std::move(profile.clusters),
                .count = distinct + profile.missing,
                .evident = (belong || apart) && distinct >= kLeastSubjects,
                .closed = plainly && names && profile.repeated == rows,
                .effect = effect,
                .names = RowIndices(names ? 1 : 0, std::int32_t(column))};
}

}  // namespace coverset
