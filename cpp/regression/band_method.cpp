#include "coverset/regression/band_method.h"

#include "coverset/base/error.h"

namespace coverset {

BandMethod::BandMethod(BandShape shape) : Calibrated(shape.scored().size()), shape_(shape) {
  requireRange(shape.range);
}

BandMethod BandMethod::calibrate(const Bands& bands, Values y, Level level, BandShape shape,
                                 const Conditions& conditions) {
  BandMethod method(shape);
  method.calibrateBands(bands, y, level, conditions);
  return method;
}

void BandMethod::calibrateBands(const Bands& bands, Values y, Level level,
                                const Conditions& conditions) {
  Calibration::Scores sides(calibration().sides());
  for (std::size_t side = 0; side < sides.size(); ++side) {
    sides[side] = Array<double>(bands.lower.size());
    score(bands, y, side, sides[side]);
  }
  calibrateOn(Calibration(std::move(sides), Strata(y.size(), conditions, {}), level));
}

Bands BandMethod::checked(const Bands& bands, Array<double>& room) const {
  const std::size_t rows = bands.lower.size();
  requireLength("upper", bands.upper.size(), rows);
  if (given(bands.scales)) requireLength("scales", bands.scales.size(), rows);
  Bands scaled = bands;
  if (rows > 0) chooseScales(scaled, room);
  return scaled;
}

void BandMethod::score(const Bands& bands, Values y, std::size_t side, Output scores) const {
  if (side >= calibration().sides()) refuse("side", "must be a side of the calibration", side);
  requireLength("y", y.size(), bands.lower.size());
  requireLength("the scores", scores.size(), y.size());
  Array<double> room;
  bandScores(checked(bands, room), y, shape_.scored()[side], shape_.range, scores);
}

Intervals BandMethod::predict(const Bands& bands, const Query& query) const {
  Intervals intervals(bands.lower.size());
  predictInto(bands, query, intervals.out());
  return intervals;
}

std::size_t BandMethod::predictInto(const Bands& bands, const Query& query,
                                    const IntervalsOut& out) const {
  const std::size_t rows = bands.lower.size();
  out.requireRows(rows);
  Array<double> room;
  const Bands scaled = checked(bands, room);
  const EndThresholds ends(calibration(), shape_.sides, query, rows);
  return bandIntervals(scaled, ends.lower, ends.upper, shape_.range, out);
}

void BandMethod::state(Archive& archive) {
  shape_.state(archive);
  calibrationState(archive, shape_.scored().size());
}

}  // namespace coverset
