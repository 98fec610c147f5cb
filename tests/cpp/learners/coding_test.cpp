#include <bit>
#include <cmath>

#include "coverset/base/packed.h"
#include "coverset/base/random.h"
#include "coverset/learners/bit_coder.h"
#include "coverset/learners/forest_budget.h"
#include "coverset/learners/outcome_bins.h"
#include "coverset/learners/rounding.h"
#include "support.h"

namespace coverset::testing {
namespace {

using Bytes = std::vector<std::uint8_t>;

template <class Model>
Bytes bytesOf(Model& model) {
  Bytes bytes;
  PackedArchive<std::uint8_t> archive(bytes);
  model.state(archive);
  return bytes;
}

template <class Model>
Model fromBytes(const Bytes& bytes) {
  Model model;
  PackedArchive<std::uint8_t> archive(bytes, kFormatVersion);
  model.state(archive);
  archive.finish();
  return model;
}

struct Message {
  std::vector<std::uint64_t> wholes = std::vector<std::uint64_t>(1000);
  Column numbers;

  void state(Archive& archive) {
    BitCoder coder(archive);
    BitCoder::Habits habits[3] = {};
    for (std::size_t i = 0; i < wholes.size(); ++i) {
      wholes[i] = i % 3 == 0   ? coder.count(wholes[i], habits[0])
                  : i % 3 == 1 ? coder.near(wholes[i], wholes[i - 1], habits[1])
                               : coder.below(wholes[i], 1 + i, habits[2]);
    }
    coder.numbers(numbers, 100);
    coder.finish();
  }
};

TEST(BitCoder, ReadsBackEveryWidthAndRefusesACutSave) {
  Random random(1);
  Message sent{.numbers = {-1e308, -0.1, -0.0, 0, 5e-324, 1, 1.5, kInfinity, -3}};
  for (std::size_t i = 0; i < sent.wholes.size(); ++i)
    sent.wholes[i] = i % 3 == 2 ? random.below(1 + i) : random.bits() >> (1 + random.below(63));
  Bytes bytes = bytesOf(sent);
  const auto got = fromBytes<Message>(bytes);
  EXPECT_EQ(got.wholes, sent.wholes);
  EXPECT_EQ(got.numbers, sent.numbers);
  EXPECT_TRUE(std::signbit(got.numbers[2]));
  bytes.pop_back();
  EXPECT_NE(refusal([&] { return fromBytes<Message>(bytes); }), "");
  Message zeros;
  EXPECT_LT(bytesOf(zeros).size(), 100U);
}

TEST(Rounding, GivesValuesToCheckByHand) {
  Doubles scores{0.1, -0.1, 0, 2047, 2049, kInfinity, -kInfinity};
  roundUp(scores);
  EXPECT_EQ(scores,
            (Doubles{1639.0 / 16384, -1638.0 / 16384, 0, 2047, 2050, kInfinity, -kInfinity}));
  EXPECT_EQ(plainNumberBetween(0.3, 0.72), 0.5);
  EXPECT_EQ(plainNumberBetween(1, std::nextafter(1.0, 2.0)), 1);
  EXPECT_EQ(plainNumberBetween(0, 5e-324), 0);
  EXPECT_EQ(plainNumberBetween(-1.7e308, 1.7e308), 0);
}

TEST(OutcomeBins, PoolRareValuesAndKeepCommonOnes) {
  EXPECT_EQ(OutcomeBins::fit(upTo(11)).values, (Column{3, 8.5}));
  const Doubles tied{-1, 0, 0, 0, 0, 0, 0, 3, 3, 3, 3, 3, 50};
  EXPECT_EQ(OutcomeBins::fit(tied).values, (Column{0, 3}));
}

// The second column follows the first closely, and the target is their difference.
struct Twins {
  Table x;
  Column y;

  Twins(std::size_t rows, std::uint64_t seed) : x(rows, 2), y(rows) {
    Random random(seed);
    for (std::size_t i = 0; i < rows; ++i) {
      x.at(i, 0) = random.uniform();
      y[i] = random.uniform();
      x.at(i, 1) = -5 * x.at(i, 0) + y[i] / 10;
    }
  }
};

TEST(Forest, SeesHowCorrelatedColumnsDiffer) {
  const Twins training(1000, 1);
  const Twins fresh(500, 2);
  Forest forest = Forest::fit(training.x, training.y, {.trees = 30, .leafSize = 2});
  // The target's own variance is 1 / 12.
  EXPECT_LT(meanSquare(difference(forest.means(fresh.x), fresh.y)), 0.002);
  EXPECT_EQ(fromBytes<Forest>(bytesOf(forest)).means(fresh.x), forest.means(fresh.x));
}

TEST(Forest, IsSavedExactlyWithAWildTargetOrWithoutItsOutcomes) {
  Twins data(500, 1);
  data.y[3] = 1e15;
  Forest forest =
      Forest::fit(data.x, data.y, {.target = ForestOptions::Target::kDistribution, .trees = 10});
  const Bytes whole = bytesOf(forest);
  EXPECT_EQ(fromBytes<Forest>(whole).predict(data.x).shares, forest.predict(data.x).shares);
  const Column means = forest.means(data.x);
  forest.dropOutcomes();
  EXPECT_LT(bytesOf(forest).size(), whole.size());
  EXPECT_EQ(fromBytes<Forest>(bytesOf(forest)).means(data.x), means);
}

TEST(ForestBudget, TakesTreesFromTheForestThatMattersLeast) {
  const Twins data(1000, 1);
  Forest first = Forest::fit(data.x, data.y, {.trees = 300});
  Forest second = Forest::fit(data.x, data.y, {.trees = 300, .seed = 1});
  const WeighedForest both[] = {{&first, 4}, {&second, 1}};
  keepTreesInBudget(both, 1000, {.trees = 300});
  EXPECT_EQ(second.trees(), 300U);
  keepTreesInBudget(both, 1000, {});
  EXPECT_NEAR(double(first.trees()) / double(second.trees()), 2, 0.2);
  EXPECT_NEAR(bytesOf(first).size() + bytesOf(second).size(), 210'000, 15'000);
}

}  // namespace
}  // namespace coverset::testing
