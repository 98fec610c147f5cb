#pragma once

#include <cstdint>
#include <vector>

#include "coverset/learners/contrasts.h"

namespace coverset {

// Fewer than `bins` increasing cut points, each about midway between two neighbouring values. Few
// distinct values get a bin each. Otherwise bins hold equal shares of the rows, but are split
// further in sparse tails, where one share would span most of the range.
std::vector<double> cutPoints(std::vector<double> values, std::size_t bins);

// Features at one byte each, with rows padded to whole vectors.
struct BinnedTable {
  std::size_t rows = 0;
  std::size_t stride = 0;
  std::vector<std::uint8_t> bins;
};

// The cut points of every column, and then of every contrast.
struct FeatureBins {
  static constexpr std::size_t kMostCuts = 255;

  std::vector<std::vector<double>> cuts;
  std::vector<Contrast> contrasts;

  static FeatureBins fit(const Table& features);
  std::size_t columns() const { return cuts.size() - contrasts.size(); }
  BinnedTable apply(const Table& features) const;

 private:
  [[gnu::always_inline]] double valueOf(Values row, std::size_t feature) const {
    return feature < row.size() ? row[feature] : contrasts[feature - row.size()].of(row);
  }
};

}  // namespace coverset
