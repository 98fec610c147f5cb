// Spends a few labels on finding roughly what share of the questions a gate could answer, so that
// the other labels are not wasted on questions that it will defer. It keeps odds on a family of
// error curves, and probes just inside the share that they favour. Nothing rests on the family
// being right: a poor estimate only answers less.
#pragma once

#include <vector>

namespace coverset {

// A position runs from 0 at the most confident question to 1 at the least.
class LabelPilot {
 public:
  LabelPilot() = default;
  explicit LabelPilot(double maxError);

  // The position down to which the error is thought to stay within the limit. It may exceed 1.
  [[nodiscard]] double share() const;
  [[nodiscard]] double nextPosition() const;
  void observe(double position, bool wrong);

 private:
  struct Curve {
    double share = 0;
    bool steep = false;
    double level = 1;
    double odds = 1;
  };

  [[nodiscard]] double errorAt(const Curve& curve, double position) const;

  double worstError_ = 1;
  std::vector<Curve> curves_;
};

}  // namespace coverset
