#include "coverset/learners/category_means.h"

#include <cmath>

#include "coverset/base/random.h"
#include "coverset/learners/additive_fit.h"

namespace coverset {
namespace {

constexpr std::size_t kMostTargets = 16;
constexpr std::size_t kFolds = 10;

struct Totals {
  Column rows;
  Column sums;
};

template <class Chosen>
Totals totalsOf(Values codes, std::size_t count, Values target, Chosen chosen) {
  Totals totals{Column(count), Column(count)};
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (!(codes[i] >= 0 && codes[i] < double(count)) || !chosen(i)) continue;
    totals.rows[std::size_t(codes[i])] += 1;
    totals.sums[std::size_t(codes[i])] += target[i];
  }
  return totals;
}

// The variance within categories over that between them: how many rows the overall mean is worth.
double priorRows(Values codes, std::size_t count, Values target) {
  const Totals all = totalsOf(codes, count, target, [](std::size_t) { return true; });
  double squares = 0;
  double freedom = 0;
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (!(codes[i] >= 0 && codes[i] < double(count))) continue;
    const auto code = std::size_t(codes[i]);
    const double error = target[i] - all.sums[code] / all.rows[code];
    squares += error * error;
    freedom += 1 - 1 / all.rows[code];
  }
  const double within = std::clamp(squares / std::max(freedom, 1.0), 0.001, 0.99);
  return within / (1 - within);
}

Column shrunkMeans(Totals totals, double prior) {
  for (std::size_t code = 0; code < totals.sums.size(); ++code)
    totals.sums[code] /= totals.rows[code] + prior;
  return std::move(totals.sums);
}

}  // namespace

std::vector<Column> encodingTargets(const Table& raw, Indices categories,
                                    const Supervision& supervision) {
  const auto [y, classes, clusters, frozenColumn] = supervision;
  std::vector<Column> targets;
  const auto add = [&](Column target) {
    const double mean = meanOf(target);
    for (double& value : target) value -= mean;
    const double deviation = std::sqrt(meanSquare(target));
    if (deviation < 1e-9) return;
    for (double& value : target) value /= deviation;
    targets.push_back(std::move(target));
  };
  if (classes == 0) {
    add(TargetScale::fit(y).shrink(y));
    if (std::ranges::count(categories, 0) > 0) add(additiveResiduals(raw, categories, y));
  }
  for (std::size_t k = 0; k < (classes == 2 ? 1 : std::min(classes, kMostTargets)); ++k) {
    Column target(y.size());
    for (std::size_t i = 0; i < y.size(); ++i) {
      const auto label = std::size_t(y[i]);
      target[i] = classes <= kMostTargets ? label == k : double((mixBits(label + 1) >> k) & 1);
    }
    add(std::move(target));
  }
  return targets;
}

Column categoryMeans(Values codes, std::size_t count, Values target) {
  return shrunkMeans(totalsOf(codes, count, target, [](std::size_t) { return true; }),
                     priorRows(codes, count, target));
}

Column crossFittedMeans(Values codes, std::size_t count, Values target, Indices clusters) {
  const double prior = priorRows(codes, count, target);
  const auto foldOf = [&](std::size_t i) { return (clusters.empty() ? i : clusters[i]) % kFolds; };
  Column result(codes.size());
  for (std::size_t fold = 0; fold < kFolds; ++fold) {
    const Column means = shrunkMeans(
        totalsOf(codes, count, target, [&](std::size_t i) { return foldOf(i) != fold; }), prior);
    for (std::size_t i = 0; i < codes.size(); ++i) {
      if (foldOf(i) == fold && codes[i] >= 0 && codes[i] < double(count))
        result[i] = means[std::size_t(codes[i])];
    }
  }
  return result;
}

}  // namespace coverset
