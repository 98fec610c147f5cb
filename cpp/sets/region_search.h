// The level sets on the line of a function that only the caller can compute, row by row. `run`
// takes a C++ function. A caller whose function lives elsewhere, or works in batches, does the same
// by `start`, `probes` and `answer`.
#pragma once

#include "coverset/sets/level_search.h"
#include "coverset/sets/row_search.h"

namespace coverset {

struct LineSearchOptions {
  // Where to look closely. The search goes on, more coarsely, far past both ends.
  Range window;
  // Points in the first grid.
  std::size_t gridSize = 256;
  // For a density: its mass is 1, so finding less means that some was missed.
  bool normalized = true;
};

struct SearchedRegions : Regions {
  MissedMass missed;
};

class RegionSearch : public RowSearch {
 public:
  RegionSearch(const Calibrated& method, const Query& query, std::size_t rows, Searched searched,
               LineSearchOptions options, Range range);

  // Calls `function(y, row)`. Past the window, NaN means that it is not defined there.
  template <class Function>
  SearchedRegions run(Function function) {
    std::vector<double> values;
    for (std::size_t row = 0; row < rows(); ++row) {
      for (start(row); !probes().empty();) {
        values.assign(probes().begin(), probes().end());
        for (double& value : values) value = function(value, row);
        if (answer(values) >= 0) refuseNaN();
      }
    }
    return {takeRegions(), missed()};
  }

  void start(std::size_t row);
  // Empty once the row is done.
  [[nodiscard]] Values probes() const { return search_.probes(); }
  // The same as PolygonSearch gives them. The line has one axis.
  [[nodiscard]] std::size_t probeCount() const { return probes().size(); }
  void writeProbes(std::size_t axis, Output out) const;
  // Overwrites the function's values at the probes. Returns the index of a NaN inside the window,
  // which ends the search, or -1.
  std::ptrdiff_t answer(Output values);
  // The rows that have been done since the last call.
  Regions takeRegions();

 private:
  void finishIfDone();

  LevelSearch search_;
  Regions found_;
};

}  // namespace coverset
