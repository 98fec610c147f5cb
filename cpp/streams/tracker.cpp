#include "coverset/streams/tracker.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "coverset/base/error.h"
#include "coverset/base/random.h"
#include "coverset/calibration/rank.h"
#include "coverset/streams/score_window.h"

namespace coverset {
namespace {

// A pending record is the band's lower end, upper end and scale, and then a ticket for each rule.
constexpr std::size_t kBandLength = 3;
constexpr std::size_t kMostRules = 2;
using Tickets = std::array<double, kMostRules * Rule::kLongestTicket>;

TrackerSettings completed(TrackerSettings settings) {
  requireLevel({settings.alpha});
  if (!(settings.gamma >= 0 && settings.gamma <= kLargestScore)) {
    refuse("gamma", "must be above 0 and at most 1e300", settings.gamma);
  }
  if (settings.gamma > 0 &&
      (settings.method == TrackerMethod::kAuto || settings.method == TrackerMethod::kDtaci)) {
    refuseOption("gamma", "must be left out, because \"auto\" and \"dtaci\" set their own steps",
                 settings.gamma);
  }
  if (settings.window > kLargestWindow) {
    refuseOption("window", "must be at most 1000000", settings.window);
  }
  requireRange(settings.shape.range);
  if (settings.maxPending < 1 || settings.maxPending > kLargestWindow) {
    refuseOption("maxPending", "must be from 1 to 1000000", settings.maxPending);
  }
  if (settings.window == 0) {
    // Enough for about ten scores beyond the quantile. PID needs only the window's range.
    const bool pid = settings.method == TrackerMethod::kPid;
    const double needed =
        std::ceil((pid ? 1 : 10) * settings.shape.scored().size() / settings.alpha);
    settings.window = std::clamp<double>(needed, pid ? 100 : 500, kLargestWindow);
  }
  return settings;
}

std::vector<std::unique_ptr<Rule>> makeRules(const TrackerSettings& settings) {
  constexpr std::array kMakers{expertRule, aciRule, dtaciRule, pidRule, decayRule};
  std::vector<std::unique_ptr<Rule>> rules(settings.shape.scored().size());
  for (auto& rule : rules) {
    rule = kMakers[static_cast<std::size_t>(settings.method)](
        {settings.alpha / rules.size(), settings.gamma, settings.window});
  }
  return rules;
}

// Small enough to be an integer in any language.
std::uint32_t hashOf(Values values, double seed) {
  return hashValues(values, std::bit_cast<std::uint64_t>(seed)) >> 34;
}

Bands rowOf(const Bands& bands, std::size_t i) {
  return {bands.lower.subspan(i, 1), bands.upper.subspan(i, 1),
          bands.scales.empty() ? bands.scales : bands.scales.subspan(i, 1)};
}

}  // namespace

Names namesOf(TrackerMethod) {
  static constexpr std::array kNames{"auto", "aci", "dtaci", "pid", "decay"};
  return kNames;
}

void TrackerSettings::state(Archive& archive) {
  archive.field("alpha", alpha);
  archive.field("method", method);
  archive.optional("gamma", gamma, 0.0);
  if (archive.has("window", window > 0)) archive.count("window", window, kLargestWindow);
  shape.state(archive);
  archive.count("maxPending", maxPending, kLargestWindow);
}

void requireTrackable(Values scores) {
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (std::abs(scores[i]) <= kLargestScore) continue;
    refuse("scores", "must be a finite number of size at most 1e300", scores[i], i);
  }
}

Tracker::Tracker(const TrackerSettings& settings)
    : settings_(completed(settings)),
      sides_(settings_.shape.scored()),
      rules_(makeRules(settings_)),
      ticketLength_(rules_[0]->ticketLength()),
      pending_(kBandLength + rules_.size() * ticketLength_, settings_.maxPending) {}

double Tracker::scoresNeeded() const { return pointsNeeded({settings_.alpha / rules_.size()}); }

double* Tracker::awaited(double id) {
  double* record = pending_.find(id);
  if (record != nullptr) return record;
  if (!(id >= 1 && id <= status_.issued && id == std::floor(id))) {
    refuse("id", "must be one that this tracker issued", id);
  }
  refuse("id",
         pending_.dropped() == 0 ? "has already had its feedback"
                                 : "has already had its feedback, or was dropped past maxPending",
         id);
}

void Tracker::scoreRows(const Bands& bands, Values y, std::size_t rule, Output scores) const {
  bandScores(bands, y, sides_[rule], settings_.shape.range, scores);
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (std::abs(scores[i]) <= kLargestScore) continue;
    refuse("y", "must be within 1e300 scales of its prediction", y[i], i);
  }
}

void Tracker::requireRows(const Bands& bands, Values y) const {
  std::vector<double> scores(y.size());
  for (std::size_t rule = 0; rule < rules_.size(); ++rule) scoreRows(bands, y, rule, scores);
}

void Tracker::issue(double* tickets) {
  for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
    double* ticket = tickets + rule * ticketLength_;
    rules_[rule]->issue(ticket);
    // Outcomes that always land just outside drive a threshold up to where arithmetic ends.
    if (ticket[0] > kLargestScore / 1000) ticket[0] = kInfinity;
  }
}

// `first` and `last` are the thresholds of the first and last rule, which may be the same one.
void Tracker::writeIntervals(const Bands& bands, Values first, Values last,
                             const IntervalsOut& out) const {
  const Range range = settings_.shape.range;
  bandIntervals(bands, settings_.shape.sides == Sides::kUpper ? PerRow(kInfinity) : first,
                settings_.shape.sides == Sides::kLower ? PerRow(kInfinity) : last, range, out);
  // Infinite bounds have no midpoint, so such an empty set sits at the band's.
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (std::min(first[i], last[i]) > -kInfinity) continue;
    out.lower[i] = out.upper[i] =
        std::clamp(bands.lower[i] / 2 + bands.upper[i] / 2, range.min, range.max);
    out.empty[i] = 1;
  }
}

