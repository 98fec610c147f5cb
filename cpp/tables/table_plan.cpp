#include "coverset/tables/table_plan.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/base/pick.h"
#include "coverset/calibration/clusters.h"
#include "coverset/tables/copies.h"
#include "coverset/tables/split_size.h"
#include "coverset/tables/trend.h"

namespace coverset {
namespace {

// A column is no subject worth a model of its own if this share of held-out rows is new anyway.
constexpr double kMostRowsAreNew = 0.6;
// A calibration of its own is worth having with this many times the rows that the level needs.
constexpr double kSteadyThreshold = 3;
// The start of each backtest calibrates the nearest rows, if it has this many times what is needed.
constexpr double kNearShare = 1.0 / 3;
constexpr double kRowsForNear = 8;

Level levelOfOneThreshold(const PlanOptions& options) {
  const auto thresholds = double(BandShape{options.sides}.scored().size());
  return {options.level.alpha / thresholds, options.level.delta / thresholds};
}

Part partOf(RowIndices rows, Indices clusters) {
  RowIndices own = clustersOfRows(clusters, rows);
  return {std::move(rows), std::move(own)};
}

template <class Chosen>
RowIndices rowsWhere(RowIndices rows, Chosen chosen) {
  std::erase_if(rows, [&](std::int32_t row) { return !chosen(row); });
  return rows;
}

class Planner {
 public:
  Planner(const Examples& examples, const PlanOptions& options)
      : examples_(examples),
        options_(options),
        rows_(examples.raw.rows),
        needed_(pointsNeeded(levelOfOneThreshold(options))),
        structure_(findStructure(examples)) {
    plan_.router.columns = examples.raw.columns;
    times_ = structure_.timeColumn ? examples.raw.column(*structure_.timeColumn)
                                   : Column(examples.time.begin(), examples.time.end());
    findOrigins();
    if (const auto column = structure_.timeColumn; column && !origins_.empty()) {
      const TimeEffect effect = effectOfTime(examples, *column, origins_);
      if (effect != TimeEffect::kTrend) plan_.frozenColumn = *column;
      if (effect == TimeEffect::kNone) idleColumn_ = column;
    }
    if (examples.clusters.empty()) {
      planByKeys();
    } else {
      planByClusters();
    }
  }

  TablePlan take() { return std::move(plan_); }

 private:
  // The last quarter of the rows, and the one before, are each predicted from what came earlier.
  void findOrigins() {
    Column sorted = times_;
    std::erase_if(sorted, [](double time) { return std::isnan(time); });
    sortValues(sorted);
    const auto window = std::size_t(std::max(double(sorted.size()) / 4, needed_));
    for (std::size_t end = sorted.size(); origins_.size() < 2 && end >= window + 2;) {
      // Rows of one date stay on one side.
      end = countBelow(sorted, sorted[end - window]);
      if (end < 2 || (!origins_.empty() && end < window)) break;
      origins_.push_back(sorted[end - 1]);
    }
    if (origins_.empty()) return;
    RowRouter& router = plan_.router;
    router.time = structure_.timeColumn.value_or(RowRouter::kGivenTime);
    router.ends[0] = sorted.back();
    reach_ = sorted.back() - origins_.front();
    // Two backtests are a small sample of drift, so near rows answer to twice their own distance.
    const bool hasNear = double(window) * kNearShare >= kRowsForNear * needed_;
    router.ends[1] = sorted.back() + (hasNear ? reach_ * kNearShare / 2 : 0);
    router.ends[2] = sorted.back() + reach_;
    router.ends[3] = sorted.back() + (sorted.back() - origins_.back());
  }

  bool hasBasis() const { return !options_.groupSizes.empty(); }

