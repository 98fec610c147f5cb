// The rules that move the threshold itself. The papers start it at 0, which presumes the scores'
// units. Here it is infinite until the scores allow a conformal threshold, and starts from that.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "coverset/streams/rule.h"
#include "coverset/streams/score_window.h"

namespace coverset {
namespace {

// tan(angle) for |angle| < pi / 2, by Lambert's continued fraction. std::tan would add 2 KB to the
// download, nearly all of it to reduce large angles.
double tangent(double angle) {
  double numerator = 1;
  double denominator = 0;
  for (int odd = 23; odd > 0; odd -= 2) {
    denominator = std::exchange(numerator, odd * numerator - angle * angle * denominator);
  }
  // Next to the pole, rounding could give the numerator either sign, or none.
  return angle * denominator / std::max(numerator, denominator * 0x1p-52);
}

class ThresholdRule : public Rule {
 public:
  explicit ThresholdRule(RuleSettings settings)
      : alpha_(settings.alpha), gamma_(settings.gamma), window_(settings.window) {}

  void learn(const Feedback& feedback) final {
    window_.add(feedback.score);
    if (feedback.counted && threshold_ < kInfinity) {
      ++steps_;
      threshold_ += step(feedback.missed - alpha_);
      threshold_ = std::clamp(threshold_, -kFarthest, kFarthest);
    } else if (steps_ == 0) {
      threshold_ = window_.threshold(alpha_);
    }
  }

  void state(Archive& archive) override {
    archive.within(nullptr, threshold_, -kFarthest);
    archive.within(nullptr, steps_, 0, kLargestCount);
    window_.state(archive);
    archive.require(threshold_ == kInfinity || window_.size() > 0);
  }

 protected:
  static constexpr double kFarthest = 1e6 * kLargestScore;

  // How far the threshold moves, given missed - alpha.
  virtual double step(double error) = 0;

  double alpha_;
  double gamma_;
  double threshold_ = kInfinity;
  double steps_ = 0;
  ScoreWindow window_;
};

class Pid final : public ThresholdRule {
 public:
  using ThresholdRule::ThresholdRule;

  void issue(double* ticket) override {
    ticket[0] = threshold_;
    if (threshold_ == kInfinity) return;
    // log(t) / t falls only from t = 3, and the bound needs it to fall.
    const double time = std::max(steps_, 3.0);
    const double angle = excess_ * std::log(time) / (time * kSaturation);
    const bool saturated = std::abs(angle) >= std::numbers::pi / 2;
    ticket[0] += saturated ? angle * kInfinity : window_.range() * tangent(angle);
  }

  void state(Archive& archive) override {
    ThresholdRule::state(archive);
    archive.within(nullptr, excess_, -kLargestCount, kLargestCount);
  }

 private:
  static constexpr double kSaturation = 0.5;

  double step(double error) override {
    excess_ += error;
    return (gamma_ > 0 ? gamma_ : 0.1) * window_.range() * error;
  }

  double excess_ = 0;
};

class Decay final : public ThresholdRule {
 public:
  using ThresholdRule::ThresholdRule;

  void issue(double* ticket) override { ticket[0] = threshold_; }

  void state(Archive& archive) override {
    ThresholdRule::state(archive);
    archive.within(nullptr, gamma_, 0, kFarthest);
    archive.within(nullptr, origin_, -kFarthest, kFarthest);
  }

 private:
  double step(double error) override {
    // The steps take their unit from the first scores that differ, and the clock starts then. If
    // the threshold has to travel far, that unit was too small: it doubles, and the clock restarts.
    const bool outgrown =
        ownUnit_ && std::abs(threshold_ - origin_) > 2 * gamma_ && window_.range() > 2 * gamma_;
    if (gamma_ == 0 || outgrown) {
      gamma_ = gamma_ == 0 ? window_.range() : 2 * gamma_;
      origin_ = threshold_;
      steps_ = 1;
    }
    return gamma_ * std::exp(-0.6 * std::log(steps_)) * error;
  }

  bool ownUnit_ = gamma_ == 0;
  // The threshold when the clock started.
  double origin_ = 0;
};

}  // namespace

std::unique_ptr<Rule> pidRule(RuleSettings settings) { return std::make_unique<Pid>(settings); }

std::unique_ptr<Rule> decayRule(RuleSettings settings) { return std::make_unique<Decay>(settings); }

}  // namespace coverset
