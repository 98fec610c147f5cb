#include "coverset/llm/passage_filter.h"

#include "coverset/base/error.h"
#include "coverset/base/order.h"
#include "coverset/calibration/clusters.h"
#include "coverset/calibration/threshold.h"

namespace coverset {
namespace {

// Whether, of n + 1 queries, this many unanswerable ones are too few for a threshold of their own,
// and take at most half of the misses that alpha allows. They are then counted as misses.
bool areRare(std::size_t unanswerable, std::size_t n, Level level) {
  return unanswerable <= pointsNeeded(level) && 2 * unanswerable <= n + 1 - conformalRank(n, level);
}

}  // namespace

PassageFilter PassageFilter::calibrate(const ScoredCandidates& queries, ConstFlags relevant,
                                       double alpha, Indices clusters) {
  const Level level{alpha};
  requireLevel(level);
  const std::size_t rows = queries.checkedRows();
  requireLength("relevant", relevant.size(), queries.scores.size());
  requireFinite("scores", queries.scores);
  if (!clusters.empty()) requireLength("clusters", clusters.size(), rows);
  const auto drawn = clusters.empty() ? std::vector<std::int32_t>() : oneRowOfEach({}, clusters);
  const std::size_t n = clusters.empty() ? rows : drawn.size();

  // The answerable queries' gaps fill it from the front, and the others' best scores from the back.
  Array<double> found(n);
  std::size_t answerable = 0;
  std::size_t unanswerable = 0;
  for (std::size_t i = 0; i < n; ++i) {
    const std::size_t row = clusters.empty() ? i : drawn[i];
    double best = -kInfinity;
    double bestRelevant = -kInfinity;
    for (auto at = queries.starts[row]; at < queries.starts[row + 1]; ++at) {
      best = std::max(best, queries.scores[at]);
      if (relevant[at] != 0) bestRelevant = std::max(bestRelevant, queries.scores[at]);
    }
    if (bestRelevant > -kInfinity) {
      found[answerable++] = best - bestRelevant;
    } else {
      found[n - ++unanswerable] = best;
    }
  }

  PassageFilter filter;
  filter.alpha_ = alpha;
  filter.size_ = n;
  filter.unanswerable_ = unanswerable;
  // Each threshold matters to one kind of query, so each counts the new query as of that kind.
  const Output bestScores = Output(found).subspan(answerable);
  filter.abstainUpTo_ =
      areRare(unanswerable + 1, n, level) ? -kInfinity : threshold(bestScores, level);
  for (double& missed : bestScores) missed = kInfinity;
  filter.gap_ =
      threshold(Values(found).first(areRare(unanswerable, n, level) ? n : answerable), level);
  return filter;
}

std::vector<std::int32_t> PassageFilter::keep(Values scores) const {
  requireFinite("scores", scores);
  double best = -kInfinity;
  for (const double score : scores) best = std::max(best, score);
  // Only the kept ones are sorted.
  Array<double> negated(scores.size());
  Array<std::int32_t> places(scores.size());
  std::size_t count = 0;
  for (std::size_t at = 0; at < scores.size(); ++at) {
    if (best - scores[at] > gap_) continue;
    negated[count] = -scores[at];
    places[count++] = static_cast<std::int32_t>(at);
  }
  std::vector<std::int32_t> kept = ascendingOrder({negated.data(), count});
  for (std::int32_t& place : kept) place = places[place];
  return kept;
}

FilteredPassages PassageFilter::filter(Values scores) const {
  FilteredPassages result{keep(scores)};
  result.abstains = result.kept.empty() || abstains(scores[result.kept[0]]);
  return result;
}

void PassageFilter::state(Archive& archive) {
  archive.field("alpha", alpha_);
  archive.within("size", size_, 0);
  archive.within("unanswerable", unanswerable_, 0, size_);
  archive.within("gap", gap_, 0);
  archive.within("abstainUpTo", abstainUpTo_);
  requireLevel({alpha_});
}

}  // namespace coverset
