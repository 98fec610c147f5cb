// Whether probabilities mean what they say: of the rows given about p, is the share p?
//
// Probabilities 0.2, 0.4, 0.6 and 0.8 with y = 0, 1, 1, 1 in two bins give the points (0.3, 0.5)
// and (0.7, 1), an expected calibration error of 0.25 and a Brier score of 0.15.
#pragma once

#include <vector>

#include "coverset/base/class_rows.h"

namespace coverset {

struct ReliabilityOptions {
  std::size_t bins = 10;
  // Bins of about equal numbers of rows, in place of equal widths that include their upper end.
  bool equalCounts = false;
  // The class to look at. If negative: the second of two, or each row's likeliest among more.
  std::int32_t column = -1;
  // The level of each bin's interval.
  double confidence = 0.95;
};

struct ReliabilityBin {
  // Of the probabilities.
  Range range;
  double count = 0;
  // The mean probability, and the share of rows in which the class occurred.
  double predicted = 0;
  double observed = 0;
  // Clopper-Pearson, around `observed`.
  Range interval;
};

struct Reliability {
  // Those that have rows, in rising order.
  std::vector<ReliabilityBin> bins;
  // The mean distance of `observed` from `predicted`, over rows.
  double expectedCalibrationError = 0;
  // The mean squared error: of the one class looked at, or summed over more than two.
  double brierScore = 0;
};

// One column stands for the second of two classes.
Reliability reliability(const ClassRows& rows, Indices y, ReliabilityOptions options = {});

}  // namespace coverset
