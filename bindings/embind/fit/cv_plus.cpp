#include "coverset/fit/cv_plus.h"

#include "base/expose.h"
#include "learners/progress.h"
#include "learners/results.h"

namespace coverset::embind {
namespace {

CvPlus fit(FeatureRows raw, Indices categories, Values y, Indices clusters, std::int32_t frozen,
           CenterModel center, std::size_t folds, double alpha, Range range, LearnerTuning tuning,
           bool banded, bool lines) {
  using enum FoldOutput;
  return CvPlus::fit({Table(raw), categories, y, clusters, frozen},
                     {center, folds, alpha, range, tuning,
                      lines    ? kLines
                      : banded ? kBand
                               : kCenter},
                     scriptProgress());
}

std::size_t folds(const CvPlus& model) { return model.models().size(); }
bool clustered(const CvPlus& model) { return model.calibration().clustered(); }

std::uint32_t degree(const CvPlus& model, std::size_t fold) {
  return model.models()[fold].choice().degree;
}

bool corrected(const CvPlus& model, std::size_t fold) {
  return model.models()[fold].choice().corrected;
}

}  // namespace

COVERSET_UNIT(fit_cv_plus) {
  COVERSET_USES(learners_cross_model);
  COVERSET_USES(learners_regressor);
  Class<CvPlus, CrossModel>("CvPlus")
      .restorable()
      .factory<&fit>(
          "fit(raw, categories, y, clusters, frozen, center, folds, alpha, range, tuning, banded, "
          "lines)")
      .method<&folds>("folds")
      .method<&clustered>("clustered")
      .method<&degree>("degree(fold)")
      .method<&corrected>("corrected(fold)");
}

}  // namespace coverset::embind
