#include "coverset/regression/split_conformal.h"

#include "coverset/base/error.h"

namespace coverset {

SplitConformal SplitConformal::calibrate(const Points& points, Values y, Level level,
                                         BandShape shape, const Conditions& conditions) {
  SplitConformal method(shape, given(points.scales));
  method.calibrateBands(points.bands(), y, level, conditions);
  return method;
}

void SplitConformal::chooseScales(Bands& bands, Array<double>& /*room*/) const {
  requireSameUse("scales", given(bands.scales), scaled_);
}

void SplitConformal::state(Archive& archive) {
  archive.field("scaled", scaled_);
  BandMethod::state(archive);
}

}  // namespace coverset
