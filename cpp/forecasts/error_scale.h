// How large a series' errors are at each step, judged from some of its backtests.
//
// One backtest of a wandering series is close to a single draw, but the changes of its error from
// step to step are many. So the scale is mostly their size when there is one backtest, and moves
// towards each step's own error as there are more.
#pragma once

#include "coverset/forecasts/backtests.h"

namespace coverset {

class ErrorScale {
 public:
  ErrorScale(Matrix<const double> predictions, Matrix<const double> y);

  // Whether the row has enough outcomes to give a scale: half of those of the fullest row.
  [[nodiscard]] bool usable(std::size_t row) const { return sizes_[row] >= 0; }
  // The median size of the rows that have errors, or 1.
  [[nodiscard]] double typical() const;
  // From these usable rows, blended as for `depth` of them. It is 0 if they have no errors.
  void estimate(Indices rows, std::size_t depth, Output scales) const;
  // For backtests that all overlap: the mean error of those at the places [begin, end), over the
  // steps that had passed by the next cutoff. It is negative if they are too few.
  [[nodiscard]] double early(const Timeline& timeline, std::size_t begin, std::size_t end) const;
  // The power of the forecast's level, from 0 to 1, that errors follow from one backtest of a
  // series to a later one.
  [[nodiscard]] double power(const Timeline& timeline, std::size_t seriesCount) const;
  // The largest such power that the backtests of one series allow. It is 0 unless its level rises
  // or its errors plainly follow the level.
  [[nodiscard]] double cautiousPower(const Timeline& timeline) const;

 private:
  Matrix<const double> predictions_;
  Matrix<const double> y_;
  // Mean squares, or -1 for a row that is not usable.
  std::vector<double> sizes_;
};

// The mean size of a forecast's values.
double levelOf(Values predictions);

// Fits a series' scales to one forecast: larger where a positive forecast is larger. Without a
// scale (`own` is false) it takes the forecast's size. Returns whether the history was flat, in
// which case it takes that size too, or `typical` for a forecast of zeros.
bool fitScales(Values predictions, bool own, double typical, Output scales);

}  // namespace coverset
