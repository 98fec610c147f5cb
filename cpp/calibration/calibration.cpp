#include "coverset/calibration/calibration.h"

#include <numeric>

#include "coverset/base/error.h"
#include "coverset/base/mutex.h"
#include "coverset/calibration/basis.h"

namespace coverset {
namespace {

constexpr std::size_t kMostSides = 2;
// Thresholds are kept for this many values of alpha, while they number at most kKeptThresholds.
constexpr std::size_t kKeptLevels = 128;
constexpr std::size_t kKeptThresholds = 1 << 20;

struct Sorted {
  Array<double> scores;
  Array<std::int32_t> starts;
  Array<double> tailWeights;
  double unit = 1;
};

struct Table {
  double alpha;
  // The threshold of every cell, one side after the other.
  std::shared_ptr<const Array<double>> thresholds;
};

}  // namespace

struct Calibration::Memo {
  Mutex lock;
  std::vector<Table> tables;
  std::array<Sorted, kMostSides> sorted;
  std::vector<std::int32_t> counts;
  std::array<BasisThresholds, kMostSides> bases;

  [[nodiscard]] const Table* find(double alpha) const {
    for (const Table& table : tables) {
      if (table.alpha == alpha) return &table;
    }
    return nullptr;
  }
};

Calibration::Calibration(std::size_t sides) : scores_(sides) { start(); }

Calibration::Calibration(Scores sides, Strata strata, Level level)
    : scores_(std::move(sides)), strata_(std::move(strata)), level_(level) {
  start();
}

void Calibration::start() {
  requireLevel(level_);
  if (sides() == 0 || sides() > kMostSides) refuse("scores", "must have 1 or 2 sides", sides());
  size_ = scores_[0].size();
  hasScores_ = true;
  for (const Array<double>& side : scores_) {
    requireLength("scores", side.size(), size_);
    requireNumbers("scores", side);
  }
  for (const std::size_t rows : {strata_.cells().size(), strata_.weights().size(),
                                 strata_.clusters().size(), strata_.basis().rows}) {
    if (rows > 0) requireLength("scores", size_, rows);
  }
  memo_ = std::make_shared<Memo>();
  if (strata_.basisColumns() > 0 && level_.delta > 0) {
    refuseAs("invalid-option", "delta", "cannot be used with a basis");
  }
  if (!strata_.weighted()) return;
  if (level_.delta > 0) {
    refuseAs("invalid-option", "delta",
             "cannot be used with weights: the Beta law that it rests on does not hold for "
             "weighted scores");
  }
  // Ranking checks the weights, so that bad ones are refused now.
  static_cast<void>(ranked());
}

void Calibration::requireSide(std::size_t side) const {
  if (side >= sides()) refuse("side", "must be a side of the calibration", side);
}

Values Calibration::scores(std::size_t side) const {
  requireSide(side);
  if (!hasScores_) {
    refuseAs("invalid-input", "scores",
             "are needed here, but compact() keeps only thresholds. Use the full calibration.");
  }
  return scores_[side];
}

double Calibration::alphaOf(const Query& query) const {
  const double alpha = query.alpha.value_or(level_.alpha);
  // Two sides may each miss half of the time, which gives a median.
  if (sides() == 1 || alpha != 1) requireLevel({alpha});
  return alpha;
}

Level Calibration::sideLevel(double alpha) const {
  return {alpha / sides(), level_.delta / sides()};
}

std::shared_ptr<const Array<double>> Calibration::table(double alpha) const {
  const std::scoped_lock locked(memo_->lock);
  if (const Table* known = memo_->find(alpha)) return known->thresholds;
  if (!hasScores_) {
    refuseOption("alpha", "must be that of calibration, as compact() keeps no other threshold",
                 alpha);
  }
  const std::size_t cells = strata_.cellCount();
  const auto found = std::make_shared<Array<double>>(sides() * cells);
  for (std::size_t side = 0; side < sides(); ++side) {
    cellThresholds(scores(side), strata_.cells(), sideLevel(alpha),
                   Output(*found).subspan(side * cells, cells), strata_.clusters());
  }
  std::vector<Table>& tables = memo_->tables;
  if (tables.size() >= std::clamp<std::size_t>(kKeptThresholds / found->size(), 2, kKeptLevels)) {
    tables.clear();
  }
  tables.push_back({alpha, found});
  return found;
}

RankedScores Calibration::ranked(std::size_t side) const {
  const Values unsorted = scores(side);
  const std::scoped_lock locked(memo_->lock);
  Sorted& kept = memo_->sorted[side];
  if (kept.starts.empty()) {
    const bool uneven = strata_.weighted() || !strata_.clusters().empty();
    Sorted sorted{Array<double>(size_), Array<std::int32_t>(strata_.cellCount() + 1),
                  Array<double>(uneven ? size_ : 0)};
    sorted.unit = rankScores(unsorted, strata_.cells(), strata_.weights(), sorted.scores,
                             sorted.starts, sorted.tailWeights, strata_.clusters());
    kept = std::move(sorted);
  }
  return {kept.scores, kept.starts, kept.tailWeights, kept.unit};
}

Indices Calibration::counts() const {
  const std::scoped_lock locked(memo_->lock);
  if (memo_->counts.empty()) memo_->counts = strata_.counts(scores().size());
  return memo_->counts;
}

Indices Calibration::checkedCodes(const Query& query, std::size_t rows) const {
  const Indices codes = query.groups.view();
  const std::optional<Labels>& labels = strata_.groups();
  if (rows == 0) return {};
  requireSameUse("groups", given(codes), labels.has_value());
  requireSameUse("weights", given(query.weights), strata_.weighted());
  if (strata_.weighted()) requireLength("weights", query.weights.size(), rows);
  if (query.basis.columns > 0 || strata_.basisColumns() > 0) {
    requireSameUse("basis", query.basis.columns > 0, strata_.basisColumns() > 0);
    requireLength("basis", query.basis.rows, rows);
    requireLength("each row of basis", query.basis.columns, strata_.basisColumns());
    requireBasisValues(query.basis);
  }
  if (!labels) return {};
  requireLength("groups", codes.size(), rows);
  return codes;
}

Array<std::int32_t> Calibration::groupsOf(const Query& query, std::size_t rows) const {
  const Indices codes = checkedCodes(query, rows);
  Array<std::int32_t> groups(codes.size());
  const auto unseen = static_cast<std::uint32_t>(strata_.knownCells() / strata_.width());
  std::int32_t* out = groups.data();
  for (std::size_t row = 0; row < codes.size(); ++row) {
    out[row] = static_cast<std::int32_t>(std::min<std::uint32_t>(codes[row], unseen));
  }
  return groups;
}

void Calibration::askBasis(const Query& query, Indices groups, std::size_t side,
                           const double* scores, Matrix<double> out) const {
  requireWeights(query.weights);
  const Values own = this->scores(side);
  const double alpha = sideLevel(alphaOf(query)).alpha;
  const std::scoped_lock locked(memo_->lock);
  BasisThresholds& basis = memo_->bases[side];
  for (std::size_t i = 0; i < out.flat().size(); ++i) {
    const std::size_t row = i / out.columns;
    const std::size_t width = strata_.width();
    const BasisQuestion asked{
        strata_, own.data(), (groups.empty() ? 0 : groups[row] * width) + i % width,
        query.basis.row(row).data(), query.weights.empty() ? 1 : query.weights[row]};
    out.data[i] =
        scores == nullptr ? basis.threshold(asked, alpha) : basis.pValue(asked, alpha, scores[i]);
  }
}

RowThresholds Calibration::thresholds(const Query& query, std::size_t rows,
                                      std::size_t side) const {
  requireSide(side);
  const double alpha = alphaOf(query);
  const std::size_t width = strata_.width();
  RowThresholds result;
  Indices codes;
  Values ofCells;
  const bool byRow = strata_.weighted() || strata_.basisColumns() > 0;
  if (!byRow) {
    codes = checkedCodes(query, rows);
    result.owner_ = table(alpha);
    ofCells = Values(*result.owner_).subspan(side * strata_.cellCount(), strata_.cellCount());
    result.matrix_ = {ofCells.data(), 1, width};
    if (!strata_.groups()) return result;
  }
  const auto ofRows = std::make_shared<Array<double>>(rows * width);
  const Matrix<double> out{ofRows->data(), rows, width};
  if (byRow) {
    const Array<std::int32_t> groups = groupsOf(query, rows);
    if (strata_.basisColumns() > 0) {
      askBasis(query, groups, side, nullptr, out);
    } else {
      weightedThresholds(ranked(side), sideLevel(alpha).alpha, groups, query.weights, out);
    }
    if (query.outweighed != nullptr && std::ranges::find(*ofRows, kInfinity) != ofRows->end()) {
      *query.outweighed = true;
    }
  } else {
    gatherRows(ofCells, codes, out);
  }
  result.owner_ = ofRows;
  result.matrix_ = out;
  return result;
}

void Calibration::pValues(const Query& query, Matrix<const double> scores,
                          Matrix<double> out) const {
  if (scores.rows == 0) return;
  if (strata_.byClass()) requireLength("scores", scores.columns, strata_.width());
  requireLength("the p-values", out.flat().size(), scores.flat().size());
  const Array<std::int32_t> groups = groupsOf(query, scores.rows);
  out = {out.data, scores.rows, scores.columns};
  if (strata_.basisColumns() > 0) {
    requireNumbers("scores", scores.flat());
    return askBasis(query, groups, 0, scores.data, out);
  }
  coverset::pValues(ranked(), scores, strata_.byClass(), groups, query.weights, out);
}

Shortfall Calibration::shortfall(double alpha) const {
  requireLevel({alpha});
  const auto found = table(alpha);
  const std::size_t lastSide = (sides() - 1) * strata_.cellCount();
  Shortfall result;
  for (std::size_t cell = 0; cell < strata_.knownCells(); ++cell) {
    if ((*found)[cell] < kInfinity && (*found)[lastSide + cell] < kInfinity) continue;
    result.groups.push_back(cell / strata_.width());
    result.classes.push_back(cell % strata_.width());
    result.counts.push_back(counts()[cell]);
  }
  result.needed = pointsNeeded(sideLevel(alpha));
  return result;
}

bool Calibration::lacksRows(double alpha, std::size_t group) const {
  const std::size_t width = strata_.width();
  if (group >= strata_.knownCells() / width) return true;
  const Indices own = counts().subspan(group * width, width);
  return std::accumulate(own.begin(), own.end(), 0.0) < pointsNeeded(sideLevel(alpha));
}

std::size_t Calibration::dropScores() {
  // A copy of this calibration may share the old memo.
  const std::shared_ptr<Memo> old = memo_;
  const std::scoped_lock locked(old->lock);
  for (Array<double>& side : scores_) side = {};
  strata_.dropRows();
  hasScores_ = false;
  memo_ = std::make_shared<Memo>();
  memo_->tables = old->tables;
  memo_->counts = old->counts;
  return old->tables.size() * sides() * strata_.cellCount() * sizeof(double) +
         old->counts.size() * sizeof(std::int32_t);
}

void Calibration::compact(double secondAlpha) {
  if (strata_.weighted() || strata_.basisColumns() > 0) {
    refuseAs("invalid-input", strata_.weighted() ? "weights" : "basis",
             "cannot be used with compact(): each new row's threshold is found from the scores");
  }
  std::vector<Table> kept;
  kept.push_back({level_.alpha, table(level_.alpha)});
  if (secondAlpha != level_.alpha) kept.push_back({secondAlpha, table(secondAlpha)});
  static_cast<void>(counts());
  dropScores();
  memo_->tables.swap(kept);
}

bool Calibration::knows(double alpha) const {
  const std::scoped_lock locked(memo_->lock);
  return !strata_.weighted() && strata_.basisColumns() == 0 && memo_->find(alpha) != nullptr;
}

void Calibration::state(Archive& archive, std::size_t sides, std::size_t classes) {
  // Without scores, a save needs what `compact` keeps.
  if (!archive.reads() && !hasScores_ && (!knows(level_.alpha) || memo_->counts.empty())) {
    static_cast<void>(scores());
  }
  archive.field("alpha", level_.alpha);
  archive.optional("delta", level_.delta, 0.0);
  archive.field("scores", scores_);
  archive.require(scores_.size() == sides, "scores");
  strata_.state(archive, scores_[0].size(), classes);
  if (archive.reads()) start();
  if (archive.has("compact", !hasScores_)) {
    archive.nested("compact", [&] { compactState(archive); });
  }
}

void Calibration::compactState(Archive& archive) {
  archive.require(size_ == 0, "scores");
  archive.count("size", size_, std::numeric_limits<std::int32_t>::max());
  archive.field("counts", memo_->counts);
  std::vector<Table>& tables = memo_->tables;
  Array<double> alphas(tables.size());
  Scores thresholds(tables.size());
  for (std::size_t at = 0; at < tables.size(); ++at) {
    alphas[at] = tables[at].alpha;
    thresholds[at] = *tables[at].thresholds;
  }
  archive.field("alphas", alphas);
  archive.field("thresholds", thresholds);
  if (!archive.reads()) return;
  hasScores_ = false;
  archive.require(memo_->counts.size() == strata_.cellCount(), "counts");
  requireIndices("counts", memo_->counts, size_ + 1);
  archive.require(alphas.size() == thresholds.size(), "thresholds");
  for (std::size_t at = 0; at < alphas.size(); ++at) {
    const auto own = std::make_shared<Array<double>>(thresholds[at].size());
    *own = std::move(thresholds[at]);
    archive.require(own->size() == sides() * strata_.cellCount(), "thresholds");
    requireNumbers("thresholds", *own);
    tables.push_back({alphas[at], own});
  }
  archive.require(knows(level_.alpha), "thresholds");
}

}  // namespace coverset
