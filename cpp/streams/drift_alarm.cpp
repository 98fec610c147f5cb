#include "coverset/streams/drift_alarm.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "coverset/base/error.h"
#include "coverset/base/packed.h"
#include "coverset/calibration/label_chances.h"
#include "coverset/streams/saved_numbers.h"

namespace coverset {
namespace {

constexpr std::size_t kLargestMemory = 10'000'000;

// A bet multiplies its wealth by e p^(e - 1). A small e suits a large change.
constexpr std::array kPowers{0.2, 0.5, 0.75, 0.9};
constexpr std::array kLogPowers{-1.6094379124341003, -0.6931471805599453, -0.2876820724517809,
                                -0.10536051565782628};

}  // namespace

Names namesOf(DriftDirection) {
  static constexpr std::array kNames{"any", "up", "down"};
  return kNames;
}

DriftAlarm::DriftAlarm(const DriftSettings& settings, Values reference)
    : settings_(settings), random_(settings.seed) {
  if (!(settings.delta > 0 && settings.delta < 1)) {
    refuseOption("delta", "must be above 0 and below 1", settings.delta);
  }
  if (settings.memory < 1 || settings.memory > kLargestMemory) {
    refuseOption("memory", "must be from 1 to 10000000", settings.memory);
  }
  requireLeastChance(settings.minLabelProbability);
  requireNumbers("reference", reference);
  // Selection sampling (Knuth's Algorithm S), which keeps a fair sample even of a sorted reference.
  for (std::size_t i = 0; i < reference.size(); ++i) {
    const std::size_t room = settings.memory - history_.size();
    const std::size_t left = reference.size() - i;
    if (room >= left || random_.below(left) < room) history_.insert(reference[i] + 0.0);
  }
}

void DriftAlarm::observe(Values scores, Output logWealth, Values labelProbabilities) {
  if (!logWealth.empty()) requireLength("the log wealth", logWealth.size(), scores.size());
  requireNumbers("scores", scores);
  const double least = settings_.minLabelProbability;
  requireChances(labelProbabilities, scores.size(), least);
  const std::size_t count =
      settings_.direction == DriftDirection::kAny ? ChangeBets::kMostBets : kPowers.size();
  for (std::size_t i = 0; i < scores.size(); ++i) {
    // A score that is thinned out is a step on which nothing is bet.
    std::array<double, ChangeBets::kMostBets> all{};
    const Output gains = Output(all).first(count);
    if (least == 1 || keepsRow(labelProbabilities[i], least, random_)) {
      bet(smoothedPValue(scores[i] + 0.0), gains);
    }
    bets_.step(gains, settings_.delta);
    if (!logWealth.empty()) logWealth[i] = status().logWealth;
  }
}

double DriftAlarm::smoothedPValue(double score) {
  history_.insert(score);
  const std::size_t n = history_.size();
  const std::size_t above = history_.countAbove(score);
  const std::size_t tied = n - above - history_.countBelow(score);
  const double pValue = (above + random_.uniform() * tied) / n;
  if (n > settings_.memory) history_.erase(history_.smallest(1 + random_.below(n)));
  // Rounding could reach 1, where a bet on low scores would win without bound.
  return std::min(pValue, 1 - 0x1p-53);
}

void DriftAlarm::bet(double pValue, Output gains) const {
  // Each of these is uniform when the p-value is, and is small for high, low or extreme scores.
  const double high = std::log(pValue);
  const double low = std::log(1 - pValue);
  const std::array surprises{settings_.direction == DriftDirection::kDown ? low : high, low,
                             std::numbers::ln2 + std::min(high, low)};
  for (std::size_t i = 0; i < gains.size(); ++i) {
    const std::size_t power = i % kPowers.size();
    gains[i] = kLogPowers[power] + (kPowers[power] - 1) * surprises[i / kPowers.size()];
  }
}

void DriftAlarm::state(Archive& archive) {
  archive.nested("options", [&] {
    archive.field("delta", settings_.delta);
    archive.field("direction", settings_.direction);
    archive.count("memory", settings_.memory, kLargestMemory);
    archive.field("seed", settings_.seed);
    archive.optional("minLabelProbability", settings_.minLabelProbability, 1.0);
  });
  if (archive.reads()) *this = DriftAlarm(settings_);
  packed<double>(archive, "numbers", [&](Archive& part) { numbers(part); });
}

void DriftAlarm::numbers(Archive& archive) {
  bets_.numbers(archive);
  auto high = static_cast<std::uint32_t>(random_.state >> 32);
  auto low = static_cast<std::uint32_t>(random_.state);
  archive(high, low);
  if (archive.reads()) random_.state = std::uint64_t{high} << 32 | low;

  std::vector<double> scores(history_.size());
  for (std::size_t i = 0; i < scores.size(); ++i) scores[i] = history_.smallest(i + 1);
  numberList(archive, scores, settings_.memory, kInfinity);
  archive.require(std::ranges::is_sorted(scores));
  if (archive.reads()) history_ = SortedBlocks(scores);
}

}  // namespace coverset
