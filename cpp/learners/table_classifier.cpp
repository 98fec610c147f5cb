#include "coverset/learners/table_classifier.h"

#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/pick.h"
#include "coverset/learners/forest_budget.h"
#include "coverset/learners/forest_tuning.h"
#include "coverset/learners/linear_algebra.h"
#include "coverset/learners/softmax_regression.h"

namespace coverset {
namespace {

using Model = ClassifierModel;

constexpr std::size_t kFolds = 3;
// Multiplications in one pass over the rows: the most for a trial fit, and for a final one that
// nobody asked for.
constexpr double kTrialBudget = 1e6;
constexpr double kFinalBudget = 3e7;
constexpr double kMaxQuadraticCost = 200;
constexpr double kLooseTolerance = 1e-5;

void requireClasses(Values labels, std::size_t classes) {
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] < 0 || labels[i] >= double(classes) || labels[i] != std::floor(labels[i]))
      refuse("y", "must be a whole number below the number of classes", labels[i], i);
  }
}

Column missesOf(Table probabilities, Values labels) {
  for (std::size_t i = 0; i < probabilities.rows; ++i)
    probabilities.at(i, std::size_t(labels[i])) -= 1;
  return std::move(probabilities.values);
}

struct SoftmaxTrial {
  double penalty = 1;
  std::uint32_t degree = 1;
  // Out-of-fold probabilities minus the truth.
  Column misses;
};

SoftmaxTrial trySoftmax(const Table& x, const Supervision& supervision, std::uint32_t degree,
                        Progress progress) {
  const auto [labels, classes, clusters, frozenColumn] = supervision;
  SoftmaxTrial best;
  for (const double penalty : {100.0, 10.0, 1.0, 0.1}) {
    Table probabilities(x.rows, classes);
    for (std::size_t fold = 0; fold < kFolds; ++fold) {
      RowIndices rows[2];
      for (std::size_t i = 0; i < x.rows; ++i)
        rows[(clusters.empty() ? i : clusters[i]) % kFolds == fold ? 1 : 0].push_back(i);
      if (rows[0].empty()) continue;
      const LinearModel model = fitSoftmaxRegression(x.select(rows[0]), pickRows(labels, rows[0]),
                                                     classes, {penalty, degree, kLooseTolerance});
      const Table heldOut = softmaxProbabilities(model, x.select(rows[1]));
      for (std::size_t i = 0; i < heldOut.rows; ++i)
        std::ranges::copy(heldOut.row(i), probabilities.row(rows[1][i]).data());
    }
    Column misses = missesOf(std::move(probabilities), labels);
    if (!best.misses.empty() && meanSquare(misses) >= meanSquare(best.misses)) break;
    best = {penalty, degree, std::move(misses)};
    progress.report(1 / (1 + penalty));
  }
  return best;
}

// The share of the forest that minimizes the Brier score, in tenths so that a useless model is
// dropped.
double bestShare(Values forestMisses, Values softmaxMisses) {
  const Column gap = difference(softmaxMisses, forestMisses);
  const double size = dot(gap, gap);
  return size > 0 ? std::round(10 * std::clamp(dot(gap, softmaxMisses) / size, 0.0, 1.0)) / 10 : 1;
}

}  // namespace

Names namesOf(ClassifierModel) {
  static constexpr std::array kNames{"auto", "forest", "softmax"};
  return kNames;
}

TableClassifier TableClassifier::fit(const TrainingRows& rows, std::size_t classes, Model kind,
                                     const LearnerTuning& tuning, Progress progress) {
  const auto& [raw, categories, labels, clusters, frozenColumn] = rows;
  if (classes > Forest::kMaxClasses)
    refuse("y", "must have at most 1,000 classes (for a number, use fitRegression)", classes);
  rows.check();
  requireClasses(labels, classes);
  TableClassifier model;
  model.classes_ = classes;
  const Supervision supervision{labels, classes, clusters, frozenColumn};
  Table x;
  model.encoder_ = FeatureEncoder::fit(raw, categories, supervision, x);

  if (kind != Model::kSoftmax) {
    const std::size_t trees = treesToGrow(x.rows, tuning);
    ForestOptions forest{ForestOptions::Target::kClasses,           classes,     trees,
                         std::max<std::size_t>(tuning.leafSize, 1), tuning.seed, clusters};
    if (tuning.leafSize == 0)
      forest = tuneForest(x, labels, forest, false, progress.part(0, 0.2)).options;
    model.forest_ = Forest::fit(x, labels, forest, progress.part(0.2, 0.7));
    model.forestShare_ = 1;
  }
  const std::uint32_t degree = std::max(tuning.degree, 1U);
  const double rowCost = (polynomialTermCount(x.columns, degree) + 10) * double(classes);
  const WeighedForest forest{&model.forest_, 1};
  if (kind == Model::kForest || (kind == Model::kAuto && rowCost * x.rows > kFinalBudget)) {
    keepTreesInBudget({&forest, 1}, x.rows, tuning);
    return model;
  }

  const Table sample = x.slice(
      0, std::size_t(std::clamp(kTrialBudget / rowCost, 300.0, double(Forest::kChunkRows))));
  SoftmaxTrial trial = trySoftmax(sample, supervision, degree, progress.part(0.7, 0.8));
  const double quadraticCost = (polynomialTermCount(x.columns, 2) + 10) * double(classes);
  if (kind == Model::kAuto && tuning.degree == 0 &&
      quadraticCost <= std::min(kMaxQuadraticCost, kFinalBudget / x.rows)) {
    SoftmaxTrial quadratic = trySoftmax(sample, supervision, 2, progress.part(0.8, 0.85));
    if (meanSquare(quadratic.misses) < meanSquare(trial.misses)) trial = std::move(quadratic);
  }
  if (kind == Model::kAuto) {
    model.forestShare_ =
        bestShare(missesOf(model.forest_.probabilities(sample, OutOfBag{}), labels), trial.misses);
  }
  if (model.forestShare_ == 0) model.forest_ = {};
  keepTreesInBudget({&forest, 1}, x.rows, tuning);
  if (model.forestShare_ < 1) {
    model.softmax_ = fitSoftmaxRegression(x, labels, classes,
                                          {trial.penalty, trial.degree, kLooseTolerance / 10},
                                          progress.part(0.85, 1));
  }
  return model;
}

Table TableClassifier::probabilities(const Table& raw) const {
  Table result(raw.rows, classes_);
  for (std::size_t first = 0; first < raw.rows; first += Forest::kChunkRows) {
    const Table x = encoder_.apply(raw.slice(first, Forest::kChunkRows));
    const Output out(result.row(first).data(), x.rows * classes_);
    if (!forest_.empty()) addScaled(out, forestShare_, forest_.probabilities(x).values);
    if (!softmax_.empty())
      addScaled(out, 1 - forestShare_, softmaxProbabilities(softmax_, x).values);
  }
  return result;
}

void TableClassifier::parts(Archive& archive) {
  archive(encoder_, classes_, forestShare_, forest_, softmax_);
  archive.require(classes_ > 0 && classes_ <= Forest::kMaxClasses &&
                  (forest_.empty() || forest_.outcomeCount() == classes_) &&
                  (softmax_.empty() || softmax_.outputs() == classes_));
}

}  // namespace coverset
