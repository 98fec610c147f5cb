// The classification scores. Each depends on a class only through its probability and on what lies
// strictly above it, so tied classes share a score, and none rises with the probability. A set is
// therefore every class at or above some cutoff.
#pragma once

#include <algorithm>
#include <cstdint>

#include "coverset/base/archive.h"
#include "coverset/base/simd/mass.h"
#include "coverset/base/simd/rounding.h"
#include "coverset/base/tail_mass.h"

namespace coverset {

// With p the class's probability, r its rank from 1, and u a uniform draw or 1:
enum class ClassMethod {
  // -p. It orders classes as 1 - p does (Sadinle et al. 2019), but tiny probabilities stay apart.
  kLac,
  // mass above + u p (Romano et al. 2020). Of [0.6, 0.3, 0.1], the second class has 0.9 at u = 1.
  kAps,
  // APS + penalty max(0, r - freeRanks) (Angelopoulos et al. 2021).
  kRaps,
  // u top at rank 1, else top + (r - 2 + u) penalty (Huang et al. 2024).
  kSaps,
  // r - 1 + u.
  kTopK,
  // The largest other probability, minus p.
  kMargin,
};
Names namesOf(ClassMethod);

// Identical rows share a draw, so one that left out the most likely class would do so for them all.
enum class TopClass {
  // With a draw, it is in every set. Calibration scores are as published.
  kInEverySet,
  // With a draw, it has the least score as a label too, for a tracker, which counts by scores. A
  // tracker also averages thresholds, so APS is then -log of the mass that is left.
  kScoresLeast,
  // The draw decides.
  kDrawn,
};

struct ClassScore {
  ClassMethod method = ClassMethod::kLac;
  bool randomized = false;
  std::uint64_t seed = 0;
  double penalty = 0;
  double freeRanks = 0;
  TopClass topClass = TopClass::kInEverySet;
  // Whether APS and RAPS are held as in tail_mass.h. Saves of format 1 hold plain sums.
  bool byTail = true;
  // Set by `forTracker`, so that no other method ships a logarithm.
  double (*log)(double) = nullptr;

  // The method with its usual settings: a draw for APS, RAPS and SAPS, and their papers' penalties.
  static ClassScore usual(ClassMethod method);

  // Turns on TopClass::kScoresLeast.
  void forTracker();

  void check() const;
  // Transfers the options that a user chooses. `topClass` and `byTail` are the method's to set.
  void state(Archive& archive);

  [[nodiscard]] bool heldByTail() const {
    return byTail && (method == ClassMethod::kAps || method == ClassMethod::kRaps);
  }
};

// A ClassScore applied to one row.
template <class T>
struct RowScore {
  const ClassScore& score;
  std::span<const T> row;
  double u = 1;
  bool sparesTop = false;
  bool inLogs = score.log != nullptr && score.topClass == TopClass::kScoresLeast &&
                score.method == ClassMethod::kAps;
  double least = score.heldByTail() && !inLogs ? -1 : 0;
  double top = 0;
  double runnerUp = 0;
  mutable double total = -1;

  [[gnu::always_inline]] double operator()(double p, simd::Above above = {}) const {
    if (sparesTop && above.count == 0) return least;
    switch (score.method) {
      case ClassMethod::kLac:
        return lac(p);
      case ClassMethod::kAps:
      case ClassMethod::kRaps: {
        const double mass = aps(p, above.mass);
        if (score.method == ClassMethod::kAps) return mass;
        return mass + score.penalty * std::max(0.0, above.count + 1 - score.freeRanks);
      }
      case ClassMethod::kSaps:
        return above.count == 0 ? u * top : top + (above.count - 1 + u) * score.penalty;
      case ClassMethod::kTopK:
        return above.count + u;
      case ClassMethod::kMargin:
        return margin(p);
    }
    return 0;
  }

  static double lac(double p) { return -p; }

  [[nodiscard, gnu::always_inline]] double margin(double p) const {
    return simd::subtractUp(simd::splat(p < top ? top : runnerUp), simd::splat(p))[0];
  }

  [[nodiscard, gnu::always_inline]] double aps(double p, double massAbove) const {
    if (!score.byTail) return massAbove + u * simd::toMass(p);
    const double below = massLeft(massAbove + simd::toMass(p), [this] {
      if (total < 0) total = simd::totalMass(row);
      return total;
    });
    const double left = std::min(below + (1 - u + kTailTieBreak) * p, 1.0);
    return inLogs ? -score.log(std::max(left, std::numeric_limits<double>::min())) : -left;
  }

  [[nodiscard]] bool needsAbove() const {
    return score.method != ClassMethod::kLac && score.method != ClassMethod::kMargin;
  }
};

// A score as it is published. LAC, APS and RAPS are held less 1.
inline double publishedScore(const ClassScore& kind, double score) {
  return kind.method == ClassMethod::kLac || kind.heldByTail() ? 1 + score : score;
}

}  // namespace coverset
