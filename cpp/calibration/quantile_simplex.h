// The linear program of basis.h, solved by the dual simplex method with long steps.
//
// A vertex is a plane through as many rows as there are coordinates, its corners. A row above the
// plane takes its whole weight, and one below it none. The plane is optimal if the corners can take
// what is left to balance, each between none and all of its own weight.
//
// A new row moves the plane only a little, so rows are sorted by their distance from it, and a walk
// looks only at those that the plane could have reached. Its time does not grow with the rows.
#pragma once

#include "coverset/base/array.h"
#include "coverset/base/random.h"
#include "coverset/calibration/basis_span.h"

namespace coverset {

// The quantile regression of the calibration rows alone, where each new row's walk starts.
struct QuantilePlane {
  std::vector<std::int32_t> corners;
  // As QuantileSimplex::vertex_.
  std::vector<double> vertex;
  // By row. They are 0 at the corners and nowhere else, so a sign tells a row's side.
  std::vector<double> residuals;
  std::vector<std::int32_t> nearestFirst;
};

class QuantileSimplex {
 public:
  // The arguments must outlast it. Weights are above 0.
  QuantileSimplex(const BasisSpan& span, Values scores, Values weights);

  // Rows that are independent, one for each coordinate.
  [[nodiscard]] Indices spanningRows() const { return spanning_; }

  // Fills a plane that is empty.
  void fit(double alpha, QuantilePlane& plane);

  // The height at a new row of the plane that it pulls up with this force, rounded up.
  double threshold(const QuantilePlane& plane, const double* row, double pull);

 private:
  // An infinite score is `infinities` times a number that dwarfs the others.
  struct Height {
    double finite = 0;
    double infinities = 0;
    double rounding = 0;
  };
  // Where the moving plane meets a row, and how much of the imbalance that row can take.
  struct Crossing {
    double step;
    double relief;
    std::int32_t row;
  };

  // Edge j raises the plane by 1 at corner j, and keeps it at the other corners.
  double* edge(std::size_t corner) { return &vertex_[corner * rank_]; }
  double* balance() { return edge(rank_); }
  double* shift() { return edge(rank_ + 1); }
  double* spare() { return edge(rank_ + 2); }

  [[nodiscard]] double dot(const double* a, const double* b) const;
  [[nodiscard]] Height scoreOf(std::size_t row) const;
  void chooseCorners(Indices candidates);
  void replaceCorner(std::size_t corner, std::int32_t row);
  void measureEdges();
  Height heightAt(const double* row);
  double onSide(double residual, bool above);
  void moveRow(std::size_t row, double residual);
  Crossing* lastCrossing(Crossing* end, double excess);
  bool step(const QuantilePlane& from, std::size_t corner, double sign, double excess);
  // The number of steps to the optimum, or -1 if it finds none.
  int walk(const QuantilePlane& from);
  void restart(double alpha, double share, QuantilePlane& plane);

  const BasisSpan& span_;
  Values scores_;
  Values weights_;
  std::size_t rank_;
  double infinity_ = 1;
  // The highest score that counts as minus infinity.
  double bottom_ = -kInfinity;
  std::vector<double> lengths_;
  std::vector<std::int32_t> spanning_;

  // The walk under way. Only the nearest `reached_` rows have residuals and slopes.
  std::vector<std::int32_t> corners_;
  // The edges, what the corners must balance, how far the plane has moved, and a spare row.
  std::vector<double> vertex_;
  std::vector<double> residuals_;
  std::vector<double> slopes_;
  Array<Crossing> crossings_;
  std::size_t reached_ = 0;
  std::size_t sampled_ = 0;
  Random random_{0};
};

}  // namespace coverset
