#include "coverset/classification/class_sets.h"

#include <cmath>
#include <vector>

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/base/simd/members.h"
#include "coverset/base/simd/scan.h"

namespace coverset {
namespace {

// These pass over a whole row, so a call costs little, and a copy in each caller would cost a
// download.
template <class T>
[[gnu::noinline]] void drawFor(Matrix<const T> rows, std::uint64_t seed, double* draws) {
  for (std::size_t i = 0; i < rows.rows; ++i) {
    draws[i] = uniformFromBits(simd::hashRow(rows.row(i), seed));
  }
}

template <class T>
[[gnu::noinline]] Range topTwoOf(std::span<const T> row) {
  return simd::topTwo(row);
}

// Applies a score to the rows of a matrix, which must be asked for in order.
template <class T>
class RowScores {
 public:
  RowScores(const ClassScore& score, Matrix<const T> rows) : score_(score), rows_(rows) {}

  [[gnu::always_inline]] RowScore<T> operator()(std::size_t i, bool ofLabel = false) {
    RowScore<T> bound{score_, rows_.row(i)};
    if (score_.randomized && bound.needsAbove()) {
      if (i % kTogether == 0) {
        drawFor<T>({bound.row.data(), std::min(kTogether, rows_.rows - i), rows_.columns},
                   score_.seed, draws_.data());
      }
      bound.u = draws_[i % kTogether];
      bound.sparesTop =
          ofLabel ? score_.topClass == TopClass::kScoresLeast : score_.topClass != TopClass::kDrawn;
    }
    if (score_.method == ClassMethod::kSaps || score_.method == ClassMethod::kMargin) {
      const Range two = topTwoOf(bound.row);
      bound.runnerUp = two.min;
      bound.top = two.max;
    }
    return bound;
  }

 private:
  // A draw is a long chain of multiplications, and those of several rows overlap.
  static constexpr std::size_t kTogether = 16;

  const ClassScore& score_;
  Matrix<const T> rows_;
  std::array<double, kTogether> draws_;
};

// For where a score is not the inner loop.
template <class T>
[[gnu::noinline]] double scoreOnce(const RowScore<T>& scoreOf, double p, simd::Above above = {}) {
  return scoreOf(p, above);
}

// To save sorting them, classes below the cutoff may get an infinite score.
template <class T>
[[gnu::noinline]] void scoreRow(const RowScore<T>& scoreOf, Output scores, T cutoff = 0) {
  const auto row = scoreOf.row;
  if (scoreOf.score.method == ClassMethod::kLac) {
    for (std::size_t k = 0; k < row.size(); ++k) scores[k] = scoreOf.lac(row[k]);
  } else if (!scoreOf.needsAbove() || row.size() <= simd::kShortRow) {
    for (std::size_t k = 0; k < row.size(); ++k) {
      scores[k] = scoreOf(row[k], scoreOf.needsAbove() ? simd::above(row, row[k]) : simd::Above{});
    }
  } else {
    Array<std::int32_t> kept(row.size());
    std::size_t count = 0;
    for (std::size_t k = 0; k < row.size(); ++k) {
      kept[count] = k;
      scores[count] = -row[k];
      count += row[k] >= cutoff;
    }
    const std::vector<std::int32_t> order = ascendingOrder(scores.first(count));
    std::ranges::fill(scores, kInfinity);
    simd::Above seen;
    double previous = kInfinity;
    double tied = 0;
    for (const std::int32_t at : order) {
      const std::int32_t k = kept[at];
      if (row[k] < previous) tied = scoreOnce(scoreOf, row[k], seen);
      previous = row[k];
      scores[k] = tied;
      seen = {seen.mass + simd::toMass(previous), seen.count + 1};
    }
  }
}

// Finds the least probability in a row whose score is within a threshold, by quickselect.
template <class T>
class CutoffSearch {
 public:
  explicit CutoffSearch(std::size_t columns)
      : room_(columns + simd::kLanes<T>), sides_(columns > simd::kShortRow ? 2 * room_ : 0) {}

