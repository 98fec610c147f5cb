// Error-rate control for a model that may decline to answer (Learn then Test, Angelopoulos et al.
// 2021). Finds a confidence threshold such that, with probability 1 - delta over the examples, at
// most maxError of the answers at or above it are wrong. docs/answer-gate-test.md has the proof,
// which needs neither distinct confidences nor an error that falls as confidence rises.
#pragma once

#include <vector>

#include "coverset/base/views.h"
#include "coverset/calibration/rank.h"

namespace coverset {

struct ErrorLimit {
  double maxError = 0.1;
  double delta = 0.05;

  // The limit to test in each group, so that the promise holds in all of them at once.
  [[nodiscard]] ErrorLimit forOneOf(std::size_t groups) const { return {maxError, delta / groups}; }
};

// The answers at or above a confidence, and how many of them are wrong.
struct Cutoff {
  double confidence = kInfinity;
  std::size_t answered = 0;
  std::size_t wrong = 0;
};

// Answers from the most confident to the least. Among equal confidences the right ones come
// first: the proof allows any such order, and this one passes the most tests.
class RankedAnswers {
 public:
  RankedAnswers(Values confidences, std::span<const std::uint8_t> wrong);

  [[nodiscard]] std::size_t size() const { return confidences_.size(); }
  // The first `rank` answers, for a rank in [1, size].
  [[nodiscard]] Cutoff top(std::size_t rank) const {
    return {confidences_[rank - 1], rank, wrongSoFar_[rank - 1]};
  }
  // A threshold cannot part equal confidences.
  [[nodiscard]] bool canCutAfter(std::size_t rank) const {
    return rank == size() || confidences_[rank] < confidences_[rank - 1];
  }

 private:
  std::vector<double> confidences_;
  std::vector<std::size_t> wrongSoFar_;
};

// The fewest answers, all of them right, that certify the limit. It is 29 at {0.1, 0.05}.
double answersNeeded(ErrorLimit limit);

// The proof allows any of these that are chosen without a look at the answers.
struct ErrorWalk {
  // Multiplies the rank of the main start, though not past half of the answers.
  double laterStart = 1;
  // Whether the threshold itself may pass by the draw. That answers about a point more, and suits
  // answers that were already drawn by lot.
  bool drawCertifies = false;
};

// The lowest threshold that can be certified, or an infinite one. By default its answers pass the
// exact binomial test at delta. `draw` is uniform on (0, 1] and settles borderline tests on the
// way there; 1 fails them all.
Cutoff certifyErrorRate(const RankedAnswers& answers, ErrorLimit limit, double draw,
                        ErrorWalk walk = {});

// A draw from a hash of the seed and the answers, so that the same examples give the same gate in
// any order.
double drawFor(const RankedAnswers& answers, std::uint64_t seed);

// For answers that certified nothing: about how many like them would, or infinity if even the most
// confident ones are wrong too often. An estimate, with no guarantee.
double answersLikelyNeeded(const RankedAnswers& answers, ErrorLimit limit);

// The same estimate for conformal sets, which are unbounded when `missed` of `size` examples had
// the worst score.
double examplesForBoundedSets(double size, double missed, Level level);

// At most `points` cutoffs, evenly spaced in the share answered as far as ties allow.
std::vector<Cutoff> errorCurve(const RankedAnswers& answers, std::size_t points);

}  // namespace coverset
