#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "coverset/base/error.h"
#include "coverset/base/packed.h"
#include "coverset/base/random.h"
#include "coverset/calibration/threshold.h"
#include "coverset/streams/drift_alarm.h"
#include "coverset/streams/score_window.h"
#include "coverset/streams/tracker.h"

namespace coverset {
namespace {

// Noise, heavy ties, and the sorted runs that unbalance a tree.
double drawScore(int kind, std::size_t step, Random& random) {
  if (kind == 0) return random.uniform();
  if (kind == 1) return random.below(3);
  return step % 6000 < 3000 ? step : -1.0 * step;
}

TEST(SortedBlocks, AgreesWithASortedArrayWhileItGrowsAndShrinks) {
  for (int kind = 0; kind < 3; ++kind) {
    Random random(kind);
    SortedBlocks blocks;
    std::vector<double> plain;
    for (std::size_t step = 0; step < 24'000; ++step) {
      const double score = drawScore(kind, step, random);
      if (plain.empty() || random.uniform() < (step < 10'000 ? 0.8 : 0.2)) {
        blocks.insert(score);
        plain.insert(std::ranges::lower_bound(plain, score), score);
      } else {
        const std::size_t gone = random.below(plain.size());
        blocks.erase(plain[gone]);
        plain.erase(plain.begin() + gone);
      }
      ASSERT_EQ(blocks.size(), plain.size());
      ASSERT_EQ(blocks.countBelow(score), std::ranges::lower_bound(plain, score) - plain.begin());
      ASSERT_EQ(blocks.countAbove(score), plain.end() - std::ranges::upper_bound(plain, score));
      if (plain.empty()) continue;
      const std::size_t k = random.below(plain.size());
      ASSERT_EQ(blocks.smallest(k + 1), plain[k]);
    }
  }
}

TEST(ScoreWindow, GivesTheConformalThresholdOfItsLatestScores) {
  for (const std::size_t capacity : {1, 7, 200, 2500}) {
    for (int kind = 0; kind < 3; ++kind) {
      Random random(kind);
      ScoreWindow window(capacity);
      std::deque<double> latest;
      for (std::size_t step = 0; step < 12'000; ++step) {
        latest.push_back(drawScore(kind, step, random));
        window.add(latest.back());
        if (latest.size() > capacity) latest.pop_front();
        if (step % 13 != 0) continue;
        // A rare deep question finds the window with only its top sorted.
        const double level = step % 3900 == 0 ? 0.97 : 0.2 * random.uniform();
        const std::vector<double> scores(latest.begin(), latest.end());
        ASSERT_EQ(window.threshold(level), threshold(scores, {level})) << capacity << " " << step;
      }
    }
  }
}

TEST(Pending, FindsEachRecordUntilItIsRemovedOrDropped) {
  Random random(1);
  Pending pending(1, 40);
  std::vector<double> ids;
  for (int id = 1; id < 5000; ++id) {
    *pending.add(id) = -id;
    ids.push_back(id);
    if (ids.size() > 40) ids.erase(ids.begin());
    const double probe = id - 1.0 * random.below(60);
    double* record = pending.find(probe);
    ASSERT_EQ(record != nullptr, std::ranges::binary_search(ids, probe));
    if (record == nullptr) continue;
    ASSERT_EQ(*record, -probe);
    pending.remove(record);
    std::erase(ids, probe);
    ASSERT_EQ(pending.size(), ids.size());
  }
  EXPECT_GT(pending.dropped(), 0);
}

TEST(Tracker, RefusesADamagedStateOrCarriesOnFromIt) {
  for (int method = 0; method < 5; ++method) {
    const TrackerSettings settings{.method = static_cast<TrackerMethod>(method), .window = 12};
    Random random(method);
    Tracker original(settings);
    for (int id = 1; id <= 30; ++id) {
      original.predictScore();
      if (id < 30) original.updateScore(id, random.uniform());
    }
    std::vector<double> state;
    PackedArchive<double> saving(state);
    original.state(saving);
    for (std::size_t i = 0; i < state.size(); ++i) {
      for (const double damage : {0.0, -1.0, 0.5, 1e15, -1e305, kInfinity, std::nan("")}) {
        std::vector<double> damaged = state;
        damaged[i] = damage;
        PackedArchive<double> archive(damaged, kFormatVersion);
        Tracker tracker(settings);
        try {
          tracker.state(archive);
          archive.finish();
          tracker.updateScore(30, 0.5);
        } catch (const InputError&) {
          continue;
        }
        for (int step = 0; step < 30; ++step) {
          ASSERT_FALSE(std::isnan(tracker.predictScore())) << method << " " << i << " " << damage;
          tracker.updateScore(tracker.status().issued, random.uniform());
        }
      }
    }
  }
}

TEST(DriftAlarm, WealthIsTheSumOverStartTimesAndBets) {
  Random data(1);
  Random smoothing(5);
  DriftAlarm alarm({.seed = 5});
  std::vector<double> scores;
  std::vector<double> pValues;
  const auto reserve = [](double steps) { return 1 / std::log(steps + std::exp(1.0)); };
  for (std::size_t step = 0; step < 60; ++step) {
    const double score = scores.emplace_back(data.below(step < 40 ? 5 : 30));
    const double above = std::ranges::count_if(scores, [=](double s) { return s > score; });
    const double tied = std::ranges::count(scores, score);
    pValues.push_back((above + smoothing.uniform() * tied) / scores.size());
    double expected = reserve(step + 1);
    for (const double power : {0.2, 0.5, 0.75, 0.9}) {
      for (int shape = 0; shape < 3; ++shape) {
        double product = 1;
        for (std::size_t start = step + 1; start-- > 0;) {
          const double p = pValues[start];
          product *=
              power * std::pow(std::array{p, 1 - p, 2 * std::min(p, 1 - p)}[shape], power - 1);
          expected += (reserve(start) - reserve(start + 1)) * product / 12;
        }
      }
    }
    alarm.observe({&score, 1});
    ASSERT_NEAR(alarm.status().logWealth, std::log(expected), 1e-10) << step;
  }
}

// A bias in the p-values, or start weights that sum past 1, would move the mean wealth off 1.
// Five steps of bets against high scores alone keep its spread small enough to measure.
TEST(DriftAlarm, WealthHasMeanOneOnExchangeableScores) {
  for (const std::size_t memory : {2, 100}) {
    for (int kind = 0; kind < 2; ++kind) {
      Random random(7);
      std::vector<double> wealths;
      for (std::uint64_t seed = 0; seed < 40'000; ++seed) {
        DriftAlarm alarm({.direction = DriftDirection::kUp, .memory = memory, .seed = seed});
        std::vector<double> scores(5);
        for (double& score : scores) score = drawScore(kind, 0, random);
        alarm.observe(scores);
        wealths.push_back(std::exp(alarm.status().logWealth));
      }
      double total = 0;
      for (const double wealth : wealths) total += std::min(wealth, 1000.0);
      const double mean = total / wealths.size();
      // The cap, which the wealth's heavy tail needs, takes a little off the mean.
      EXPECT_LT(mean, 1.01);
      EXPECT_GT(mean, 0.9);
    }
  }
}

TEST(Tracker, RefusesAnotherTrackersStamp) {
  Tracker own({});
  Tracker other({});
  own.predictScore(std::vector<double>{1});
  other.predictScore(std::vector<double>{2});
  EXPECT_NO_THROW(own.requireStamp(1, own.stamp(1)));
  EXPECT_THROW(other.requireStamp(1, own.stamp(1)), InputError);
}

}  // namespace
}  // namespace coverset
