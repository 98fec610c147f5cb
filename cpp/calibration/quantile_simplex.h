// The linear program of basis.h, solved by the dual simplex method with long steps.
//
// A vertex is a plane through as many rows as there are coordinates, its corners. A row above the
// plane takes its whole weight, and one below it none. The plane is optimal if the corners can take
// what is left to balance, each between none and all of its own weight.
//
// A new row moves the plane only a little, so rows are sorted by their distance from it, and a walk
// looks only at those that the plane could have reached. Its time does not grow with the rows.
#pragma once

#include "coverset/base/random.h"
#include "coverset/calibration/basis_span.h"

namespace coverset {

// The quantile regression of the calibration rows alone, where each new row's walk starts.
struct QuantilePlane {
  std::int32_t* corners;
  // As QuantileSimplex::vertex_.
  double* vertex;
  // By row. They are 0 at the corners and nowhere else, so a sign tells a row's side.
  double* residuals;
  std::int32_t* nearestFirst;
};

class QuantileSimplex {
 public:
  // There is a score and a weight above 0 for each row. The arguments must outlast it.
  QuantileSimplex(Arena& arena, const BasisSpan& span, const double* scores, const double* weights);

  // Rows that are independent, one for each coordinate.
  [[nodiscard]] const std::int32_t* spanningRows() const { return spanning_; }

  QuantilePlane fit(Arena& arena, double alpha);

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
  double* edgeLengths() { return edge(rank_ + 2); }
  [[nodiscard]] std::size_t vertexSize() const { return (rank_ + 3) * rank_; }

  [[nodiscard]] double dot(const double* a, const double* b) const;
  [[nodiscard]] Height scoreOf(std::size_t row) const;
  void chooseCorners(const std::int32_t* candidates, std::size_t count);
  void replaceCorner(std::size_t corner, std::int32_t row);
  void measureEdges();
  Height heightAt(const double* row);
  double onSide(double residual, bool above);
  void moveRow(std::size_t row, double residual);
  Crossing* lastCrossing(Crossing* end, double excess);
  bool step(const QuantilePlane& from, std::size_t corner, double sign, double excess);
  // The number of steps to the optimum, or -1 if it finds none.
  int walk(const QuantilePlane& from);
  void restart(double alpha, double share, const QuantilePlane& plane);

  const BasisSpan& span_;
  const double* scores_;
  const double* weights_;
  std::size_t rows_;
  std::size_t rank_;
  // Scores are multiplied by this power of 2, which keeps them far from overflow and underflow.
  double scale_ = 1;
  double infinity_ = 1;
  double* lengths_;
  std::int32_t* spanning_;

  // The walk under way. Only the nearest `reached_` rows have residuals and slopes.
  std::int32_t* corners_;
  // The edges, what the corners must balance, how far the plane has moved, and each edge's length.
  double* vertex_;
  double* residuals_;
  double* slopes_;
  Crossing* crossings_;
  std::size_t reached_ = 0;
  std::size_t sampled_ = 0;
  Random random_{0};
};

}  // namespace coverset
