#include "coverset/llm/signal_score.h"

#include <algorithm>
#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/order.h"

namespace coverset {
namespace {

// Priors, in log odds for a standard deviation, chosen on simulated models. The confidence's weight
// is near 1. One of the signals is probably of use, and its weight may have either sign.
constexpr double kConfidencePrecision = 8;
constexpr double kSignalPrecision = 2;
constexpr double kInterceptPrecision = 0.1;
constexpr double kOddsOfUse = 3;
// Probabilities closer than this to 0 or 1 are mostly rounding.
constexpr double kLeastGap = 1e-9;
constexpr double kLargest = 1e100;
constexpr int kSweeps = 30;

double logistic(double logOdds) { return 1 / (1 + std::exp(-std::max(logOdds, -700.0))); }

}  // namespace

double SignalScore::Term::standard(double value) const {
  double stretched = 0;
  if (gap > 0) {
    const double probability = std::clamp(value, 0.0, 1.0);
    stretched = std::log((probability + gap) / (1 - probability + gap));
  } else {
    // Logarithmic far out, which suits log-probabilities and tames outliers.
    const double distance = (value - center) / scale;
    stretched = std::copysign(std::log1p(std::min(std::abs(distance), kLargest)), distance);
  }
  return (stretched - mean) / spread;
}

void SignalScore::Term::standardize(Output values) {
  const double size = values.size();
  center = kthSmallest(values, (values.size() + 1) / 2);
  std::vector<double> distances;
  gap = 1;
  for (const double value : values) {
    if (value != center) distances.push_back(std::min(std::abs(value - center), kLargest));
    if (value < 0 || value > 1) gap = 0;
    const double fromEnd = std::min(value, 1 - value);
    if (fromEnd > 0) gap = std::min(gap, std::max(fromEnd, kLeastGap));
  }
  if (!distances.empty()) scale = kthSmallest(distances, (distances.size() + 1) / 2);

  double sum = 0;
  double squares = 0;
  for (double& value : values) sum += value = standard(value);
  mean = sum / size;
  for (double& value : values) squares += (value - mean) * (value - mean);
  if (squares > 1e-20) spread = std::sqrt(squares / size);
  for (double& value : values) value = (value - mean) / spread;
}

SignalScore::SignalScore(Values confidences, Matrix<const double> signals, ConstFlags wrong,
                         Indices rows)
    : terms_(signals.columns + 1) {
  terms_[0].weight = 1;
  if (rows.empty()) return;
  const std::size_t size = rows.size();
  // A row for each term, and then ones for the intercept.
  std::vector<double> cells((terms_.size() + 1) * size, 1);
  const Matrix<double> columns{cells.data(), terms_.size() + 1, size};
  for (std::size_t j = 0; j < terms_.size(); ++j) {
    for (std::size_t i = 0; i < size; ++i) {
      columns.row(j)[i] = j == 0 ? confidences[rows[i]] : signals.row(rows[i])[j - 1];
    }
    terms_[j].standardize(columns.row(j));
  }

  // Newton's steps, one weight at a time. A signal's is shrunk by the chance that it is of use: the
  // mean under a spike-and-slab prior, with the likelihood taken as normal.
  std::vector<double> logOdds(cells.begin(), cells.begin() + size);
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (std::size_t j = columns.rows; j-- > 0;) {
      const Values column = columns.row(j);
      double slope = 0;
      double curvature = 0;
      for (std::size_t i = 0; i < size; ++i) {
        const double right = logistic(logOdds[i]);
        slope += column[i] * ((wrong[rows[i]] == 0 ? 1 : 0) - right);
        curvature += column[i] * column[i] * right * (1 - right);
      }
      const bool isIntercept = j == terms_.size();
      double& weight = isIntercept ? intercept_ : terms_[j].weight;
      const double prior = isIntercept ? kInterceptPrecision
                           : j == 0    ? kConfidencePrecision
                                       : kSignalPrecision;
      const double precision = curvature + prior;
      double best = (slope + curvature * weight + (j == 0 ? prior : 0)) / precision;
      if (j > 0 && !isIntercept) {
        const double odds = kOddsOfUse / signals.columns * std::sqrt(prior / precision);
        best *= logistic(best * best * precision / 2 + std::log(odds));
      }
      const double step = std::clamp(best - weight, -1.0, 1.0);
      weight += step;
      for (std::size_t i = 0; i < size; ++i) logOdds[i] += step * column[i];
    }
  }
}

double SignalScore::rowsWanted(double examples, double signals) {
  return std::min(examples / 3, std::exp(std::log(examples * examples * signals) / 3));
}

double SignalScore::combine(double confidence, Values signals) const {
  requireLength("signals", signals.size(), size());
  requireFinite("signals", signals);
  double logOdds = intercept_;
  for (std::size_t j = 0; j < terms_.size(); ++j) {
    logOdds += terms_[j].weight * terms_[j].standard(j == 0 ? confidence : signals[j - 1]);
  }
  return logistic(logOdds);
}

std::vector<double> SignalScore::weights() const {
  std::vector<double> all(terms_.size());
  for (std::size_t j = 0; j < all.size(); ++j) all[j] = terms_[j].weight;
  return all;
}

void SignalScore::state(Archive& archive) {
  constexpr std::array kColumns{&Term::gap,  &Term::center, &Term::scale,
                                &Term::mean, &Term::spread, &Term::weight};
  archive.within("intercept", intercept_, -kLargest, kLargest);
  std::vector<double> table;
  for (const Term& term : terms_) {
    for (const auto column : kColumns) table.push_back(term.*column);
  }
  archive.field("terms", table);
  if (!archive.reads()) return;
  terms_ = std::vector<Term>(table.size() / kColumns.size());
  archive.require(size() > 0 && table.size() % kColumns.size() == 0, "terms");
  requireFinite("terms", table);
  for (std::size_t at = 0; at < table.size(); ++at) {
    terms_[at / kColumns.size()].*kColumns[at % kColumns.size()] = table[at];
  }
  for (const Term& term : terms_) {
    archive.require(term.scale > 0 && term.spread > 1 / kLargest &&
                        std::abs(term.weight) + std::abs(term.mean) < kLargest,
                    "terms");
  }
}

}  // namespace coverset
