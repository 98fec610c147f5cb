// Conformalized quantile regression (Romano et al. 2019): corrects a model's own lower and upper
// quantiles, which may cross. The score is max(lower - y, y - upper).
#pragma once

#include "coverset/regression/band_method.h"

namespace coverset {

struct WidthScaling {
  // Correct each band in proportion to its width.
  bool scaled = false;
  // The least width that a band counts as. See bandWidths for what 0 does.
  double minWidth = 0;
};

class CQR : public BandMethod {
 public:
  static constexpr const char* kKind = "CQR";

  explicit CQR(BandShape shape = {}, WidthScaling scaling = {});

  // Calibrates on rows that the model was not trained on. The bands have no scales of their own.
  static CQR calibrate(const Bands& bands, Values y, Level level = {}, BandShape shape = {},
                       const Conditions& conditions = {}, WidthScaling scaling = {});

  void state(Archive& archive) override;

 private:
  void chooseScales(Bands& bands, Array<double>& room) const override;
  void checkScaling() const;

  WidthScaling scaling_;
};

}  // namespace coverset
