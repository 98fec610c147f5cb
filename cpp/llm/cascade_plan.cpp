#include "coverset/llm/cascade_plan.h"

#include <array>

namespace coverset {
namespace {

// Risks are counted in bins, so that finding a rule needs no sort.
constexpr int kBins = 256;
constexpr double kBinWidth = 1.0 / 16;
constexpr double kLeastRisk = -10;
// The tolerance rises by these factors, below 1 and above it, where every final answer is given.
constexpr double kFineStep = 1.06;
constexpr double kCoarseStep = 1.2;
constexpr double kLeastTolerance = 1e-5;
constexpr double kLastTolerance = 1000;
// The cost is flat near its least, so rules are made as if deferring were dearer. In simulation
// that answers more and adds at most 1% to the cost.
constexpr double kLeanToAnswering = 1.5;
// Forecasts from few examples are noisy, so a question is given up early, and a stage is dropped,
// only for a clear saving: these shares of a deferral's cost, and of the cascade's.
constexpr double kWorthGivingUp = 0.2;
constexpr double kWorthSkipping = 0.05;
// A rule is fitted to the questions that reach it. The others count a little, or a stage that none
// reach would have no rule, and so never be worth reaching.
constexpr double kWeightOfUnasked = 0.01;
// The standard errors by which a test at the usual delta must pass.
constexpr double kUsualMargin = 1.645;

double edgeOf(int bin) {
  return bin == 0 ? -kInfinity : bin == kBins ? kInfinity : kLeastRisk + kBinWidth * bin;
}

// Shares of the questions, with estimated chances of error in place of the noisier labels.
struct Forecast {
  double answered = 0;
  double wrong = 0;
  double cost = 0;
};

class Planner {
 public:
  Planner(std::span<CascadeStage> stages, StageReplies examples, const PlanGoal& goal)
      : stages_(stages),
        examples_(examples),
        goal_(goal),
        chances_(examples.flat().size()),
        lastStages_(examples.rows),
        onward_(examples.rows) {}

  // Readies the stages for the ones that are now skipped.
  void learn() {
    for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
      stages_[stage].rule = {};
      if (!stages_[stage].skipped) learnWeights(stages_, examples_, stage);
    }
  }

  // Lists the routings of the stages that are not skipped. Returns the cost to expect of them.
  double plan(std::vector<StageRule>& routings) {
    learn();
    risks_ = risksOf(stages_, examples_);
    for (std::size_t at = 0; at < risks_.size(); ++at) chances_[at] = chanceOf(risks_[at]);
    forecast();

    const double limit = goal_.limit.maxError;
    const double fewest = answersNeeded(goal_.limit);
    double surest = -kInfinity;
    double cheapest = goal_.deferCost;
    double expected = cheapest;
    double survives = 0;
    routings.clear();
    double tolerance = std::max(limit / 2, kLeastTolerance);
    while (tolerance < kLastTolerance) {
      route(tolerance);
      tolerance *= tolerance < 1 ? kFineStep : kCoarseStep;
      const auto [answered, wrong, cost] = forecast();
      // In standard errors of the test. One with too few answers to pass is no place to begin.
      const double count = answered * goal_.certifying;
      const double margin = (limit - wrong / answered) * std::sqrt(count / (limit * (1 - limit)));
      if (surest == -kInfinity || margin > surest) {
        if (count >= fewest) surest = margin;
        routings.clear();
        cheapest = expected = goal_.deferCost;
        survives = count >= fewest ? 1 : 0;
      }
      for (const CascadeStage& stage : stages_) routings.push_back(stage.rule);
      // A smooth stand-in for the chance that the test gets this far.
      survives = std::min(survives, chanceOf(margin - kUsualMargin));
      expected -= survives * std::max(0.0, cheapest - cost);
      cheapest = std::min(cheapest, cost);
    }
    return expected;
  }

