#include "coverset/llm/gate_fit.h"

#include <cmath>
#include <numeric>

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/base/pick.h"
#include "coverset/calibration/clusters.h"
#include "coverset/calibration/threshold.h"
#include "coverset/risk/error_rate.h"

namespace coverset {
namespace {

using Rows = std::vector<std::int32_t>;

constexpr std::size_t kCurvePoints = 50;
// The share of examples that may fall short of the usual number of samples without lowering it.
constexpr double kStrayShare = 0.05;

void requireExamples(const GateRows& examples) {
  const std::size_t size = examples.wrong.size();
  for (const Values column : {examples.confidences, examples.rivals, examples.truthProbabilities}) {
    requireLength("examples", column.size(), size);
    requireWithin("probabilities", column, {0, 1});
  }
  requireLength("samples", examples.samples.size(), size);
  requireWithin("samples", examples.samples, {0, kInfinity});
}

// Of these rows, those that a gate could answer.
Rows answerable(const GateRows& examples, Indices rows, double minSamples = 0) {
  Rows kept(rows.size());
  std::int32_t* next = kept.data();
  for (const std::int32_t row : rows) {
    if (examples.confidences[row] > 0 && examples.samples[row] >= minSamples) *next++ = row;
  }
  kept.resize(next - kept.data());
  return kept;
}

RankedAnswers rankAnswers(const GateRows& examples, Indices rows) {
  return {pickRows(examples.confidences, rows), pickRows(examples.wrong, rows)};
}

// The number of samples that nearly all the examples reach. It does not depend on their truths.
double usualSamples(const GateRows& examples, Indices rows) {
  if (std::ranges::none_of(rows, [&](std::int32_t row) { return examples.samples[row] > 0; })) {
    return 0;
  }
  const Array<double> counts = pickRows(examples.samples, answerable(examples, rows));
  if (counts.empty()) return 0;
  return kthSmallest(counts, static_cast<std::size_t>(kStrayShare * counts.size()) + 1);
}

double leastInSet(const GateRows& examples, Indices rows, Level level) {
  // A truth that is not a candidate has probability 0: the worst score.
  Array<double> scores = pickRows(examples.truthProbabilities, rows);
  for (double& score : scores) score = -score;
  return std::max(0.0, -threshold(scores, level));
}

void certify(const GateRows& examples, Indices rows, const ErrorRateRule& rule, std::size_t groups,
             GateGroup& group) {
  const RankedAnswers answers = rankAnswers(examples, answerable(examples, rows, group.minSamples));
  const ErrorLimit limit = ErrorLimit{rule.maxError, rule.delta}.forOneOf(groups);
  const Cutoff cutoff = certifyErrorRate(answers, limit, drawFor(answers, rule.seed));
  group.minConfidence = cutoff.confidence;
  if (cutoff.answered > 0) return;
  const double needed = answersLikelyNeeded(answers, limit);
  // Only the examples with an answer count towards it.
  group.needed = rows.empty() ? needed : std::ceil(needed * group.size / answers.size());
}

GateGroup fitGroup(const GateRows& examples, Indices rows, const GateRule& rule,
                   std::size_t groups) {
  GateGroup group;
  group.size = rows.size();
  group.minSamples = usualSamples(examples, rows);
  for (const std::int32_t row : rows) group.missed += examples.truthProbabilities[row] == 0 ? 1 : 0;
  if (const auto* error = std::get_if<ErrorRateRule>(&rule)) {
    // The error rule's sets only advise whoever takes over.
    group.minProbability = leastInSet(examples, rows, {error->maxError});
    certify(examples, rows, *error, groups, group);
  } else if (const auto* sets = std::get_if<SetSizeRule>(&rule)) {
    const Level level{sets->alpha, sets->delta};
    group.minProbability = leastInSet(examples, rows, level);
    if (group.minProbability == 0) {
      group.needed = examplesForBoundedSets(group.size, group.missed, level);
    }
  }
  for (const std::int32_t row : rows) {
    const GateStanding own{examples.confidences[row], examples.rivals[row], examples.samples[row]};
    if (!outcomeOf(judgeStanding(rule, &group, own), &group).answers) continue;
    ++group.answered;
    group.wrong += examples.wrong[row] != 0 ? 1 : 0;
  }
  return group;
}

// The rows of each group that has any, in the order that the groups first appear.
std::vector<Rows> rowsByGroup(Indices rows, Indices groups, std::size_t groupCount) {
  std::vector<Rows> members(groupCount);
  Rows places(groupCount, -1);
  std::int32_t seen = 0;
  for (const std::int32_t row : rows) {
    std::int32_t& place = places[groups[row]];
    if (place < 0) place = seen++;
    members[place].push_back(row);
  }
  members.erase(members.begin() + seen, members.end());
  return members;
}

}  // namespace

GateFit fitGate(const GateRows& examples, const GateRule& rule, Indices groups,
                std::size_t groupCount, Indices clusters) {
  requireRule(rule);
  requireExamples(examples);
  Rows used(examples.wrong.size());
  std::iota(used.begin(), used.end(), 0);
  if (!groups.empty()) requireLength("groups", groups.size(), used.size());
  requireIndices("groups", groups, groupCount);
  if (!clusters.empty()) {
    requireLength("clusters", clusters.size(), used.size());
    // The exact tests need independent examples.
    used = oneRowOfEach(groups, clusters);
  }

  GateFit fit;
  if (groups.empty()) {
    fit.groups.push_back(fitGroup(examples, used, rule, 1));
  } else {
    const std::vector<Rows> members = rowsByGroup(used, groups, groupCount);
    for (const Rows& own : members) {
      fit.groups.push_back(fitGroup(examples, own, rule, members.size()));
      fit.firstRows.push_back(own[0]);
    }
  }
  const RankedAnswers answers = rankAnswers(examples, answerable(examples, used));
  for (const Cutoff& point : errorCurve(answers, kCurvePoints)) {
    fit.curve.push_back(point.confidence);
    fit.curve.push_back(point.answered);
    fit.curve.push_back(point.wrong);
  }
  return fit;
}

}  // namespace coverset
