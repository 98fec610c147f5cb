// Each kernel against a plain loop, at lengths around the lane count and at misaligned starts.
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <set>
#include <vector>

#include "coverset/base/simd/exp.h"
#include "coverset/base/simd/mass.h"
#include "coverset/base/simd/members.h"
#include "coverset/base/simd/rounding.h"
#include "coverset/base/simd/row_sums.h"

namespace coverset::simd {
namespace {

template <class T>
struct Kernels : testing::Test {
  // Each row ends where its allocation does, so that the sanitizer sees any read past it.
  template <class Check>
  static void forEachRow(Check check) {
    Random random(2);
    for (std::size_t size = 1; size <= 70; ++size) {
      for (std::size_t start = 0; start < 4; ++start) {
        std::vector<T> values(start + size);
        for (T& value : values) value = random.below(20) / (20.0 * size);
        check(std::span<T>(values).subspan(start));
      }
    }
  }
};

using Precisions = testing::Types<float, double>;
TYPED_TEST_SUITE(Kernels, Precisions);

TYPED_TEST(Kernels, Scans) {
  using T = TypeParam;
  this->forEachRow([](std::span<T> row) {
    ASSERT_EQ(largest<T>(row), std::ranges::max(row));
    std::vector<T> sorted(row.begin(), row.end());
    sorted.push_back(0);
    std::ranges::sort(sorted, std::greater{});
    ASSERT_EQ(topTwo<T>(row).max, sorted[0]);
    ASSERT_EQ(topTwo<T>(row).min, sorted[1]);
    ASSERT_NEAR(sum<T>(row), std::accumulate(row.begin(), row.end(), 0.0), 1e-6);
    ASSERT_EQ(firstOutside<T>(row, 0, 1), row.size());
    for (std::size_t i = row.size(); i-- > 0;) {
      row[i] = i % 2 == 0 ? NAN : 2;
      ASSERT_EQ(firstOutside<T>(row, 0, 1), i);
      if constexpr (sizeof(T) == 8) {
        ASSERT_EQ(allFinite(row), i == row.size() - 1 && i % 2 == 1);
      }
    }
  });
}

TYPED_TEST(Kernels, MassesAreExactInAnyOrder) {
  using T = TypeParam;
  this->forEachRow([](std::span<const T> row) {
    const auto head = row.first(std::min(row.size(), kShortRow));
    std::size_t steps = 0;
    descend(head, {}, [&](T p, Above walked) {
      EXPECT_EQ(walked.mass, above(head, p).mass);
      EXPECT_EQ(walked.count, above(head, p).count);
      return ++steps > 0;
    });
    ASSERT_EQ(steps, std::set<T>(head.begin(), head.end()).size());
    std::vector<T> larger(row.size() + kLanes<T>);
    std::vector<T> smaller(larger.size());
    for (std::size_t i = 0; i < row.size(); ++i) {
      double mass = 0;
      std::vector<T> expected;
      for (const T p : row) {
        if (p <= row[i]) continue;
        mass += toMass(p);
        expected.push_back(p);
      }
      ASSERT_EQ(above(row, row[i]).mass, mass);
      ASSERT_EQ(above(row, row[i]).count, expected.size());
      const Partition<T> sides = partition(row, row[i], larger.data(), smaller.data());
      ASSERT_EQ(sides.largerMass, mass);
      ASSERT_TRUE(std::ranges::equal(sides.larger, expected));
      ASSERT_EQ(sides.smaller.size(),
                row.size() - expected.size() - std::ranges::count(row, row[i]));
    }
  });
}

TYPED_TEST(Kernels, MembersPackAcrossRows) {
  using T = TypeParam;
  this->forEachRow([](std::span<const T> row) {
    std::vector<std::uint8_t> bits((3 * row.size() + 7) / 8);
    std::vector<T> keys(3 * row.size() + kSpareKeys);
    MemberWriter<T> members(bits, keys);
    members.keepAtLeast(row, row[0]);
    members.keepAtLeast(row, std::vector<T>(row.size() + kSpareKeys, row[0]).data());
    members.keepAtLeast(row, row[0]);
    const std::size_t count = members.finish();
    std::size_t seen = 0;
    for (std::size_t i = 0; i < 3 * row.size(); ++i) {
      const T key = row[i % row.size()];
      ASSERT_EQ((bits[i / 8] >> (i % 8)) & 1, key >= row[0]);
      if (key < row[0]) continue;
      ASSERT_EQ(keys[seen++], key);
    }
    ASSERT_EQ(count, seen);
  });
}

TYPED_TEST(Kernels, RowSumsMissNoBadValue) {
  using T = TypeParam;
  for (std::size_t columns = 1; columns <= 11; ++columns) {
    for (std::size_t rows = 8; rows <= 13; ++rows) {
      std::vector<T> values(rows * columns, T{0.7} / columns);
      ASSERT_TRUE(rowsAreProbabilities<T>(values, columns, 0.75));
      for (T& value : values) {
        const T good = value;
        for (const T bad : {T{NAN}, T{-1e-30}, good + T{0.1}}) {
          value = bad;
          ASSERT_FALSE(rowsAreProbabilities<T>(values, columns, 0.75));
        }
        value = good;
      }
    }
  }
}

TYPED_TEST(Kernels, ExpIsWithinItsStatedError) {
  using T = TypeParam;
  constexpr bool kSingle = sizeof(T) == 4;
  for (int step = 0; step <= 100000; ++step) {
    const T x = step * (kSingle ? -87e-5 : -708e-5);
    if (x < (kSingle ? -87 : -708)) continue;
    ASSERT_NEAR(expNegative(splat(x))[0] / std::exp(double{x}), 1, kSingle ? 3e-7 : 5e-16) << x;
  }
  EXPECT_EQ(expNegative(splat(-std::numeric_limits<T>::infinity()))[0], 0);
}

TYPED_TEST(Kernels, ExponentiatesRowsOfAnyLengthInPlace) {
  using T = TypeParam;
  EXPECT_EQ(expNegative(splat(std::numeric_limits<T>::quiet_NaN()))[0], 0);
  Random random(5);
  for (std::size_t size = 1; size < 300; ++size) {
    std::vector<T> logits(size);
    for (T& logit : logits) logit = 3 - 20 * random.uniform();
    std::vector<T> weights = logits;
    const T total = exponentiate<T>(weights, 3, weights);
    for (std::size_t k = 0; k < size; ++k) {
      ASSERT_EQ(weights[k], expNegative(splat(logits[k] - 3))[0]);
    }
    ASSERT_NEAR(total / std::accumulate(weights.begin(), weights.end(), 0.0), 1, 1e-6);
  }
}

TYPED_TEST(Kernels, MembersOfAnyDensityStayWithinTheSpareKeys) {
  using T = TypeParam;
  for (std::size_t wanted = 0; wanted <= 128; ++wanted) {
    std::vector<T> scores(128);
    for (std::size_t k = 0; k < 128; ++k) scores[k] = k * 37 % 128;
    std::vector<std::uint8_t> bits(16);
    std::vector<T> keys(wanted + kSpareKeys);
    MemberWriter<T> members(bits, keys);
    members.keepAtMost(scores, static_cast<T>(wanted) - 1);
    keys.resize(members.finish());
    std::erase_if(scores, [&](T score) { return score >= wanted; });
    for (T& score : scores) score = -score;
    ASSERT_EQ(keys, scores);
  }
}

TEST(Hash, IsAlikeInBothPrecisionsAndUniform) {
  Random random(3);
  std::array<int, 10> counts{};
  for (int i = 0; i < 20000; ++i) {
    std::vector<double> row(2 + i % 9);
    for (double& value : row) value = random.uniform();
    const std::vector<float> single(row.begin(), row.end());
    ASSERT_EQ(hashRow<double>(row, 7), hashRow<float>(single, 7));
    ASSERT_NE(hashRow<double>(row, 7), hashRow<double>(row, 8));
    ++counts[static_cast<int>(10 * uniformFromBits(hashRow<double>(row, 7)))];
  }
  for (const int count : counts) EXPECT_NEAR(count, 2000, 170);
}

TEST(Rounding, UndoingTheOperationNeverFallsShort) {
  Random random(4);
  const auto any = [&] { return (random.uniform() - 0.5) * std::exp(60 * random.uniform() - 30); };
  for (int i = 0; i < 200000; ++i) {
    const double a = any();
    const double b = any();
    const double difference = subtractUp(splat(a), splat(b))[0];
    ASSERT_GE(b + difference, a);
    ASSERT_LE(difference, std::nextafter(a - b, INFINITY));
    ASSERT_EQ(distanceUp(splat(a), splat(b))[0],
              subtractUp(splat(std::max(a, b)), splat(std::min(a, b)))[0]);
    ASSERT_GE(divideUp(splat(a), splat(std::abs(b)))[0] * std::abs(b), a);
  }
  EXPECT_EQ(subtractUp(splat(7.0), splat(3.0))[0], 4);
  EXPECT_EQ(subtractUp(splat(-1e308), splat(1e308))[0], std::numeric_limits<double>::lowest());
}

}  // namespace
}  // namespace coverset::simd
