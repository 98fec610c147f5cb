// The exact level set of a Gaussian mixture, without a grid.
//
// Where one component alone reaches the level (its core), the mixture does. Where none reaches
// 1 / K of it (outside every halo), the mixture cannot. Only the strips between are in doubt. They
// are halved until bounds on each component's height and slope show a strip to be inside, outside
// or monotone, and Newton's method then finds the crossing. So no mode is too narrow to be found.
#pragma once

#include <vector>

#include "coverset/base/simd/vector.h"
#include "coverset/base/views.h"

namespace coverset {

struct Component {
  double mean;
  double sd;
  double weight;
  // The log of the weighted density at the mean.
  double logPeak;
};

class MixtureLevelSet {
 public:
  // Appends the pieces of {y : log density >= level} in order. They may touch.
  void find(std::span<const Component> components, double level, std::vector<Range>& pieces);

 private:
  // Two components side by side, with heights in units of the level.
  struct Pair {
    simd::F64x2 mean, inverseSd, logPeak, peak;
  };
  struct Sample {
    simd::F64x2 z, height;
  };
  struct Point {
    double y;
    // The mixture's height and slope there.
    double height, slope;
    // Where its Samples are in samples_.
    std::size_t first;
  };

  // An end of a piece that lies between two points.
  struct Crossing {
    Range bracket;
    Point latest;
    std::size_t piece;
    bool upper;
  };

  Point evaluate(double y);
  void searchStrip(double low, double high);
  void search(const Point& a, const Point& b);
  void closeIn();

  std::vector<Pair> pairs_;
  std::vector<Sample> samples_;
  std::size_t samplesUsed_ = 0;
  std::vector<Crossing> crossings_;
  std::vector<Range> cores_;
  std::vector<Range> halos_;
  std::vector<Range>* pieces_ = nullptr;
  std::ptrdiff_t halvingsLeft_ = 0;
};

}  // namespace coverset
