// What searches on the line and in the plane share: the level set that each row looks for, and the
// rows on which part of a density was not found.
#pragma once

#include "coverset/calibration/calibrated.h"
#include "coverset/sets/density_mass.h"

namespace coverset {

// What the caller's function gives. The score of a log density is its negative.
enum class Searched { kScore, kLogDensity };
Names namesOf(Searched);

// The rows whose set is the whole space because the search could not account for their mass.
struct MissedMass {
  std::size_t rows = 0;
  // The first of them, and the mass that was found in it.
  std::size_t firstRow = 0;
  double found = 1;
};

class RowSearch {
 public:
  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] MissedMass missed() const { return missed_; }

 protected:
  // It keeps nothing of the method or the query.
  RowSearch(const Calibrated& method, const Query& query, std::size_t rows, Searched searched,
            bool normalized);

  static void requireWindow(Range window);

  // Moves to a row, of which the functions below then speak.
  void select(std::size_t row);
  // With room for a function that the caller computes in floats at one time and not at another.
  [[nodiscard]] double threshold() const;
  [[nodiscard]] MassCheck massCheck() const;
  void recordMiss(double found);
  [[noreturn]] void refuseNaN() const;

  [[nodiscard]] Searched searched() const { return searched_; }
  void toScores(Output values) const;

 private:
  std::size_t rows_;
  std::size_t row_ = 0;
  Searched searched_;
  MassCheck check_;
  RowThresholds thresholds_;
  RowThresholds densest_;
  MissedMass missed_;
};

}  // namespace coverset