// A bound rounds to the nearest double, so it can hold an outcome whose score is just too high.
bool Tracker::outside(const Bands& row, double y, std::size_t rule, double threshold) const {
  double lower = 0;
  double upper = 0;
  std::uint8_t empty = 0;
  bandIntervals(row, sides_[rule] == Side::kUpper ? kInfinity : threshold,
                sides_[rule] == Side::kLower ? kInfinity : threshold, {},
                {{&lower, 1}, {&upper, 1}, {&empty, 1}});
  return empty != 0 || y < lower || y > upper;
}

bool Tracker::learn(const double* tickets, const Bands* row, double y, const double* scores,
                    double lag, bool counted) {
  bool covered = true;
  for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
    const double* ticket = tickets + rule * ticketLength_;
    const bool missed =
        scores[rule] > ticket[0] && (row == nullptr || outside(*row, y, rule, ticket[0]));
    // Adding 0 turns -0 into 0: they sort as equals, so a restored window could swap them.
    rules_[rule]->learn({scores[rule] + 0.0, missed, counted, lag, ticket});
    covered = covered && !missed;
  }
  ++status_.seen;
  status_.steps += counted;
  status_.misses += counted && !covered;
  return covered;
}

void Tracker::predictBand(const Bands& row, const IntervalsOut& out) {
  Tickets tickets;
  issue(tickets.data());
  writeIntervals(row, {tickets.data(), 1}, {&tickets[(rules_.size() - 1) * ticketLength_], 1}, out);
  double* record = pending_.add(status_.issued + 1);
  ++status_.issued;
  record[0] = row.lower[0];
  record[1] = row.upper[0];
  record[2] = row.scales.empty() ? 1 : row.scales[0];
  std::copy_n(tickets.begin(), rules_.size() * ticketLength_, record + kBandLength);
}

double Tracker::predictScore(Values subject) {
  double* record = pending_.add(status_.issued + 1);
  ++status_.issued;
  record[0] = hashOf(subject, 0);
  issue(record + kBandLength);
  return record[kBandLength];
}

std::uint32_t Tracker::stamp(double id) {
  // The band and the first threshold.
  return hashOf({awaited(id), kBandLength + 1}, settings_.alpha);
}

void Tracker::requireStamp(double id, double stamp) {
  if (stamp != this->stamp(id)) refuse("id", "belongs to a prediction of another tracker", id);
}

bool Tracker::updateBand(double id, double y) {
  double* record = awaited(id);
  const Bands row{{record, 1}, {record + 1, 1}, {record + 2, record[2] == 1 ? 0U : 1U}};
  std::array<double, kMostRules> scores{};
  for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
    scoreRows(row, {&y, 1}, rule, {&scores[rule], 1});
  }
  const bool covered =
      learn(record + kBandLength, &row, y, scores.data(), status_.issued - id, true);
  pending_.remove(record);
  return covered;
}

bool Tracker::updateScore(double id, double score) {
  double* record = awaited(id);
  requireTrackable({&score, 1});
  const std::array<double, kMostRules> scores{score, -score};
  const bool covered =
      learn(record + kBandLength, nullptr, 0, scores.data(), status_.issued - id, true);
  pending_.remove(record);
  return covered;
}

void Tracker::forget(double id) { pending_.remove(awaited(id)); }

void Tracker::replayBands(const Bands& bands, Values y, const IntervalsOut& out) {
  const std::size_t rows = y.size();
  const std::size_t last = rules_.size() - 1;
  // Each row's scores, a rule after the other, give way to its thresholds once they are learned.
  std::vector<double> table(rules_.size() * rows);
  const Matrix<double> byRule{table.data(), rules_.size(), rows};
  for (std::size_t rule = 0; rule <= last; ++rule) scoreRows(bands, y, rule, byRule.row(rule));
  const bool counted = !out.lower.empty();
  Tickets tickets;
  for (std::size_t i = 0; i < rows; ++i) {
    issue(tickets.data());
    const Bands row = rowOf(bands, i);
    const std::array<double, kMostRules> scores{byRule.row(0)[i], byRule.row(last)[i]};
    learn(tickets.data(), &row, y[i], scores.data(), 0, counted);
    byRule.row(0)[i] = tickets[0];
    byRule.row(last)[i] = tickets[last * ticketLength_];
  }
  if (!counted) return;
  status_.issued += rows;
  writeIntervals(bands, byRule.row(0), byRule.row(last), out);
}

void Tracker::replayScores(Values scores, Output thresholds) {
  requireTrackable(scores);
  const bool counted = !thresholds.empty();
  Tickets tickets;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    issue(tickets.data());
    const std::array<double, kMostRules> both{scores[i], -scores[i]};
    learn(tickets.data(), nullptr, 0, both.data(), 0, counted);
    if (counted) thresholds[i] = tickets[0];
  }
  if (counted) status_.issued += scores.size();
}

void Tracker::state(Archive& archive) {
  for (double* count : {&status_.issued, &status_.steps, &status_.misses, &status_.seen}) {
    archive.within(nullptr, *count, 0, kLargestCount / 2);
    archive.require(*count == std::floor(*count));
  }
  for (auto& rule : rules_) rule->state(archive);
  pending_.state(archive, status_.issued);
}

}  // namespace coverset
