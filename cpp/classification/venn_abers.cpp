#include "coverset/classification/venn_abers.h"

#include "coverset/base/error.h"

namespace coverset {
namespace {

// Nearly every value of a rare class becomes a step, and the steps must fit in a save.
constexpr double kMostValues = 25'000'000;

ClassRows asLogits(Values scores) {
  return ClassRows::logits(Matrix<const double>{scores.data(), scores.size(), 1});
}

}  // namespace

Names namesOf(OutputForm) {
  static constexpr std::array kNames{"scores", "probabilities", "logits"};
  return kNames;
}

VennAbers VennAbers::calibrate(Values scores, Indices y, const Conditions& conditions) {
  return calibrate(OutputForm::kScores, true, asLogits(scores), y, conditions, {});
}

VennAbers VennAbers::calibrate(const ClassRows& rows, Indices y, const Conditions& conditions,
                               std::optional<Labels> classes) {
  const OutputForm form = rows.areLogits() ? OutputForm::kLogits : OutputForm::kProbabilities;
  return calibrate(form, rows.columns() == 1, rows, y, conditions, std::move(classes));
}

VennAbers VennAbers::calibrate(OutputForm form, bool flatRows, const ClassRows& rows, Indices y,
                               const Conditions& conditions, std::optional<Labels> classes) {
  VennAbers method;
  method.columns_ = classes ? classes->size() : std::max<std::size_t>(rows.columns(), 2);
  method.form_ = form;
  method.flatRows_ = flatRows;
  method.single_ = rows.single();
  method.classes_ = std::move(classes);
  if (method.columns_ < 2) refuse("classes", "must be at least 2", method.columns_);
  requireLength("y", y.size(), rows.rows());
  requireIndices("y", y, method.columns_);
  const auto lists = method.groups_.divide(y.size(), conditions);
  const std::size_t width = method.regressionsPerGroup();
  const double values = static_cast<double>(y.size() + lists.size() - 1) * width;
  if (width > 1 && values > kMostValues) {
    refuseAs("too-large", "classes",
             "times the rows and groups must be at most 25000000, which is the limit", values);
  }

  Array<double> room;
  const Matrix<const double> scores = method.scoresOf(rows, room);
  Array<double> parted(y.size());
  for (const Indices list : lists) {
    method.size_ += list.size();
    for (std::size_t column = 0; column < width; ++column) {
      const std::int32_t label = width == 1 ? 1 : static_cast<std::int32_t>(column);
      std::size_t zeros = 0;
      std::size_t firstOne = list.size();
      for (const std::int32_t row : list) {
        const bool one = y[row] == label;
        firstOne -= one;
        parted[one ? firstOne : zeros] = scores.data[row * width + column];
        zeros += !one;
      }
      method.bounds_.add({parted.data(), zeros}, {parted.data() + zeros, list.size() - zeros});
    }
  }
  return method;
}

Matrix<const double> VennAbers::scoresOf(const ClassRows& rows, Array<double>& room) const {
  const std::size_t count = rows.rows();
  const char* field = namesOf(form_)[static_cast<std::size_t>(form_)];
  const bool logits = form_ != OutputForm::kProbabilities;
  const bool secondOnly = rows.columns() == 1 && columns_ == 2;
  requireSameUse(field, rows.areLogits() == logits, true);
  if (count > 0 && !secondOnly && rows.columns() != columns_) {
    refuseAs("shape-mismatch", field, "must have a column for each of the classes", rows.columns());
  }
  if (columns_ > 2) return rows.asProbabilities(room);

  if (!secondOnly) {
    // This checks the values. Logits are then taken as given, as large ones would tie at 1.
    room = rows.copied<double>();
    const Matrix<const double> pairs{room.data(), count, 2};
    Array<double> unused;
    (logits ? ClassRows::logits(pairs) : rows).asProbabilities(unused);
    for (std::size_t row = 0; row < count; ++row) {
      const double first = logits ? room[2 * row] : 0;
      room[row] = first == room[2 * row + 1] ? 0 : room[2 * row + 1] - first;
    }
  } else if (logits) {
    room = rows.copied<double>();
    requireNumbers(field, room);
  } else {
    return rows.asProbabilities(room);
  }
  return {room.data(), count, 1};
}

void VennAbers::predictInto(const ClassRows& rows, const Codes& groups, Output lower, Output upper,
                            Output probability) const {
  const std::size_t count = rows.rows();
  const std::size_t columns = rows.columns();
  for (const Output out : {lower, upper, probability}) {
    requireLength("the bounds", out.size(), count * columns);
  }
  const Indices codes = groups_.checked(groups, count);
  Array<double> room;
  const Matrix<const double> scores = scoresOf(rows, room);
  const std::size_t width = regressionsPerGroup();
  Array<double> work(3 * count);
  // Rounding to a float in only one of the two calls must not part a score from its ties.
  const double slack = rows.single() == single_ ? 0 : 0x1p-24;
  // A run of rows of one group is searched together.
  for (std::size_t first = 0, run = 0; first < count; first += run) {
    const std::int32_t group = codes.empty() ? 0 : codes[first];
    run = codes.empty() ? count : 1;
    while (first + run < count && codes[first + run] == group) ++run;
    double* own = work.data();
    double* low = own + run;
    double* high = low + run;
    for (std::size_t column = 0; column < width; ++column) {
      for (std::size_t i = 0; i < run; ++i) own[i] = scores.data[(first + i) * width + column];
      bounds_.find(group * width + column, {own, run}, {low, run}, {high, run}, slack);
      for (std::size_t i = 0; i < run; ++i) {
        const std::size_t at = (first + i + 1) * columns - width + column;
        lower[at] = low[i];
        upper[at] = high[i];
        probability[at] = high[i] / (1 - low[i] + high[i]);
      }
    }
  }
  for (std::size_t at = 0; columns > 1 && at < probability.size(); at += columns) {
    if (columns == 2) {
      lower[at] = 1 - upper[at + 1];
      upper[at] = 1 - lower[at + 1];
      probability[at] = 1 - probability[at + 1];
      continue;
    }
    const Output row = probability.subspan(at, columns);
    double total = 0;
    for (const double value : row) total += value;
    for (double& value : row) value /= total;
  }
}

ProbabilityBounds VennAbers::predict(Values scores, const Codes& groups) const {
  return predict(asLogits(scores), groups);
}

ProbabilityBounds VennAbers::predict(const ClassRows& rows, const Codes& groups) const {
  const std::vector<double> blank(rows.rows() * rows.columns());
  ProbabilityBounds result{blank, blank, blank};
  predictInto(rows, groups, result.lower, result.upper, result.probability);
  return result;
}

void VennAbers::state(Archive& archive) {
  archive.count("columns", columns_, kMostColumns);
  archive.count("size", size_, std::numeric_limits<std::int32_t>::max());
  archive.field("form", form_);
  archive.field("flatRows", flatRows_);
  archive.optional("single", single_, false);
  archive.field("classes", classes_);
  groups_.state(archive);
  bounds_.state(archive);
  archive.require(columns_ > 1 && (!classes_ || classes_->size() == columns_) &&
                  bounds_.size() == std::uint64_t{groups_.count()} * regressionsPerGroup());
}

}  // namespace coverset
