#include "coverset/anomalies/feature_score.h"

#include "coverset/base/error.h"
#include "coverset/learners/finite_source.h"
#include "coverset/learners/mahalanobis.h"

namespace coverset {
namespace {

// A covariance takes the square of this in memory, and the cube in time.
constexpr std::size_t kMostCorrelated = 4096;
constexpr std::size_t kUsualNeighbors = 10;
constexpr std::size_t kMostNeighbors = 1000;

}  // namespace

Names namesOf(FeatureDistance) {
  static constexpr std::array kNames{"mahalanobis", "knn"};
  return kNames;
}

FeatureScore FeatureScore::fit(Array<double> training, std::size_t columns,
                               const AnomalySettings& settings, const char* field) {
  const Matrix<const double> rows{training.data(), columns == 0 ? 0 : training.size() / columns,
                                  columns};
  if (rows.rows < 2) refuse(field, "must have at least 2 rows", rows.rows);
  requireLength(field, training.size(), rows.flat().size());
  const bool nearest = settings.score == FeatureDistance::kKnn;
  if (!nearest && settings.neighbors > 0) {
    refuseOption("neighbors", "needs score: \"knn\"", settings.neighbors);
  }
  if (!nearest && columns > kMostCorrelated) {
    refuseAs("too-large", field,
             "must have at most 4096 columns for \"mahalanobis\"; \"knn\" takes more", columns);
  }

  FeatureScore score;
  score.distance_ = settings.score;
  score.columns_ = columns;
  if (nearest) {
    requireFinite(field, rows);
    score.neighbors_ =
        settings.neighbors > 0 ? settings.neighbors : std::min(rows.rows, kUsualNeighbors);
    score.known_ = std::move(training);
    score.indexKnownRows();
  } else {
    score.mean_ = Array<double>(columns);
    score.covariance_ = Array<double>(columns * columns);
    fitCovariance(rows, true, score.mean_, score.covariance_);
    requireFiniteSource(field, rows, score.mean_);
    score.factorCovariance();
  }
  return score;
}

void FeatureScore::factorCovariance() {
  requireFinite("features", Matrix<const double>{mean_.data(), columns_, 1});
  const std::size_t size = covariance_.size();
  factor_ = Array<double>(size);
  factorCovariances("covariance", {covariance_.data(), 1, size}, columns_,
                    {factor_.data(), 1, size});
}

void FeatureScore::indexKnownRows() {
  const Matrix<const double> rows{known_.data(), known_.size() / columns_, columns_};
  if (neighbors_ > std::min(rows.rows, kMostNeighbors)) {
    refuseOption("neighbors", "must be at most 1000, and at most the training rows", neighbors_);
  }
  nearest_.emplace(rows, neighbors_);
}

void FeatureScore::score(Matrix<const double> features, Output scores) const {
  requireLength("the scores", scores.size(), features.rows);
  if (features.rows == 0) return;
  if (features.columns != columns_ || columns_ == 0) {
    refuseAs("shape-mismatch", "features", "must have as many columns as the training rows",
             features.columns);
  }
  if (nearest_) return nearest_->scores(features, scores);
  mahalanobisDistances(features, {mean_.data(), 1, columns_}, {factor_.data(), 1, factor_.size()},
                       scores);
  requireFiniteSource("features", features, scores);
}

void FeatureScore::state(Archive& archive) {
  archive.field("score", distance_);
  if (distance_ == FeatureDistance::kKnn) {
    archive.field("known", known_);
    archive.count("columns", columns_, kMostColumns);
    archive.count("neighbors", neighbors_, kMostNeighbors);
    archive.require(columns_ > 0 && known_.size() % columns_ == 0, "known");
    if (archive.reads()) indexKnownRows();
    return;
  }
  archive.field("mean", mean_);
  archive.field("covariance", covariance_);
  if (!archive.reads()) return;
  columns_ = mean_.size();
  archive.require(columns_ > 0 && columns_ <= kMostCorrelated, "mean");
  archive.require(covariance_.size() == columns_ * columns_, "covariance");
  factorCovariance();
}

}  // namespace coverset
