#include <cmath>

#include "coverset/base/random.h"
#include "coverset/forecasts/forecast_conformal.h"
#include "coverset/forecasts/forecast_model.h"
#include "support.h"

namespace coverset::testing {
namespace {

Matrix<const double> rowsOf(const Doubles& values, std::size_t steps) {
  return {values.data(), values.size() / steps, steps};
}

Doubles seasonal(std::size_t length, std::uint64_t seed) {
  Random random(seed);
  Doubles y(length);
  for (std::size_t t = 0; t < length; ++t)
    y[t] = 3.0 * static_cast<double>(t % 7) + random.uniform();
  return y;
}

TEST(ForecastConformal, IsSplitConformalAtEachStepOfOneSeries) {
  const Doubles zeros(18);
  Doubles y = upTo(18);
  const auto model = ForecastConformal::calibrate({rowsOf(zeros, 2), rowsOf(y, 2)});
  const Doubles next{100, 200};
  const Cones cones = throughJson(model).predict(rowsOf(next, 2));
  EXPECT_EQ(cones.lower, (Doubles{83, 182}));
  EXPECT_EQ(cones.upper, (Doubles{117, 218}));
  EXPECT_EQ(model.predict(rowsOf(next, 2), {}, 0.05).unbounded, 1);

  y.back() = kMissing;
  const auto waiting = ForecastConformal::calibrate({rowsOf(zeros, 2), rowsOf(y, 2)});
  EXPECT_EQ(waiting.predict(rowsOf(next, 2)).upper, (Doubles{117, kInfinity}));
}

TEST(ForecastConformal, CoversPooledSeriesOfUnlikeSize) {
  constexpr std::size_t kSeries = 4000;
  constexpr std::size_t kSteps = 3;
  Random random(1);
  Doubles past;
  Doubles next;
  Ints series;
  Ints each;
  for (std::size_t id = 0; id < kSeries; ++id) {
    const double size = std::ldexp(1, static_cast<int>(id % 30));
    for (std::size_t i = 0; i < 4 * kSteps; ++i) {
      (i < 3 * kSteps ? past : next).push_back(size * (random.uniform() - random.uniform()));
    }
    each.push_back(static_cast<std::int32_t>(id));
    series.insert(series.end(), 3, each.back());
  }
  const Doubles zeros(past.size());
  const auto model =
      ForecastConformal::calibrate({rowsOf(zeros, kSteps), rowsOf(past, kSteps), series});
  const Cones cones = model.predict({zeros.data(), kSeries, kSteps}, each);
  Doubles steps(3 * kSteps);
  Doubles paths(2 * kSeries);
  measureCones(cones.lower, cones.upper, rowsOf(next, kSteps), {steps.data(), kSteps, 3},
               {paths.data(), kSeries, 2});
  for (std::size_t step = 0; step < kSteps; ++step) EXPECT_NEAR(steps[3 * step + 1], 0.9, 0.015);
}

TEST(ForecastConformal, RefusesBadRows) {
  const Doubles zeros(4);
  const auto with = [&](const Doubles& y, const Ints& cutoffs) {
    return refusal([&] {
      return ForecastConformal::calibrate({rowsOf(zeros, 2), rowsOf(y, 2), {}, cutoffs});
    });
  };
  EXPECT_EQ(with({1, 2, 3, 4}, {5, 3}), "");
  EXPECT_EQ(with({1, 2, 3, 4}, {5, 5}), "cutoffs, row 1: must not repeat in a series, got 5");
  EXPECT_EQ(with({1, 2}, {5, 3}), "y: must have a length that matches, got 1");
  EXPECT_NE(with({1, 2, kInfinity, 4}, {5, 3}).find("y, row 1, column 0"), std::string::npos);
}

TEST(Timeline, FindsHowFarApartBacktestsAre) {
  Doubles y;
  for (const int cutoff : {0, 1, 3, 20}) {
    for (int step = 0; step < 8; ++step) y.push_back((cutoff + step) * (cutoff + step));
  }
  const Timeline timeline({rowsOf(y, 8), rowsOf(y, 8)}, 1, 0);
  const Doubles expected{8, 1, 2, 8};
  for (std::size_t place = 0; place < 4; ++place) EXPECT_EQ(timeline.gap(place), expected[place]);
}

TEST(Forecaster, SeesNothingPastItsCutoff) {
  const Doubles y = seasonal(80, 2);
  Doubles changed = y;
  for (std::size_t t = 60; t < y.size(); ++t) changed[t] = -1000;
  const auto forecastAt60 = [](const Doubles& values) {
    Forecaster forecaster(values, {7, 14}, 10, 48);
    Doubles center(10);
    for (std::size_t cutoff = 1; cutoff <= 60; ++cutoff) forecaster.forecast(cutoff, center);
    return center;
  };
  EXPECT_EQ(forecastAt60(y), forecastAt60(changed));
}

TEST(Periods, FindADayInsideAWeek) {
  Random random(3);
  Doubles y(900);
  for (std::size_t t = 0; t < y.size(); ++t) {
    y[t] = (t % 24 < 12 ? 10 : 0) + (t % 168 < 48 ? 3 : 0) + random.uniform();
  }
  EXPECT_EQ(findPeriods(y), (Periods{24, 168}));
  EXPECT_EQ(findPeriods(y, 1), Periods{});
}

TEST(ForecastModel, ForecastsASeason) {
  const Doubles y = seasonal(700, 4);
  const Cones cones = throughJson(ForecastModel::fit({y}, 7)).predict();
  double squares = 0;
  for (std::size_t step = 0; step < 7; ++step) {
    squares += std::pow(cones.center[step] - (3.0 * static_cast<double>(step) + 0.5), 2) / 7;
    EXPECT_NEAR(cones.upper[step] - cones.lower[step], 1, 0.25);
  }
  // Nearer to the true season than the seasonal naive forecast is on average.
  EXPECT_LT(squares, 1.0 / 12);
  EXPECT_EQ(ForecastModel::fit({upTo(4)}, 2).predict().unbounded, 1);
}

TEST(Forecasts, OpenReleasedSaves) {
  expectToOpenReleasedSaves<ForecastConformal>();
  expectToOpenReleasedSaves<ForecastModel>();
}

}  // namespace
}  // namespace coverset::testing
