#include "coverset/tables/table_plan.h"
#include "tables/examples.h"

namespace coverset::embind {
namespace {

std::unique_ptr<TablePlan> plan(const Examples& examples, PlanOptions options, Indices groupSizes) {
  options.groupSizes = groupSizes;
  return std::make_unique<TablePlan>(planTable(examples, options));
}

struct PlanOutline {
  std::size_t branches;
  std::size_t lanes;
  std::int32_t freshLane;
  std::int32_t frozenColumn;
  bool plain;
};

PlanOutline outline(const TablePlan& plan) {
  return {plan.branches.size(), plan.lanes.size(), plan.freshLane, plan.frozenColumn, plan.plain()};
}

Part training(const TablePlan& plan, std::size_t branch) { return plan.branches[branch].training; }

Indices blanked(const TablePlan& plan, std::size_t branch) { return plan.branches[branch].blanked; }

std::size_t backtests(const TablePlan& plan, std::size_t branch) {
  return plan.branches[branch].backtests.size();
}

ForwardTrial backtest(const TablePlan& plan, std::size_t branch, std::size_t index) {
  return plan.branches[branch].backtests[index];
}

Lane lane(const TablePlan& plan, std::size_t index) { return plan.lanes[index]; }

RowRouter takeRouter(TablePlan& plan) { return std::move(plan.router); }

}  // namespace

COVERSET_UNIT(tables_plan) {
  COVERSET_USES(calibration_rank);
  COVERSET_USES(sets_sides);
  COVERSET_USES(tables_router);
  value_object<PlanOptions>("PlanOptions")
      .field("level", &PlanOptions::level)
      .field("share", &PlanOptions::share)
      .field("holdsOut", &PlanOptions::holdsOut)
      .field("seed", &PlanOptions::seed)
      .field("sides", &PlanOptions::sides);
  value_object<PlanOutline>("PlanOutline")
      .field("branches", &PlanOutline::branches)
      .field("lanes", &PlanOutline::lanes)
      .field("freshLane", &PlanOutline::freshLane)
      .field("frozenColumn", &PlanOutline::frozenColumn)
      .field("plain", &PlanOutline::plain);
  value_object<Part>("Part").field("rows", &Part::rows).field("clusters", &Part::clusters);
  value_object<ForwardTrial>("ForwardTrial")
      .field("past", &ForwardTrial::past)
      .field("near", &ForwardTrial::near)
      .field("soon", &ForwardTrial::soon)
      .field("far", &ForwardTrial::far);
  value_object<Lane>("Lane")
      .field("branch", &Lane::branch)
      .field("heldOut", &Lane::heldOut)
      .field("fallback", &Lane::fallback);
  Class<TablePlan>("TablePlan")
      .factory<&onExamples<&plan, PlanOptions, Indices>>("create(" COVERSET_EXAMPLES
                                                         ", options, groupSizes)")
      .method<&outline>("outline")
      .method<&training>("training(branch)")
      .method<&blanked>("blanked(branch)")
      .method<&backtests>("backtests(branch)")
      .method<&backtest>("backtest(branch, index)")
      .method<&lane>("lane(index)")
      .method<&takeRouter>("takeRouter");
}

}  // namespace coverset::embind
