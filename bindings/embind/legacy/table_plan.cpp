#include "coverset/tables/table_plan.h"

#include "coverset/tables/counters.h"
#include "coverset/tables/new_labels.h"
#include "expose.h"

namespace coverset::embind::legacy {
namespace {

using Rows = Matrix<const double>;

void counters(Rows raw, Indices categories, Values y, bool yIsClass, Indices dates,
              RowIndices& out) {
  out = findCounters({Table(raw), categories, y, yIsClass, dates});
}

// `facts` gets the time column or -1, the number of copies, and then the subjects' columns.
void inspect(Rows raw, Indices categories, Values y, bool yIsClass, Indices dates, Indices clusters,
             Values time, RowIndices& facts, RowIndices& units, RowIndices& names) {
  const Table table(raw);
  const Examples examples{table, categories, y, yIsClass, dates, clusters, time};
  const TableStructure structure = findStructure(examples);
  facts = {structure.timeColumn.value_or(-1), std::int32_t(structure.copies)};
  for (const RowKey& key : structure.keys) {
    if (key.evident) facts.insert(facts.end(), key.names.begin(), key.names.end());
  }
  units = unitsOf(examples, structure);
  if (!units.empty()) names = namesWithin(structure, units);
}

TablePlan plan(Rows raw, Indices categories, Values y, bool yIsClass, Indices dates,
               Indices clusters, Values time, double alpha, double delta, double share,
               bool holdsOut, std::int64_t seed) {
  return planTable({Table(raw), categories, y, yIsClass, dates, clusters, time},
                   {{alpha, delta}, share, holdsOut, std::uint64_t(seed)});
}

// The branches and lanes, field by field. A list comes after its length.
void flatten(const TablePlan& plan, RowIndices& out) {
  const auto list = [&](const RowIndices& values) {
    out.push_back(std::int32_t(values.size()));
    out.insert(out.end(), values.begin(), values.end());
  };
  const auto part = [&](const Part& rows) {
    list(rows.rows);
    list(rows.clusters);
  };
  out = {plan.freshLane, plan.frozenColumn, std::int32_t(plan.branches.size())};
  for (const Branch& branch : plan.branches) {
    part(branch.training);
    list(branch.blanked);
    out.push_back(std::int32_t(branch.backtests.size()));
    for (const ForwardTrial& test : branch.backtests) {
      part(test.past);
      list(test.near);
      list(test.soon);
      list(test.far);
    }
  }
  out.push_back(std::int32_t(plan.lanes.size()));
  for (const Lane& lane : plan.lanes) {
    out.push_back(lane.branch);
    part(lane.heldOut);
    out.push_back(lane.fallback);
  }
}

RowRouter routerOf(const TablePlan& plan) { return plan.router; }

void route(const RowRouter& router, Rows raw, Values times, std::span<std::int32_t> lanes,
           Flags horizons) {
  router.route(raw, times, lanes, horizons);
}

void owners(Values labels, Indices clusters, std::size_t classes, RowIndices& out) {
  out = ownersOfLabels(labels, clusters, classes);
}

double fitNewLabels(Values labels, Indices clusters, std::size_t classes, RowIndices& rare) {
  NewLabels fitted = NewLabels::fit(labels, clusters, classes);
  rare = std::move(fitted.rare);
  return fitted.share;
}

void leaveRoom(Indices rare, double share, Matrix<double> probabilities) {
  NewLabels{{rare.begin(), rare.end()}, share}.leaveRoom(probabilities);
}

}  // namespace

EMSCRIPTEN_BINDINGS(legacy_table_plan) {
  expose<&counters>("findCounters");
  expose<&inspect>("inspectTable");
  expose<&plan>("planTable");
  expose<&flatten>("flattenPlan");
  expose<&routerOf>("routerOfPlan");
  expose<&route>("routeRows");
  expose<&owners>("ownersOfLabels");
  expose<&fitNewLabels>("fitNewLabels");
  expose<&leaveRoom>("leaveRoomForNewLabels");
}

}  // namespace coverset::embind::legacy