  T find(const RowScore<T>& scoreOf, std::span<const T> open, double threshold) {
    T cutoff = std::numeric_limits<T>::infinity();
    simd::Above accepted;
    while (open.size() > simd::kShortRow) {
      const T pivot = pickPivot(open);
      const auto sides = simd::partition(open, pivot, sides_.data(), sides_.data() + room_);
      const simd::Above above{accepted.mass + sides.largerMass,
                              accepted.count + sides.larger.size()};
      if (scoreOnce(scoreOf, pivot, above) <= threshold) {
        const double ties = open.size() - sides.larger.size() - sides.smaller.size();
        accepted = {above.mass + ties * simd::toMass(pivot), above.count + ties};
        cutoff = pivot;
        open = sides.smaller;
      } else {
        open = sides.larger;
      }
    }
    simd::descend(open, accepted, [&](T p, simd::Above above) {
      const bool within = scoreOf(p, above) <= threshold;
      if (within) cutoff = p;
      return within;
    });
    return cutoff;
  }

 private:
  T pickPivot(std::span<const T> open) {
    const T a = open[random_.below(open.size())];
    const T b = open[random_.below(open.size())];
    const T c = open[random_.below(open.size())];
    return std::max(std::min(a, b), std::min(std::max(a, b), c));
  }

  std::size_t room_;
  std::vector<T> sides_;
  Random random_{0};
};

template <class T>
[[gnu::noinline]] T leastAtOrAbove(double value) {
  const auto rounded = static_cast<T>(value);
  return rounded < value ? std::nextafter(rounded, std::numeric_limits<T>::infinity()) : rounded;
}

template <class T>
T marginCutoff(const RowScore<T>& scoreOf, double threshold) {
  if (scoreOf.margin(scoreOf.top) > threshold) return std::numeric_limits<T>::infinity();
  // Margins round upward, so one is within the threshold exactly when the true difference is.
  const double least = simd::subtractUp(simd::splat(scoreOf.top), simd::splat(threshold))[0];
  return leastAtOrAbove<T>(std::clamp(least, 0.0, scoreOf.top));
}

// Relative for LAC, whose scores can be tiny; the others are sums of probabilities.
double roundingAllowance(const ClassScore& kind, double score) {
  if (kind.heldByTail()) return tailRounding(score, kind.randomized ? 1 : kTailTieBreak);
  if (kind.method != ClassMethod::kLac) return kMassRounding;
  return kMassRounding * std::min(std::abs(score), 1.0) + std::numeric_limits<float>::min();
}

}  // namespace

template <class T>
void labelScores(const ClassScore& score, Matrix<const T> probabilities, Indices labels,
                 Output scores) {
  requireIndices("y", labels, probabilities.columns);
  if (score.method == ClassMethod::kLac) {
    for (std::size_t i = 0; i < labels.size(); ++i) {
      scores[i] = RowScore<T>::lac(probabilities.row(i)[labels[i]]);
    }
    return;
  }
  RowScores forRow(score, probabilities);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const auto row = probabilities.row(i);
    const RowScore scoreOf = forRow(i, true);
    const T own = row[labels[i]];
    scores[i] = scoreOf(own, scoreOf.needsAbove() ? simd::above(row, own) : simd::Above{});
  }
}

template <class T>
void classScores(const ClassScore& score, Matrix<const T> probabilities, Matrix<double> scores) {
  RowScores forRow(score, probabilities);
  for (std::size_t i = 0; i < scores.rows; ++i) scoreRow(forRow(i), scores.row(i));
}

