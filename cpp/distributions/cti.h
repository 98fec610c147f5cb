// Level sets of the predictive density: the smallest sets, in a piece for each mode. Use it when a
// forecast may have several. The score is -log p(y), or another of density.h. Standard normal
// forecasts whose outcomes are 1, 2, ..., 9 give, at alpha 0.1, the set [-9, 9].
#pragma once

#include "coverset/distributions/density.h"
#include "coverset/sets/region_search.h"

namespace coverset {

struct CTIOptions {
  DensityScore score = DensityScore::kDensity;
  // The values that y can take. Sets are cut to it.
  Range range = {};
};

class CTI : public Calibrated {
 public:
  static constexpr const char* kKind = "CTI";

  explicit CTI(CTIOptions options = {});

  // Calibrates on rows that the model was not trained on.
  static CTI calibrate(const Forecasts& forecasts, Values y, Level level = {},
                       CTIOptions options = {}, const Conditions& conditions = {});
  // The same from the caller's own log density at each outcome.
  static CTI calibrateOnLogDensities(Values logDensities, Level level = {}, CTIOptions options = {},
                                     const Conditions& conditions = {});

  [[nodiscard]] Regions predict(const Forecasts& forecasts, const Query& query = {}) const;

  // From the caller's own `logDensity(y, row)`.
  template <class LogDensity>
  [[nodiscard]] SearchedRegions predict(std::size_t rows, LogDensity logDensity,
                                        LineSearchOptions search, const Query& query = {}) const {
    requireDensityScore();
    return RegionSearch(*this, query, rows, Searched::kLogDensity, search, options_.range)
        .run(logDensity);
  }

  // The scores, as they are compared, of rows whose outcome is known.
  void score(const Forecasts& forecasts, Values y, Output scores) const;
  void scoreLogDensities(Values logDensities, Output scores) const;

  // A search also checks a density's mass against the threshold at this second alpha.
  void compact() override { compactKeeping(1 - massTolerance(calibration().level().alpha)); }
  void publish(Output scores) const override;
  void state(Archive& archive) override;

 private:
  void requireDensityScore() const;
  [[nodiscard]] Use use() const { return plainMasses_ ? Use::kDensity : Use::kDensityInLogs; }

  CTIOptions options_;
  // Only HPD scores add up masses.
  bool plainMasses_;
};

}  // namespace coverset
