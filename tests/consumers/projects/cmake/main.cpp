#include <coverset/base/error.h>
#include <coverset/calibration/threshold.h>
#include <coverset/sets/band.h>

#include <cstdio>
#include <numeric>
#include <vector>

int main() {
  const std::vector<double> predictions(99);
  std::vector<double> y(99);
  std::iota(y.begin(), y.end(), 1);

  std::vector<double> scores(99);
  coverset::bandScores(coverset::Bands::around(predictions), y, coverset::Side::kBoth, {}, scores);
  std::printf("threshold %g\n", coverset::threshold(scores, {.alpha = 0.1}));

  try {
    coverset::threshold(scores, {.alpha = 2});
  } catch (const coverset::InputError& error) {
    std::printf("refused %s\n", error.field);
  }
}
