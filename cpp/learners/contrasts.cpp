#include "coverset/learners/contrasts.h"

#include <cmath>

#include "coverset/learners/linear_algebra.h"

namespace coverset {
namespace {

constexpr std::size_t kMostRows = 1024;
constexpr std::size_t kColumnsCompared = 64;
constexpr std::size_t kMostContrasts = 8;
constexpr double kLeastCorrelation = 0.8;
// Past this, two columns differ only by rounding.
constexpr double kMostCorrelation = 1 - 1e-6;

}  // namespace

std::vector<Contrast> findContrasts(const Table& features, Indices columns) {
  const std::size_t count = std::min(columns.size(), kColumnsCompared);
  std::vector<Contrast> contrasts;
  if (count < 2) return contrasts;
  Table chosen = features.slice(0, kMostRows).transposed().select(columns.first(count));
  centerRows(chosen);
  double weakest = kMostCorrelation;
  const Table products = gram(chosen);
  while (contrasts.size() < std::min(count / 2, kMostContrasts)) {
    Contrast next;
    double best = kLeastCorrelation;
    for (std::size_t i = 1; i < count; ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const double ratio = std::sqrt(products.at(i, i) / products.at(j, j));
        const double correlation = std::abs(products.at(i, j)) / products.at(j, j) / ratio;
        if (!(correlation > best && correlation < weakest)) continue;
        best = correlation;
        next = {std::uint32_t(columns[i]), std::uint32_t(columns[j]),
                std::copysign(ratio, products.at(i, j))};
      }
    }
    if (next.slope == 0) break;
    contrasts.push_back(next);
    weakest = best;
  }
  return contrasts;
}

}  // namespace coverset
