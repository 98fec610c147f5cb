#include "coverset/forecasts/error_pools.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/order.h"

namespace coverset {

ErrorPools::ErrorPools(const ConeOptions& options, std::size_t horizon, std::size_t pools)
    : options_(options), horizon_(horizon) {
  requireLevel({options.alpha});
  requireRange(options.shape.range);
  if (horizon == 0 || horizon > kMostSteps) {
    refuse("horizon", "must be from 1 to 10000 steps", horizon);
  }
  options_.joint &= horizon > 1;
  cells_ = std::vector<Cell>(pools * sides() * horizon);
  room_ = std::vector<double>(2 * horizon);
}

void ErrorPools::add(std::size_t pool, Values predictions, Values y, Values scales,
                     std::size_t gap) {
  const Output known(room_.data(), horizon_);
  const Output scores(room_.data() + horizon_, horizon_);
  for (std::size_t step = 0; step < horizon_; ++step) {
    const bool missing = std::isnan(y[step]);
    // The worst step of part of a path says too little about a whole one.
    if (missing && options_.joint) return;
    known[step] = missing ? 0 : y[step];
  }
  Cell* cell = &cells_[pool * sides() * horizon_];
  for (const Side side : options_.shape.scored()) {
    bandScores(Bands::around(predictions, scales), known, side, {}, scores);
    for (std::size_t step = 0; step < horizon_; ++step, ++cell) {
      if (std::isnan(y[step])) continue;
      const std::size_t reach = options_.joint ? horizon_ : step + 1;
      cell->scores.push_back(scores[step]);
      cell->independent += gap >= reach ? 1 : static_cast<double>(gap) / reach;
      // Rounded, because a copy in other units differs in its last digits.
      const auto score = static_cast<float>(scores[step]);
      hash_ = std::rotl(hash_, 5) * 0x9e3779b1 + std::bit_cast<std::uint32_t>(score);
      changes_ += score != last_;
      last_ = score;
    }
  }
}

void ErrorPools::endSeries() {
  // Scores that seldom change, as those of rare demand do, can be equal by chance.
  constexpr std::size_t kConvincing = 8;
  hashes_.push_back(changes_ >= kConvincing ? hash_ : -1.0 - hashes_.size());
  hash_ = 0;
  changes_ = 0;
}

// A path's score is that of its worst step, each in units of the step's typical score. A path is
// left out of the typical scores that judge it, and square roots keep outliers from setting them.
void ErrorPools::joinSteps(std::span<Cell> steps) {
  const std::size_t paths = steps[0].scores.size();
  const auto root = [](double score) { return std::sqrt(std::min(std::abs(score), 1e300)); };
  const auto typical = [](double roots, std::size_t count) {
    return roots > 0 && count > 0 ? roots * roots / count / count : 1;
  };
  // Each step has a little of all the others, in case it has no errors of its own.
  const double common = (0.1 + 8.0 / (paths + 1)) / steps.size();
  double all = 0;
  for (Cell& step : steps) {
    step.share = 0;
    for (const double score : step.scores) step.share += root(score);
    all += common * step.share;
  }
  for (std::size_t path = 0; path < paths; ++path) {
    double own = 0;
    for (const Cell& step : steps) own += common * root(step.scores[path]);
    double worst = -kInfinity;
    for (const Cell& step : steps) {
      const double score = step.scores[path];
      worst = std::max(worst, score / typical(step.share - root(score) + (all - own), paths - 1));
    }
    // Rounded outward, so that an outcome that ties with the threshold stays inside.
    steps[0].scores[path] = worst * (worst > 0 ? 1 + 1e-9 : 1 - 1e-9);
  }
  for (Cell& step : steps) step.share = typical(step.share + all, paths);
  for (Cell& step : steps.subspan(1)) step.scores = std::vector<double>();
}

void ErrorPools::finish() {
  sortValues(hashes_);
  // How many times a series occurs, on average over the series.
  double copies = 1;
  for (std::size_t i = 1, earlier = 0; i < hashes_.size(); ++i) {
    earlier = hashes_[i] == hashes_[i - 1] ? earlier + 1 : 0;
    copies += 2.0 * earlier / hashes_.size();
  }
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
    cells_[cell].independent /= copies;
    if (options_.joint && cell % horizon_ == 0) joinSteps({&cells_[cell], horizon_});
    sortValues(cells_[cell].scores);
  }
}

