// Scaled errors of backtests, pooled by step, and the cones that they give. A forecast's bound at a
// step is its scale times the conformal threshold of its pool's scores at that step.
//
// Backtests whose cutoffs are d steps apart share outcomes from step d + 1 on. If n scores are then
// worth n / w independent ones, the new forecast counts as w points, as a cluster does. Where that
// leaves no finite threshold although n alone would, the largest score is extended, by the square
// root of the shortfall. That is an estimate, and Cones::extended counts it.
//
// Copies of a series, in any units, are as much of a cluster, and are found by their equal scores.
//
// Pools come in pairs. The odd one is for flat histories, which have no scale of their own and
// would otherwise use up the coverage of the rest. If it is too small, it borrows from the even
// one.
#pragma once

#include "coverset/forecasts/cones.h"

namespace coverset {

// Whether errors of this size, beside a forecast of this size, are no more than rounding.
inline bool isFlat(double errors, double level) { return errors <= 1e-13 * level + 1e-200; }

class ErrorPools {
 public:
  // A forecast that no pool speaks for gets the whole range.
  static constexpr std::int32_t kNoPool = -1;

  ErrorPools() = default;
  ErrorPools(const ConeOptions& options, std::size_t horizon, std::size_t pools);

  // One backtest, whose cutoff is `gap` steps after its series' last. NaN outcomes are skipped.
  void add(std::size_t pool, Values predictions, Values y, Values scales, std::size_t gap);
  // Call it after each series' backtests, where there may be several series.
  void endSeries();
  // Call it once, after the last `add`.
  void finish();

  [[nodiscard]] const ConeOptions& options() const { return options_; }
  [[nodiscard]] std::size_t horizon() const { return horizon_; }

  // `center` and `scales` have `horizon` values for each entry of `pools`.
  [[nodiscard]] Cones cones(std::vector<double> center, Values scales, Indices pools,
                            std::optional<double> alpha) const;

  void state(Archive& archive, std::size_t pools);
  // Refuses a save whose forecasts do not fit these pools.
  void requireFit(const Archive& archive, Values scales, Indices pools) const;

 private:
  // The scores of one side at one step. When joint, a side's first cell has the scores of whole
  // paths, and every cell has its step's share of their threshold.
  struct Cell {
    std::vector<double> scores;
    double independent = 0;
    double share = 1;

    void state(Archive& archive);
  };
  struct Threshold {
    double value = kInfinity;
    bool extended = false;
  };

  [[nodiscard]] std::size_t sides() const { return options_.shape.scored().size(); }
  [[nodiscard]] std::size_t pools() const { return cells_.size() / (sides() * horizon_); }
  static void joinSteps(std::span<Cell> steps);
  [[nodiscard]] Threshold thresholdAt(std::size_t cell, double alpha) const;

  ConeOptions options_;
  std::size_t horizon_ = 1;
  // By pool, then side, then step.
  std::vector<Cell> cells_;
  // Room for one backtest's outcomes and scores.
  std::vector<double> room_;
  // A hash of each series' scores. Of the current one, also how often they have changed.
  std::vector<double> hashes_;
  std::uint32_t hash_ = 0;
  std::size_t changes_ = 0;
  float last_ = 0;
};

}  // namespace coverset
