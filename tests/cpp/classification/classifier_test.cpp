#include "coverset/classification/classifier.h"

#include <cmath>

#include "support.h"

namespace coverset {
namespace {

using namespace testing;

template <class T = double>
ClassRows probabilitiesOf(const std::vector<T>& values, std::size_t columns = 3) {
  return ClassRows::probabilities(Matrix<const T>{values.data(), values.size() / columns, columns});
}

ClassRows logitsOf(const Doubles& values, std::size_t columns = 3) {
  return ClassRows::logits(Matrix<const double>{values.data(), values.size() / columns, columns});
}

template <class T = double>
std::vector<T> repeated(const std::vector<T>& row, int times) {
  std::vector<T> rows;
  for (int i = 0; i < times; ++i) rows.insert(rows.end(), row.begin(), row.end());
  return rows;
}

Ints setOf(const ConformalClassifier& method, const ClassRows& row) {
  const LabelSets sets = method.predict(row);
  return {sets.at(0).begin(), sets.at(0).end()};
}

TEST(ConformalClassifier, GivesEachScoreByItsFormula) {
  using enum ClassMethod;
  const Doubles row{0.125, 0.625, 0.25};
  // Of the last class, which has rank 2, with a penalty of 0.5 and 1 free rank.
  const std::vector<std::pair<ClassMethod, double>> expected{
      {kLac, 0.75}, {kAps, 0.875}, {kRaps, 1.375}, {kSaps, 1.125}, {kTopK, 2}, {kMargin, 0.375}};
  for (const auto& [kind, score] : expected) {
    SCOPED_TRACE(namesOf(kind)[static_cast<int>(kind)]);
    const auto method =
        ConformalClassifier::calibrate(probabilitiesOf(repeated(row, 9)), Ints(9, 2), {},
                                       {.score = {.method = kind, .penalty = 0.5, .freeRanks = 1}});
    EXPECT_NEAR(method.threshold(), score, 1e-6);
    EXPECT_EQ(setOf(method, probabilitiesOf(row)), (Ints{1, 2}));
    EXPECT_EQ(setOf(throughJson(method), probabilitiesOf(row)), (Ints{1, 2}));
  }
}

TEST(ConformalClassifier, TakesLogitsAsTheirSoftmax) {
  const auto method = ConformalClassifier::calibrate(
      logitsOf(repeated({5, 5 + std::log(2), 5 + std::log(5)}, 9)), Ints(9, 1));
  EXPECT_NEAR(method.threshold(), 0.75, 1e-9);
  EXPECT_EQ(setOf(method, logitsOf({0, -kInfinity, 1})), (Ints{2, 0}));
  EXPECT_EQ(setOf(method, probabilitiesOf({0.25, 0.24, 0.51})), (Ints{2, 0}));
}

TEST(ConformalClassifier, KeepsATieAcrossPrecisions) {
  const std::vector<float> narrow{0.7F, 0.2F, 0.1F};
  const Doubles wide{0.7, 0.2, 0.1};
  const auto ofWide = ConformalClassifier::calibrate(probabilitiesOf(repeated(wide, 9)), Ints(9));
  EXPECT_EQ(setOf(ofWide, probabilitiesOf(narrow)), Ints{0});
  const auto ofNarrow =
      ConformalClassifier::calibrate(probabilitiesOf(repeated(narrow, 9)), Ints(9));
  EXPECT_EQ(setOf(ofNarrow, probabilitiesOf(narrow)), Ints{0});
  EXPECT_EQ(setOf(throughJson(ofNarrow), probabilitiesOf(wide)), Ints{0});
}

TEST(ConformalClassifier, ReadsOneColumnAsTheSecondOfTwoClasses) {
  const Doubles rows(9, 0.75);
  const auto method = ConformalClassifier::calibrate(probabilitiesOf(rows, 1), Ints(9, 1));
  EXPECT_EQ(method.classCount(), 2U);
  EXPECT_EQ(setOf(method, probabilitiesOf({0.2}, 1)), Ints{0});
  EXPECT_EQ(setOf(method, logitsOf({3}, 1)), Ints{1});
  EXPECT_EQ(setOf(method, probabilitiesOf({0.4, 0.6}, 2)), Ints{});
  const auto nonEmpty =
      ConformalClassifier::calibrate(probabilitiesOf(rows, 1), Ints(9, 1), {}, {.nonEmpty = true});
  EXPECT_EQ(setOf(nonEmpty, probabilitiesOf({0.6}, 1)), Ints{1});
}

TEST(ConformalClassifier, GivesOtherLabelsWhatARowLacks) {
  const auto method = ConformalClassifier::calibrate(probabilitiesOf(repeated({0.5, 0.25}, 9), 2),
                                                     Ints(9, 2), {}, {.other = true});
  EXPECT_EQ(method.classCount(), 3U);
  EXPECT_NEAR(method.threshold(), 0.75, 1e-6);
  EXPECT_EQ(setOf(method, probabilitiesOf({0.1, 0.3}, 2)), (Ints{2, 1}));
}

TEST(ConformalClassifier, CalibratesEachClassOnItsOwn) {
  Ints y(9, 0);
  y.resize(18, 1);
  const auto method = ConformalClassifier::calibrate(
      probabilitiesOf(repeated({0.75, 0.125, 0.125}, 18)), y, {}, {.byClass = true});
  EXPECT_EQ(method.threshold({}, 0), 0.25);
  EXPECT_EQ(method.threshold({}, 1), 0.875);
  // A class without rows is in every set.
  EXPECT_EQ(setOf(method, probabilitiesOf({0.7, 0.3, 0})), (Ints{1, 2}));
}

TEST(ConformalClassifier, CountsTheScoresAtLeastAsBadForAPValue) {
  const auto method =
      ConformalClassifier::calibrate(probabilitiesOf({0.25, 0.5, 0.75}, 1), Ints(3, 1));
  Doubles pValues(4);
  method.pValues(probabilitiesOf({0.5, 0.875}, 1), {}, {pValues.data(), 2, 2});
  EXPECT_EQ(pValues, (Doubles{0.75, 0.75, 0.25, 1}));
}

TEST(ConformalClassifier, RefusesBadInput) {
  const auto of = [](const Doubles& row, const Ints& y) {
    return refusal([&] { return ConformalClassifier::calibrate(probabilitiesOf(row), y); });
  };
  EXPECT_EQ(of({0.5, 0.5, 0}, {2}), "");
  EXPECT_NE(of({0.5, 0.5, 0}, {3}), "");
  EXPECT_NE(of({0.5, 0.5, 0}, {0, 0}), "");
  EXPECT_NE(of({0.9, 0.9, 0}, {0}), "");
  EXPECT_NE(of({0.5, std::nan(""), 0}, {0}), "");
  const auto method = ConformalClassifier::calibrate(probabilitiesOf({0.5, 0.5, 0}), Ints{0});
  EXPECT_NE(refusal([&] { return method.predict(probabilitiesOf({0.5, 0.5}, 2)); }), "");
}

TEST(ConformalClassifier, OpensReleasedSaves) { expectToOpenReleasedSaves<ConformalClassifier>(); }

}  // namespace
}  // namespace coverset
