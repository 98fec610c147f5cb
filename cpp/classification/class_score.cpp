#include "coverset/classification/class_score.h"

#include "coverset/base/error.h"

namespace coverset {

Names namesOf(ClassMethod) {
  static constexpr std::array kNames{"lac", "aps", "raps", "saps", "topk", "margin"};
  return kNames;
}

ClassScore ClassScore::usual(ClassMethod method) {
  using enum ClassMethod;
  return {.method = method,
          .randomized = method == kAps || method == kRaps || method == kSaps,
          .penalty = method == kSaps ? 0.2 : 0.01,
          .freeRanks = 1};
}

void ClassScore::forTracker() {
  topClass = TopClass::kScoresLeast;
  log = [](double value) { return std::log(value); };
}

void ClassScore::check() const {
  if (!(penalty >= 0 && penalty <= 1e6)) {
    refuseOption("penalty", "must be a number from 0 to 1e6", penalty);
  }
  if (!(freeRanks >= 0 && freeRanks <= kMostColumns && freeRanks == std::floor(freeRanks))) {
    refuseOption("freeRanks", "must be a whole number from 0 to 2000000", freeRanks);
  }
}

void ClassScore::state(Archive& archive) {
  archive.field("score", method);
  archive.field("randomized", randomized);
  archive.field("seed", seed);
  archive.field("penalty", penalty);
  archive.field("freeRanks", freeRanks);
  check();
}

}  // namespace coverset
