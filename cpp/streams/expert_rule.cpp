// The default rule. Four experts each standardise the score in their own way, keep a window of the
// results, and propose its quantile. The threshold is a mean of the proposals, weighted by recent
// pinball loss: the plain window leads while the stream is calm, and a quick expert takes over
// within a few steps of a change.
//
// The experts only make the sets tight. The bound comes from the debt, misses - alpha T. Debt
// lowers the level of the quantiles, and at a limit the set becomes everything, so the debt can
// pass the limit only by the misses still in flight. Credit does the opposite.
#include <algorithm>
#include <array>
#include <cmath>

#include "coverset/base/simd/vector.h"
#include "coverset/calibration/rank.h"
#include "coverset/streams/experts.h"
#include "coverset/streams/rule.h"
#include "coverset/streams/score_window.h"

namespace coverset {
namespace {

// The weight of the newest score in an expert's running centre and scale. At 0 they stay 0 and 1.
struct Pace {
  double centre;
  double scale;
  // The most that one score counts for, in scales, so that an outlier does not linger.
  double reach;
};

constexpr std::size_t kExperts = 4;
constexpr std::array<Pace, kExperts> kPaces{{
    {0, 0, kInfinity},      // a steady stream, of any shape
    {0, 0.03, 5},           // a spread that drifts or clusters
    {0, 0.3, kInfinity},    // a spread that jumps
    {0.2, 0.2, kInfinity},  // a level that jumps, and scores whose origin is not 0
}};

// Weights fall by about exp(-kLearning regret), with regret in units of the typical loss.
constexpr double kLearning = 0.2;
constexpr double kLargestPenalty = 4;
constexpr double kShare = 0.002;
constexpr double kLossPace = 0.02;
constexpr double kLossReach = 200;

// This much debt divides the odds of the level by e, and kLimit times as much is the limit.
constexpr double kPatience = 10;
constexpr double kLimit = 10;

// Also turns NaN into a number, so that not even a damaged ticket can disorder a window.
double limited(double value) { return std::max(-kLargestScore, std::min(kLargestScore, value)); }

// Past its largest score, the window is given an exponential tail so that the set stays finite.
double quantile(ScoreWindow& window, double level, std::size_t rank) {
  const std::size_t n = window.size();
  if (rank <= n) return window.smallest(std::max<std::size_t>(rank, 1));
  const double top = window.smallest(n);
  return top - (top - window.smallest((n + 1) / 2)) * std::log(level * (n + 1.0));
}

class ExpertRule final : public Rule {
 public:
  explicit ExpertRule(RuleSettings settings)
      : alpha_(settings.alpha),
        needed_(std::min<double>(pointsNeeded({alpha_}), settings.window)),
        windows_(kExperts, ScoreWindow(settings.window)) {
    weights_.fill(1.0 / kExperts);
    scales_[0] = 1;
  }

  [[nodiscard]] std::size_t ticketLength() const override { return kLongestTicket; }

  void issue(double* ticket) override {
    std::ranges::copy(centres_, ticket + kCentres);
    std::ranges::copy(scales_, ticket + kScales);
    double* proposals = ticket + kProposals;
    // Late feedback would make a quick correction overshoot.
    const double pressure = debt_ / (kPatience + alpha_ * lag_);
    const bool unbounded = seen_ < needed_ || pressure >= kLimit;
    if (unbounded || stuck() || pressure <= -kLimit) {
      ticket[0] = unbounded ? kInfinity : stuck() ? last_ : -kInfinity;
      std::fill_n(proposals, kExperts, 0);
      return;
    }
    const double level = alpha_ / (alpha_ + (1 - alpha_) * std::exp(pressure));
    const std::size_t fullRank = conformalRank(windows_[0].size(), {level});
    for (std::size_t i = 0; i < kExperts; ++i) {
      const std::size_t n = windows_[i].size();
      const std::size_t rank = n == windows_[0].size() ? fullRank : conformalRank(n, {level});
      proposals[i] = n == 0
                         ? proposals[0]
                         : limited(centres_[i] + scales_[i] * quantile(windows_[i], level, rank));
    }
    ticket[0] = blend(proposals);
    // While no score is negative, a negative threshold could only give an empty set.
    if (ticket[0] < 0) ticket[0] = std::max(ticket[0], std::min(windows_[0].smallest(1), 0.0));
  }

  void learn(const Feedback& feedback) override {
    const double score = feedback.score;
    const bool idle = stuck() && score == last_;
    repeats_ = score == last_ ? repeats_ + 1 : 0;
    last_ = score;
    if (feedback.counted) settle(feedback, idle);
    // A constant stretch would flush out all that is known of the stream when it moves.
    if (idle) return;
    reweigh(score, feedback.ticket);
    ++seen_;
    for (std::size_t i = 0; i < kExperts; ++i) {
      const double scale = feedback.ticket[kScales + i];
      if (scale > 0) windows_[i].add(limited((score - feedback.ticket[kCentres + i]) / scale));
      follow(i, score);
    }
  }

  void state(Archive& archive) override {
    archive.within(nullptr, debt_, -kLargestCount, kLargestCount);
    for (double* count : {&seen_, &lag_, &repeats_})
      archive.within(nullptr, *count, 0, kLargestCount);
    finiteNumber(archive, last_);
    archive.within(nullptr, typicalLoss_, 0, 2 * kLargestScore);
    for (std::size_t i = 0; i < kExperts; ++i) {
      archive.within(nullptr, centres_[i], -kLargestScore, kLargestScore);
      archive.within(nullptr, scales_[i], 0, 2 * kLargestScore);
      archive.within(nullptr, weights_[i], kShare / kExperts, 1);
      windows_[i].state(archive);
    }
    archive.require(seen_ == 0 || windows_[0].size() > 0);
  }

