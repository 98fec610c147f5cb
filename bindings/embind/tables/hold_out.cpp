#include "coverset/tables/hold_out.h"

#include "base/expose.h"

namespace coverset::embind {

COVERSET_UNIT(tables_hold_out) {
  value_object<Holdout>("Holdout")
      .field("kept", &Holdout::kept)
      .field("heldOut", &Holdout::heldOut);
  expose<&holdOut>("holdOut(rows, clusters, share, seed)");
}

}  // namespace coverset::embind
