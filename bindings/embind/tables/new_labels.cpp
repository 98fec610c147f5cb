#include "coverset/tables/new_labels.h"

#include "base/expose.h"

namespace coverset::embind {
namespace {

void leaveRoom(Indices rare, double share, Matrix<double> probabilities) {
  NewLabels{{rare.begin(), rare.end()}, share}.leaveRoom(probabilities);
}

}  // namespace

COVERSET_UNIT(tables_new_labels) {
  value_object<NewLabels>("NewLabels")
      .field("rare", &NewLabels::rare)
      .field("share", &NewLabels::share);
  expose<&NewLabels::fit>("fitNewLabels(labels, clusters, classes)");
  expose<&absentLabels>("absentLabels(labels, classes)");
  expose<&leaveRoom>("leaveRoomForNewLabels(rare, share, probabilities)");
}

}  // namespace coverset::embind
