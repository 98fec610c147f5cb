#include "base/expose.h"
#include "coverset/learners/jackknife_ridge.h"
#include "learners/results.h"

namespace coverset::embind {
namespace {

JackknifeRidge fit(FeatureRows features, Values y, double penalty, double alpha, Range range,
                   std::uint32_t degree) {
  return JackknifeRidge::fit(Table(features), y, penalty, {alpha, range, degree});
}

JackknifeRidge tune(FeatureRows raw, Indices categories, Values y, Indices clusters,
                    std::int32_t frozen, double alpha, Range range, std::uint32_t degree) {
  return JackknifeRidge::tune({Table(raw), categories, y, clusters, frozen},
                              {alpha, range, degree});
}

}  // namespace

COVERSET_UNIT(learners_jackknife) {
  COVERSET_USES(learners_cross_model);
  Class<JackknifeRidge, CrossModel>("JackknifeRidge")
      .restorable()
      .factory<&fit>("fit(features, y, penalty, alpha, range, degree)")
      .factory<&tune>("tune(raw, categories, y, clusters, frozen, alpha, range, degree)");
}

}  // namespace coverset::embind
