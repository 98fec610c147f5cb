// A Query crosses as one block, because a value_object would double the cost of a one-row call.
#pragma once

#include "base/expose.h"
#include "coverset/calibration/calibration.h"

namespace coverset::embind {

// As bindings/js/calibration/query.ts writes it.
struct QueryFields {
  double alpha;
  double groups;
  double weights;
  // The first byte is Query::outweighed.
  double outweighed;
  double basis;
};

Query queryAt(Address<Query> wire);

template <>
struct Parameter<const Query&> {
  using Wire = Address<Query>;
  static Query from(Wire wire) { return queryAt(wire); }
};

}  // namespace coverset::embind
