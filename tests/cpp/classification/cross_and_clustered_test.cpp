#include "coverset/base/random.h"
#include "coverset/classification/class_clusters.h"
#include "coverset/classification/clustered_classifier.h"
#include "coverset/classification/cross_classifier.h"
#include "support.h"

namespace coverset::testing {
namespace {

ClassRows rowsOf(const Doubles& values, std::size_t columns) {
  return ClassRows::probabilities(
      Matrix<const double>{values.data(), values.size() / columns, columns});
}

Ints membersOf(const LabelSets& sets) { return {sets.at(0).begin(), sets.at(0).end()}; }

TEST(CrossClassifier, CountsEachRowAgainstTheModelThatOmittedIt) {
  const Doubles outOfFold{0.9, 0.8, 0.7, 0.6};
  const auto model = throughJson(
      CrossClassifier::calibrate(rowsOf(outOfFold, 1), Ints(4, 1), Ints{0, 0, 1, 1}, 0.4));
  const Doubles first{0.85};
  const Doubles second{0.35};
  const std::array ofFolds{rowsOf(first, 1), rowsOf(second, 1)};
  Doubles p(2);
  model.pValues(ofFolds, {}, {p.data(), 1, 2});
  EXPECT_EQ(p, (Doubles{0.4, 0.4}));
  EXPECT_EQ(membersOf(model.predict(ofFolds)), Ints{});
  EXPECT_EQ(membersOf(model.predict(ofFolds, {.alpha = 0.39})), (Ints{1, 0}));
  EXPECT_NE(refusal([&] { return model.predict(std::span(ofFolds).first(1)); }), "");
}

TEST(CrossClassifier, ScoresAnUnlearntClassAsNew) {
  const Doubles outOfFold{0.5, 0, 0.5, 0};
  const auto model = CrossClassifier::calibrate(rowsOf(outOfFold, 2), Ints{2, 2}, Ints{0, 0}, 0.4,
                                                {.other = true});
  const Doubles fresh{0.25, 0};
  Doubles p(3);
  Doubles sums(3);
  model.addFold(0, rowsOf(fresh, 2), {}, Ints{1}, {{p.data(), 1, 3}, {sums.data(), 1, 3}});
  EXPECT_EQ(p, (Doubles{1.0 / 3, 1, 1}));
}

TEST(CrossClassifier, RefusesWeights) {
  const Doubles values{0.9, 0.8};
  EXPECT_NE(refusal([&] {
              return CrossClassifier::calibrate(rowsOf(values, 1), Ints(2), {}, 0.1, {},
                                                {.weights = values});
            }),
            "");
}

TEST(ClassClusters, OrdersByDifficultyAndKeepsEnoughRowsInEach) {
  const Doubles scores{7, 8, 9, 1, 2, 3, 4, 5, 6};
  const Ints labels{0, 0, 0, 1, 1, 1, 2, 2, 2};
  EXPECT_EQ(clusterClasses(scores, {labels, 4}, 0.1, {5, 3}), (Ints{2, 0, 1, 2}));
  EXPECT_EQ(clusterClasses(scores, {labels, 4}, 0.1, {5, 4}), Ints(4));
  EXPECT_EQ(clusterClasses(Doubles(9), {labels, 4}, 0.1, {5, 1}), Ints(4));
}

TEST(ClusteredClassifier, GivesHardClassesALooserThreshold) {
  Random random(1);
  Doubles values;
  Ints y;
  for (std::int32_t row = 0; row < 800; ++row) {
    y.push_back(row % 4);
    const double own = (row % 2 == 1 ? 0.1 : 0.7) + 0.1 * random.uniform();
    for (std::int32_t k = 0; k < 4; ++k) values.push_back(k == y.back() ? own : (1 - own) / 3);
  }
  const auto model = throughJson(
      ClusteredClassifier::calibrate(rowsOf(values, 4), y, {}, {}, {}, {.mostClusters = 2}));
  EXPECT_TRUE(std::ranges::equal(model.classClusters(), Ints{0, 1, 0, 1}));
  EXPECT_NEAR(model.threshold({}, 0), 0.29, 0.005);
  EXPECT_NEAR(model.threshold({}, 1), 0.89, 0.005);
  const Doubles fresh{0.5, 0.2, 0.25, 0.05};
  EXPECT_EQ(membersOf(model.predict(rowsOf(fresh, 4))), Ints{1});
}

}  // namespace
}  // namespace coverset::testing
