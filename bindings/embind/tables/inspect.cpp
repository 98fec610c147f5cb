#include "coverset/tables/inspect.h"

#include "tables/examples.h"

namespace coverset::embind {

COVERSET_UNIT(tables_inspect) {
  value_object<TableFindings>("TableFindings")
      .field("timeColumn", &TableFindings::timeColumn)
      .field("copies", &TableFindings::copies)
      .field("identifiers", &TableFindings::identifiers)
      .field("units", &TableFindings::units)
      .field("names", &TableFindings::names);
  expose<&onExamples<&inspectTable>>("inspectTable(" COVERSET_EXAMPLES ")");
}

}  // namespace coverset::embind
