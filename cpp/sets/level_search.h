// Finds {y : score(y) <= threshold} for a score that only the caller can compute. It asks for
// scores a batch at a time, so the caller's function is never called from here:
//
//   for (search.start(threshold); !search.probes().empty(); search.answer(scores at the probes)) {}
//
// The first batch is an even grid, with ever wider steps past both ends. Later ones close in on
// each crossing, and on each dip or bump that might hide one. Every end rounds outward, and a set
// that outlasts the farthest probe is left open. If the lowest score is past the window, the grid
// is laid again around it. A dip that no probe feels cannot be found, but the mass of a density
// shows that there is one: the grid is then made finer for as long as MassCheck asks.
#pragma once

#include <vector>

#include "coverset/sets/density_mass.h"
#include "coverset/sets/regions.h"

namespace coverset {

class LevelSearch {
 public:
  // `window` is where the grid lies. Probes leave `range` only to look for mass that it cuts off.
  LevelSearch(Range window, std::size_t gridSize, Range range);

  void start(double threshold, MassCheck check = {});
  [[nodiscard]] const std::vector<double>& probes() const { return probes_; }
  // Overwrites the scores. NaN past the window means that the score is not defined there. Returns
  // the index of a NaN inside it, or -1.
  std::ptrdiff_t answer(Output scores);
  // If mass is missing, or the score was infinite at every probe, the set is the whole range.
  void write(Regions& out) const;
  [[nodiscard]] bool missedMass() const { return missedMass_; }
  [[nodiscard]] double massFound() const { return mass_; }

 private:
  void checkMass();
  void split(std::size_t i, int parts);
  [[nodiscard]] Range expectedCrossing(std::size_t i) const;
  [[nodiscard]] bool isCoarse(double width, double jump) const;
  void merge(Values scores);
  void dropRepeats();
  void layGrid(double shift, std::size_t size);
  void probeDoubts(Range fresh);
  [[nodiscard]] bool inside(std::size_t i) const { return scores_[i] <= threshold_; }
  [[nodiscard]] bool mayHideCrossing(std::size_t i) const;

  Range window_;
  Range range_;
  // Where probes may go.
  Range reach_;
  std::size_t gridSize_;
  MassCheck check_;
  double resolution_;
  double threshold_ = 0;
  int round_ = 0;
  // The lowest score, once the probes of a grid are done.
  double least_ = kInfinity;
  double mass_ = 1;
  // Whether the first grid resolved a mass of 1, and nothing since has hinted at more.
  bool accounted_ = false;
  bool missedMass_ = false;
  double shift_ = 0;
  std::size_t laidSize_ = 0;
  bool relaid_ = false;

  std::vector<double> probes_;
  // Every row starts with the same probes.
  std::vector<double> firstProbes_;
  // The samples, in order.
  std::vector<double> points_;
  std::vector<double> scores_;
};

}  // namespace coverset
