// Intervals from how far an outcome lies outside a band, as sets/band.h scores it. SplitConformal
// and CQR say where the band comes from. Used directly, this calibrates any bands with their
// scales.
#pragma once

#include "coverset/calibration/calibrated.h"
#include "coverset/sets/sides.h"

namespace coverset {

class BandMethod : public Calibrated {
 public:
  static constexpr const char* kKind = "ModelBands";

  explicit BandMethod(BandShape shape = {});

  static BandMethod calibrate(const Bands& bands, Values y, Level level = {}, BandShape shape = {},
                              const Conditions& conditions = {});

  [[nodiscard]] const BandShape& shape() const { return shape_; }

  [[nodiscard]] Intervals predict(const Bands& bands, const Query& query = {}) const;
  // The same into the caller's arrays. Returns the number of empty intervals.
  std::size_t predictInto(const Bands& bands, const Query& query, const IntervalsOut& out) const;

  // The scores of rows whose outcome is known, on one side of the calibration.
  void score(const Bands& bands, Values y, std::size_t side, Output scores) const;

  void state(Archive& archive) override;

 protected:
  void calibrateBands(const Bands& bands, Values y, Level level, const Conditions& conditions);

  // Checks the scales that the caller gave. May replace them with ones that it keeps in `room`.
  virtual void chooseScales(Bands& /*bands*/, Array<double>& /*room*/) const {}

 private:
  Bands checked(const Bands& bands, Array<double>& room) const;

  BandShape shape_;
};

}  // namespace coverset
