#include "coverset/learners/finite_source.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/simd/vector.h"

namespace coverset {

void requireFiniteSource(const char* field, Matrix<const double> rows, Values results) {
  simd::F64x2 total{};
  simd::forEachVector(results.data(), results.size(), 0.0,
                      [&](simd::F64x2 lanes, std::size_t) { total += lanes; });
  if (!std::isfinite(simd::sumOfLanes(total))) requireFinite(field, rows);
}

}  // namespace coverset
