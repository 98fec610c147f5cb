#include "coverset/calibration/quantile_simplex.h"

#include "coverset/base/order.h"

namespace coverset {
namespace {

// A smaller slope is rounding. Taking it as 0 keeps one group's huge scores from blurring
// another's.
constexpr double kFlat = 1e-10;
// By how much of its weight a corner may be out of balance.
constexpr double kSlack = 1e-10;
// The relative error allowed for in a height, and the part of that within which a row is tied.
constexpr double kRounding = 0x1p-44;
constexpr double kTied = 0x1p-4;
// A tied row is put this far from the plane, times a random number, so that no walk can cycle.
constexpr double kNudge = 1e-280;
constexpr double kDwarfing = 0x1p24;
constexpr int kMostRounds = 4;
// The first sample has about this many rows for each coordinate, and each later one grows so much.
constexpr double kFirstSample = 8;
constexpr double kGrowth = 3;

double unlessFlat(double slope) { return std::abs(slope) < kFlat ? 0 : slope; }

template <class T>
void copy(const T* from, std::size_t count, T* to) {
  std::memcpy(to, from, count * sizeof(T));
}

}  // namespace

QuantileSimplex::QuantileSimplex(Arena& arena, const BasisSpan& span, const double* scores,
                                 const double* weights)
    : span_(span),
      scores_(scores),
      weights_(weights),
      rows_(span.size()),
      rank_(span.rank()),
      lengths_(arena.take<double>(rows_)),
      spanning_(arena.take<std::int32_t>(rows_)),
      corners_(arena.take<std::int32_t>(rank_)),
      vertex_(arena.take<double>(vertexSize())),
      residuals_(arena.take<double>(rows_)),
      slopes_(arena.take<double>(rows_)),
      crossings_(arena.take<Crossing>(rows_)) {
  double largest = 0;
  for (std::size_t row = 0; row < rows_; ++row) {
    lengths_[row] = std::sqrt(dot(span.row(row), span.row(row)));
    spanning_[row] = static_cast<std::int32_t>(row);
    largest = std::max(largest, std::abs(scoreOf(row).finite));
  }
  if (largest > 0) {
    scale_ = largest > 0x1p200 ? 0x1p-100 : 0x1p700;
    infinity_ = kDwarfing * scale_ * largest;
  }
  chooseCorners(spanning_, rows_);
  copy(corners_, rank_, spanning_);
}

double QuantileSimplex::dot(const double* a, const double* b) const {
  return dotProduct(a, b, rank_);
}

QuantileSimplex::Height QuantileSimplex::scoreOf(std::size_t row) const {
  const double score = scores_[row];
  return std::isinf(score) ? Height{0, std::copysign(1.0, score)} : Height{scale_ * score};
}

// Gauss-Jordan elimination with partial pivoting, which also clears the rest of the vertex.
void QuantileSimplex::chooseCorners(const std::int32_t* candidates, std::size_t count) {
  for (std::size_t i = 0; i < vertexSize(); ++i) {
    vertex_[i] = i < rank_ * rank_ && i % (rank_ + 1) == 0;
  }
  for (std::size_t corner = 0; corner < rank_; ++corner) {
    std::int32_t best = 0;
    double steepest = 0;
    for (const std::int32_t row : Indices(candidates, count)) {
      const double slope = std::abs(dot(span_.row(row), edge(corner)));
      if (slope > steepest) {
        steepest = slope;
        best = row;
      }
    }
    replaceCorner(corner, best);
  }
}

void QuantileSimplex::replaceCorner(std::size_t corner, std::int32_t row) {
  double* own = edge(corner);
  const double slope = dot(span_.row(row), own);
  for (std::size_t k = 0; k < rank_; ++k) own[k] /= slope;
  for (std::size_t other = 0; other < rank_; ++other) {
    if (other != corner) addScaled(edge(other), own, -dot(span_.row(row), edge(other)), rank_);
  }
  corners_[corner] = row;
}

void QuantileSimplex::measureEdges() {
  for (std::size_t j = 0; j < rank_; ++j) edgeLengths()[j] = std::sqrt(dot(edge(j), edge(j)));
}

// The corners' shares sum to 1, so measuring from one of them is exact when their scores tie.
QuantileSimplex::Height QuantileSimplex::heightAt(const double* row) {
  Height height;
  double origin = 0;
  bool first = true;
  for (std::size_t corner = 0; corner < rank_; ++corner) {
    const double share = dot(row, edge(corner));
    if (std::abs(share) < kFlat) continue;
    const Height score = scoreOf(corners_[corner]);
    if (std::exchange(first, false)) origin = score.finite;
    height.finite += share * (score.finite - origin);
    height.infinities += share * score.infinities;
    height.rounding += edgeLengths()[corner] * std::abs(score.finite);
  }
  height.finite += origin;
  height.rounding *= kRounding * std::sqrt(dot(row, row));
  return height;
}

double QuantileSimplex::onSide(double residual, bool above) {
  const double sign = above ? 1 : -1;
  return sign * residual > kNudge * 1e-20 ? residual : sign * kNudge * random_.uniform();
}

void QuantileSimplex::moveRow(std::size_t row, double residual) {
  const int fell = (residuals_[row] > 0) - (residual > 0);
  addScaled(balance(), span_.row(row), fell * weights_[row], rank_);
  residuals_[row] = residual;
  slopes_[row] = 0;
}

// A weighted quickselect. The crossings before the one that it finds are left in front of it.
QuantileSimplex::Crossing* QuantileSimplex::lastCrossing(Crossing* end, double excess) {
  for (Crossing* first = crossings_; first < end;) {
    Crossing* const last = end - 1;
    std::swap(first[(end - first) / 2], *last);
    Crossing* middle = first;
    double relief = 0;
    for (Crossing* next = first; next < last; ++next) {
      if (next->step < last->step || (next->step == last->step && next->row < last->row)) {
        relief += next->relief;
        std::swap(*next, *middle++);
      }
    }
    std::swap(*middle, *last);
    if (relief >= excess) {
      end = middle;
      continue;
    }
    excess -= relief + middle->relief;
    if (excess <= 0) return middle;
    first = middle + 1;
  }
  return nullptr;
}

// Raises or lowers the plane at a corner, until the rows that it has crossed take the excess.
bool QuantileSimplex::step(const QuantilePlane& from, std::size_t corner, double sign,
                           double excess) {
  const std::int32_t* const order = from.nearestFirst;
  const std::size_t rows = sampled_;
  Crossing* end = crossings_;
  const Crossing* last = nullptr;
  for (std::size_t at = 0, wanted = std::max(reached_, 4 * rank_);; wanted += wanted / 4) {
    for (; at < std::min(wanted, rows); ++at) {
      const std::int32_t row = order[at];
      double& residual = residuals_[row];
      if (at == reached_) {
        ++reached_;
        residual = from.residuals[row];
        if (residual != 0) residual = onSide(residual - dot(span_.row(row), shift()), residual > 0);
      }
      const double slope = residual == 0 ? 0 : sign * unlessFlat(dot(span_.row(row), edge(corner)));
      slopes_[row] = slope;
      *end = {residual / slope, std::abs(slope) * weights_[row], row};
      end += (slope != 0) & (end->step > 0);
    }
    last = lastCrossing(end, excess);
    if (at == rows) break;
    if (last == nullptr) continue;
    // By Cauchy-Schwarz, a shift shorter than the next row's distance reaches no further row.
    const double distance = std::abs(from.residuals[order[at]]) / lengths_[order[at]];
    double squares = 0;
    for (std::size_t k = 0; k < rank_; ++k) {
      const double part = (shift()[k] + sign * last->step * edge(corner)[k]) / distance;
      squares += part * part;
    }
    if (squares < 1) break;
  }
  if (last == nullptr) return false;

  const double length = last->step;
  for (const Crossing* crossed = crossings_; crossed < last; ++crossed) {
    const double residual = residuals_[crossed->row];
    moveRow(crossed->row, onSide(residual - length * slopes_[crossed->row], residual < 0));
  }
  moveRow(last->row, 0);
  moveRow(corners_[corner], onSide(-sign * length, sign < 0));
  for (std::size_t at = 0; at < reached_; ++at) {
    const double slope = slopes_[order[at]];
    double& residual = residuals_[order[at]];
    if (slope != 0) residual = onSide(residual - length * slope, residual > 0);
  }
  addScaled(shift(), edge(corner), sign * length, rank_);
  replaceCorner(corner, last->row);
  return true;
}

int QuantileSimplex::walk(const QuantilePlane& from) {
  reached_ = 0;
  for (int steps = 0; steps < 1000 + 100 * static_cast<int>(rank_); ++steps) {
    measureEdges();
    std::size_t worst = 0;
    double steepest = 0;
    double sign = 0;
    double excess = 0;
    for (std::size_t corner = 0; corner < rank_; ++corner) {
      const double taken = dot(edge(corner), balance());
      const double weight = weights_[corners_[corner]];
      const double beyond = (taken < 0 ? -taken : taken - weight) - kSlack * weight;
      // NaN is the worst of all, and no step can relieve it.
      if (beyond <= steepest * edgeLengths()[corner]) continue;
      steepest = beyond / edgeLengths()[corner];
      worst = corner;
      sign = taken < 0 ? 1 : -1;
      excess = beyond;
    }
    if (sign == 0) return steps;
    if (!step(from, worst, sign, excess)) break;
  }
  return -1;
}

// Starts afresh from the corners, which sheds the rounding of the steps before.
void QuantileSimplex::restart(double alpha, double share, const QuantilePlane& plane) {
  copy(corners_, rank_, plane.corners);
  chooseCorners(plane.corners, rank_);
  copy(corners_, rank_, plane.corners);
  measureEdges();
  for (const std::int32_t row : Indices(corners_, rank_)) residuals_[row] = 0;
  sampled_ = 0;
  for (std::size_t row = 0; row < rows_; ++row) {
    double& residual = residuals_[row];
    slopes_[row] = kInfinity;
    if (residual != 0) {
      if (random_.uniform() > share) continue;
      const Height height = heightAt(span_.row(row));
      const Height score = scoreOf(row);
      const double gap = score.finite - height.finite +
                         infinity_ * unlessFlat(score.infinities - height.infinities);
      const bool tied = !(std::abs(gap) > kTied * height.rounding);
      residual = onSide(tied ? 0 : gap, (tied ? residual : gap) > 0);
    }
    ++sampled_;
    slopes_[row] = std::abs(residual) / lengths_[row];
    addScaled(balance(), span_.row(row), (alpha - (residual > 0)) * weights_[row], rank_);
  }
  copy(ascendingOrder({slopes_, rows_}).data(), rows_, plane.nearestFirst);
  copy(residuals_, rows_, plane.residuals);
  copy(vertex_, vertexSize(), plane.vertex);
}

// Growing samples bring the plane near cheaply. Any plane that `restart` makes of all the rows is a
// sound start for a new row, whose walk would finish the work.
QuantilePlane QuantileSimplex::fit(Arena& arena, double alpha) {
  const QuantilePlane plane{arena.take<std::int32_t>(rank_), arena.take<double>(vertexSize()),
                            arena.take<double>(rows_), arena.take<std::int32_t>(rows_)};
  random_ = Random(0);
  for (double& residual : Output(residuals_, rows_)) residual = random_.uniform() < alpha ? 1 : -1;
  copy(spanning_, rank_, corners_);
  double share = kFirstSample * rank_ / rows_;
  for (int round = 0;; share *= kGrowth) {
    restart(alpha, share, plane);
    round += share >= 1;
    if (round == kMostRounds || (walk(plane) == 0 && round > 0)) return plane;
  }
}

double QuantileSimplex::threshold(const QuantilePlane& plane, const double* row, double pull) {
  random_ = Random(0);
  copy(plane.corners, rank_, corners_);
  copy(plane.vertex, vertexSize(), vertex_);
  sampled_ = rows_;
  addScaled(balance(), row, -pull, rank_);
  if (walk(plane) < 0) return kInfinity;
  const Height height = heightAt(row);
  if (std::abs(height.infinities) >= kFlat) return height.infinities * kInfinity;
  return (height.finite + height.rounding) / scale_;
}

}  // namespace coverset
