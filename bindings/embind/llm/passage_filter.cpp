#include "coverset/llm/passage_filter.h"

#include "base/expose.h"

namespace coverset::embind {
namespace {

PassageFilter calibrate(Values scores, Indices starts, ConstFlags relevant, double alpha,
                        Indices clusters) {
  return PassageFilter::calibrate({scores, starts}, relevant, alpha, clusters);
}

}  // namespace

COVERSET_UNIT(llm_passage_filter) {
  Class<PassageFilter, Saveable>("PassageFilter")
      .restorable()
      .factory<&calibrate>("calibrate(scores, starts, relevant, alpha, clusters)")
      .method<&PassageFilter::keep>("keep(scores)")
      .method<&PassageFilter::abstains>("abstains(bestScore)")
      .method<&PassageFilter::queriesNeeded>("queriesNeeded");
}

}  // namespace coverset::embind
