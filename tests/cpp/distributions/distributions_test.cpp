#include <cmath>
#include <numbers>

#include "coverset/base/random.h"
#include "coverset/distributions/bins.h"
#include "coverset/distributions/cti.h"
#include "coverset/distributions/distributional_conformal.h"
#include "coverset/distributions/predictive_system.h"
#include "coverset/distributions/r2c_conformal.h"
#include "coverset/distributions/solve.h"
#include "coverset/distributions/tails.h"
#include "support.h"

namespace coverset::testing {
namespace {

// With one calibration row, the threshold is that row's score.
constexpr Level kHalf{0.5};

Matrix<const double> oneRow(const Doubles& values) { return {values.data(), 1, values.size()}; }

// Written by tests/oracles/distributions.py.
nlohmann::json scipy(const char* part) {
  return nlohmann::json::parse(std::ifstream(COVERSET_FIXTURES "/scipy.json"))[part];
}

// One row of a case's `distribution`.
class OracleForecast {
 public:
  explicit OracleForecast(const nlohmann::json& given) : family_(given["family"]) {
    const auto read = [&](const char* name, const char* other) {
      const nlohmann::json& part = given[given.contains(name) ? name : other];
      return (part[0].is_array() ? part[0] : part).get<Doubles>();
    };
    const bool mixture = family_ == "mixture";
    first_ = mixture ? read("means", "") : read("mean", "location");
    second_ = mixture ? read("sds", "") : read("sd", "scale");
    if (mixture || family_ == "studentT") third_ = read("weights", "df");
  }

  operator Forecasts() const {
    if (family_ == "normal") return Forecasts::normal(first_, second_);
    if (family_ == "logNormal") return Forecasts::logNormal(first_, second_);
    if (family_ == "laplace") return Forecasts::laplace(first_, second_);
    if (family_ == "studentT") return Forecasts::studentT(first_, second_, third_);
    return Forecasts::mixture(oneRow(third_), oneRow(first_), oneRow(second_));
  }

