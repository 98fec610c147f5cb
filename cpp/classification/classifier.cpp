#include "coverset/classification/classifier.h"

#include "coverset/base/error.h"
#include "coverset/base/probabilities.h"
#include "coverset/classification/class_sets.h"

namespace coverset {
namespace {

// Calls `work` with room for numbers of one precision.
template <class Work>
void inPrecision(bool single, Work work) {
  if (single) return work(Array<float>());
  work(Array<double>());
}

}  // namespace

ConformalClassifier::ConformalClassifier(ClassOptions options, ClassForm form)
    : options_(std::move(options)), form_(form) {
  options_.score.check();
  if (form.columns < 1 || form.columns > kMostColumns) {
    refuse("classes", "must number from 1 to 2000000", form.columns);
  }
  if (options_.classes) requireLength("classes", options_.classes->size(), form.columns);
  // The remainder is worked out from probabilities, whatever was given.
  if (options_.other) form_.logits = false;
}

ConformalClassifier ConformalClassifier::calibrate(const ClassRows& rows, Indices y, Level level,
                                                   const ClassOptions& options,
                                                   const Conditions& conditions) {
  const std::size_t columns = options.classes       ? options.classes->size()
                              : rows.columns() == 1 ? 2
                                                    : rows.columns();
  ConformalClassifier method(options,
                             {columns, rows.single(), rows.areLogits(), rows.columns() == 1});
  Array<double> scores(rows.rows());
  method.score(rows, y, scores);
  method.calibrateOn(std::move(scores), conditions, level, {y, method.separateClasses()});
  return method;
}

template <class T>
Matrix<const T> ConformalClassifier::probabilitiesOf(const ClassRows& given, Array<T>& room) const {
  const std::size_t rows = given.rows();
  const bool secondOnly = given.columns() == 1 && form_.columns == 2;
  if (rows > 0 && !secondOnly && given.columns() != form_.columns) {
    refuseAs("shape-mismatch", given.areLogits() ? "logits" : "probabilities",
             "must have a column for each of the classes", given.columns());
  }
  if (!secondOnly && !options_.other) return given.asProbabilities(room);

  ClassRows widened = given;
  Array<double> pairs(secondOnly ? 2 * rows : 0);
  if (secondOnly) {
    const Matrix<double> both{pairs.data(), rows, 2};
    secondOfTwo(given.copied<double>(), given.areLogits(), both);
    // Rounding moves a small 1 - p by far more than the share of itself that LAC allows for.
    if (!given.areLogits() && given.single() != form_.single &&
        options_.score.method == ClassMethod::kLac) {
      for (std::size_t row = 0; row < rows; ++row)
        pairs[2 * row] = std::min(pairs[2 * row] + 0x1p-24, 1.0);
    }
    widened = given.areLogits() ? ClassRows::logits(both) : ClassRows::probabilities(both);
  }
  Array<double> completed(options_.other ? rows * classCount() : 0);
  if (options_.other) {
    const Matrix<double> all{completed.data(), rows, classCount()};
    Array<double> known;
    withRemainder(widened.asProbabilities(known), all);
    widened = ClassRows::probabilities(all);
  }
  const Matrix<const T> result = widened.asProbabilities(room);
  if (room.empty()) room = Array<T>(result.flat());
  return {room.data(), rows, classCount()};
}

bool ConformalClassifier::differsByRounding(const ClassRows& rows) const {
  return rows.single() != form_.single || (rows.areLogits() && !options_.other) != form_.logits;
}

void ConformalClassifier::score(const ClassRows& rows, Indices y, Output scores) const {
  requireLength("y", y.size(), rows.rows());
  requireLength("the scores", scores.size(), rows.rows());
  inPrecision(form_.single, [&](auto room) {
    labelScores(options_.score, probabilitiesOf(rows, room), y, scores);
  });
}

template <class Key>
std::size_t ConformalClassifier::predictInto(const ClassRows& rows, const Query& query, Flags bits,
                                             std::span<Key> keys) const {
  if (std::is_same_v<Key, float> != form_.single) {
    refuseAs("invalid-input", "the keys", "must have the precision of calibration");
  }
  const std::size_t candidates = rows.rows() * classCount();
  requireLength("the bits", bits.size(), (candidates + 7) / 8);
  requireLength("the keys", keys.size(), candidates + simd::kSpareKeys);
  if (candidates == 0) return 0;
  Array<Key> room;
  const RowThresholds thresholds = calibration().thresholds(query, rows.rows());
  Array<double> widened;
  return classSets(options_.score, probabilitiesOf(rows, room),
                   thresholdsOfClasses(thresholds.matrix(), widened),
                   {options_.nonEmpty, differsByRounding(rows)}, bits, keys);
}

template std::size_t ConformalClassifier::predictInto(const ClassRows&, const Query&, Flags,
                                                      std::span<float>) const;
template std::size_t ConformalClassifier::predictInto(const ClassRows&, const Query&, Flags,
                                                      std::span<double>) const;

LabelSets ConformalClassifier::predict(const ClassRows& rows, const Query& query) const {
  const auto starts = LabelSets::evenStarts(rows.rows(), classCount());
  const auto write = [&](Flags bits, auto keys) { return predictInto(rows, query, bits, keys); };
  return form_.single ? LabelSets::written<float>(starts, write)
                      : LabelSets::written<double>(starts, write);
}

void ConformalClassifier::pValues(const ClassRows& rows, const Query& query,
                                  Matrix<double> out) const {
  Array<double> values(rows.rows() * classCount());
  const Matrix<double> scores{values.data(), rows.rows(), classCount()};
  scoreClasses(rows, scores);
  rankClasses(query, scores, out);
}

void ConformalClassifier::scoreClasses(const ClassRows& rows, Matrix<double> scores,
                                       Output sums) const {
  inPrecision(form_.single, [&](auto room) {
    const auto probabilities = probabilitiesOf(rows, room);
    classScores(options_.score, probabilities, scores);
    for (std::size_t at = 0; at < sums.size(); ++at) sums[at] += probabilities.data[at];
  });
  if (differsByRounding(rows)) discountRounding(options_.score, scores.flat());
}

void ConformalClassifier::publish(Output scores) const {
  for (double& value : scores) value = publishedScore(options_.score, value);
}

void ConformalClassifier::state(Archive& archive) {
  options_.score.state(archive);
  archive.newer("byTail", options_.score.byTail, false);
  archive.count("columns", form_.columns, kMostColumns);
  archive.newer("other", options_.other, false);
  archive.newer("flatRows", form_.flatRows, false);
  archive.field("classes", options_.classes);
  archive.require(form_.columns > 0, "columns");
  archive.require(!options_.classes || options_.classes->size() == form_.columns, "classes");
  archive.field("byClass", options_.byClass);
  archive.field("nonEmpty", options_.nonEmpty);
  std::size_t form = 2 * form_.logits + form_.single;
  archive.count("form", form, 3);
  if (archive.reads()) {
    form_.logits = form >= 2;
    form_.single = form % 2 == 1;
  }
  calibrationState(archive);
}

}  // namespace coverset
