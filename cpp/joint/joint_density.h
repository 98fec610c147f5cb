// Level sets of a density over two targets, as polygons with holes. Use it when the pair may have
// several modes or a curved shape. The score is -log p(x, y). For two independent standard normals,
// a threshold of 2 + log(2 pi) gives the disc of radius 2.
#pragma once

#include "coverset/sets/polygon_search.h"

namespace coverset {

class JointDensity : public Calibrated {
 public:
  static constexpr const char* kKind = "JointDensity";

  JointDensity() = default;

  // Calibrates on the model's log density at each true pair of outcomes.
  static JointDensity calibrate(Values logDensities, Level level = {},
                                const Conditions& conditions = {});

  // From the caller's own `logDensity(x, y, row)`.
  template <class LogDensity>
  [[nodiscard]] Polygons predict(std::size_t rows, LogDensity logDensity, PlaneSearchOptions search,
                                 const Query& query = {}) const {
    return PolygonSearch(*this, query, rows, Searched::kLogDensity, search).run(logDensity);
  }

  // The scores of rows whose outcomes are known.
  static void score(Values logDensities, Output scores);

  // A search also checks a density's mass against the threshold at this second alpha.
  void compact() override { compactKeeping(1 - massTolerance(calibration().level().alpha)); }
  void state(Archive& archive) override { calibrationState(archive); }
};

}  // namespace coverset
