#include "coverset/base/random.h"
#include "coverset/llm/cascade.h"
#include "coverset/llm/passage_filter.h"
#include "coverset/llm/trajectory_gate.h"
#include "support.h"

namespace coverset {
namespace {

using namespace testing;
using Marks = std::vector<std::uint8_t>;
using Replies = std::vector<StageReply>;

// Half are easy, a quarter need the second stage, and a quarter are beyond both.
Replies twoStages(std::size_t questions) {
  Replies replies;
  for (std::size_t row = 0; row < questions; ++row) {
    const bool easy = row % 4 < 2;
    const bool solved = row % 4 < 3;
    replies.push_back({easy ? 0.9 : 0.4, 0, easy});
    replies.push_back({solved ? 0.9 : 0.3, easy ? 0 : 1, solved});
  }
  return replies;
}

Cascade calibrated(const Replies& replies, Doubles costs = {1, 10}) {
  return Cascade::calibrate({replies.data(), replies.size() / 2, 2},
                            {.costs = std::move(costs), .deferCost = 100});
}

TEST(Cascade, AsksOnlyWhatItNeeds) {
  using enum CascadeReason;
  const Cascade cascade = throughJson(calibrated(twoStages(400)));
  const auto step = [&](const Replies& replies) {
    const auto [reason, stage] = cascade.decide(replies);
    return std::pair(reason, static_cast<int>(stage));
  };
  EXPECT_EQ(step({}), std::pair(kNeedsStage, 0));
  EXPECT_EQ(step({{}, {0.9}}), std::pair(kNeedsStage, 0));
  EXPECT_EQ(step({{0.9}}), std::pair(kConfident, 0));
  EXPECT_EQ(step({{0.4}}), std::pair(kNeedsStage, 1));
  EXPECT_EQ(step({{0.4}, {0.9, 1}}), std::pair(kConfident, 1));
  EXPECT_EQ(step({{0.4}, {0.3, 1}}), std::pair(kLowConfidence, 1));
  EXPECT_EQ(cascade.summary().meanCost, 1 + 5 + 25);
  EXPECT_EQ(calibrated({}).decide({}).reason, kNotCertified);
  expectToOpenReleasedSaves<Cascade>();
}

TEST(Cascade, RarelyCertifiesModelsJustOverTheLimit) {
  Random random(0);
  int broken = 0;
  for (int trial = 0; trial < 400; ++trial) {
    Replies replies(400);
    for (StageReply& reply : replies) reply = {random.uniform(), 0, random.uniform() > 0.101};
    broken += calibrated(replies).summary().answerRate > 0 ? 1 : 0;
  }
  EXPECT_LE(broken, 30);
}

// 0.9^29 is below 0.05, and 0.9^28 is not. A quarter of the examples only plan.
TEST(Cascade, CertifiesByTheExactBinomialTest) {
  for (const std::size_t questions : {37, 38}) {
    Replies replies(2 * questions);
    for (std::size_t at = 0; at < replies.size(); ++at) replies[at] = {1, 0, true};
    EXPECT_EQ(calibrated(replies).summary().answerRate, questions == 38 ? 1 : 0);
  }
}

TEST(CascadeTally, CountsAsIfEveryExampleWereFollowedAgain) {
  constexpr std::size_t kRows = 300;
  constexpr std::size_t kStages = 4;
  Random random(1);
  Replies replies(kRows * kStages);
  Doubles risks(replies.size());
  for (std::size_t at = 0; at < replies.size(); ++at) {
    replies[at] = {random.below(9) == 0 ? kNoAnswer : 1, 0, random.below(3) > 0,
                   static_cast<double>(random.below(12))};
    risks[at] = random.below(10);
  }
  const StageReplies examples{replies.data(), kRows, kStages};
  std::vector<CascadeStage> stages(kStages);
  stages[1].skipped = true;
  stages[2].minSamples = 2;
  CascadeTally tally(stages, examples, risks.data());
  // Thresholds fall on tied risks, and move both ways.
  const Doubles places{-kInfinity, 0, 2, 2.5, 5, 9, kInfinity};
  for (int round = 0; round < 200; ++round) {
    std::vector<StageRule> routing(kStages);
    for (StageRule& rule : routing) rule = {places[random.below(7)], places[random.below(7)]};
    tally.adopt(routing.data());
    tally.write();
    Doubles asked(kStages);
    Doubles answered(kStages);
    std::size_t wrong = 0;
    for (std::size_t row = 0; row < kRows; ++row) {
      const auto [reason, last] = follow(stages, examples.row(row), &risks[row * kStages]);
      for (std::size_t stage = 0; stage <= last; ++stage) asked[stage] += stage == 1 ? 0 : 1;
      if (reason != CascadeReason::kConfident) continue;
      ++answered[last];
      wrong += examples.row(row)[last].correct ? 0 : 1;
    }
    ASSERT_EQ(tally.wrong(), wrong);
    ASSERT_EQ(tally.answers(), answered[0] + answered[2] + answered[3]);
    for (std::size_t stage = 0; stage < kStages; ++stage) {
      ASSERT_EQ(stages[stage].rule, routing[stage]);
      ASSERT_EQ(stages[stage].asked, asked[stage]);
      ASSERT_EQ(stages[stage].answered, answered[stage]);
    }
  }
}

TEST(Cascade, RefusesBadInput) {
  const auto of = [](const Replies& replies, const Doubles& costs) {
    return refusal([&] { return calibrated(replies, costs); });
  };
  EXPECT_EQ(of({{1}, {}}, {1, 2}), "confidence, row 0, column 1: must be a finite number, got nan");
  EXPECT_NE(of({{1}, {1}}, {1}), "");
  EXPECT_NE(of({{1}, {1}}, {1, -2}), "");
  EXPECT_NE(refusal([] { return calibrated({}).decide(Replies(3)); }), "");
}

TEST(TrajectoryGate, ActsStrictlyAboveTheThreshold) {
  const auto gate = throughJson(TrajectoryGate::calibrate(
      {upTo(9), Marks(9), Ints{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}}, {0.2}, {}, Doubles(9, 5)));
  EXPECT_TRUE(gate.actsAlone(8.5, {}, 5));
  EXPECT_FALSE(gate.actsAlone(8, {}, 5));
  EXPECT_FALSE(gate.actsAlone(8.5, {}, 4));
  EXPECT_FALSE(gate.actsAlone(8.5, {.alpha = 0.1}, 5));
  EXPECT_NE(refusal([&] { return gate.actsAlone(kInfinity); }), "");
  expectToOpenReleasedSaves<TrajectoryGate>();
}

TEST(PassageFilter, CalibratesEachKindOfQueryOnItsOwn) {
  // Gaps of 1, 2 and 3, and then three unanswerable queries whose best scores are 4, 5 and 6.
  const Doubles scores{9, 8, 9, 7, 9, 6, 4, 5, 6};
  const Ints starts{0, 2, 4, 6, 7, 8, 9};
  const Marks relevant{0, 1, 0, 1, 0, 1, 0, 0, 0};
  const auto filter = throughJson(PassageFilter::calibrate({scores, starts}, relevant, 0.5));
  EXPECT_EQ(filter.gap(), 2);
  EXPECT_EQ(filter.filter(Doubles{5, 9, 7}).kept, (Ints{1, 2}));
  EXPECT_FALSE(filter.filter(Doubles{5.5}).abstains);
  EXPECT_TRUE(filter.filter(Doubles{5}).abstains);
  EXPECT_TRUE(filter.filter({}).abstains);
  EXPECT_NE(refusal([&] { return PassageFilter::calibrate({scores, starts}, Marks(3)); }), "");
  EXPECT_NE(refusal([&] { return filter.filter(Doubles{kInfinity}); }), "");
  expectToOpenReleasedSaves<PassageFilter>();
}

}  // namespace
}  // namespace coverset
