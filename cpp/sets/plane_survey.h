// Looks over the whole plane for parts of a level set, on a grid whose lines are as close as each
// place needs. Lines are added around each dip that might hide an island and each island that is
// drawn too coarsely, and for a density, for as long as MassCheck asks.
#pragma once

#include "coverset/base/array.h"
#include "coverset/sets/contours.h"
#include "coverset/sets/density_mass.h"

namespace coverset {

// The part of a level set that has been drawn already.
struct DrawnSet {
  // How many corners of the point's cell are in the set.
  [[nodiscard]] int cornersAround(double x, double y) const;
  [[nodiscard]] bool holds(double x, double y) const { return cornersAround(x, y) > 0; }
  // Whether a ring is part of it. One that fits in a cell is an island of its own, however near.
  [[nodiscard]] bool holds(Values ring) const;

  Grid grid;
  Array<std::uint8_t> inside;
};

class PlaneSurvey {
 public:
  PlaneSurvey(double threshold, MassCheck check) : threshold_(threshold), check_(check) {}

  // Adds ever wider steps past each side of a window, and even lines across it.
  void surround(Range x, Range y, std::size_t size);
  // Adds every `step`-th line of another grid.
  void include(const Grid& other, std::size_t step);
  // Adds the lines around the doubtful dips of another grid.
  void includeDips(const Grid& other, Values scores);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  // Takes the scores on grid(), and returns whether that now has more lines.
  bool refine(Values scores, const DrawnSet& drawn);
  // Once refine() has returned false.
  [[nodiscard]] bool missedMass() const { return missedMass_; }
  [[nodiscard]] double massFound() const { return mass_; }

 private:
  bool grow(Grid finer);
  bool refineForMass(Values scores, const DrawnSet& drawn);
  bool refineDips(Values scores, const DrawnSet& drawn);

  double threshold_;
  MassCheck check_;
  Grid grid_;
  double cell_ = 0;
  double mass_ = 1;
  bool missedMass_ = false;
  int round_ = 0;
  std::size_t probesOnDips_ = 0;
};

}  // namespace coverset
