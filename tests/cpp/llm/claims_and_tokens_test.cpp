#include <cmath>

#include "coverset/llm/claim_filter.h"
#include "coverset/llm/token_sets.h"
#include "support.h"

namespace coverset {
namespace {

using namespace testing;
using Marks = std::vector<std::uint8_t>;

TEST(Claims, ScoresTheMostConfidentFalseClaim) {
  const Array<double> scores =
      ClaimFilter::score({Doubles{5, 3, 4, 9}, Marks{1, 0, 0, 1}, Ints{0, 3, 3, 4}});
  EXPECT_EQ(Doubles(scores.begin(), scores.end()), (Doubles{4, -kInfinity, -kInfinity}));
}

TEST(ClaimFilter, KeepsTheClaimsStrictlyAboveTheThreshold) {
  const auto filter =
      ClaimFilter::calibrate({upTo(9), Marks(9), Ints{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}}, {0.2});
  EXPECT_EQ(filter.threshold(), 8);
  const Doubles claims{8.5, 8, -1, 20};
  EXPECT_EQ(filter.filter(claims), (Ints{0, 3}));
  EXPECT_EQ(filter.filter(claims, {.alpha = 0.1}), Ints{3});
  EXPECT_EQ(filter.filter(claims, {.alpha = 0.01}), Ints{});
  EXPECT_EQ(throughJson(filter).filter(claims), (Ints{0, 3}));
  expectToOpenReleasedSaves<ClaimFilter>();
}

TEST(ClaimFilter, RefusesBadInput) {
  const auto of = [](const Doubles& confidences, const Marks& correct, const Ints& starts) {
    return refusal([&] { return ClaimFilter::calibrate({confidences, correct, starts}); });
  };
  EXPECT_EQ(of({1, kInfinity}, {0, 0}, {0, 2}),
            "confidences, row 1: must be a finite number, got inf");
  EXPECT_NE(of({1, 2}, {0}, {0, 2}), "");
  EXPECT_NE(of({1, 2}, {0, 0}, {0, 3}), "");
  EXPECT_NE(refusal([] { return ClaimFilter().filter(Doubles{std::nan("")}); }), "");
}

ClassRows logitsOf(const Doubles& values, std::size_t columns = 3) {
  return ClassRows::logits(Matrix<const double>{values.data(), values.size() / columns, columns});
}

Ints setOf(const TokenSets& sets, const Doubles& logits) {
  const LabelSets found = sets.predict(logitsOf(logits));
  return {found.at(0).begin(), found.at(0).end()};
}

// Nine steps whose true token has probability 0.4.
TokenSets nineSteps(TokenOptions options = {}) {
  Doubles logits;
  for (int step = 0; step < 9; ++step) logits.insert(logits.end(), {0, std::log(2), std::log(2)});
  return TokenSets::calibrate(logitsOf(logits), Ints(9, 1), {}, options);
}

TEST(TokenSets, KeepsTheTokensAsLikelyAsTheTrueOnesWere) {
  const TokenSets sets = nineSteps();
  EXPECT_NEAR(sets.threshold(), 0.6, 1e-6);
  EXPECT_EQ(setOf(sets, {1, -9, 1.1}), (Ints{2, 0}));
  EXPECT_EQ(setOf(sets, {0, 0.1, 0}), Ints{});
  EXPECT_EQ(setOf(throughJson(nineSteps({.nonEmpty = true})), {0, 0.1, 0}), Ints{1});
  expectToOpenReleasedSaves<TokenSets>();
}

TEST(TokenSets, CalibratesAStepAtATime) {
  Doubles scores(9);
  for (double& score : scores) {
    TokenSets::score(logitsOf({0, std::log(2), std::log(2)}), Ints{1}, {&score, 1});
  }
  EXPECT_EQ(toJson(TokenSets::ofScores(scores, 3)), toJson(nineSteps()));
}

TEST(TokenSets, RefusesBadInput) {
  EXPECT_NE(refusal([] { return TokenSets::calibrate(logitsOf({0, 0, 0}), Ints{3}); }), "");
  EXPECT_NE(refusal([] { return TokenSets::calibrate(logitsOf({0, 0, 0}), Ints{0, 0}); }), "");
  EXPECT_NE(refusal([] { return TokenSets::ofScores(Doubles{0.5}, 3); }), "");
  EXPECT_NE(refusal([] { return setOf(nineSteps(), {0, std::nan(""), 0}); }), "");
  EXPECT_NE(refusal([] { return nineSteps().predict(logitsOf({0, 0}, 2)); }), "");
}

}  // namespace
}  // namespace coverset
