#include "coverset/risk/threshold_control.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/risk/error_rate.h"

namespace coverset {
namespace {

// The target as a limit on the share of errors, in one of the groups.
ErrorLimit limitOf(RateTarget target, const GroupRows& groups) {
  const double error = target.rate == Rate::kFalsePositiveRate ? target.value : 1 - target.value;
  if (!(error > 0 && error < 1)) {
    refuseOption(namesOf(target.rate)[static_cast<std::size_t>(target.rate)],
                 "must be above 0 and below 1", target.value);
  }
  answersNeeded({error, target.delta});
  return ErrorLimit{error, target.delta}.forOneOf(std::max<std::size_t>(groups.count() - 1, 1));
}

// Walks up from the lowest score until positives have become common, and gives the score reached.
// It has then seen nothing of the rows above but their number, so they are a fresh sample.
double whereItGetsCommon(const RankedAnswers& rows, double common) {
  const double evidence = std::log(rows.size()) / 2;
  double excess = 0;
  Cutoff seen = rows.top(rows.size());
  for (std::size_t rank = rows.size() - 1; rank > 0; --rank) {
    if (!rows.canCutAfter(rank)) continue;
    const Cutoff above = rows.top(rank);
    excess += (1 - common) * (seen.answered - rank) - (seen.wrong - above.wrong);
    if (excess >= evidence) break;
    excess = std::max(excess, 0.0);
    seen = above;
  }
  return seen.confidence;
}

double certify(const RankedAnswers& rows, ErrorLimit limit, double share) {
  return certifyErrorRate(rows, {limit.maxError, limit.delta * share}, drawFor(rows, 0)).confidence;
}

// The test starts at a rank that grows with the rows that it is given, and among rare positives
// that lies past every good threshold. So most of delta goes to a test of the top rows alone.
double precisionThreshold(Output scores, Flags negative, ErrorLimit limit) {
  const RankedAnswers all(scores, negative);
  if (all.size() < 2 * answersNeeded(limit)) return certify(all, limit, 1);
  const double floor = whereItGetsCommon(all, (1 - limit.maxError) / 4);
  std::size_t kept = 0;
  for (std::size_t row = 0; row < scores.size(); ++row) {
    if (scores[row] <= floor) continue;
    scores[kept] = scores[row];
    negative[kept++] = negative[row];
  }
  const RankedAnswers top(scores.first(kept), negative.first(kept));
  return std::min(certify(all, limit, 0.25), certify(top, limit, 0.75));
}

// A rate within one class only falls as the threshold moves one way, so the exact binomial test
// needs no starts, and picks an order statistic of that class.
double classThreshold(Output scores, ConstFlags negative, bool recall, ErrorLimit limit) {
  std::size_t kept = 0;
  for (std::size_t row = 0; row < scores.size(); ++row) {
    scores[kept] = scores[row];
    kept += negative[row] != recall;
  }
  const std::size_t rank = conformalRank(kept, {limit.maxError, limit.delta});
  if (rank > kept) return recall ? -kInfinity : kInfinity;
  const double score = kthSmallest(scores.first(kept), recall ? kept + 1 - rank : rank);
  return recall ? score : std::nextafter(score, kInfinity);
}

}  // namespace

Names namesOf(Rate) {
  static constexpr std::array kNames{"precision", "recall", "falsePositiveRate"};
  return kNames;
}

ThresholdControl ThresholdControl::calibrate(Values scores, Indices y, RateTarget target,
                                             const Conditions& conditions, bool single) {
  requireFinite("scores", scores);
  requireLength("y", y.size(), scores.size());
  requireIndices("y", y, 2);
  ThresholdControl method;
  method.target_ = target;
  method.single_ = single;
  const auto lists = method.groups_.divide(y.size(), conditions);
  const ErrorLimit limit = limitOf(target, method.groups_);
  method.thresholds_ = std::vector<double>(lists.size());
  method.counts_ = std::vector<std::int32_t>(4 * lists.size());
  for (std::size_t group = 0; group < lists.size(); ++group) {
    const Indices list = lists[group];
    Array<double> own(list.size());
    Array<std::uint8_t> negative(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) {
      own[i] = scores[list[i]];
      negative[i] = y[list[i]] == 0;
    }
    const double threshold = method.thresholds_[group] =
        target.rate == Rate::kPrecision
            ? precisionThreshold(own, negative, limit)
            : classThreshold(own, negative, target.rate == Rate::kRecall, limit);
    std::int32_t* counts = &method.counts_[4 * group];
    for (const std::int32_t row : list) ++counts[2 * y[row] + (scores[row] >= threshold)];
  }
  return method;
}

double ThresholdControl::rowsNeeded() const { return answersNeeded(limitOf(target_, groups_)); }

void ThresholdControl::predictInto(Values scores, const Codes& groups, bool single,
                                   Flags flags) const {
  requireFinite("scores", scores);
  requireLength("the flags", flags.size(), scores.size());
  const Indices codes = groups_.checked(groups, scores.size());
  const double* thresholds = thresholds_.data();
  for (std::size_t row = 0; row < scores.size(); ++row) {
    const double threshold = thresholds[codes.empty() ? 0 : codes[row]];
    const auto rounded = static_cast<float>(threshold);
    const bool tied =
        single != single_ && std::isfinite(rounded) && static_cast<float>(scores[row]) == rounded;
    flags[row] = tied ? target_.rate != Rate::kFalsePositiveRate : scores[row] >= threshold;
  }
}

std::vector<std::uint8_t> ThresholdControl::predict(Values scores, const Codes& groups,
                                                    bool single) const {
  std::vector<std::uint8_t> flags(scores.size());
  predictInto(scores, groups, single, flags);
  return flags;
}

void ThresholdControl::state(Archive& archive) {
  archive.field("rate", target_.rate);
  archive.field("target", target_.value);
  archive.field("delta", target_.delta);
  archive.optional("single", single_, false);
  groups_.state(archive);
  archive.field("thresholds", thresholds_);
  archive.field("counts", counts_);
  if (!archive.reads()) return;
  limitOf(target_, groups_);
  requireNumbers("thresholds", thresholds_);
  requireIndices("counts", counts_, std::numeric_limits<std::int32_t>::max());
  archive.require(thresholds_.size() == groups_.count() && counts_.size() == 4 * groups_.count());
}

}  // namespace coverset
