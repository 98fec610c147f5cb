#include "coverset/llm/gate_fit.h"

#include <cmath>
#include <numeric>

#include "coverset/base/pick.h"
#include "coverset/calibration/clusters.h"
#include "coverset/calibration/label_chances.h"
#include "coverset/calibration/threshold.h"
#include "coverset/llm/gate_copies.h"
#include "coverset/llm/usual_samples.h"

namespace coverset {
namespace {

using Rows = std::vector<std::int32_t>;

constexpr std::size_t kCurvePoints = 50;
// The draw is a hash of the examples. With fewer distinct confidences than this, it may be much the
// same for every sample, and so must not certify.
constexpr std::size_t kVaried = 20;
// More would not improve the weights of signals.
constexpr std::size_t kMostLearningRows = 10'000;

// Of these rows, those that a gate could answer.
Rows answerable(const GateRows& examples, Indices rows, double minSamples = 0) {
  Rows kept(rows.size());
  std::int32_t* next = kept.data();
  for (const std::int32_t row : rows) {
    const GateStanding own = examples.standing(row);
    if (own.hasAnswer() && own.samples >= minSamples) *next++ = row;
  }
  kept.resize(next - kept.data());
  return kept;
}

RankedAnswers rankAnswers(const GateRows& examples, Indices rows) {
  return {pickRows(examples.confidences, rows), pickRows(examples.wrong, rows)};
}

// The number of samples that nearly all the examples reach. It does not depend on their truths.
double samplesRequired(const GateRows& examples, Indices rows) {
  const auto hasSamples = [&](std::int32_t row) { return examples.samples[row] > 0; };
  if (examples.samples.empty() || std::ranges::none_of(rows, hasSamples)) return 0;
  return usualSamples(pickRows(examples.samples, answerable(examples, rows)));
}

double leastInSet(const GateRows& examples, Indices rows, Level level) {
  if (examples.truthProbabilities.empty()) return 0;
  // A truth that is unknown or not a candidate has the worst score.
  Array<double> scores = pickRows(examples.truthProbabilities, rows);
  for (double& score : scores) score = -score;
  return std::max(0.0, -threshold(scores, level));
}

void certify(const GateRows& examples, Indices rows, const ErrorRateRule& rule, std::size_t groups,
             const GateTest& test, GateGroup& group) {
  const RankedAnswers answers = rankAnswers(examples, answerable(examples, rows, group.minSamples));
  const ErrorLimit limit = ErrorLimit{rule.maxError, rule.delta}.forOneOf(groups);
  const double draw = test.draw ? *test.draw : drawFor(answers, rule.seed);
  ErrorWalk walk = test.walk;
  walk.drawCertifies = walk.drawCertifies && errorCurve(answers, answers.size()).size() >= kVaried;
  const Cutoff cutoff = certifyErrorRate(answers, limit, draw, walk);
  group.minConfidence = cutoff.confidence;
  if (cutoff.answered > 0) return;
  const double needed = answersLikelyNeeded(answers, limit);
  // Only the examples with an answer count towards it.
  group.needed = rows.empty() ? needed : std::ceil(needed * group.size / answers.size());
}

// `rows` are those of the group's `used` that certify.
GateGroup fitGroup(const GateRows& examples, Indices used, Indices rows, const GateRule& rule,
                   std::size_t groups, const GateTest& test) {
  GateGroup group;
  group.size = used.size();
  group.minSamples = samplesRequired(examples, rows);
  for (const std::int32_t row : used) {
    if (!examples.truthProbabilities.empty() && examples.truthProbabilities[row] == 0)
      ++group.missed;
    group.traffic += examples.labelChances.empty() ? 1 : 1 / std::abs(examples.labelChances[row]);
  }
  if (const auto* error = std::get_if<ErrorRateRule>(&rule)) {
    // The error rule's sets only advise whoever takes over.
    group.minProbability = leastInSet(examples, rows, {error->maxError});
    certify(examples, rows, *error, groups, test, group);
  } else if (const auto* sets = std::get_if<SetSizeRule>(&rule)) {
    const Level level{sets->alpha, sets->delta};
    group.minProbability = leastInSet(examples, rows, level);
    if (group.minProbability == 0) {
      const double share = rows.empty() ? 1 : rows.size() / group.size;
      group.needed =
          std::ceil(examplesForBoundedSets(rows.size(), group.missed * share, level) / share);
    }
  }
  for (const std::int32_t row : rows) {
    if (!outcomeOf(judgeStanding(rule, &group, examples.standing(row)), &group).answers) continue;
    ++group.answered;
    group.wrong += examples.wrong[row] != 0 ? 1 : 0;
  }
  const double scale = rows.empty() ? 0 : group.traffic / rows.size();
  group.answered *= scale;
  group.wrong *= scale;
  return group;
}

// Adds the rows to their groups' lists. A group's place is set when it first appears.
std::vector<Rows> rowsByGroup(Indices rows, Indices groups, Rows& places, std::int32_t& seen) {
  std::vector<Rows> members(places.size());
  for (const std::int32_t row : rows) {
    std::int32_t& place = places[groups[row]];
    if (place < 0) place = seen++;
    members[place].push_back(row);
  }
  return members;
}

// With the examples in the seed, no order of them lines up with the draws. Equal confidences are
// the same in every sample, so the labels then go in too.
Random lotsFor(const GateRows& examples, std::uint64_t seed) {
  const Values all = examples.confidences;
  if (std::ranges::all_of(all, [&](double one) { return one == all[0]; })) {
    for (const std::uint8_t wrong : examples.wrong) seed = mixBits(seed + wrong + 1);
  }
  return Random(hashValues(all, seed));
}

// Learns from the used rows that do not certify, and takes as many more as it needs out of those
// that do. A cluster goes to one side whole.
SignalScore learnSignals(const GateRows& examples, Indices used, Indices clusters, Random& random,
                         Rows& certifying) {
  const double wanted = SignalScore::rowsWanted(certifying.size(), examples.signals.columns);
  const double share = (wanted - (used.size() - certifying.size())) / certifying.size();
  const std::uint64_t salt = random.bits();
  Rows learning;
  Rows kept;
  auto next = certifying.begin();
  for (const std::int32_t row : used) {
    const bool free = next == certifying.end() || *next != row;
    if (!free) ++next;
    const double draw = Random(salt + (clusters.empty() ? row : clusters[row])).uniform();
    (free || draw < share ? learning : kept).push_back(row);
  }
  certifying = std::move(kept);
  learning = answerable(examples, learning);
  random.shuffle(std::span(learning));
  return {examples.confidences, examples.signals, examples.wrong,
          Indices(learning).first(std::min(learning.size(), kMostLearningRows))};
}

}  // namespace

GateFit fitGroups(const GateRows& examples, const GateRule& rule, Indices groups,
                  std::size_t groupCount, GateParts parts, const GateTest& test) {
  GateFit fit;
  fit.graded = examples.graded;
  if (groups.empty()) {
    fit.groups = std::vector<GateGroup>(1);
    fit.groups[0] = fitGroup(examples, parts.used, parts.certifying, rule, 1, test);
  } else {
    Rows places(groupCount, -1);
    std::int32_t seen = 0;
    const std::vector<Rows> used = rowsByGroup(parts.used, groups, places, seen);
    const std::vector<Rows> certifying = rowsByGroup(parts.certifying, groups, places, seen);
    fit.groups = std::vector<GateGroup>(seen);
    for (std::int32_t place = 0; place < seen; ++place) {
      fit.groups[place] = fitGroup(examples, used[place], certifying[place], rule, seen, test);
      fit.firstRows.push_back(used[place][0]);
    }
  }
  double traffic = 0;
  for (const GateGroup& group : fit.groups) traffic += group.traffic;
  const RankedAnswers answers = rankAnswers(examples, answerable(examples, parts.charted));
  for (const Cutoff& point : errorCurve(answers, kCurvePoints)) {
    const double scale = traffic / parts.charted.size();
    fit.curve.push_back(point.confidence);
    fit.curve.push_back(point.answered * scale);
    fit.curve.push_back(point.wrong * scale);
  }
  return fit;
}

GateFit fitGate(const GateRows& examples, const GateRule& rule, Indices groups,
                std::size_t groupCount, Indices clusters) {
  requireRule(rule);
  requireQuestions(examples, groups, groupCount, clusters);
  requireExamples(examples, rule, clusters);
  const auto* error = std::get_if<ErrorRateRule>(&rule);

  // The exact tests need independent examples.
  Rows used(examples.wrong.size());
  std::iota(used.begin(), used.end(), 0);
  std::size_t copied = 0;
  if (!clusters.empty()) {
    used = oneRowOfEach(groups, clusters);
  } else if (error != nullptr) {
    GateCopies copies = findCopies(examples, groups, used);
    used = std::move(copies.kept);
    if (copies.factor > 1 || copies.suspected) copied = copies.factor;
  }

  Random random = lotsFor(examples, error != nullptr ? error->seed : 0);
  const Values chances = examples.labelChances;
  Rows certifying =
      chances.empty() ? used
                      : fairSample(chances, examples.leastChance, used, random, groups, groupCount);
  GateRows scored = examples;
  std::optional<SignalScore> signals;
  std::vector<double> combined;
  const bool sharesLeastChance = chances.empty() || groups.empty();
  if (examples.signals.columns > 0) {
    signals = learnSignals(examples, used, clusters, random, certifying);
    combined = std::vector<double>(examples.wrong.size());
    for (const std::int32_t row : answerable(examples, used)) {
      combined[row] = signals->combine(examples.confidences[row], examples.signals.row(row));
    }
    scored.confidences = combined;
  }
  const Rows charted =
      sharesLeastChance ? certifying : fairSample(chances, examples.leastChance, used, random);
  GateFit fit = fitGroups(scored, rule, groups, groupCount, {used, certifying, charted},
                          {{.drawCertifies = certifying.size() < used.size()}});
  fit.picked = !chances.empty();
  fit.signals = std::move(signals);
  fit.copies = copied;
  return fit;
}

}  // namespace coverset
