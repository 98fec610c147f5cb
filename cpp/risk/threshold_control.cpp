#include "coverset/risk/threshold_control.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/risk/error_rate.h"
#include "coverset/risk/repeats.h"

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

// The rows of one group that are still in question.
struct Sample {
  Output scores;
  Flags negative;

  template <class Keep>
  void keep(Keep wanted) {
    std::size_t kept = 0;
    for (std::size_t row = 0; row < scores.size(); ++row) {
      const bool stays = wanted(row);
      scores[kept] = scores[row];
      negative[kept] = negative[row];
      kept += stays;
    }
    *this = {scores.first(kept), negative.first(kept)};
  }

  // Counts even copies once. Returns whether there were any, or may be uneven ones.
  bool dropCopies() {
    if (!anyRepeats(scores)) return false;
    const bool mostly = 2 * std::size_t(std::ranges::count(negative, 1)) >= negative.size();
    std::vector<std::uint8_t> rare(negative.size());
    for (std::size_t row = 0; row < rare.size(); ++row) rare[row] = negative[row] != mostly;
    const Repeats found = findRepeats(scores, rare);
    std::size_t next = 0;
    keep([&](std::size_t row) {
      const bool stays = next < found.kept.size() && std::size_t(found.kept[next]) == row;
      next += stays;
      return stays;
    });
    return found.factor > 1 || found.suspected;
  }
};

// The test starts at a rank that grows with the rows that it is given, and among rare positives
// that lies past every good threshold. So most of delta goes to tests of the top rows alone.
//
// A walk goes up from the lowest score until positives have become common. Wherever it stands, it
// has seen nothing of the rows above but their number, so they are a fresh sample.
double precisionThreshold(Sample rows, ErrorLimit limit) {
  const RankedAnswers all(rows.scores, rows.negative);
  double best = kInfinity;
  const auto certifyAbove = [&](double floor, double share) {
    rows.keep([&](std::size_t row) { return rows.scores[row] > floor; });
    const RankedAnswers top(rows.scores, rows.negative);
    const ErrorLimit own{limit.maxError, limit.delta * share};
    best = std::min(best, certifyErrorRate(top, own, drawFor(top, 0)).confidence);
  };
  const double fewest = answersNeeded(limit);
  double left = all.size() < 2 * fewest ? 0 : 0.75;
  best =
      certifyErrorRate(all, {limit.maxError, limit.delta * (1 - left)}, drawFor(all, 0)).confidence;
  if (left == 0) return best;

  const double common = (1 - limit.maxError) / 4;
  const double evidence = std::log(all.size()) / 2;
  double excess = 0;
  Cutoff seen = all.top(all.size());
  for (std::size_t rank = all.size() - 1; rank > 0; --rank) {
    if (!all.canCutAfter(rank)) continue;
    const Cutoff above = all.top(rank);
    const double passed = seen.answered - rank;
    excess += (1 - common) * passed - (seen.wrong - above.wrong);
    if (excess >= evidence) break;
    // After so large a tie, the next one may be the only good one, and passing it would lose it.
    if (passed >= std::max(fewest, rank / 3.0)) {
      const double share = left * passed / seen.answered / 2;
      certifyAbove(seen.confidence, share);
      left -= share;
    }
    excess = std::max(excess, 0.0);
    seen = above;
  }
  certifyAbove(seen.confidence, left);
  return best;
}

// A rate within one class only falls as the threshold moves one way, so the exact binomial test
// needs no starts, and picks an order statistic of that class.
double classThreshold(Values scores, bool recall, ErrorLimit limit) {
  const std::size_t rank = conformalRank(scores.size(), {limit.maxError, limit.delta});
  if (rank > scores.size()) return recall ? -kInfinity : kInfinity;
  const double score = kthSmallest(scores, recall ? scores.size() + 1 - rank : rank);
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
    Sample rows{own, negative};
    const bool seeksCopies = conditions.clusters.empty();
    method.repeats_ |= seeksCopies && rows.dropCopies();
    double& threshold = method.thresholds_[group];
    if (target.rate == Rate::kPrecision) {
      threshold = precisionThreshold(rows, limit);
    } else {
      const bool recall = target.rate == Rate::kRecall;
      rows.keep([&](std::size_t row) { return rows.negative[row] != recall; });
      // One class may have been oversampled.
      method.repeats_ |= seeksCopies && rows.dropCopies();
      threshold = classThreshold(rows.scores, recall, limit);
    }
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
  archive.optional("repeats", repeats_, false);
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