 private:
  std::string family_;
  Doubles first_;
  Doubles second_;
  Doubles third_;
};

void expectClose(double found, double expected, double tolerance) {
  EXPECT_NEAR(found, expected, tolerance * (1 + std::abs(expected)));
}

TEST(Families, AgreeWithSciPyFarIntoTheTails) {
  const nlohmann::json cases = scipy("families");
  ASSERT_EQ(cases.size(), 28U);
  for (const nlohmann::json& known : cases) {
    SCOPED_TRACE(known.dump());
    const OracleForecast forecast(known["distribution"]);
    const Doubles y{known["y"].get<double>()};
    expectClose(logDensities(forecast, y)[0], known["logDensity"], 1e-9);
    const auto model = DistributionalConformal::calibrate(forecast, y, kHalf);
    expectClose(model.threshold(), 1 - 2 * known["tail"].get<double>(), 1e-9);
    const Intervals sets = model.predict(forecast);
    EXPECT_TRUE(sets.contains(0, y[0]));
    expectClose(sets.lower[0], known["mirror"], 1e-6);
    expectClose(sets.upper[0], y[0], 1e-6);
  }
}

TEST(Families, MixturesHaveSciPysLevelSetsAndMasses) {
  const nlohmann::json cases = scipy("mixtures");
  ASSERT_EQ(cases.size(), 40U);
  for (const nlohmann::json& known : cases) {
    SCOPED_TRACE(known.dump());
    const OracleForecast forecast(known["distribution"]);
    const Doubles y{known["y"].get<double>()};
    expectClose(logDensities(forecast, y)[0], known["logDensity"], 1e-9);
    expectClose(DistributionalConformal::calibrate(forecast, y, kHalf).threshold(),
                std::abs(2 * known["cdf"].get<double>() - 1), 1e-9);
    expectClose(CTI::calibrate(forecast, y, kHalf, {DensityScore::kHpd}).threshold(), known["hpd"],
                1e-6);
    for (const DensityScore score : {DensityScore::kDensity, DensityScore::kHpd}) {
      const Regions sets = CTI::calibrate(forecast, y, kHalf, {score}).predict(forecast);
      EXPECT_TRUE(sets.contains(0, y[0]));
      ASSERT_EQ(sets.ends.size(), known["ends"].size());
      for (std::size_t k = 0; k < sets.ends.size(); ++k) {
        expectClose(sets.ends[k], known["ends"][k], 1e-6);
      }
    }
  }
}

TEST(Families, QuantilesAndSamplesAreLinearBetweenTheirValues) {
  const Doubles levels{0.25, 0.5, 0.75};
  const Doubles values{4, 0, 2};
  for (const Forecasts& forecast :
       {Forecasts::quantiles(levels, oneRow(values)), Forecasts::samples(oneRow(values))}) {
    // A quarter of the mass lies evenly over [2, 4].
    EXPECT_NEAR(logDensities(forecast, Doubles{3})[0], std::log(0.125), 1e-12);
    const auto model = DistributionalConformal::calibrate(forecast, Doubles{3}, kHalf);
    EXPECT_NEAR(model.threshold(), 0.25, 1e-12);
    EXPECT_NEAR(model.predict(forecast).lower[0], 1, 1e-9);
  }
}

TEST(Families, RefuseWhatIsNotADistribution) {
  const Doubles two{1, 2};
  const auto refusalOf = [&](const Forecasts& forecasts) {
    return refusal([&] { return logDensities(forecasts, two); });
  };
  EXPECT_EQ(refusalOf(Forecasts::normal(two, Doubles{1, -2})),
            "distribution.sd, row 1: must be a finite number above 0, got -2");
  EXPECT_EQ(refusalOf(Forecasts::studentT(two, two, Doubles{1})),
            "distribution: must have a length that matches, got 1");
  EXPECT_EQ(refusalOf(Forecasts::mixture(oneRow(two), oneRow(two), oneRow(two))),
            "distribution.weights, row 0: must sum to 1, got 3");
  EXPECT_EQ(refusalOf(Forecasts::quantiles(Doubles{0.5}, oneRow(two))),
            "distribution.values: must have a length that matches, got 2");
  EXPECT_EQ(refusalOf(Forecasts::samples({two.data(), 2, 0})),
            "distribution: must have at least 1 column, got 0");
  EXPECT_EQ(refusalOf(Forecasts::normal(upTo(3), upTo(3))),
            "y: must have a length that matches, got 2");
}

TEST(Tails, PositionsInvertAndSolveFindsARoot) {
  EXPECT_EQ(positionOfProbability(0.5), 0);
  EXPECT_NEAR(probabilityOfPosition(normalPosition(-1.959963984540054)), 0.025, 1e-12);
  EXPECT_NEAR(normalDeviate(normalPosition(100)), 100, 1e-9);
  EXPECT_NEAR(logAdd(std::log(2), std::log(3)), std::log(5), 1e-12);
  EXPECT_NEAR(solve([](double x) { return x * x - 2; }, 0, 2, 1e-12), std::numbers::sqrt2, 1e-11);
}

TEST(DistributionalConformal, InvertsTheCallersOwnQuantileFunction) {
  const Doubles cdf{0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95};
  const auto uniform = [](double level, std::size_t row) { return 100 * level + row; };
  const auto model = throughJson(DistributionalConformal::calibrateOnCdf({cdf}));
  const Intervals sets = model.predict(2, uniform);
  EXPECT_NEAR(sets.lower[0], 5, 1e-6);
  EXPECT_NEAR(sets.upper[1], 96, 1e-6);

  const auto upper = DistributionalConformal::calibrateOnCdf({cdf}, {}, {Sides::kUpper, {-3, 90}});
  EXPECT_EQ(upper.predict(1, uniform).lower[0], -3);
  EXPECT_EQ(upper.predict(1, uniform).upper[0], 90);
  EXPECT_EQ(refusal([&] { return model.predict(1, [](double, std::size_t) { return NAN; }); }),
            "quantile, row 0: must be a number, got nan");
  EXPECT_EQ(refusal([] { return DistributionalConformal::calibrateOnCdf({Doubles{1.5}}); }),
            "cdf, row 0: must be between 0 and 1, got 1.5");
}

TEST(DistributionalConformal, GivesEachTailHalfOfAlphaInStandardDeviations) {
  const auto model = throughJson(DistributionalConformal::calibrate(
      Forecasts::normal(Doubles(99), Doubles(99, 1)), upTo(99), {}, {Sides::kEqualTailed}));
  const Intervals sets = model.predict(Forecasts::normal(Doubles{1}, Doubles{2}));
  EXPECT_EQ(sets.lower[0], 11);
  EXPECT_EQ(sets.upper[0], 191);
  EXPECT_EQ(model.predict(Forecasts::normal({}, {})).size(), 0U);
}

TEST(CTI, GivesTheSameSetFromAFamilyAndFromTheCallersDensity) {
  const auto model = throughJson(CTI::calibrate(Forecasts::normal(Doubles(9), Doubles(9, 1)),
                                                upTo(9), {}, {.range = {-7, 20}}));
  const auto logNormalDensity = [](double y, std::size_t) {
    return -y * y / 2 - std::log(2 * std::numbers::pi) / 2;
  };
  const SearchedRegions searched = model.predict(1, logNormalDensity, {{-5, 5}});
  EXPECT_EQ(searched.missed.rows, 0U);
  for (const Regions& sets :
       {model.predict(Forecasts::normal(Doubles{0}, Doubles{1})), Regions(searched)}) {
    ASSERT_EQ(sets.pieces(0).size(), 1U);
    EXPECT_EQ(sets.pieces(0)[0].min, -7);
    EXPECT_NEAR(sets.pieces(0)[0].max, 9, 1e-5);
  }
}

TEST(CTI, GivesTheWholeLineWhenMassIsMissing) {
  const auto model = CTI::calibrateOnLogDensities(Doubles{-3}, kHalf);
  const auto laplace = [](double y, std::size_t row) {
    return -std::abs(y) + std::log(row == 1 ? 0.25 : 0.5);
  };
  const SearchedRegions sets = model.predict(2, laplace, {{-10, 10}});
  EXPECT_NEAR(sets.sizes()[0], 2 * (3 - std::log(2)), 1e-5);
  EXPECT_EQ(sets.sizes()[1], kInfinity);
  EXPECT_EQ(sets.missed.firstRow, 1U);
  EXPECT_NEAR(sets.missed.found, 0.5, 0.01);
  EXPECT_EQ(model.predict(2, laplace, {.window = {-10, 10}, .normalized = false}).missed.rows, 0U);
  EXPECT_EQ(refusal([] { return CTI::calibrateOnLogDensities(upTo(9), {}, {DensityScore::kHpd}); }),
            R"(score: must be "density": "hpd" needs a distribution)");
}

TEST(R2CConformal, KeepsTheDensestBins) {
  const Doubles row{0.2, 0.5, 0.3};
  const Doubles edges{0, 1, 2, 3};
  const auto model = throughJson(
      R2CConformal::calibrate(ClassRows::probabilities(oneRow(row)), Doubles{2.5}, kHalf, {edges}));
  EXPECT_NEAR(model.threshold(), 0.5, 1e-6);
  EXPECT_EQ(model.predict(ClassRows::probabilities(oneRow(row))).ends, (Doubles{1, 3}));

  const std::vector<float> logits{std::log(0.45F), std::log(0.1F), std::log(0.45F)};
  const Regions sets = model.predict(ClassRows::logits(Matrix<const float>{logits.data(), 1, 3}));
  EXPECT_EQ(sets.ends, (Doubles{0, 1, 2, 3}));
  EXPECT_FALSE(sets.contains(0, 1));
  EXPECT_TRUE(sets.contains(0, 3));

  EXPECT_EQ(refusal([&] { return model.predict(ClassRows::logits(oneRow(edges))); }),
            "logits: must have a column for each bin, got 4");
  EXPECT_EQ(refusal([] { return R2CConformal({Doubles{0, 2, 1}}, false, false); }),
            "binEdges, row 2: must be above the edge before it, got 1");
}

TEST(BinRegions, HoldExactlyTheBinsWhoseScoreIsWithinTheThreshold) {
  Random random(6);
  for (std::size_t trial = 0; trial < 800; ++trial) {
    const std::size_t bins = 1 + trial % 100;
    const bool byTail = trial < 600;
    Doubles edges{0};
    Doubles row(bins);
    double total = 0;
    for (double& probability : row) {
      // Ties and empty bins, from nearly even to very peaked.
      probability = random.below(5) == 0 ? 1e-30 * random.below(2)
                                         : std::exp(-(trial % 7 / 2.0) * random.below(12));
      total += probability;
      edges.push_back(edges.back() + 1 + random.below(2));
    }
    for (double& probability : row) probability /= std::max(total, 1e-3);
    Doubles scores(bins);
    for (std::size_t k = 0; k < bins; ++k) {
      binScores(edges, oneRow(row), {&edges[k], 1}, {}, {&scores[k], 1}, byTail);
    }
    const double tied = scores[random.below(bins)];
    for (const double threshold :
         {tied, std::nextafter(tied, -2), random.uniform() - byTail, 0.0, -2.0, 2.0}) {
      Regions sets;
      binRegions(edges, oneRow(row), threshold, false, sets, byTail);
      for (std::size_t k = 0; k < bins; ++k) {
        ASSERT_EQ(sets.contains(0, edges[k]), scores[k] <= threshold) << trial << " " << k;
      }
    }
  }
}

TEST(BinEdges, SpanTheTargets) {
  const Doubles y{8, 0, 1, 2, 1};
  EXPECT_EQ(binEdges(y, 2), (Doubles{0, 4, 8}));
  EXPECT_EQ(binEdges(y, 4, BinSpacing::kQuantile), (Doubles{0, 1, 2, 8}));
  EXPECT_EQ(binEdges(Doubles{3, 3}), (Doubles{2.5, 3.5}));
  EXPECT_EQ(refusal([] { return binEdges({}); }), "y: must have at least 1 row, got 0");
}

TEST(PredictiveSystem, MovesAndStretchesTheResiduals) {
  const auto model = throughJson(PredictiveSystem::calibrate({Doubles(3), Doubles(3, 1)}, upTo(3)));
  const Doubles prediction{10};
  const Doubles scale{2};
  const Points point{prediction, scale};
  EXPECT_EQ(model.cdf(point, Doubles{15}), Doubles{0.625});
  EXPECT_EQ(model.exceedance(point, Doubles{15}, {}, 1), Doubles{0.25});
  // E|X - 14| - E|X - X'| / 2 for X uniform on 12, 14, 16.
  EXPECT_NEAR(model.crps(point, Doubles{14})[0], 4.0 / 3 - 8.0 / 9, 1e-12);
  EXPECT_EQ(refusal([&] { return model.crps({prediction}, Doubles{14}); }),
            "scales: is missing, but calibration had it");
  EXPECT_EQ(refusal([&] { return model.cdf(point, Doubles{14}, {}, 2); }),
            "tau: must be from 0 to 1, got 2");
}

TEST(PredictiveSystem, ReadsALevelAsTheDecimalThatWasTyped) {
  const auto model = PredictiveSystem::calibrate({Doubles(99)}, upTo(99));
  const Doubles zero{0};
  for (const double percent : {1, 10, 50, 90, 93, 99}) {
    EXPECT_EQ(model.percentile({zero}, percent / 100), Doubles{percent});
  }
  EXPECT_EQ(model.percentile({zero}, 0.999), Doubles{kInfinity});
  EXPECT_EQ(model.predict({zero}).lower, Doubles{5});
  EXPECT_EQ(refusal([&] { return model.percentile({zero}, 1); }),
            "levels: must be above 0 and below 1, got 1");
}

TEST(PredictiveSystem, ForgetsItsIntegralsWithItsScores) {
  auto model = PredictiveSystem::calibrate({Doubles(3)}, upTo(3));
  const auto copy = model;
  const Doubles zero{0};
  const Doubles before = model.crps({zero}, zero);
  const auto other = PredictiveSystem::calibrate({Doubles(9)}, upTo(9));
  model.calibrateOn(other.calibration());
  EXPECT_EQ(model.crps({zero}, zero), other.crps({zero}, zero));
  EXPECT_EQ(copy.crps({zero}, zero), before);
}

TEST(Distributions, OpenWhatJavaScriptSaved) {
  expectToOpenReleasedSaves<DistributionalConformal>();
  expectToOpenReleasedSaves<CTI>();
  expectToOpenReleasedSaves<R2CConformal>();
  expectToOpenReleasedSaves<PredictiveSystem>();
}

}  // namespace
}  // namespace coverset::testing