  std::size_t heldOutCount(std::size_t units) const {
    // A cluster is one calibration point, however many rows it has.
    const double forGroups = shareForGroups(options_.groupSizes, needed_ * rows_ / units);
    const auto wanted = options_.share > 0
                            ? std::size_t(std::round(double(units) * options_.share))
                            : std::max(calibrationRowCount(units, levelOfOneThreshold(options_)),
                                       std::size_t(double(units) * forGroups));
    return std::clamp<std::size_t>(wanted, 1, units - 1);
  }

  Holdout split(Indices clusters) const {
    return holdOutClusters(rows_, clusters, heldOutCount(clusterCount(rows_, clusters)),
                           options_.seed);
  }

  // `clusters` are those that `parts` keeps whole, and `bags` those that a forest must.
  std::int32_t addBranch(const Holdout& parts, Indices clusters, Indices bags, RowIndices blanked) {
    if (idleColumn_) blanked.push_back(*idleColumn_);
    const RowIndices all = shuffledRows(rows_, options_.seed);
    Branch branch{partOf(options_.holdsOut ? parts.kept : all, bags), std::move(blanked), {}};
    for (std::size_t k = 0; k < origins_.size(); ++k)
      branch.backtests.push_back(backtest(all, k, parts.heldOut, clusters, bags));
    std::erase_if(branch.backtests, [](const ForwardTrial& test) {
      return clusterCount(test.past.rows.size(), test.past.clusters) < 2;
    });
    plan_.branches.push_back(std::move(branch));
    return std::int32_t(plan_.branches.size() - 1);
  }

  // A cluster that spans the origin gives its later rows if it is held out, or else its earlier.
  ForwardTrial backtest(const RowIndices& all, std::size_t k, Indices heldOut, Indices clusters,
                        Indices bags) const {
    const double origin = origins_[k];
    const auto unitOf = [&](std::int32_t row) { return clusters.empty() ? row : clusters[row]; };
    std::vector<std::uint8_t> tested(rows_);
    std::vector<std::uint8_t> trained(rows_);
    for (const std::int32_t row : heldOut) tested[unitOf(row)] |= times_[row] > origin;
    RowIndices past = rowsWhere(
        all, [&](std::int32_t row) { return times_[row] <= origin && !tested[unitOf(row)]; });
    for (const std::int32_t row : past) trained[unitOf(row)] = 1;
    const auto between = [&](double from, double to) {
      return rowsWhere(all, [&](std::int32_t row) {
        return times_[row] > from && times_[row] <= to && !trained[unitOf(row)];
      });
    };
    const double next = k == 0 ? kInfinity : origins_[k - 1];
    const bool hasNear = plan_.router.ends[1] > plan_.router.ends[0];
    return {partOf(std::move(past), bags),
            between(origin, hasNear ? origin + reach_ * kNearShare : origin), between(origin, next),
            between(next, kInfinity)};
  }

  std::int32_t addLane(std::int32_t branch, const RowIndices& rows, Indices clusters,
                       std::int32_t fallback) {
    plan_.lanes.push_back({branch, options_.holdsOut ? partOf(rows, clusters) : Part(), fallback});
    return std::int32_t(plan_.lanes.size() - 1);
  }

  // The caller has named the clusters, so every new row is of a new one.
  void planByClusters() {
    const RowIndices units = unitsOf(examples_, structure_);
    if (const std::size_t count = clusterCount(rows_, units); count < 2)
      refuse("clusters", "must be at least 2, one to train and one to calibrate", double(count));
    const Holdout parts = split(units);
    addLane(addBranch(parts, units, units, namesWithin(structure_, units)), parts.heldOut, units,
            Lane::kNone);
  }