 private:
  // Sets the rules that cost least if errors have a price. An answer that is wrong with the chance
  // `tolerance` costs as much as a deferral, and one at the limit is free, as far as a bounded
  // price allows.
  void route(double tolerance) {
    const double deferCost = goal_.deferCost * kLeanToAnswering;
    const double price = deferCost / std::max(tolerance - goal_.limit.maxError, tolerance / 4);
    for (double& cost : onward_) cost = deferCost;
    for (std::size_t stage = stages_.size(); stage-- > 0;) {
      CascadeStage& own = stages_[stage];
      if (own.skipped) continue;
      const auto answerCost = [&](std::size_t at) {
        return deferCost + price * (chances_[at] - tolerance);
      };
      // What answering and deferring here would save.
      std::array<double, kBins> byAnswering{};
      std::array<double, kBins> byDeferring{};
      for (std::size_t row = 0; row < examples_.rows; ++row) {
        const std::size_t at = row * stages_.size() + stage;
        if (examples_.data[at].confidence == kNoAnswer) continue;
        const double place = (risks_[at] - kLeastRisk) / kBinWidth;
        const auto bin = static_cast<int>(std::clamp(place, 0.0, kBins - 1.0));
        const double weight = lastStages_[row] < stage ? kWeightOfUnasked : 1;
        byAnswering[bin] += weight * (onward_[row] - answerCost(at));
        byDeferring[bin] += weight * (onward_[row] - deferCost * (1 + kWorthGivingUp));
      }
      int low = 0;
      int high = kBins;
      double saved = 0;
      double most = 0;
      for (int bin = 0; bin < kBins; ++bin) {
        saved += byAnswering[bin];
        if (saved <= most) continue;
        most = saved;
        low = bin + 1;
      }
      saved = most = 0;
      for (int bin = kBins; bin-- > low;) {
        saved += byDeferring[bin];
        if (saved <= most) continue;
        most = saved;
        high = bin;
      }
      own.rule = {edgeOf(low), edgeOf(high)};
      for (std::size_t row = 0; row < examples_.rows; ++row) {
        const std::size_t at = row * stages_.size() + stage;
        const CascadeReason reason = judgeReply(own, examples_.data[at], risks_[at]);
        if (reason != CascadeReason::kNeedsStage) {
          onward_[row] = reason == CascadeReason::kConfident ? answerCost(at) : deferCost;
        }
        onward_[row] += own.cost;
      }
    }
  }

  // Also notes how far each question gets.
  Forecast forecast() {
    const double share = 1.0 / std::max<std::size_t>(examples_.rows, 1);
    Forecast found;
    for (std::size_t row = 0; row < examples_.rows; ++row) {
      const std::size_t first = row * stages_.size();
      const CascadeStep end = follow(stages_, examples_.row(row), &risks_[first]);
      lastStages_[row] = end.stage;
      for (const CascadeStage& stage : stages_.first(end.stage + 1)) {
        if (!stage.skipped) found.cost += share * stage.cost;
      }
      if (end.reason != CascadeReason::kConfident) continue;
      found.answered += share;
      found.wrong += share * chances_[first + end.stage];
    }
    found.cost += goal_.deferCost * (1 - found.answered);
    return found;
  }

  std::span<CascadeStage> stages_;
  StageReplies examples_;
  PlanGoal goal_;
  Array<double> risks_;
  Array<double> chances_;
  Array<std::size_t> lastStages_;
  // What each question would cost from the next stage on.
  Array<double> onward_;
};

// Rules fitted to few examples move by jumps, and the test would stop short of one. The mean of a
// rule's neighbours moves gradually, and is less noisy.
void smooth(std::span<StageRule> routings, std::size_t stages) {
  constexpr std::size_t kNeighbours = 3;
  const std::size_t reach = kNeighbours * stages;
  const Array<StageRule> fitted{std::span<const StageRule>(routings)};
  for (std::size_t at = 0; at < fitted.size(); ++at) {
    if (std::isinf(fitted[at].answerUpTo)) continue;
    double total = 0;
    double count = 0;
    for (std::size_t near = at < reach ? at % stages : at - reach;
         near <= at + reach && near < fitted.size(); near += stages) {
      total += std::clamp(fitted[near].answerUpTo, edgeOf(1), edgeOf(kBins - 1));
      ++count;
    }
    routings[at].answerUpTo = total / count;
  }
}

}  // namespace

std::vector<StageRule> planCascade(std::span<CascadeStage> stages, StageReplies examples,
                                   const PlanGoal& goal) {
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    learnScale(stages[stage], examples, stage);
  }
  Planner planner(stages, examples, goal);
  std::vector<StageRule> routings;
  double least = planner.plan(routings);
  // Drops the stage that is missed least, for as long as that pays.
  for (std::size_t left = stages.size(); left > 1; --left) {
    CascadeStage* spare = nullptr;
    least *= 1 - kWorthSkipping;
    for (CascadeStage& stage : stages) {
      if (stage.skipped) continue;
      stage.skipped = true;
      std::vector<StageRule> tried;
      const double without = planner.plan(tried);
      stage.skipped = false;
      if (without >= least) continue;
      least = without;
      spare = &stage;
      routings.swap(tried);
    }
    if (spare == nullptr) break;
    spare->skipped = true;
  }
  planner.learn();
  smooth(routings, stages.size());
  return routings;
}

}  // namespace coverset
