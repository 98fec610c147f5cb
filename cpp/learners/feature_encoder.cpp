#include "coverset/learners/feature_encoder.h"

#include <cmath>

#include "coverset/base/order.h"
#include "coverset/learners/rounding.h"

namespace coverset {
namespace {

constexpr std::size_t kMaxIndicators = 32;
// A value this many times further from the middle than most is no measurement like the others.
constexpr double kFarReach = 100;
constexpr std::size_t kRowsForReach = 4096;
// Keeps sums and squares finite when a new row lies far outside the training range.
constexpr double kMaxStandardized = 1e9;

// The least and greatest of the values that are not far out. Each distinct value counts once,
// because a no-data value may fill most of a column.
Range usualValues(Values present) {
  Column distinct = toColumn(present.first(std::min(present.size(), kRowsForReach)));
  sortValues(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  const std::size_t count = distinct.size();
  if (count < 3) return {};
  const double middle = distinct[count / 2];
  for (double& value : distinct) value = std::abs(value / 2 - middle / 2);
  const double reach =
      kFarReach * kthSmallest(distinct, std::clamp<std::size_t>(count - 2, 2, count * 9 / 10));
  // Many distinct values far out are data on another scale.
  if (std::ranges::count_if(distinct, [&](double gap) { return gap > reach; }) >
      std::ptrdiff_t(3 + count / 100))
    return {};
  Range usual{middle, middle};
  for (const double value : present) {
    if (std::abs(value / 2 - middle / 2) <= reach)
      usual = {std::min(usual.min, value), std::max(usual.max, value)};
  }
  return usual;
}

}  // namespace

FeatureEncoder FeatureEncoder::identity(std::size_t columns) {
  FeatureEncoder encoder;
  encoder.inputs_ = std::uint32_t(columns);
  for (std::uint32_t j = 0; j < columns; ++j) encoder.terms_.push_back({kCopy, j});
  return encoder;
}

FeatureEncoder FeatureEncoder::fit(const Table& raw, Indices categories,
                                   const Supervision& supervision, Table& encoded) {
  FeatureEncoder encoder;
  encoder.inputs_ = std::uint32_t(raw.columns);
  std::vector<Column> targets;
  std::vector<Column> crossFitted;
  for (std::uint32_t j = 0; j < raw.columns; ++j) {
    const Column column = raw.column(j);
    Column present = column;
    std::erase_if(present, [](double value) { return std::isnan(value); });
    if (present.empty()) continue;
    if (present.size() < raw.rows) encoder.terms_.push_back({kIsMissing, j});
    if (categories[j] == 0) {
      encoder.addNumber(j, std::move(present), std::int32_t(j) == supervision.frozenColumn);
    } else if (encoder.addIndicators(j, present, categories[j], raw.rows)) {
      if (targets.empty()) targets = encodingTargets(raw, categories, supervision);
      for (const Column& target : targets) {
        Column means = categoryMeans(column, categories[j], target);
        // The mean of a category of one row would give its target away.
        roundUp(means);
        encoder.addLookup({kCategoryMean, j}, means);
        crossFitted.push_back(
            crossFittedMeans(column, categories[j], target, supervision.clusters));
      }
    }
  }
  encoded = encoder.apply(raw);
  for (std::size_t j = 0, next = 0; j < encoded.columns; ++j) {
    if (encoder.terms_[j].kind != kCategoryMean) continue;
    for (std::size_t i = 0; i < raw.rows; ++i) encoded.at(i, j) = crossFitted[next][i];
    ++next;
  }
  return encoder;
}

void FeatureEncoder::addLookup(Term term, Values values) {
  term.first = std::uint32_t(lookups_.size());
  term.count = std::uint32_t(values.size());
  terms_.push_back(term);
  lookups_.insert(lookups_.end(), values.begin(), values.end());
}

void FeatureEncoder::addNumber(std::uint32_t column, Column present, bool frozen) {
  const Range usual = usualValues(present);
  const auto [least, most] = std::ranges::minmax(present);
  double ends[] = {-kInfinity, frozen ? most : kInfinity};
  if (least < usual.min) terms_.push_back({kIsBelow, column, ends[0] = usual.min});
  if (most > usual.max) terms_.push_back({kIsAbove, column, ends[1] = usual.max});
  for (double& value : present) value = std::clamp(value, ends[0], ends[1]);

  const TargetScale unit = TargetScale::fit(present);
  Column shrunk = unit.shrink(present);
  const double mean = meanOf(shrunk);
  for (double& value : shrunk) value -= mean;
  const double deviation = std::sqrt(meanSquare(shrunk)) * unit.scale;
  if (!(deviation > 0)) return;
  if (ends[0] > -kInfinity || ends[1] < kInfinity) {
    addLookup({kPullIn, column, unit.restore(mean), deviation}, ends);
  } else {
    terms_.push_back({kStandardize, column, unit.restore(mean), deviation});
  }
}

bool FeatureEncoder::addIndicators(std::uint32_t column, Values present, std::size_t count,
                                   std::size_t rows) {
  Column unused(count);
  for (const double code : present) {
    if (code >= 0 && code < double(count)) unused[std::size_t(code)] += 1;
  }
  for (std::size_t taken = 0; taken < kMaxIndicators; ++taken) {
    const auto commonest = std::max_element(unused.begin(), unused.end());
    if (*commonest < 2 || *commonest == double(rows)) return false;
    terms_.push_back({kIsCategory, column, double(commonest - unused.begin())});
    *commonest = 0;
  }
  return true;
}

double FeatureEncoder::evaluate(const Term& term, double value) const {
  switch (term.kind) {
    case kPullIn:
      value = std::min(std::max(value, lookups_[term.first]), lookups_[term.first + 1]);
      [[fallthrough]];
    case kStandardize:
      if (std::isnan(value)) return 0;
      return std::clamp((value - term.center) / term.scale, -kMaxStandardized, kMaxStandardized);
    case kIsMissing:
      return std::isnan(value) ? 1 : 0;
    case kIsBelow:
      return value < term.center ? 1 : 0;
    case kIsAbove:
      return value > term.center ? 1 : 0;
    case kIsCategory:
      return value == term.center ? 1 : 0;
    case kCategoryMean:
      return value >= 0 && value < term.count ? lookups_[term.first + std::size_t(value)] : 0;
    default:
      return value;
  }
}

Table FeatureEncoder::apply(const Table& raw) const {
  if (raw.columns != inputs_) refuseColumns(raw);
  Table encoded(raw.rows, terms_.size());
  for (std::size_t i = 0; i < raw.rows; ++i) {
    for (std::size_t j = 0; j < terms_.size(); ++j) {
      encoded.at(i, j) = evaluate(terms_[j], raw.at(i, terms_[j].column));
    }
  }
  return encoded;
}

void FeatureEncoder::state(Archive& archive) {
  archive(inputs_, terms_, lookups_);
  for (const Term& term : terms_) {
    archive.require(term.column < inputs_ && (term.kind != kPullIn || term.count == 2) &&
                    std::uint64_t(term.first) + term.count <= lookups_.size());
  }
}

}  // namespace coverset