  void planByKeys() {
    std::span<const RowKey> keys = structure_.keys;
    // A few copies only have to stay together. Where most rows repeat, the main model serves just
    // the familiar ones, and must learn them all.
    Indices copies;
    if (!keys.empty() && keys.back().column == RowKey::kWholeRow &&
        4 * keys.back().count >= 3 * rows_) {
      copies = keys.back().clusters;
      keys = keys.first(keys.size() - 1);
    }
    Holdout parts = split(copies);
    const RowIndices spareCopies = takeSpareCopies(parts.kept, copies);
    addLane(addBranch(parts, copies, copies, {}), parts.heldOut, copies, Lane::kNone);

    RowRouter& router = plan_.router;
    RowIndices familiar = parts.heldOut;
    for (std::size_t k = 0; k < keys.size(); ++k) {
      RowRouter::KnownValues key{keys[k].column, 0, seenValues(keys[k].column, parts.kept)};
      const auto isNew = [&](std::int32_t row) { return key.isNew(examples_.raw.row(row)); };
      const auto isMissing = [&](std::int32_t row) {
        return key.isMissing(examples_.raw.row(row));
      };
      const RowIndices missing = rowsWhere(familiar, isMissing);
      const RowIndices fresh =
          rowsWhere(familiar, [&](std::int32_t row) { return isNew(row) && !isMissing(row); });
      key.missingLane = key.lane = laneForNew(k, fresh, familiar.size() - missing.size());
      if (key.lane == Lane::kNone) continue;
      // In an ordinary column a gap may tell something. In a subject's, the row may be of a new
      // one.
      const bool ordinary = !keys[k].evident && options_.holdsOut && !missing.empty();
      const bool many = double(missing.size()) >= kSteadyThreshold * needed_;
      // Gaps are left to the later keys if the main model may know their rows, or if a basis needs
      // them calibrated beside the others.
      if (ordinary && (hasBasis() || (many && keys.back().evident))) {
        key.missingLane = Lane::kNone;
      } else if (ordinary && many) {
        key.missingLane = addLane(0, missing, {}, key.lane);
      }
      std::erase_if(familiar, [&](std::int32_t row) {
        return isNew(row) && (key.missingLane != Lane::kNone || !isMissing(row));
      });
      if (keys[k].evident && double(keys[k].count) > needed_ && plan_.freshLane == 0)
        plan_.freshLane = key.lane;
      key.seen = seenValues(key.column, plan_.branches[0].training.rows);
      router.keys.push_back(std::move(key));
    }
    if (options_.holdsOut && familiar.size() < parts.heldOut.size())
      router.familiarLane = addLane(0, familiar, copies, 0);
    if (spareCopies.empty()) return;
    router.keys.push_back(
        {RowKey::kWholeRow, router.familiarLane, seenValues(RowKey::kWholeRow, parts.kept)});
    router.familiarLane = addLane(0, spareCopies, {}, router.familiarLane);
  }

  // Takes the rows that a plain split would hold out and whose copy stays to train. They calibrate
  // new rows that repeat a training row. Takes none if they would be too few for that.
  RowIndices takeSpareCopies(RowIndices& training, Indices copies) const {
    if (copies.empty() || !options_.holdsOut) return {};
    std::vector<std::uint8_t> stays(rows_);
    std::vector<std::uint8_t> spare(rows_);
    const Holdout plain = split({});
    for (const std::int32_t row : plain.kept) stays[copies[row]] = 1;
    for (const std::int32_t row : plain.heldOut) spare[row] = stays[copies[row]];
    RowIndices taken = rowsWhere(training, [&](std::int32_t row) { return spare[row]; });
    if (double(taken.size()) < kSteadyThreshold * needed_) return {};
    std::erase_if(training, [&](std::int32_t row) { return spare[row]; });
    return taken;
  }

