#include "coverset/calibration/basis.h"

#include "coverset/base/error.h"
#include "coverset/calibration/clusters.h"
#include "coverset/calibration/quantile_simplex.h"
#include "coverset/calibration/threshold.h"

namespace coverset {
namespace {

// The new row pulls with just under its whole weight, which picks the lowest of the optimal planes.
constexpr double kJustUnder = 1 - 1e-8;
// A p-value needs a plane at each of up to 163 levels, and a plane has 12 bytes a row.
constexpr std::size_t kKeptPlanes = 200;
constexpr std::size_t kMostPValueRows = 200'000;
constexpr std::size_t kKeptRows = 4096;

// What is known at one alpha.
struct Known {
  double alpha = 0;
  QuantilePlane plane;
  // Pairs of a row's hash and its threshold.
  std::vector<double> answers;
  std::unique_ptr<Known> next;
};

std::vector<double> picked(Values values, Indices rows) {
  std::vector<double> own(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) own[i] = values.empty() ? 1 : values[rows[i]];
  return own;
}

std::uint64_t hashOf(const Strata& strata, const BasisRow& row) {
  return hashValues({row.values, strata.basisColumns()}, hashValues({&row.weight, 1}));
}

}  // namespace

class BasisThresholds::Cell {
 public:
  Cell(const Strata& strata, Values scores, Indices rows)
      : scores_(picked(scores, rows)),
        weights_(picked(strata.weights(), rows)),
        span_(strata.basis(), rows),
        simplex_(span_, scores_, weights_) {
    std::vector<std::int32_t> groups(rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      groups[row] = spanningRowLike(span_.row(row));
      if (groups[row] < 0) return;
    }
    if (rows.empty()) return;
    sorted_ = tails_ = scores_;
    starts_ = std::vector<std::int32_t>(span_.rank() + 1);
    ranked_ = {sorted_, starts_, tails_,
               rankScores(scores_, groups, weights_, sorted_, starts_, tails_)};
  }

  double threshold(const BasisRow& row, double alpha, std::uint64_t hash) {
    Known& known = knownAt(alpha);
    // Any 64 bits serve as a key, and these are never the 0 of an empty place.
    const std::uint64_t key = hash | 1;
    double* answer = &known.answers[(hash >> 32) % (known.answers.size() / 2) * 2];
    if (std::bit_cast<std::uint64_t>(answer[0]) == key) return answer[1];
    double found = kInfinity;
    if (const double* placed = span_.place(row.values)) {
      if (const std::int32_t group = disjointGroup(placed); group >= 0) {
        weightedThresholds(ranked_, alpha, {&group, 1}, {&row.weight, 1}, {&found, 1, 1});
      } else {
        if (known.plane.vertex.empty()) simplex_.fit(alpha, known.plane);
        found = simplex_.threshold(known.plane, placed, row.weight * (1 - alpha) * kJustUnder);
      }
    }
    answer[0] = std::bit_cast<double>(key);
    return answer[1] = found;
  }

  double pValue(const BasisRow& row, double alpha, std::uint64_t hash, double score) {
    double p = 1;
    const double* placed = span_.place(row.values);
    if (placed == nullptr) return p;
    if (const std::int32_t group = disjointGroup(placed); group >= 0) {
      pValues(ranked_, {&score, 1, 1}, false, {&group, 1}, {&row.weight, 1}, {&p, 1, 1});
      return p;
    }
    if (scores_.size() > kMostPValueRows) {
      refuseAs("too-large", "basis", "must have at most 200000 rows for p-values", scores_.size());
    }
    for (double parts = 99, whole = 100; whole < 1e10;) {
      double level = parts / whole;
      if (level < alpha && alpha < p) {
        level = alpha;
      } else if (--parts == 0) {
        parts = 9;
        whole *= 10;
      }
      if (score <= threshold(row, level, hash)) break;
      p = level;
    }
    return p;
  }

 private:
  [[nodiscard]] std::int32_t spanningRowLike(const double* placed) const {
    for (std::size_t j = 0; j < span_.rank(); ++j) {
      const double* other = span_.row(simplex_.spanningRows()[j]);
      if (std::equal(placed, placed + span_.rank(), other)) return static_cast<std::int32_t>(j);
    }
    return -1;
  }

  // With no more distinct rows than coordinates, the program falls apart into one for each, whose
  // answer is a rank: no rounding need be allowed for.
  [[nodiscard]] std::int32_t disjointGroup(const double* placed) const {
    return starts_.empty() ? -1 : spanningRowLike(placed);
  }

  Known& knownAt(double alpha) {
    std::size_t planes = 0;
    for (Known* known = known_.get(); known != nullptr; known = known->next.get(), ++planes) {
      if (known->alpha == alpha) return *known;
    }
    if (planes >= (scores_.size() > kMostPValueRows ? 4 : kKeptPlanes)) known_.reset();
    auto added = std::make_unique<Known>();
    added->alpha = alpha;
    added->answers = std::vector<double>(2 * std::min(scores_.size() + 1, kKeptRows));
    added->next = std::move(known_);
    known_ = std::move(added);
    return *known_;
  }

  std::vector<double> scores_;
  std::vector<double> weights_;
  BasisSpan span_;
  QuantileSimplex simplex_;
  std::unique_ptr<Known> known_;
  // Empty unless the groups are disjoint.
  std::vector<double> sorted_;
  std::vector<double> tails_;
  std::vector<std::int32_t> starts_;
  RankedScores ranked_;
};

BasisThresholds::BasisThresholds(const Strata& strata)
    : rows_(strata.basis().rows), starts_(strata.cellCount() + 1), cells_(strata.cellCount()) {
  const bool clustered = !strata.clusters().empty();
  std::vector<double> numbers(rows_.size());
  for (std::size_t row = 0; row < numbers.size(); ++row) numbers[row] = clustered ? -1.0 : row;
  if (clustered) {
    for (const std::int32_t row : oneRowOfEach(strata.cells(), strata.clusters()))
      numbers[row] = row;
  }
  rankScores(numbers, strata.cells(), {}, rows_, starts_, {});
}

BasisThresholds::~BasisThresholds() = default;

BasisThresholds::Cell& BasisThresholds::cellAt(const Strata& strata, Values scores,
                                               std::size_t cell) {
  if (cells_[cell]) return *cells_[cell];
  std::vector<std::int32_t> rows(starts_[cell + 1] - starts_[cell]);
  std::size_t count = 0;
  for (std::int32_t at = starts_[cell]; at < starts_[cell + 1]; ++at) {
    const auto row = static_cast<std::int32_t>(rows_[at]);
    if (row >= 0 && (!strata.weighted() || strata.weights()[row] > 0)) rows[count++] = row;
  }
  cells_[cell] = std::make_unique<Cell>(strata, scores, Indices(rows.data(), count));
  return *cells_[cell];
}

double BasisThresholds::threshold(const Strata& strata, Values scores, const BasisRow& row,
                                  double alpha) {
  return cellAt(strata, scores, row.cell).threshold(row, alpha, hashOf(strata, row));
}

double BasisThresholds::pValue(const Strata& strata, Values scores, const BasisRow& row,
                               double alpha, double score) {
  return cellAt(strata, scores, row.cell).pValue(row, alpha, hashOf(strata, row), score);
}

}  // namespace coverset