 private:
  // Where a ticket keeps each expert's numbers.
  static constexpr std::size_t kProposals = 1;
  static constexpr std::size_t kCentres = kProposals + kExperts;
  static constexpr std::size_t kScales = kCentres + kExperts;
  static_assert(kScales + kExperts == kLongestTicket);

  // After this many equal scores, betting on one more costs at most half the allowed misses.
  [[nodiscard]] bool stuck() const { return repeats_ * alpha_ >= 2; }

  [[nodiscard]] double weightedMedian(const double* proposals) const {
    double median = kLargestScore;
    for (std::size_t i = 0; i < kExperts; ++i) {
      // Usually one expert holds most of the weight, and is the median without a search.
      if (weights_[i] > 0.5) return proposals[i];
    }
    for (std::size_t i = 0; i < kExperts; ++i) {
      double below = 0;
      for (std::size_t j = 0; j < kExperts; ++j)
        below += weights_[j] * (proposals[j] <= proposals[i]);
      median = std::min(median, below >= 0.5 ? proposals[i] : kLargestScore);
    }
    return median;
  }

  // Proposals are first drawn in towards their median: after an outlier one of them can be so large
  // that even a tiny weight would carry the mean away.
  [[nodiscard]] double blend(const double* proposals) const {
    const double median = weightedMedian(proposals);
    const double reach = 2 * typicalLoss_ / alpha_;
    double shift = 0;
    for (std::size_t i = 0; i < kExperts; ++i) {
      shift += weights_[i] * std::clamp(proposals[i] - median, -reach, reach);
    }
    return limited(median + shift);
  }

  // A set that ties keep from being any smaller pays off debt but earns no credit, which would
  // otherwise be spent as a burst of misses when the ties end.
  void settle(const Feedback& feedback, bool idle) {
    ScoreWindow& plain = windows_[0];
    const bool smallestPossible = feedback.score == feedback.ticket[kProposals] &&
                                  plain.size() > 0 && feedback.score == plain.smallest(1);
    const double debt = debt_ + feedback.missed - alpha_;
    debt_ = idle || smallestPossible ? std::max(debt, std::min(debt_, 0.0)) : debt;
    // A running upper quantile, which spans a batch of late outcomes but ignores one straggler.
    lag_ += std::clamp(feedback.lag - lag_, -0.1, 1.0);
  }

  [[gnu::flatten]] void reweigh(double score, const double* ticket) {
    if (std::isinf(ticket[0])) return;
    const double loss = pinballLoss(score - limited(ticket[0]), alpha_);
    if (typicalLoss_ == 0) typicalLoss_ = loss;
    if (typicalLoss_ == 0) return;
    // Vectors take the least without a branch, which would often be mispredicted.
    static_assert(kExperts == 4);
    const auto lossOf = [&](std::size_t i) {
      return pinballLoss(score - limited(ticket[kProposals + i]), alpha_);
    };
    const std::array losses{simd::F64x2{lossOf(0), lossOf(1)}, simd::F64x2{lossOf(2), lossOf(3)}};
    const simd::F64x2 least = -simd::largestLane(-simd::min(losses[0], losses[1]));
    for (std::size_t pair = 0; pair < 2; ++pair) {
      const simd::F64x2 regret = (losses[pair] - least) / typicalLoss_;
      // (1 - x / 16)^16, which is as good as exp(-x) here and much cheaper.
      simd::F64x2 factor = 1 - simd::min(kLearning * regret, simd::splat(kLargestPenalty)) / 16;
      for (int squaring = 0; squaring < 4; ++squaring) factor *= factor;
      simd::store(&weights_[2 * pair], simd::load(&weights_[2 * pair]) * factor);
    }
    shareWeights(weights_, kShare);
    typicalLoss_ += kLossPace * (std::min(loss, kLossReach * typicalLoss_) - typicalLoss_);
  }

  // Until there are enough scores for its pace, an expert takes their plain mean.
  void follow(std::size_t i, double score) {
    const Pace& pace = kPaces[i];
    double distance = std::abs(score - centres_[i]);
    if (pace.centre > 0) centres_[i] += std::max(pace.centre, 1 / seen_) * (score - centres_[i]);
    if (pace.scale == 0 || (pace.centre > 0 && seen_ == 1)) return;
    if (scales_[i] > 0) distance = std::min(distance, pace.reach * scales_[i]);
    scales_[i] += std::max(pace.scale, 1 / seen_) * (distance - scales_[i]);
  }

  double alpha_;
  double needed_;
  double debt_ = 0;
  double seen_ = 0;
  double lag_ = 0;
  double repeats_ = 0;
  double last_ = 0;
  double typicalLoss_ = 0;
  std::array<double, kExperts> centres_{};
  std::array<double, kExperts> scales_{};
  std::array<double, kExperts> weights_{};
  std::vector<ScoreWindow> windows_;
};

}  // namespace

std::unique_ptr<Rule> expertRule(RuleSettings settings) {
  return std::make_unique<ExpertRule>(settings);
}

}  // namespace coverset
