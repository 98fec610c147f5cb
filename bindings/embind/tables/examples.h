// A table's Examples cross as their arrays, as Examples.blocks in TypeScript lists them.
#pragma once

#include "base/expose.h"
#include "coverset/tables/examples.h"

#define COVERSET_EXAMPLES "raw, categories, y, yIsClass, dates, clusters, time"

namespace coverset::embind {

template <auto kFunction, class... Rest>
auto onExamples(Matrix<const double> raw, Indices categories, Values y, bool yIsClass,
                Indices dates, Indices clusters, Values time, Rest... rest) {
  return kFunction({Table(raw), categories, y, yIsClass, dates, clusters, time}, rest...);
}

}  // namespace coverset::embind
