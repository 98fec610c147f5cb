#include "coverset/base/packed.h"
#include "coverset/sets/score_conformal.h"
#include "support.h"

namespace coverset::testing {
namespace {

using nlohmann::json;

struct Everything : Saveable {
  static constexpr const char* kKind = "Everything";

  Doubles numbers;
  std::vector<Range> ranges;
  std::vector<std::uint8_t> bytes;
  std::optional<Labels> labels;
  std::uint64_t seed = 0;
  std::uint32_t inPart = 0;

  void state(Archive& archive) override {
    archive.field("numbers", numbers);
    archive.field("ranges", ranges);
    archive.field("bytes", bytes);
    archive.field("labels", labels);
    archive.field("seed", seed);
    packed<std::uint8_t>(archive, "part", [&](Archive& part) { inPart = part.small(inPart, 999); });
  }
};

Everything specimen() {
  Everything made;
  made.numbers = {1, -kInfinity};
  made.ranges = {{-0.0, 1e21}, {1e-7, 1e-6}, {-kInfinity, 1e20}, {-1.5e300, 123456.789}};
  made.bytes = {0, 255, 254, 1};
  made.labels = Labels::named({"é😀", -7, true, std::int64_t{1} << 60});
  made.seed = static_cast<std::uint64_t>(-3);
  made.inPart = 300;
  return made;
}

std::string codeOf(const json& save) {
  try {
    restore<Everything>(save.dump());
  } catch (const InputError& error) {
    return error.code;
  }
  return "";
}

TEST(Saves, SpellEveryValueAsJavaScriptDoes) {
  const json save = json::parse(toJson(specimen()));
  // The arrays are from Node's Buffer, and the checksum is from the npm package's code.
  EXPECT_EQ(save["state"]["numbers"]["data"], "AAAAAAAA8D8AAAAAAADw/w==");
  EXPECT_EQ(save["state"]["bytes"]["data"], "AP/+AQ==");
  EXPECT_EQ(save["state"]["part"]["data"], "rAI=");
  EXPECT_EQ(save["state"]["seed"], -3);
  EXPECT_EQ(save["state"]["labels"][3], "1152921504606846976");
  EXPECT_EQ(save["checksum"], 13900687U);
  EXPECT_EQ(toJson(throughJson(specimen())), toJson(specimen()));
}

TEST(Saves, RefuseASeedThatJavaScriptWouldRound) {
  Everything made;
  made.seed = std::uint64_t{1} << 53;
  EXPECT_EQ(refusal([&] { return toJson(made); }),
            "seed: is out of range, got 9.00719925474099e+15");
}

TEST(Saves, AreRefusedWhenChanged) {
  const json save = json::parse(toJson(specimen()));
  const auto with = [&](const char* path, const json& value) {
    json changed = save;
    changed[json::json_pointer(path)] = value;
    return codeOf(changed);
  };
  EXPECT_EQ(codeOf(save), "");
  EXPECT_EQ(with("/version", 99), "unsupported-version");
  EXPECT_EQ(with("/kind", "CQR"), "corrupt-save");
  EXPECT_EQ(with("/state/seed", 4), "corrupt-save");
  EXPECT_EQ(with("/state", nullptr), "corrupt-save");
  EXPECT_EQ(with("", "text"), "corrupt-save");
  EXPECT_EQ(refusal([] { return restore<Everything>("{\"format\":"); }),
            "the save: must be a JSON object");
}

// Writes what a ScoreConformal would, but unchecked, so that a damaged state has a good checksum.
struct Forged : Saveable {
  static constexpr const char* kKind = "ScoreConformal";

  double alpha = 0.5;
  std::vector<Doubles> scores{{1, 2, 3}};
  Labels groups{2};
  Ints cells{0, 1, 1};

  void state(Archive& archive) override {
    archive.nested("calibration", [&] {
      archive.field("alpha", alpha);
      archive.field("scores", scores);
      archive.field("groups", groups);
      archive.field("cells", cells);
    });
  }
};

TEST(Saves, AreCheckedBehindTheChecksum) {
  const auto opening = [](auto damage) {
    Forged forged;
    damage(forged);
    return refusal([&] { return restore<ScoreConformal>(toJson(forged)); });
  };
  EXPECT_EQ(opening([](Forged&) {}), "");
  EXPECT_EQ(opening([](Forged& f) { f.alpha = 1; }), "alpha: must be above 0 and below 1, got 1");
  EXPECT_EQ(opening([](Forged& f) { f.scores.clear(); }), "scores: is damaged or cut short");
  EXPECT_EQ(opening([](Forged& f) { f.cells.pop_back(); }), "cells: is damaged or cut short");
  EXPECT_EQ(opening([](Forged& f) { f.cells[2] = 2; }),
            "cells, row 2: must be an index below the number of choices, got 2");
}

TEST(Packed, RefusesALengthThatThePartCannotHold) {
  const Doubles saved{1e9, 1, 2};
  PackedArchive<double> part(saved, kFormatVersion);
  Doubles list;
  EXPECT_NE(refusal([&] { part(list); }), "");
  EXPECT_TRUE(list.empty());
}

}  // namespace
}  // namespace coverset::testing
