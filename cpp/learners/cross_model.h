// A model of a raw table that brings its own calibration, because every row both trains and
// calibrates: JackknifeRidge, and CvPlus in fit/. Coverage is usually near 1 - alpha, and the
// promise is about 1 - 2 alpha.
#pragma once

#include "coverset/learners/table.h"
#include "coverset/sets/intervals.h"

namespace coverset {

class CrossModel : public Saveable {
 public:
  [[nodiscard]] virtual double alpha() const = 0;
  // The score of each row that was left out.
  [[nodiscard]] virtual Column residuals() const = 0;
  // How many calibration points those are. A cluster is one.
  [[nodiscard]] virtual std::size_t points() const = 0;

  [[nodiscard]] virtual Column centers(const Table& raw) const = 0;
  // The scores of new rows, to be compared with the residuals.
  [[nodiscard]] Column score(const Table& raw, Values y) const;

  [[nodiscard]] Intervals predict(const Table& raw, std::optional<double> atAlpha = {}) const {
    Intervals intervals(raw.rows);
    predictInto(raw, atAlpha.value_or(alpha()), intervals.out());
    return intervals;
  }
  virtual void predictInto(const Table& raw, double alpha, const IntervalsOut& out) const = 0;

 protected:
  static Column distances(Values y, Values centers);

 private:
  [[nodiscard]] virtual Column scoreRows(const Table& raw, Values y) const {
    return distances(y, centers(raw));
  }
};

}  // namespace coverset
