// Intervals around point predictions (Papadopoulos et al. 2002). The score is
// |y - prediction| / scale. Errors of 1, 2, ..., 99 at alpha 0.1 give prediction ± 90.
#pragma once

#include "coverset/regression/band_method.h"
#include "coverset/sets/points.h"

namespace coverset {

class SplitConformal : public BandMethod {
 public:
  static constexpr const char* kKind = "SplitConformal";

  explicit SplitConformal(BandShape shape = {}, bool scaled = false)
      : BandMethod(shape), scaled_(scaled) {}

  // Calibrates on rows that the model was not trained on.
  static SplitConformal calibrate(const Points& points, Values y, Level level = {},
                                  BandShape shape = {}, const Conditions& conditions = {});

  [[nodiscard]] Intervals predict(const Points& points, const Query& query = {}) const {
    return BandMethod::predict(points.bands(), query);
  }

  void state(Archive& archive) override;

 private:
  void chooseScales(Bands& bands, Array<double>& room) const override;

  bool scaled_;
};

}  // namespace coverset
