#include "coverset/sets/regions.h"

#include "base/expose.h"

namespace coverset::embind {
namespace {

using Ends = Matrix<const double>;

void sizes(Ends ends, Indices starts, Output out) { regionSizes({ends, {}, starts}, out); }

void contain(Ends ends, ConstFlags open, Indices starts, Values y, Flags out) {
  regionsContain({ends, open, starts}, y, out);
}

void hulls(Ends ends, Indices starts, Range range, Output lower, Output upper, Flags empty) {
  regionHulls({ends, {}, starts}, range, {lower, upper, empty});
}

}  // namespace

COVERSET_UNIT(sets_regions) {
  value_object<Regions>("RegionPieces")
      .field("ends", &Regions::ends)
      .field("open", &Regions::open)
      .field("starts", &Regions::starts);
  expose<&sizes>("regionSizes(ends, starts, out)");
  expose<&contain>("regionsContain(ends, open, starts, y, out)");
  expose<&hulls>("regionHulls(ends, starts, range, lower, upper, empty)");
}

}  // namespace coverset::embind
