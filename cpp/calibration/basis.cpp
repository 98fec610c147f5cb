#include "coverset/calibration/basis.h"

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/calibration/clusters.h"
#include "coverset/calibration/quantile_simplex.h"
#include "coverset/calibration/threshold.h"

namespace coverset {
namespace {

// The new row pulls with just under its whole weight, which picks the lowest of the optimal planes.
constexpr double kJustUnder = 1 - 1e-8;
// A p-value needs a plane at each of up to 163 levels, and a plane has 12 bytes a row.
constexpr std::size_t kMostPValueRows = 200'000;
constexpr std::size_t kKeptLevels = 200;
constexpr std::size_t kKeptLargeLevels = 8;
constexpr std::size_t kKeptAnswers = 4096;

struct Answer {
  // A hash of the row and its weight, which is never 0.
  std::uint64_t key;
  double threshold;
};

// What is known at one alpha.
struct Known {
  double alpha;
  Known* next;
  Answer* answers;
  QuantilePlane plane;
};

}  // namespace

struct BasisThresholds::Cell {
  Cell(Arena& arena, Matrix<const double> basis, Indices rows, Values scores, const double* weights)
      : span(arena, basis, rows), simplex(arena, span, scores.data(), weights) {
    const std::size_t size = rows.size();
    auto* groups = arena.take<std::int32_t>(size);
    for (std::size_t row = 0; row < size; ++row) {
      groups[row] = spanningRowLike(span.row(row));
      if (groups[row] < 0) return;
    }
    if (size == 0) return;
    const Output sorted(arena.take<double>(size), size);
    const Output tails(arena.take<double>(size), size);
    const std::span starts(arena.take<std::int32_t>(span.rank() + 1), span.rank() + 1);
    disjoint = {sorted, starts, tails,
                rankScores(scores, {groups, size}, {weights, size}, sorted, starts, tails)};
  }

  [[nodiscard]] std::int32_t spanningRowLike(const double* placed) const {
    for (std::size_t j = 0; j < span.rank(); ++j) {
      const double* other = span.row(simplex.spanningRows()[j]);
      if (std::equal(placed, placed + span.rank(), other)) return static_cast<std::int32_t>(j);
    }
    return -1;
  }

  [[nodiscard]] std::int32_t disjointGroup(const double* placed) const {
    return disjoint.starts.empty() ? -1 : spanningRowLike(placed);
  }

  BasisSpan span;
  QuantileSimplex simplex;
  // With no more distinct rows than coordinates, the program falls apart into one for each. Its
  // answer is then a rank of these scores, and no rounding need be allowed for.
  RankedScores disjoint;
  Known* known = nullptr;
  std::size_t levels = 0;
};

void BasisThresholds::divide(const Strata& strata) {
  arena_.clear();
  const bool clustered = !strata.clusters().empty();
  const auto drawn =
      clustered ? oneRowOfEach(strata.cells(), strata.clusters()) : std::vector<std::int32_t>();
  const std::size_t rows = strata.basis().rows;
  earlier_ = arena_.take<std::int32_t>(rows);
  slots_ = arena_.take<Slot>(strata.cellCount());
  for (std::size_t i = 0; i < (clustered ? drawn.size() : rows); ++i) {
    const std::int32_t row = clustered ? drawn[i] : static_cast<std::int32_t>(i);
    if (strata.weighted() && strata.weights()[row] == 0) continue;
    Slot& slot = slots_[strata.cells().empty() ? 0 : strata.cells()[row]];
    earlier_[row] = std::exchange(slot.last, row);
    ++slot.size;
  }
}

BasisThresholds::Cell& BasisThresholds::cellOf(const BasisQuestion& question) {
  const Strata& strata = question.strata;
  if (slots_ == nullptr) divide(strata);
  Slot& slot = slots_[question.cell];
  if (slot.cell != nullptr) return *slot.cell;
  const std::size_t size = slot.size;
  auto* rows = arena_.take<std::int32_t>(size);
  auto* scores = arena_.take<double>(size);
  auto* weights = arena_.take<double>(size);
  std::int32_t row = slot.last;
  for (std::size_t i = size; i-- > 0; row = earlier_[row]) {
    rows[i] = row;
    scores[i] = question.scores[row];
    weights[i] = strata.weighted() ? strata.weights()[row] : 1;
  }
  slot.cell = new (arena_.take<Cell>(1))
      Cell(arena_, strata.basis(), {rows, size}, {scores, size}, weights);
  return *slot.cell;
}

double BasisThresholds::threshold(const BasisQuestion& question, double alpha) {
  Cell& cell = cellOf(question);
  const std::size_t places = std::min(cell.span.size() + 1, kKeptAnswers);
  Known* known = cell.known;
  while (known != nullptr && known->alpha != alpha) known = known->next;
  if (known == nullptr) {
    known = new (arena_.take<Known>(1)) Known{alpha, cell.known, arena_.take<Answer>(places), {}};
    cell.known = known;
    if (++cell.levels > (cell.span.size() > kMostPValueRows ? kKeptLargeLevels : kKeptLevels)) {
      slots_ = nullptr;
    }
  }
  const std::uint64_t key = 1 | hashValues({question.row, question.strata.basisColumns()},
                                           mixBits(std::bit_cast<std::uint64_t>(question.weight)));
  Answer& answer = known->answers[(key >> 32) % places];
  if (answer.key == key) return answer.threshold;
  double found = kInfinity;
  if (const double* placed = cell.span.place(question.row)) {
    if (const std::int32_t group = cell.disjointGroup(placed); group >= 0) {
      weightedThresholds(cell.disjoint, alpha, {&group, 1}, {&question.weight, 1}, {&found, 1, 1});
    } else {
      if (known->plane.vertex == nullptr) known->plane = cell.simplex.fit(arena_, alpha);
      found =
          cell.simplex.threshold(known->plane, placed, question.weight * (1 - alpha) * kJustUnder);
    }
  }
  answer = {key, found};
  return found;
}

double BasisThresholds::pValue(const BasisQuestion& question, double alpha, double score) {
  Cell& cell = cellOf(question);
  const double* placed = cell.span.place(question.row);
  if (placed == nullptr) return 1;
  if (const std::int32_t group = cell.disjointGroup(placed); group >= 0) {
    const RankedCell own(cell.disjoint, group, question.weight);
    return own.pValue(countBelow(own.scores(), score));
  }
  if (cell.span.size() > kMostPValueRows) {
    refuseAs("too-large", "basis", "must have at most 200000 rows for p-values");
  }
  double p = 1;
  for (double parts = 99, whole = 100; whole < 1e10;) {
    double level = parts / whole;
    if (level < alpha && alpha < p) {
      level = alpha;
    } else if (--parts == 0) {
      parts = 9;
      whole *= 10;
    }
    if (score <= threshold(question, level)) break;
    p = level;
  }
  return p;
}

}  // namespace coverset