template <class T>
std::size_t classSets(const ClassScore& score, Matrix<const T> probabilities,
                      Matrix<const double> thresholds, SetRule rule, Flags bits,
                      std::span<T> keys) {
  const auto thresholdAt = [&](std::size_t row, std::size_t column) {
    const double value = thresholds.row(thresholds.rows == 1 ? 0 : row)[column];
    return rule.allowForRounding ? value + roundingAllowance(score, value) : value;
  };
  simd::MemberWriter<T> members(bits, keys);
  const bool lac = score.method == ClassMethod::kLac;
  const bool sharedCutoffs = lac && thresholds.rows == 1 && !rule.nonEmpty;
  if (sharedCutoffs && thresholds.columns > 1) {
    // The cutoffs are repeated, so that several short rows pass as one long one.
    const std::size_t columns = probabilities.columns;
    const std::size_t span = columns * std::min(probabilities.rows, 1 + 1024 / columns);
    std::vector<T> cutoffs(span + simd::kSpareKeys);
    for (std::size_t k = 0; k < span; ++k) {
      cutoffs[k] = k < columns ? leastAtOrAbove<T>(-thresholdAt(0, k)) : cutoffs[k - columns];
    }
    for (auto rest = probabilities.flat(); !rest.empty();
         rest = rest.subspan(std::min(span, rest.size()))) {
      members.keepAtLeast(rest.first(std::min(span, rest.size())), cutoffs.data());
    }
    return members.finish();
  }
  CutoffSearch<T> search(lac ? 0 : probabilities.columns);
  // When one cutoff serves every row, the matrix is a single long row.
  if (sharedCutoffs) probabilities = {probabilities.data, 1, probabilities.flat().size()};
  RowScores forRow(score, probabilities);
  if (thresholds.columns > 1) {
    std::vector<double> scores(probabilities.columns);
    double loosest = -kInfinity;
    for (std::size_t i = 0; i < probabilities.rows; ++i) {
      const auto row = probabilities.row(i);
      T cutoff = 0;
      const RowScore scoreOf = forRow(i);
      if (scoreOf.needsAbove() && row.size() > simd::kShortRow) {
        // Only classes within the loosest finite threshold need a rank. Rows may share it.
        if (i < thresholds.rows) loosest = -kInfinity;
        for (std::size_t k = 0; i < thresholds.rows && k < row.size(); ++k) {
          if (thresholdAt(i, k) < kInfinity) loosest = std::max(loosest, thresholdAt(i, k));
        }
        cutoff = search.find(scoreOf, row, loosest);
      }
      scoreRow(scoreOf, scores, cutoff);
      bool needsTop = rule.nonEmpty;
      for (std::size_t k = 0; needsTop && k < row.size(); ++k) {
        needsTop = scores[k] > thresholdAt(i, k);
      }
      const T top = needsTop ? simd::largest(row) : -1;
      for (std::size_t k = 0; k < row.size(); ++k) {
        members.add(row[k], row[k] == top || scores[k] <= thresholdAt(i, k));
      }
    }
    return members.finish();
  }

  for (std::size_t i = 0; i < probabilities.rows; ++i) {
    const auto row = probabilities.row(i);
    const double threshold = thresholdAt(i, 0);
    const RowScore scoreOf = forRow(i);
    const T cutoff = scoreOf.needsAbove() ? search.find(scoreOf, row, threshold)
                     : lac                ? leastAtOrAbove<T>(-threshold)
                                          : marginCutoff<T>(scoreOf, threshold);
    members.keepAtLeast(row, rule.nonEmpty ? std::min(cutoff, simd::largest(row)) : cutoff);
  }
  return members.finish();
}

void discountRounding(const ClassScore& score, Output scores) {
  for (double& value : scores) value -= roundingAllowance(score, value);
}

template void labelScores(const ClassScore&, Matrix<const float>, Indices, Output);
template void labelScores(const ClassScore&, Matrix<const double>, Indices, Output);
template void classScores(const ClassScore&, Matrix<const float>, Matrix<double>);
template void classScores(const ClassScore&, Matrix<const double>, Matrix<double>);
template std::size_t classSets(const ClassScore&, Matrix<const float>, Matrix<const double>,
                               SetRule, Flags, std::span<float>);
template std::size_t classSets(const ClassScore&, Matrix<const double>, Matrix<const double>,
                               SetRule, Flags, std::span<double>);

}  // namespace coverset
