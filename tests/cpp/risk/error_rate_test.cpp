#include "coverset/risk/error_rate.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "coverset/base/error.h"
#include "coverset/base/random.h"

namespace coverset {
namespace {

struct Sample {
  std::vector<double> confidences;
  std::vector<std::uint8_t> wrong;

  void add(double confidence, bool isWrong, std::size_t count = 1) {
    confidences.insert(confidences.end(), count, confidence);
    wrong.insert(wrong.end(), count, isWrong);
  }
  [[nodiscard]] RankedAnswers ranked() const { return {confidences, wrong}; }
};

TEST(RankedAnswers, PutsRightAnswersFirstAmongTies) {
  const RankedAnswers answers = Sample{{0.5, 0.9, 0.5, 0.5, 0.1}, {1, 1, 0, 1, 0}}.ranked();
  const std::array<std::size_t, 5> wrong{1, 1, 2, 3, 3};
  const std::array cuts{true, false, false, true, true};
  for (std::size_t rank = 1; rank <= 5; ++rank) {
    EXPECT_EQ(answers.top(rank).wrong, wrong[rank - 1]);
    EXPECT_EQ(answers.canCutAfter(rank), cuts[rank - 1]);
  }
}

TEST(ErrorRate, RefusesBadInput) {
  EXPECT_THROW(answersNeeded({0, 0.05}), InputError);
  EXPECT_THROW(answersNeeded({0.1, 0}), InputError);
  EXPECT_THROW((void)(Sample{{NAN}, {0}}.ranked()), InputError);
}

TEST(ErrorRate, CertifiesFaultlessAnswersFromTheFewestOn) {
  for (const ErrorLimit limit : {ErrorLimit{0.1, 0.05}, {0.01, 0.1}, {0.5, 0.5}, {0.2, 1e-9}}) {
    const double fewest = std::ceil(std::log(limit.delta) / std::log1p(-limit.maxError));
    Sample sample;
    for (std::size_t n = 0; n < 4 * fewest; sample.add(++n, false)) {
      EXPECT_EQ(certifyErrorRate(sample.ranked(), limit, 1).answered, n < fewest ? 0 : n);
    }
  }
}

TEST(ErrorRate, NoDrawCertifiesWhatTheExactTestDoesNot) {
  // SciPy: binom.cdf(4, 100, 0.1) = 0.0237 and binom.cdf(5, 100, 0.1) = 0.0576.
  for (const std::size_t wrong : {4, 5}) {
    Sample sample;
    sample.add(1, true, wrong);
    sample.add(1, false, 100 - wrong);
    for (const double draw : {1e-9, 1.0}) {
      EXPECT_EQ(certifyErrorRate(sample.ranked(), {}, draw).answered, wrong == 4 ? 100 : 0);
    }
  }
}

// Three confidence levels, each right or wrong.
constexpr std::size_t kCells = 6;
using Counts = std::array<int, kCells>;

void forEachSample(Counts& counts, std::size_t cell, int left, const std::function<void()>& visit) {
  if (cell + 1 == kCells) {
    counts[cell] = left;
    return visit();
  }
  for (counts[cell] = 0; counts[cell] <= left; ++counts[cell]) {
    forEachSample(counts, cell + 1, left - counts[cell], visit);
  }
}

// Sums over every possible sample, so there is no sampling error. The populations put each level's
// threshold just above the limit or well below it, in every pattern.
TEST(ErrorRate, KeepsItsPromiseExactlyWithTies) {
  constexpr int kSize = 18;
  constexpr ErrorLimit kLimit{0.45, 0.2};
  struct Outcome {
    Counts counts;
    double logOrders;
    std::size_t level;
  };
  std::vector<Outcome> outcomes;
  Counts counts{};
  forEachSample(counts, 0, kSize, [&] {
    Sample sample;
    double logOrders = std::lgamma(kSize + 1);
    for (std::size_t cell = 0; cell < kCells; ++cell) {
      sample.add(-static_cast<int>(cell >> 1), cell % 2 == 1, counts[cell]);
      logOrders -= std::lgamma(counts[cell] + 1);
    }
    const RankedAnswers answers = sample.ranked();
    const Cutoff cutoff = certifyErrorRate(answers, kLimit, drawFor(answers, 0));
    if (cutoff.answered == 0) return;
    outcomes.push_back({counts, logOrders, static_cast<std::size_t>(-cutoff.confidence)});
  });

  Random random(1);
  double worst = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    const double first = random.uniform();
    const std::array shares{first, first + (1 - first) * random.uniform(), 1.0};
    std::array<double, kCells> logChances{};
    std::array<bool, 3> tooWrong{};
    double share = 0;
    double wrong = 0;
    for (std::size_t level = 0; level < 3; ++level) {
      const double mass = shares[level] - share;
      const double aim = kLimit.maxError * (random.below(4) == 0 ? 1.5 * random.uniform() : 1.0001);
      const double error = std::clamp((aim * shares[level] - wrong) / mass, 1e-9, 1 - 1e-9);
      share += mass;
      wrong += mass * error;
      tooWrong[level] = wrong > kLimit.maxError * share;
      logChances[2 * level] = std::log(mass * (1 - error));
      logChances[2 * level + 1] = std::log(mass * error);
    }
    double broken = 0;
    for (const Outcome& outcome : outcomes) {
      if (!tooWrong[outcome.level]) continue;
      double logChance = outcome.logOrders;
      for (std::size_t i = 0; i < kCells; ++i) logChance += outcome.counts[i] * logChances[i];
      broken += std::exp(logChance);
    }
    worst = std::max(worst, broken);
  }
  EXPECT_LE(worst, kLimit.delta);
  EXPECT_GT(worst, 0.6 * kLimit.delta);
}

// The share of samples whose threshold has a true error above 0.1, with equally likely levels.
double brokenShare(std::size_t n, std::size_t levels, double (*errorAt)(double), int trials) {
  std::vector<double> errors;
  std::vector<bool> tooWrong;
  double total = 0;
  for (std::size_t level = 0; level < levels; ++level) {
    errors.push_back(errorAt((level + 0.5) / levels));
    total += errors.back();
    tooWrong.push_back(total > 0.1 * (level + 1));
  }
  Random random(n + levels);
  double broken = 0;
  for (int trial = 0; trial < trials; ++trial) {
    Sample sample;
    for (std::size_t i = 0; i < n; ++i) {
      const std::size_t level = random.below(levels);
      sample.add(-static_cast<double>(level), random.uniform() < errors[level]);
    }
    const RankedAnswers answers = sample.ranked();
    const Cutoff cutoff = certifyErrorRate(answers, {}, drawFor(answers, 0));
    broken += cutoff.answered > 0 && tooWrong[static_cast<std::size_t>(-cutoff.confidence)];
  }
  return broken / trials;
}

TEST(ErrorRate, KeepsItsPromiseInSimulation) {
  const std::array<double (*)(double), 4> shapes{
      [](double) { return 0.1001; },
      [](double at) { return 0.4004 * at; },
      // Faultless until a burst, so that nearly every run arrives at a bad threshold.
      [](double at) { return at < 0.6   ? 0
                             : at < 0.7 ? 0.7001
                                        : 0.1; },
      // Over the limit at every fifth of the way, and under it in between.
      [](double at) { return std::fmod(at, 0.2) < 0.1 ? 0 : 0.2001; },
  };
  double worst = 0;
  for (const std::size_t n : {50, 200, 1000, 5000}) {
    const int trials = n <= 200 ? 10000 : 2000000 / n;
    for (const std::size_t levels : {10, 10000}) {
      for (const auto shape : shapes) {
        const double broken = brokenShare(n, levels, shape, trials);
        EXPECT_LE(broken, 0.05 + 3 * std::sqrt(0.05 * 0.95 / trials)) << n << " " << levels;
        if (n <= 200) worst = std::max(worst, broken);
      }
    }
  }
  EXPECT_GT(worst, 0.035);
}

TEST(ErrorCurve, HasAtMostItsPointsAndEndsWithEveryAnswer) {
  Sample sample;
  for (int i = 0; i < 1001; ++i) sample.add(i, i < 7);
  const std::vector<Cutoff> curve = errorCurve(sample.ranked(), 10);
  ASSERT_EQ(curve.size(), 10);
  EXPECT_EQ(curve.front().answered, 101);
  EXPECT_EQ(curve.back().answered, 1001);
  EXPECT_EQ(curve.back().wrong, 7);
}

}  // namespace
}  // namespace coverset