ErrorPools::Threshold ErrorPools::thresholdAt(std::size_t cell, double alpha) const {
  const double share = cells_[cell].share;
  const Cell& own = cells_[options_.joint ? cell - cell % horizon_ : cell];
  const Values scores = own.scores;
  const std::size_t n = scores.size();
  const double weight = std::max(1.0, std::ceil(n / std::max(own.independent, 1.0) - 0.05));
  const std::size_t rank = conformalRank(n + static_cast<std::size_t>(weight) - 1, {alpha});
  if (rank <= n) return {share * scores[rank - 1]};
  if (own.independent >= 2 && conformalRank(n, {alpha}) <= n) {
    const double shortfall = weight / (alpha * (n + weight));
    const double reach = std::max(scores[n - 1], -scores[0]);
    return {share * (scores[n - 1] + reach * std::max(0.0, std::sqrt(shortfall) - 1)), true};
  }
  const std::size_t perPool = sides() * horizon_;
  if (cell / perPool % 2 == 0) return {};
  Threshold borrowed = thresholdAt(cell - perPool, alpha);
  // No less than at a higher alpha, at which this pool is large enough.
  if (n > 0) borrowed.value = std::max(borrowed.value, share * scores[n - 1]);
  return borrowed;
}

Cones ErrorPools::cones(std::vector<double> center, Values scales, Indices pools,
                        std::optional<double> alpha) const {
  requireLevel({alpha.value_or(options_.alpha)});
  const double sideAlpha = alpha.value_or(options_.alpha) / sides();
  const std::size_t perPool = sides() * horizon_;
  // Each pool's thresholds are found when first needed. The first entry is for kNoPool.
  constexpr int kFound = 1, kUnbounded = 2, kExtended = 4;
  std::vector<std::int32_t> status(this->pools() + 1);
  std::vector<double> table(status.size() * perPool, kInfinity);
  status[0] = kFound | kUnbounded;

  const std::size_t values = center.size();
  Cones cones{std::move(center), std::vector<double>(values), std::vector<double>(values)};
  const auto [kind, range] = options_.shape;
  for (std::size_t row = 0, at = 0; row < pools.size(); ++row, at += horizon_) {
    std::int32_t& found = status[pools[row] + 1];
    double* thresholds = &table[(pools[row] + 1) * perPool];
    for (std::size_t i = found ? perPool : 0; i < perPool; ++i) {
      const auto [value, extended] = thresholdAt(pools[row] * perPool + i, sideAlpha);
      thresholds[i] = value;
      found |= kFound | (value == kInfinity ? kUnbounded : 0) | (extended ? kExtended : 0);
    }
    cones.unbounded += (found & kUnbounded) != 0;
    cones.extended += (found & kExtended) != 0;
    const Bands bands = Bands::around({&cones.center[at], horizon_}, scales.subspan(at, horizon_));
    const Values below(kind == Sides::kUpper ? table.data() : thresholds, horizon_);
    const Values above(kind == Sides::kLower ? table.data() : thresholds + perPool - horizon_,
                       horizon_);
    bandEnds(bands, below, Side::kLower, range, {&cones.lower[at], horizon_});
    bandEnds(bands, above, Side::kUpper, range, {&cones.upper[at], horizon_});
  }
  return cones;
}

void ErrorPools::Cell::state(Archive& archive) {
  archive.field("scores", scores);
  archive.within("independent", independent, 0);
  archive.optional("share", share, 1.0);
  archive.require(share > 0 && share < kInfinity, "share");
  for (std::size_t i = 0; archive.reads() && i < scores.size(); ++i) {
    archive.require(scores[i] >= scores[i > 0 ? i - 1 : 0], "scores");
  }
}

void ErrorPools::state(Archive& archive, std::size_t pools) {
  archive.field("alpha", options_.alpha);
  options_.shape.state(archive);
  archive.field("joint", options_.joint);
  archive.field("sum", options_.sum);
  archive.count("horizon", horizon_, kMostSteps);
  archive.field("cells", cells_);
  archive.require(options_.alpha > 0 && options_.alpha < 1, "alpha");
  archive.require(horizon_ > 0 && cells_.size() == pools * sides() * horizon_, "cells");
}

void ErrorPools::requireFit(const Archive& archive, Values scales, Indices pools) const {
  if (!archive.reads()) return;
  archive.require(scales.size() % horizon_ == 0 && scales.size() / horizon_ == pools.size());
  for (const double scale : scales) archive.require(scale >= 0 && scale < kInfinity, "scales");
  for (const std::int32_t pool : pools) {
    archive.require(pool >= kNoPool && pool < static_cast<std::int32_t>(this->pools()), "pools");
  }
}

}  // namespace coverset
