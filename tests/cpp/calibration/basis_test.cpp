#include "coverset/base/random.h"
#include "coverset/sets/score_conformal.h"
#include "support.h"

namespace coverset::testing {
namespace {

Matrix<const double> rowsOf(const Doubles& values, std::size_t columns) {
  return {values.data(), values.size() / columns, columns};
}

double thresholdAt(const Calibrated& method, const Doubles& row, std::optional<double> alpha = {}) {
  return method.threshold({.alpha = alpha, .basis = rowsOf(row, row.size())});
}

double numberOf(const nlohmann::json& value) {
  return value.is_string() ? std::stod(value.get<std::string>()) : value.get<double>();
}

TEST(Basis, AConstantGivesTheSplitThreshold) {
  const Doubles ones(99, 1);
  const auto method = ScoreConformal::calibrate(upTo(99), {}, {.basis = rowsOf(ones, 1)});
  EXPECT_EQ(thresholdAt(method, {1}), 90);
  EXPECT_EQ(thresholdAt(method, {1}, 0.01), 99);
  EXPECT_EQ(thresholdAt(method, {1}, 0.009), kInfinity);
  EXPECT_EQ(thresholdAt(method, {2}), kInfinity);
}

TEST(Basis, AgreesWithHighsBeforeAndAfterASave) {
  std::ifstream file(COVERSET_FIXTURES "/basis.json");
  const nlohmann::json fixtures = nlohmann::json::parse(file);
  ASSERT_FALSE(fixtures["highs"].empty());
  for (const nlohmann::json& entry : fixtures["highs"]) {
    const auto rows = entry["basis"].get<std::vector<Doubles>>();
    const auto weights = entry["weights"].is_null() ? Doubles() : entry["weights"].get<Doubles>();
    const auto weightsOf = [&](std::size_t first, std::size_t count) {
      return weights.empty() ? Values() : Values(weights).subspan(first, count);
    };
    Doubles scores;
    Doubles basis;
    for (const nlohmann::json& score : entry["scores"]) {
      basis.insert(basis.end(), rows[scores.size()].begin(), rows[scores.size()].end());
      scores.push_back(numberOf(score));
    }
    const std::size_t columns = rows[0].size();
    const auto method = ScoreConformal::calibrate(
        scores, {entry["alpha"].get<double>()},
        {.weights = weightsOf(0, scores.size()), .basis = rowsOf(basis, columns)});
    const auto restored = throughJson(method);
    for (std::size_t row = scores.size(); row < rows.size(); ++row) {
      const Query query{.weights = weightsOf(row, 1), .basis = rowsOf(rows[row], columns)};
      const double found = method.threshold(query);
      const double wanted = numberOf(entry["thresholds"][row - scores.size()]);
      EXPECT_TRUE(found == wanted || std::abs(found - wanted) < 1e-7) << entry["name"] << found;
      EXPECT_EQ(restored.threshold(query), found);
    }
  }
}

// Holding out each row in turn gives the coverage with no sampling error.
TEST(Basis, CoversEachOverlappingGroup) {
  constexpr std::size_t kRows = 100;
  constexpr std::size_t kColumns = 3;
  Random random(1);
  Doubles basis(kRows * kColumns);
  for (double& value : basis) value = random.below(2);
  Doubles scores(kRows);
  for (std::size_t row = 0; row < kRows; ++row) {
    scores[row] = random.uniform() * (1 + 5 * basis[row * kColumns]);
  }
  std::array<double, kColumns> members{};
  std::array<double, kColumns> missed{};
  for (std::size_t held = 0; held < kRows; ++held) {
    Doubles others = basis;
    Doubles otherScores = scores;
    const auto first = others.begin() + static_cast<std::ptrdiff_t>(held * kColumns);
    const Doubles own(first, first + kColumns);
    others.erase(first, first + kColumns);
    otherScores.erase(otherScores.begin() + static_cast<std::ptrdiff_t>(held));
    const auto method =
        ScoreConformal::calibrate(otherScores, {0.2}, {.basis = rowsOf(others, kColumns)});
    for (std::size_t k = 0; k < kColumns; ++k) {
      members[k] += own[k];
      if (scores[held] > thresholdAt(method, own)) missed[k] += own[k];
    }
  }
  for (std::size_t k = 0; k < kColumns; ++k) {
    EXPECT_LE(missed[k], 0.2 * members[k]);
    EXPECT_GE(missed[k], 0.2 * members[k] - (kColumns + 1));
  }
}

TEST(Basis, RefusesWhatDoesNotFit) {
  const Doubles scores = upTo(3);
  const Doubles bad{0, kInfinity, 1};
  const auto calibrate = [&](const Doubles& basis, Level level = {}) {
    return ScoreConformal::calibrate(scores, level, {.basis = rowsOf(basis, 1)});
  };
  EXPECT_TRUE(refusal([&] { return calibrate(bad); }).starts_with("basis, row 1, column 0"));
  EXPECT_TRUE(refusal([&] { return calibrate(upTo(2)); }).starts_with("basis"));
  EXPECT_TRUE(refusal([&] { return calibrate(scores, {0.1, 0.1}); }).starts_with("delta"));
  const auto method = calibrate(scores);
  EXPECT_TRUE(refusal([&] { return method.threshold(); }).starts_with("basis"));
  EXPECT_TRUE(
      refusal([&] { return thresholdAt(method, {1, 2}); }).starts_with("each row of basis"));
}

}  // namespace
}  // namespace coverset::testing