  // kNone leaves the key's new rows with the rest, which is exact for independent rows.
  std::int32_t laneForNew(std::size_t k, const RowIndices& fresh, std::size_t among) {
    const RowKey& key = structure_.keys[k];
    // The small groups of a basis often lack rows. Where rows plainly belong together, the plain
    // split would give them sets that are far too small.
    const std::int32_t lastResort =
        hasBasis() && (key.evident || structure_.keys.back().evident) ? Lane::kNone : 0;
    // The new rows of a plain split come from small clusters. That is right for independent rows,
    // and would slight the large ones where clusters are real.
    // New numbers may lie far from the old, so they always need a model without their column.
    if (!key.evident && examples_.categories[key.column] > 0) {
      const std::size_t count = clusterCount(fresh.size(), clustersOfRows(key.clusters, fresh));
      const bool steady = double(count) >= kSteadyThreshold * needed_;
      if (options_.holdsOut && steady && fresh.size() < among)
        return addLane(0, fresh, key.clusters, lastResort);
      if (double(fresh.size()) >= kMostRowsAreNew * double(among)) return Lane::kNone;
    }
    RowIndices blanked;
    for (const RowKey& finer : std::span(structure_.keys).subspan(k))
      blanked.insert(blanked.end(), finer.names.begin(), finer.names.end());
    Holdout parts = key.count < kLeastSubjects
                        ? holdOutClusters(rows_, key.clusters, key.count / 2, options_.seed)
                        : split(key.clusters);
    const std::int32_t branch = addBranch(parts, key.clusters, key.clusters, std::move(blanked));
    // A row without a value may be of a subject that trains, and says nothing of new ones.
    std::erase_if(parts.heldOut, [&](std::int32_t row) {
      return std::isnan(keyValue(examples_.raw.row(row), key.column));
    });
    // With too few values held out, their rows still give an estimate.
    const std::int32_t fallback = key.closed ? Lane::kNone
                                  : options_.holdsOut
                                      ? addLane(branch, parts.heldOut, {}, lastResort)
                                      : 0;
    return addLane(branch, parts.heldOut, key.clusters, fallback);
  }

  Column seenValues(std::int32_t column, Indices rows) const {
    Column seen;
    for (const std::int32_t row : rows) {
      const double value = keyValue(examples_.raw.row(row), column);
      if (!std::isnan(value)) seen.push_back(value);
    }
    sortValues(seen);
    seen.erase(std::unique(seen.begin(), seen.end()), seen.end());
    return seen;
  }

  const Examples& examples_;
  const PlanOptions& options_;
  std::size_t rows_;
  double needed_;
  TableStructure structure_;
  Column times_;
  // The last time that each backtest trains on, latest first.
  Column origins_;
  // How far the latest backtest looks ahead.
  double reach_ = 0;
  std::optional<std::int32_t> idleColumn_;  // a time column that tells nothing
  TablePlan plan_;
};

void renumber(TablePlan& plan, Indices rows) {
  const auto apply = [&](RowIndices& list) {
    for (std::int32_t& row : list) row = rows[row];
  };
  for (Lane& lane : plan.lanes) apply(lane.heldOut.rows);
  for (Branch& branch : plan.branches) {
    apply(branch.training.rows);
    for (ForwardTrial& test : branch.backtests) {
      for (RowIndices* list : {&test.past.rows, &test.near, &test.soon, &test.far}) apply(*list);
    }
  }
}

}  // namespace

TablePlan planTable(const Examples& examples, const PlanOptions& options) {
  requireLevel(options.level);
  if (!(options.share >= 0 && options.share < 1))
    refuseOption("calibrationShare", "must be 0 or more and below 1", options.share);
  examples.check();
  requireFinite("time", examples.time);
  if (examples.raw.rows < 2) {
    refuse("features", "must have at least 2 rows, one to train and one to calibrate",
           double(examples.raw.rows));
  }
  const RowIndices rows =
      examples.clusters.empty()
          ? rowsWithoutCopies(examples.raw, examples.y, examples.yIsClass, examples.time)
          : RowIndices();
  if (rows.empty()) return Planner(examples, options).take();
  const Table raw = examples.raw.select(rows);
  const Array<double> y = pickRows<double>(examples.y, rows);
  const Array<double> time =
      examples.time.empty() ? Array<double>() : pickRows<double>(examples.time, rows);
  const Examples originals{raw, examples.categories, y, examples.yIsClass, examples.dates, {},
                           time};
  TablePlan plan = Planner(originals, options).take();
  renumber(plan, rows);
  return plan;
}

}  // namespace coverset
