// The rules that move the level at which the window's quantile is taken.
#include <algorithm>
#include <array>
#include <cmath>

#include "coverset/streams/experts.h"
#include "coverset/streams/rule.h"
#include "coverset/streams/score_window.h"

namespace coverset {
namespace {

class Aci final : public Rule {
 public:
  explicit Aci(RuleSettings settings)
      : alpha_(settings.alpha),
        gamma_(settings.gamma > 0 ? settings.gamma : 0.005),
        level_(settings.alpha),
        window_(settings.window) {}

  void issue(double* ticket) override { ticket[0] = window_.threshold(level_); }

  void learn(const Feedback& feedback) override {
    if (feedback.counted) level_ += gamma_ * (alpha_ - feedback.missed);
    window_.add(feedback.score);
  }

  void state(Archive& archive) override {
    finiteNumber(archive, level_);
    window_.state(archive);
  }

 private:
  double alpha_;
  double gamma_;
  double level_;
  ScoreWindow window_;
};

// The paper's Algorithm 2, with its step sizes and its tuning for stretches of 500 steps.
class Dtaci final : public Rule {
 public:
  explicit Dtaci(RuleSettings settings)
      : alpha_(settings.alpha),
        eta_(std::sqrt(3 / kStretch * (std::log(kExperts * kStretch) + 2)) /
             (alpha_ * (1 - alpha_))),
        window_(settings.window) {
    levels_.fill(alpha_);
    weights_.fill(1.0 / kExperts);
  }

  void issue(double* ticket) override {
    double level = alpha_;
    for (std::size_t i = 0; i < kExperts; ++i) level += weights_[i] * (levels_[i] - alpha_);
    level -= kCorrection * (debt_ - std::clamp(debt_, -kFreeDebt, kFreeDebt));
    ticket[0] = window_.threshold(level);
  }

  void learn(const Feedback& feedback) override {
    if (feedback.counted) {
      reweigh(window_.pValue(feedback.score));
      debt_ += feedback.missed - alpha_;
    }
    window_.add(feedback.score);
  }

  void state(Archive& archive) override {
    finiteNumber(archive, debt_);
    for (double& level : levels_) archive.within(nullptr, level, -1, 2);
    for (double& weight : weights_) archive.within(nullptr, weight, kShare / kExperts, 1);
    window_.state(archive);
  }

 private:
  static constexpr std::size_t kExperts = 8;
  static constexpr double kStretch = 500;
  static constexpr double kShare = 1 / (2 * kStretch);
  // Each expert keeps its own miss rate, but outcomes that hug their mean can double the mean's.
  // So once the debt, misses - alpha T, passes kFreeDebt, the rest of it is paid back as in ACI.
  static constexpr double kFreeDebt = 100;
  static constexpr double kCorrection = 0.005;

  void reweigh(double pValue) {
    std::array<double, kExperts> losses{};
    double gamma = 0.001;
    for (std::size_t i = 0; i < kExperts; ++i, gamma *= 2) {
      losses[i] = pinballLoss(levels_[i] - pValue, alpha_);
      levels_[i] += gamma * (alpha_ - (pValue <= levels_[i]));
    }
    // Measuring from the least loss keeps one factor at 1, so the weights cannot all underflow.
    const double least = std::ranges::min(losses);
    for (std::size_t i = 0; i < kExperts; ++i) weights_[i] *= std::exp(eta_ * (least - losses[i]));
    shareWeights(weights_, kShare);
  }

  double alpha_;
  double eta_;
  double debt_ = 0;
  std::array<double, kExperts> levels_{};
  std::array<double, kExperts> weights_{};
  ScoreWindow window_;
};

}  // namespace

std::unique_ptr<Rule> aciRule(RuleSettings settings) { return std::make_unique<Aci>(settings); }

std::unique_ptr<Rule> dtaciRule(RuleSettings settings) { return std::make_unique<Dtaci>(settings); }

}  // namespace coverset
