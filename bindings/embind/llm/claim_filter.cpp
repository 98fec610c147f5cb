#include "coverset/llm/claim_filter.h"

#include "base/expose.h"

namespace coverset::embind {
namespace {

Array<double> score(Values confidences, ConstFlags correct, Indices starts) {
  return ClaimFilter::score({confidences, correct, starts});
}

}  // namespace

COVERSET_UNIT(llm_claim_filter) {
  COVERSET_USES(calibration_calibrated);
  Class<ClaimFilter, Calibrated>("ClaimFilter")
      .restorable()
      .factory<&score>("score(confidences, correct, starts)");
}

}  // namespace coverset::embind
