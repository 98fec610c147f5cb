// The level sets in the plane of a function that only the caller can compute, row by row. `run`
// takes a C++ function. A caller whose function lives elsewhere, or works in batches, does the same
// by `start`, `writeProbes` and `answer`.
#pragma once

#include "coverset/sets/plane_search.h"
#include "coverset/sets/row_search.h"

namespace coverset {

struct PlaneSearchOptions {
  // Where to look first. The grid then follows the set.
  Range x;
  Range y;
  // Points along each side of the grid.
  std::size_t gridSize = 96;
  // For a density: its mass is 1, so finding less means that some was missed.
  bool normalized = true;
};

// The score that the function's value at a point stands for. Past the window, NaN means that the
// function is not defined there, and scores infinity. Inside it, NaN stays.
double planeScore(Searched searched, const PlaneSearchOptions& options, double x, double y,
                  double value);

// A set in the plane for each row.
struct Polygons {
  [[nodiscard]] std::size_t size() const { return outlines.size(); }
  // The outlines come from a grid, so this asks for the function's own value at the point.
  [[nodiscard]] bool contains(std::size_t row, double x, double y, double value) const {
    return planeScore(searched, options, x, y, value) <= thresholds.at(row);
  }

  Searched searched;
  PlaneSearchOptions options;
  // No rings and an infinite area for a set that is unbounded.
  std::vector<Contours> outlines = {};
  std::vector<double> thresholds = {};
  MissedMass missed = {};
};

class PolygonSearch : public RowSearch {
 public:
  PolygonSearch(const Calibrated& method, const Query& query, std::size_t rows, Searched searched,
                PlaneSearchOptions options);

  // Calls `function(x, y, row)`.
  template <class Function>
  Polygons run(Function function) {
    Polygons sets{searched(), options_};
    for (std::size_t row = 0; row < rows(); ++row) {
      for (start(row); probeCount() > 0;) {
        Array<double> values(probeCount());
        Array<double> ys(probeCount());
        writeProbes(0, values);
        writeProbes(1, ys);
        for (std::size_t k = 0; k < ys.size(); ++k) values[k] = function(values[k], ys[k], row);
        if (answer(values) >= 0) refuseNaN();
      }
      sets.outlines.push_back(outline());
      sets.thresholds.push_back(finalThreshold());
    }
    sets.missed = missed();
    return sets;
  }

  void start(std::size_t row);
  // 0 once the row is done.
  [[nodiscard]] std::size_t probeCount() const;
  // Their coordinates along x, which is axis 0, or along y.
  void writeProbes(std::size_t axis, Output out) const;
  // Overwrites the function's values at the probes. Returns the index of a NaN inside the window,
  // or -1.
  std::ptrdiff_t answer(Output values);

  // Of the row that is done. The threshold is infinite if mass was missed.
  [[nodiscard]] Contours outline() const { return search_.contours(); }
  [[nodiscard]] double finalThreshold() const;

 private:
  PlaneSearchOptions options_;
  PlaneSearch search_;
};

}  // namespace coverset
