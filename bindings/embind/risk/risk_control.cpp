#include "coverset/risk/risk_control.h"

#include "base/expose.h"

namespace coverset::embind {

COVERSET_UNIT(risk_risk_control) {
  expose<&requireLambdas>("requireLambdas(lambdas)");
  Class<RiskControl, Saveable>("RiskControl")
      .restorable()
      .method<&RiskControl::threshold>("threshold(alpha)")
      .method<&RiskControl::isControlled>("isControlled")
      .method<&RiskControl::risks>("risks");
  Class<RiskTally>("RiskTally")
      .factory<&make<RiskTally, Values, double, std::size_t, Indices>>(
          "create(lambdas, bound, rows, clusters)")
      .method<&RiskTally::add>("add(losses)")
      .method<&RiskTally::finish>("finish(alpha)");
}

}  // namespace coverset::embind
