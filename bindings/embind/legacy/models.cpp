#include <emscripten/em_js.h>

#include "coverset/base/error.h"
#include "coverset/base/packed.h"
#include "coverset/calibration/clusters.h"
#include "coverset/learners/jackknife_ridge.h"
#include "coverset/learners/quantile_regression.h"
#include "coverset/learners/ridge.h"
#include "coverset/learners/softmax_regression.h"
#include "coverset/learners/table_classifier.h"
#include "coverset/learners/table_regressor.h"
#include "expose.h"

// clang-format off
EM_JS(int, coverset_progress, (double done), { return Module["hooks"]["onProgress"](done); })
// clang-format on

namespace coverset::embind::legacy {
namespace {

using Rows = Matrix<const double>;

struct JavaScriptListener final : ProgressListener {
  void onProgress(double done) override {
    // JavaScript keeps the error that its callback threw, and throws that in place of this one.
    if (coverset_progress(done) == 0) throw std::exception();
  }
} listener;

void write(const Table& table, Output out) { std::ranges::copy(table.values, out.data()); }

Table finiteFeatures(Rows features) {
  requireFinite("features", features);
  return Table(features);
}

void checkTargets(Values y, double min, double max) { requireWithin("y", y, {min, max}); }

void shuffle(std::int64_t seed, std::span<std::int32_t> out) {
  std::ranges::copy(shuffledRows(out.size(), seed), out.data());
}

TableRegressor fitRegressor(Rows raw, Indices categories, Values y, RegressorOptions::Model model,
                            RegressorOptions::Use use, double alpha, std::int64_t seed,
                            std::uint32_t degree, std::size_t trees, std::size_t leafSize,
                            Indices clusters, std::int32_t frozen, double like) {
  const RegressorOptions options{
      model,    use,
      alpha,    std::uint64_t(seed),
      degree,   trees,
      leafSize, clusters,
      frozen,   like == 0 ? nullptr : &Argument<const TableRegressor&>{like}.get()};
  return TableRegressor::fit(Table(raw), categories, y, options, {&listener});
}

void predictRegressor(const TableRegressor& model, Rows raw, TableRegressor::Predict what,
                      Values arguments, Output out) {
  write(model.predict(Table(raw), what, arguments), out);
}

void regressorChoice(const TableRegressor& model, std::span<std::int32_t> out) {
  const auto [degree, corrected, shape] = model.choice();
  out[0] = degree;
  out[1] = corrected;
  out[2] = shape;
}

TableClassifier fitClassifier(Rows raw, Indices categories, Values labels,
                              ClassifierOptions::Model model, std::size_t classes,
                              std::int64_t seed, std::uint32_t degree, std::size_t trees,
                              std::size_t leafSize, Indices clusters, std::int32_t frozen) {
  const ClassifierOptions options{model,    classes, std::uint64_t(seed), degree, trees, leafSize,
                                  clusters, frozen};
  return TableClassifier::fit(Table(raw), categories, labels, options, {&listener});
}

void predictClassifier(const TableClassifier& model, Rows raw, Matrix<double> out) {
  if (model.classes() != out.columns) refuseAs("corrupt-save", "model", "must have the classes");
  write(model.probabilities(Table(raw)), out.flat());
}

double forestShare(const TableClassifier& model) { return model.forestShare(); }

JackknifeRidge fitJackknife(Rows features, Values y, double penalty, std::uint32_t degree) {
  return JackknifeRidge::fit(finiteFeatures(features), y, penalty, degree);
}

JackknifeRidge tuneJackknife(Rows raw, Indices categories, Values y, std::uint32_t degree,
                             std::int32_t frozen) {
  return JackknifeRidge::tune(Table(raw), categories, y, degree, frozen);
}

void jackknifeResiduals(const JackknifeRidge& model, Column& out) { out = model.residuals(); }

void jackknifeCenters(const JackknifeRidge& model, Rows raw, Output out) {
  std::ranges::copy(model.centers(Table(raw)), out.data());
}

void jackknifeIntervals(const JackknifeRidge& model, Rows raw, double alpha, double min, double max,
                        Output lower, Output upper, Flags empty) {
  model.intervals(Table(raw), alpha, {min, max}, {lower, upper, empty});
}

template <class Model>
void pack(Model& model, std::vector<std::uint8_t>& bytes) {
  PackedArchive<std::uint8_t> archive(bytes);
  model.state(archive);
}

template <class Model>
Model unpack(std::span<const std::uint8_t> bytes) {
  PackedArchive<std::uint8_t> archive(bytes, kFormatVersion);
  Model model;
  model.state(archive);
  archive.finish();
  return model;
}

enum class Linear { kRidge, kQuantile, kSoftmax };

// `setting` is the quantile's level, or the number of classes.
void fitLinear(Linear kind, Rows features, Values y, double setting, double penalty,
               std::uint32_t degree, Column& coefficients, Column& intercepts) {
  const Table x = finiteFeatures(features);
  requireFinite("y", y);
  LinearModel model = kind == Linear::kRidge ? RidgeProblem(x, y, degree).solve(penalty).model
                      : kind == Linear::kQuantile
                          ? fitQuantileRegression(x, y, {&setting, 1}, penalty, degree)
                          : fitSoftmaxRegression(x, y, std::size_t(setting), {penalty, degree});
  coefficients = std::move(model.coefficients.values);
  intercepts = std::move(model.intercepts);
}

void predictLinear(Linear kind, Rows coefficients, Values intercepts, std::uint32_t degree,
                   Rows features, Output out) {
  const LinearModel model{degree, Table(coefficients), {intercepts.begin(), intercepts.end()}};
  const Table x = finiteFeatures(features);
  write(kind == Linear::kSoftmax ? softmaxProbabilities(model, x) : model.predict(x), out);
}

}  // namespace

EMSCRIPTEN_BINDINGS(legacy_models) {
  expose<&checkTargets>("checkTargets");
  expose<&shuffle>("shuffleRows");
  expose<&fitRegressor>("fitRegressor");
  expose<&predictRegressor>("predictRegressor");
  expose<&regressorChoice>("regressorChoice");
  expose<&pack<TableRegressor>>("saveRegressor");
  expose<&unpack<TableRegressor>>("loadRegressor");
  expose<&fitClassifier>("fitClassifier");
  expose<&predictClassifier>("predictClassifier");
  expose<&forestShare>("forestShare");
  expose<&pack<TableClassifier>>("saveClassifier");
  expose<&unpack<TableClassifier>>("loadClassifier");
  expose<&fitJackknife>("fitJackknife");
  expose<&tuneJackknife>("tuneJackknife");
  expose<&jackknifeResiduals>("jackknifeResiduals");
  expose<&jackknifeCenters>("jackknifeCenters");
  expose<&jackknifeIntervals>("jackknifeIntervals");
  expose<&pack<JackknifeRidge>>("saveJackknife");
  expose<&unpack<JackknifeRidge>>("loadJackknife");
  expose<&fitLinear>("fitLinear");
  expose<&predictLinear>("predictLinear");
}

}  // namespace coverset::embind::legacy
