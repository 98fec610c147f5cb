// Keeps only the claims of a response that are all true with probability 1 - alpha (Mohri and
// Hashimoto 2024). A response's score is the highest confidence among its false claims, and the
// claims strictly above the conformal threshold of these scores are kept. A confidence is any
// finite number.
#pragma once

#include "coverset/calibration/calibrated.h"

namespace coverset {

// Responses end to end. Response i has the claims [starts[i], starts[i + 1]).
struct CheckedClaims {
  Values confidences;
  ConstFlags correct;
  Indices starts;
};

class ClaimFilter : public Calibrated {
 public:
  static constexpr const char* kKind = "ClaimFilter";

  ClaimFilter() = default;

  static ClaimFilter calibrate(const CheckedClaims& responses, Level level = {},
                               const Conditions& conditions = {});

  // -infinity for a response with no false claim. Confidences {5, 3, 4} with only the first claim
  // true give 4.
  static Array<double> score(const CheckedClaims& responses);

  // The places of the claims to keep, in order. The query is of one response.
  [[nodiscard]] std::vector<std::int32_t> filter(Values confidences, const Query& query = {}) const;

  void state(Archive& archive) override { calibrationState(archive); }
};

}  // namespace coverset
