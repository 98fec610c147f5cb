#include "coverset/calibration/label_chances.h"

#include <algorithm>

#include "coverset/base/error.h"

namespace coverset {
namespace {

void requireChance(double chance, std::size_t row) {
  if (!(chance >= kLeastChance && chance <= 1)) {
    refuse("labelProbability", "must be a number from 1e-9 to 1", chance, row);
  }
}

}  // namespace

std::vector<std::int32_t> fairSample(Values chances, double least, Indices rows, Random& random,
                                     Indices groups, std::size_t groupCount) {
  requireLeastChance(least);
  std::vector<double> ofGroups(groupCount + 1, least);
  const auto leastFor = [&](std::size_t row) -> double& {
    return ofGroups[groups.empty() ? 0 : groups[row]];
  };
  for (const std::int32_t row : rows) {
    if (chances[row] == kRandomSample) continue;
    requireChance(chances[row], row);
    leastFor(row) = std::min(leastFor(row), chances[row]);
  }
  std::vector<std::int32_t> kept;
  for (const std::int32_t row : rows) {
    if (keepsRow(chances[row], leastFor(row), random)) kept.push_back(row);
  }
  return kept;
}

void requireLeastChance(double least) {
  if (!(least >= kLeastChance && least <= 1)) {
    refuseOption("minLabelProbability", "must be a number from 1e-9 to 1", least);
  }
}

void requireChances(Values chances, std::size_t rows, double least) {
  if (chances.empty() && rows > 0 && least < 1) {
    refuseAs("invalid-input", "labelProbability", "is needed, because minLabelProbability is set");
  }
  if (!chances.empty()) requireLength("labelProbability", chances.size(), rows);
  for (std::size_t row = 0; row < chances.size(); ++row) {
    requireChance(chances[row], row);
    if (chances[row] >= least) continue;
    refuse("labelProbability",
           "must be at least the option minLabelProbability, so set that to your audit rate",
           chances[row], row);
  }
}

}  // namespace coverset
