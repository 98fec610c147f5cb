#include <cmath>

#include "coverset/base/order.h"
#include "coverset/base/packed.h"
#include "coverset/base/random.h"
#include "coverset/learners/additive_fit.h"
#include "coverset/learners/forest_tuning.h"
#include "coverset/learners/jackknife_ridge.h"
#include "coverset/learners/linear_algebra.h"
#include "coverset/learners/linear_regression.h"
#include "coverset/learners/mahalanobis.h"
#include "coverset/learners/quantile_forest.h"
#include "coverset/learners/quantile_lines.h"
#include "coverset/learners/stack_learner.h"
#include "coverset/learners/table_classifier.h"
#include "coverset/learners/table_regressor.h"
#include "coverset/regression/band_method.h"
#include "support.h"

namespace coverset::testing {
namespace {

Table tableOf(const Doubles& values, std::size_t columns = 1) {
  return Table({values.data(), values.size() / columns, columns});
}

// y = 4 a, with uniform noise whose width is b.
struct Line {
  Table x;
  Column y;
  Ints categories = Ints(2);

  Line(std::size_t rows, std::uint64_t seed) : x(rows, 2), y(rows) {
    Random random(seed);
    for (double& value : x.values) value = random.uniform();
    for (std::size_t i = 0; i < rows; ++i)
      y[i] = 4 * x.at(i, 0) + x.at(i, 1) * (random.uniform() - 0.5);
  }
  [[nodiscard]] TrainingRows rows() const { return {x, categories, y}; }
};

// The bytes of a model in a released save of a table's model, written back by C++.
template <class Model>
void expectToRewriteReleasedBytes(const char* kind, const char* field) {
  struct Inner final : Saveable {
    Model model;
    const char* field = nullptr;
    void state(Archive& archive) override {
      packed<std::uint8_t>(archive, field, [&](Archive& bytes) { model.parts(bytes); });
    }
  };
  int opened = 0;
  for (const nlohmann::json& saved : releasedSaves(kind, 1)) {
    if (!saved["state"].contains(field) || saved["state"].contains("alpha")) continue;
    Inner inner;
    inner.field = field;
    readSave(saved.dump(), kind, inner);
    EXPECT_EQ(nlohmann::json::parse(writeSave(kind, inner))["state"][field], saved["state"][field]);
    ++opened;
  }
  EXPECT_GT(opened, 0);
}

TEST(TrimmedMaximum, RoundsTheDroppedCountDown) {
  EXPECT_EQ(trimmedMaximum(upTo(10), 2.5), 8);
  EXPECT_EQ(trimmedMaximum(upTo(10), 0.9), 10);
}

TEST(Cholesky, SolvesAndLeavesOutARepeatedColumn) {
  const Column solved = Cholesky(tableOf({4, 2, 2, 10}, 2), 0).solve(Doubles{8, 22});
  EXPECT_EQ(solved, (Column{1, 2}));
  EXPECT_EQ(Cholesky(tableOf({4, 4, 4, 4}, 2), 0).solve(Doubles{8, 8}), (Column{2, 0}));
}

TEST(Mahalanobis, FactorsMeasuresAndRefuses) {
  Doubles factor(4, -1);
  const auto factorOf = [&](const Doubles& covariance) {
    factorCovariances("covariance", {covariance.data(), 1, 4}, 2, {factor.data(), 1, 4});
    return factor;
  };
  EXPECT_NE(refusal([&] { return factorOf({1, 0, 1, 1}); }).find("symmetric"), std::string::npos);
  EXPECT_NE(refusal([&] { return factorOf({1, 2, 2, 1}); }).find("definite"), std::string::npos);
  EXPECT_EQ(factorOf({4, 2, 2, 10}), (Doubles{2, 0, 1, 3}));
  const Doubles point{6, 15};
  const Doubles centre(2);
  double distance = 0;
  mahalanobisDistances({point.data(), 1, 2}, {centre.data(), 1, 2}, {factor.data(), 1, 4},
                       {&distance, 1});
  EXPECT_EQ(distance, 5);
}

TEST(FeatureEncoder, StandardizesNumbersAndMarksGapsAndCategories) {
  const Table raw = tableOf({1, 0, 3, 0, std::nan(""), 1, 1, 1, 3, 1}, 2);
  Table encoded;
  const FeatureEncoder encoder = FeatureEncoder::fit(raw, Ints{0, 2}, {upTo(5)}, encoded);
  // Whether the number is missing, the number, and the categories from the commonest.
  EXPECT_EQ(encoder.apply(tableOf({3, 0, std::nan(""), 7}, 2)).values,
            (Column{0, 1, 0, 1, 1, 0, 0, 0}));
}

TEST(AdditiveFit, RemovesAStep) {
  EXPECT_EQ(additiveResiduals(tableOf({0, 0, 1, 1}), Ints{0}, Doubles{1, 1, 5, 5}), Column(4));
}

TEST(ForestTuning, PullsInOnlyAWildTarget) {
  Line data(300, 1);
  EXPECT_TRUE(tameOutliers(data.x, data.y, 0.1, 0, {}).empty());
  data.y[7] = 1e6;
  const Column tamed = tameOutliers(data.x, data.y, 0.1, 0, {});
  ASSERT_EQ(tamed.size(), 300U);
  EXPECT_LT(tamed[7], 50);
  EXPECT_EQ(tamed[8], data.y[8]);
}

TEST(LinearRegression, GivesValuesToCheckByHand) {
  const auto ridge = LinearRegression::ridge(tableOf({-1, 1}).view(), Doubles{0, 4}, 2);
  EXPECT_DOUBLE_EQ(ridge.coefficients().at(0, 0), 1);
  EXPECT_DOUBLE_EQ(ridge.intercepts()[0], 2);
  EXPECT_DOUBLE_EQ(throughJson(ridge).predict(tableOf({5}).view())[0], 7);
  const auto median = LinearRegression::quantile(tableOf({0, 0, 0}).view(), Doubles{1, 2, 9});
  EXPECT_NEAR(median.intercepts()[0], 2, 1e-8);
  expectToOpenReleasedSaves<LinearRegression>();
}

TEST(LinearRegression, RefusesBadInput) {
  const Table x = tableOf({-1, 1});
  const Doubles y{0, 4};
  EXPECT_NE(refusal([&] { return LinearRegression::ridge(x.view(), Doubles{0}); }), "");
  EXPECT_NE(refusal([&] { return LinearRegression::ridge(x.view(), Doubles{0, kInfinity}); }), "");
  EXPECT_NE(refusal([&] { return LinearRegression::ridge(x.view(), y, -1); }), "");
  EXPECT_NE(refusal([&] { return LinearRegression::ridge(x.view(), y, 1, 11); }), "");
  EXPECT_NE(refusal([&] { return LinearRegression::quantile(x.view(), y, 1); }), "");
  const auto model = LinearRegression::ridge(x.view(), y);
  EXPECT_NE(refusal([&] { return model.predict(tableOf({1, 2}, 2).view()); }), "");
}

TEST(SoftmaxRegression, GivesTheClassSharesOfAConstantFeature) {
  const Table x = tableOf({1, 1, 1, 1});
  const auto model =
      throughJson(SoftmaxRegression::fit(x.view(), Ints{0, 1, 1, 1}, Labels::named({"no", "yes"})));
  EXPECT_NEAR(model.probabilities(x.view()).at(0, 1), 0.75, 1e-6);
  EXPECT_EQ(model.classes()[1], Label("yes"));
  EXPECT_NE(refusal([&] { return SoftmaxRegression::fit(x.view(), Ints{0, 1, 2, 1}, Labels(2)); }),
            "");
  expectToOpenReleasedSaves<SoftmaxRegression>();
}

TEST(TableRegressor, EveryLearnerFindsTheLineAndCalibrates) {
  const Line training(600, 1);
  const Line heldOut(1000, 2);
  const Line fresh(1000, 3);
  const StackLearner stack({.tuning = {.trees = 30}});
  const QuantileLinesLearner lines;
  const QuantileForestLearner forest({.trees = 30});
  for (const RegressionLearner* learner :
       std::initializer_list<const RegressionLearner*>{&stack, &lines, &forest}) {
    const auto model = TableRegressor::fit(training.rows(), *learner);
    const PredictedBands bands = model.bands(fresh.x);
    // The noise alone has the variance 1 / 36.
    EXPECT_LT(meanSquare(difference(bands.centers, fresh.y)), 0.045);
    const auto method = BandMethod::calibrate(model.bands(heldOut.x).view(), heldOut.y);
    const Intervals intervals = method.predict(bands.view());
    int covered = 0;
    for (std::size_t i = 0; i < fresh.y.size(); ++i) covered += intervals.contains(i, fresh.y[i]);
    EXPECT_NEAR(covered, 900, 45);

    const auto again = throughJson(model);
    EXPECT_EQ(again.bands(fresh.x).upper, bands.upper);
    EXPECT_EQ(again.choice().band.shape, model.choice().band.shape);
  }
}

TEST(TableRegressor, GivesDensitiesOnlyIfFittedForThem) {
  const Line data(400, 1);
  const Table row = tableOf({0.5, 0.9}, 2);
  const auto model = TableRegressor::fit(
      data.rows(), StackLearner({.use = RegressorUse::kDensity, .tuning = {.trees = 30}}));
  EXPECT_NEAR(model.quantiles(row, Doubles{0.5}).at(0, 0), 2, 0.25);
  EXPECT_NEAR(meanOf(model.mixtures(row).row(0).first(Smoothing::kComponents)), 2, 0.2);
  EXPECT_NEAR(model.binMasses(row, Doubles{0, 4}).at(0, 0), 1, 0.01);
  EXPECT_NE(refusal([&] { return model.quantiles(row, Doubles{0.6, 0.5}); }), "");
  EXPECT_NE(refusal([&] { return model.binMasses(row, Doubles{1}); }), "");
  const auto lines = TableRegressor::fit(data.rows(), QuantileLinesLearner());
  EXPECT_EQ(refusal([&] { return lines.mixtures(row); }), "model: must be fitted for densities");
}

TEST(TableRegressor, ImitatesAnotherFit) {
  const auto first = TableRegressor::fit(
      Line(200, 1).rows(),
      StackLearner({CenterModel::kForest, RegressorUse::kSpread, 0.1, {.trees = 9}}));
  StackLearner learner({.tuning = {.trees = 9}});
  learner.imitate(first.choice());
  const RegressorChoice choice = TableRegressor::fit(Line(200, 2).rows(), learner).choice();
  EXPECT_EQ(choice.degree, 0U);
  EXPECT_EQ(useOf(choice.band.shape), RegressorUse::kSpread);
  EXPECT_EQ(choice.unit.center, first.choice().unit.center);
}

TEST(TableRegressor, RefusesBadInput) {
  Line data(20, 1);
  const auto refusalOf = [](const TrainingRows& rows, LearnerTuning tuning = {}) {
    return refusal([&] { return TableRegressor::fit(rows, StackLearner({.tuning = tuning})); });
  };
  EXPECT_TRUE(refusalOf({data.x, data.categories, upTo(19)}).starts_with("y:"));
  EXPECT_TRUE(refusalOf({data.x, Ints(1), data.y}).starts_with("categories:"));
  EXPECT_TRUE(refusalOf({data.x, data.categories, data.y, Ints(3)}).starts_with("clusters:"));
  EXPECT_TRUE(refusalOf({Table(0, 2), data.categories, {}}).starts_with("features:"));
  EXPECT_TRUE(refusalOf(data.rows(), {.trees = 1}).starts_with("trees:"));
  data.x.at(2, 1) = kInfinity;
  EXPECT_TRUE(refusalOf(data.rows()).starts_with("features, row 2, column 1:"));
  data.y[3] = std::nan("");
  EXPECT_TRUE(refusalOf(data.rows()).starts_with("y, row 3:"));
  EXPECT_NE(refusal([&] { return TableRegressor().bands(data.x); }), "");
}

TEST(TableClassifier, LearnsAThresholdAndChecksItsLabels) {
  Line data(300, 1);
  for (double& label : data.y) label = label > 2 ? 1 : 0;
  const Table rows = tableOf({0.1, 0.5, 0.9, 0.5}, 2);
  for (const auto kind :
       {ClassifierModel::kAuto, ClassifierModel::kForest, ClassifierModel::kSoftmax}) {
    const auto model = TableClassifier::fit(data.rows(), 2, kind, {.trees = 30});
    const Table chances = model.probabilities(rows);
    EXPECT_GT(chances.at(0, 0), 0.95);
    EXPECT_GT(chances.at(1, 1), 0.95);
    EXPECT_EQ(throughJson(model).probabilities(rows).values, chances.values);
  }
  for (const double label : {2.0, -1.0, 0.5, std::nan("")}) {
    data.y[4] = label;
    EXPECT_TRUE(
        refusal([&] { return TableClassifier::fit(data.rows(), 2); }).starts_with("y, row 4:"));
  }
}

TEST(PackedModel, RewritesTheBytesOfReleasedSaves) {
  expectToRewriteReleasedBytes<TableRegressor>("RegressionModel", "learner");
  expectToRewriteReleasedBytes<TableRegressor>("RegressionForest", "model");
  expectToRewriteReleasedBytes<TableClassifier>("ClassificationForest", "model");
}

TEST(JackknifeRidge, GivesValuesToCheckByHand) {
  const Table x = tableOf({1, 1, 1});
  const auto model = throughJson(JackknifeRidge::fit(x, Doubles{0, 3, 6}, 1, {.alpha = 0.25}));
  const Intervals intervals = model.predict(x);
  EXPECT_NEAR(intervals.lower[0], -3, 1e-9);
  EXPECT_NEAR(intervals.upper[0], 9, 1e-9);
  EXPECT_NEAR(model.residuals()[0], 4.5, 1e-9);
  EXPECT_NEAR(model.score(x, Doubles{0, 3, 7})[2], 4, 1e-9);
  EXPECT_EQ(model.predict(x, 0.1).upper[0], kInfinity);
}

TEST(JackknifeRidge, TunesOnRowsThatGiveNoResidual) {
  const Line data(100, 1);
  EXPECT_EQ(JackknifeRidge::tune(data.rows()).points(), 75U);
  EXPECT_NE(refusal([&] { return JackknifeRidge::tune(data.rows(), {.alpha = 0}); }), "");
  EXPECT_NE(
      refusal([&] { return JackknifeRidge::tune({data.x, data.categories, data.y, Ints(100)}); }),
      "");
}

}  // namespace
}  // namespace coverset::testing
