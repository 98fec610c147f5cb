#include "coverset/learners/tree_coder.h"

#include <algorithm>

namespace coverset {
namespace {

std::size_t widthOf(std::uint64_t value, std::size_t most) {
  return std::min<std::size_t>(std::bit_width(value), most);
}

}  // namespace

TreeCoder::TreeCoder(BitCoder& coder, const FeatureBins& bins, std::size_t outcomes, double step)
    : coder_(coder), open_(bins.cuts.size()), outcomes_(outcomes), step_(step) {
  for (std::size_t j = 0; j < open_.size(); ++j) open_[j].end = bins.cuts[j].size();
}

void TreeCoder::transfer(Tree& tree) {
  Tree::Cursor cursor{tree.words};
  // Three words for each split above the node: its place, its feature's open cuts, and whether
  // the node is on its right.
  std::vector<std::uint32_t> path;
  for (bool afterSibling = false;;) {
    const std::size_t at = cursor.at;
    std::uint32_t& word = cursor.next();
    const std::size_t kind = afterSibling ? 2 : path.empty() ? 0 : path.back();
    if (!coder_.bit((word & Tree::kLeaf) != 0,
                    ofKind_[32 * kind + std::min<std::size_t>(path.size() / 3, 31)])) {
      coder_.require(!open_.empty());
      const std::uint32_t feature = coder_.below(word >> 8, open_.size(), ofFeature_);
      const auto [first, end] = open_[feature];
      coder_.require(first < end);
      const std::uint32_t cut =
          first + coder_.below((word & 0xFF) - first, end - first, ofCut_[widthOf(end - first, 8)]);
      word = feature << 8 | cut;
      cursor.next();
      for (const std::uint32_t entry : {std::uint32_t(at), first << 8 | end, 0U})
        path.push_back(entry);
      open_[feature].end = cut;
      afterSibling = false;
      continue;
    }
    transferLeaf(cursor, afterSibling);
    for (afterSibling = true;; afterSibling = false) {
      if (path.empty()) return;
      const std::uint32_t* above = &path[path.size() - 3];
      const std::uint32_t split = tree.words[above[0]];
      OpenCuts& open = open_[split >> 8];
      open = {above[1] >> 8, above[1] & 0xFF};
      if (above[2] == 0) {
        open.first = (split & 0xFF) + 1;
        tree.words[above[0] + 1] = cursor.at - above[0];
        path.back() = 1;
        break;
      }
      path.resize(path.size() - 3);
    }
  }
}

void TreeCoder::transferLeaf(Tree::Cursor& cursor, bool afterSibling) {
  std::uint32_t& head = cursor.words[cursor.at - 1];
  const std::uint32_t held = head & ~Tree::kLeaf;
  std::uint64_t left = outcomes_ > 0 ? 1 + coder_.count(held - 1, ofRows_) : 0;
  coder_.require(left <= Tree::kMaxRows);
  head |= Tree::kLeaf | std::uint32_t(left);

  std::uint32_t& mean = cursor.next();
  const std::uint64_t before = lastSteps_;
  lastSteps_ = coder_.near(std::int64_t(std::bit_cast<float>(mean) / step_), before,
                           ofMean_[afterSibling ? 1 : 0]);
  mean = std::bit_cast<std::uint32_t>(float(double(std::int64_t(lastSteps_)) * step_));
  // A forest that has dropped its outcomes still has them in its leaves.
  if (outcomes_ == 0) cursor.skipOutcomes(held);

  // Outcomes move as the mean does, so its move says how far they are from the last leaf's.
  const auto move = std::int64_t(lastSteps_ - before);
  const std::size_t size = widthOf(left - 1, 5);
  std::uint64_t outcome = 0;
  std::uint64_t gap = 0;
  for (bool first = true; left > 0; first = false) {
    std::uint32_t& entry = cursor.next();
    if (first) {
      const std::size_t kind = 3 + std::clamp<std::int64_t>(move, -3, 3);
      outcome = lastOutcome_ = coder_.near(entry >> 16, lastOutcome_, ofFirstOutcome_[kind]);
    } else {
      gap = 1 + coder_.count((entry >> 16) - outcome - 1, ofGap_[8 * size + widthOf(gap, 7)]);
      outcome += gap;
    }
    const std::uint64_t count =
        left == 1 ? 1 : 1 + coder_.count((entry & 0xFFFF) - 1, ofRepeats_[size]);
    coder_.require(outcome < outcomes_ && count <= left);
    entry = std::uint32_t(outcome << 16 | count);
    left -= count;
  }
}

}  // namespace coverset
