#include "coverset/tables/row_router.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/base/packed.h"
#include "coverset/tables/table_structure.h"

namespace coverset {

Names namesOf(Horizon) {
  static constexpr std::array kNames{"inside", "near", "soon", "far", "beyond"};
  return kNames;
}

bool RowRouter::KnownValues::isMissing(Values row) const {
  return column >= 0 && std::isnan(row[column]);
}

bool RowRouter::KnownValues::isNew(Values row) const {
  const double value = keyValue(row, column);
  const std::size_t at = countBelow(seen, value);
  return at == seen.size() || seen[at] != value;
}

std::int32_t RowRouter::laneOf(Values row) const {
  for (const KnownValues& key : keys) {
    if (!key.isNew(row)) continue;
    const std::int32_t lane = key.isMissing(row) ? key.missingLane : key.lane;
    if (lane >= 0) return lane;
  }
  return familiarLane;
}

void RowRouter::route(Matrix<const double> raw, Values times, std::span<std::int32_t> lanes,
                      Flags horizons) const {
  if (raw.columns != columns)
    refuseAs("corrupt-save", "router", "must have the columns of the features", columns);
  if (!times.empty()) requireLength("time", times.size(), raw.rows);
  requireLength("the lanes", lanes.size(), raw.rows);
  requireLength("the horizons", horizons.size(), raw.rows);
  for (std::size_t i = 0; i < raw.rows; ++i) {
    lanes[i] = laneOf(raw.row(i));
    Horizon horizon = time == kGivenTime ? Horizon::kSoon : Horizon::kInside;
    if (time >= 0 || (time == kGivenTime && !times.empty())) {
      const double when = time >= 0 ? raw.row(i)[time] : times[i];
      horizon = Horizon(countBelow(ends, when));
    }
    horizons[i] = std::uint8_t(horizon);
  }
}

void RowRouter::state(Archive& archive) {
  packed<std::uint8_t>(archive, "router", [&](Archive& part) {
    part(columns, keys, familiarLane, time, ends[0], ends[1], ends[2], ends[3]);
  });
  archive.require(time >= kGivenTime && time < std::int64_t(columns), "router");
  for (const KnownValues& key : keys)
    archive.require(key.column >= RowKey::kWholeRow && key.column < std::int64_t(columns),
                    "router");
}

}  // namespace coverset
