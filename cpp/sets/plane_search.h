// Finds {(x, y) : score(x, y) <= threshold} for a score that only the caller can compute:
//
//   for (PlaneSearch search(...); !search.done(); search.answer(scores on search.grid())) {}
//
// An even grid first widens or closes in until it frames the set that it sees, and gets finer if
// that is a thin band. Unless the score is a density whose mass is then accounted for, a
// PlaneSurvey looks for more of the set.
#pragma once

#include "coverset/sets/plane_survey.h"

namespace coverset {

class PlaneSearch {
 public:
  // `x` and `y` are where to look first, with `size` lines along each.
  PlaneSearch(Range x, Range y, std::size_t size, double threshold, MassCheck check);

  [[nodiscard]] bool done() const { return stage_ == Stage::kDone; }
  [[nodiscard]] const Grid& grid() const {
    return stage_ == Stage::kFraming ? framed_.grid : survey_.grid();
  }
  // A score for each point of grid(), none of them NaN.
  void answer(Values scores);

  // No rings and an infinite area if the set is unbounded, or if mass is missing.
  [[nodiscard]] const Contours& contours() const { return contours_; }
  [[nodiscard]] bool missedMass() const { return tooThin_ || survey_.missedMass(); }
  [[nodiscard]] double massFound() const { return survey_.massFound(); }

 private:
  enum class Stage { kFraming, kSurveying, kRedrawing, kDone };

  void frame(Values scores);
  bool eraseSpecks();
  void survey(Values scores);

  std::array<Range, 2> window_;
  std::array<Range, 2> frame_;
  std::size_t size_;
  double threshold_;
  MassCheck check_;
  Stage stage_;
  int frames_ = 0;
  bool massAddsUp_ = false;
  bool tooThin_ = false;
  DrawnSet framed_;
  PlaneSurvey survey_;
  Contours contours_{{}, {}, kInfinity};
};

}  // namespace coverset
