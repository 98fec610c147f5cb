#include "coverset/tables/row_router.h"

#include <cmath>

#include "coverset/base/order.h"
#include "coverset/tables/table_structure.h"

namespace coverset {

bool RowRouter::Key::isMissing(Values row) const { return column >= 0 && std::isnan(row[column]); }

bool RowRouter::Key::isNew(Values row) const {
  const double value = keyValue(row, column);
  const std::size_t at = countBelow(seen, value);
  return at == seen.size() || seen[at] != value;
}

std::int32_t RowRouter::laneOf(Values row) const {
  for (const Key& key : keys) {
    if (key.isNew(row)) return key.isMissing(row) ? key.missingLane : key.lane;
  }
  return familiarLane;
}

void RowRouter::route(Matrix<const double> raw, Values times, std::span<std::int32_t> lanes,
                      Flags horizons) const {
  ModelArchive::check(raw.columns == columns);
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

void RowRouter::archive(ModelArchive& archive) {
  archive(columns, keys, familiarLane, time, ends[0], ends[1], ends[2], ends[3]);
  ModelArchive::check(time >= kGivenTime && time < std::int64_t(columns));
  for (const Key& key : keys)
    ModelArchive::check(key.column >= RowKey::kWholeRow && key.column < std::int64_t(columns));
}

}  // namespace coverset
