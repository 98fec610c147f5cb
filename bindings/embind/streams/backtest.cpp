#include "coverset/streams/backtest.h"

#include "base/expose.h"

namespace coverset::embind {

COVERSET_UNIT(streams_backtest) {
  value_object<LikelihoodRatio>("LikelihoodRatio")
      .field("statistic", &LikelihoodRatio::statistic)
      .field("pValue", &LikelihoodRatio::pValue);
  value_object<Backtest>("Backtest")
      .field("misses", &Backtest::misses)
      .field("expectedMisses", &Backtest::expectedMisses)
      .field("rough", &Backtest::rough)
      .field("kupiec", &Backtest::kupiec)
      .field("independence", &Backtest::independence)
      .field("conditionalCoverage", &Backtest::conditionalCoverage);
  expose<&backtest>("backtest(covered, alpha)");
}

}  // namespace coverset::embind
