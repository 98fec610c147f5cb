#include "coverset/tables/inspect.h"

#include "coverset/tables/table_structure.h"

namespace coverset {

TableFindings inspectTable(const Examples& examples) {
  examples.check();
  const TableStructure structure = findStructure(examples);
  TableFindings found;
  found.timeColumn = structure.timeColumn.value_or(-1);
  found.copies = structure.copies;
  for (const RowKey& key : structure.keys) {
    if (key.evident)
      found.identifiers.insert(found.identifiers.end(), key.names.begin(), key.names.end());
  }
  found.units = unitsOf(examples, structure);
  if (!found.units.empty()) found.names = namesWithin(structure, found.units);
  return found;
}

}  // namespace coverset
