#include "coverset/regression/cqr.h"

#include "coverset/base/error.h"

namespace coverset {

CQR::CQR(BandShape shape, WidthScaling scaling) : BandMethod(shape), scaling_(scaling) {
  checkScaling();
  if (!scaling.scaled) scaling_.minWidth = 0;
}

void CQR::checkScaling() const {
  if (scaling_.minWidth >= 0 && scaling_.minWidth < kInfinity) return;
  refuseOption("minWidth", "must be a finite number, 0 or more", scaling_.minWidth);
}

CQR CQR::calibrate(const Bands& bands, Values y, Level level, BandShape shape,
                   const Conditions& conditions, WidthScaling scaling) {
  CQR method(shape, scaling);
  method.calibrateBands(bands, y, level, conditions);
  return method;
}

void CQR::chooseScales(Bands& bands, Array<double>& room) const {
  if (given(bands.scales)) refuseAs("invalid-input", "scales", "must be left out of CQR");
  if (!scaling_.scaled) return;
  room = Array<double>(bands.lower.size());
  bandWidths(bands.lower, bands.upper, scaling_.minWidth, room);
  bands.scales = room;
}

void CQR::state(Archive& archive) {
  archive.field("scaled", scaling_.scaled);
  archive.optional("minWidth", scaling_.minWidth, 0.0);
  checkScaling();
  BandMethod::state(archive);
}

}  // namespace coverset
