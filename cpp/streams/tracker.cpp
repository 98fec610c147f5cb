#include "coverset/streams/tracker.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "coverset/calibration/rank.h"
#include "coverset/streams/score_window.h"

namespace coverset {
namespace {

// As far as the default maxPending grows.
constexpr std::size_t kMostPending = 5'000'000;

TrackerSettings checked(const TrackerSettings& settings) {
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
  return settings;
}

void countState(Archive& archive, double& count) {
  archive.within(nullptr, count, 0, kLargestCount / 2);
  archive.require(count == std::floor(count));
}

}  // namespace

Names namesOf(TrackerMethod) {
  static constexpr std::array kNames{"auto", "aci", "dtaci", "pid", "decay"};
  return kNames;
}

void TrackerSettings::state(Archive& archive) {
  archive.field("alpha", alpha);
  if (archive.has("alphas", !alphas.empty())) archive.field("alphas", alphas);
  archive.field("method", method);
  archive.optional("gamma", gamma, 0.0);
  if (archive.has("window", window > 0)) archive.count("window", window, kLargestWindow);
  shape.state(archive);
  archive.count("maxPending", maxPending, kLargestWindow);
}

Tracker::Tracker(const TrackerSettings& settings)
    : settings_(checked(settings)),
      levels_(settings_.levels()),
      sides_(settings_.shape.scored()),
      streams_(1),
      ticketLength_(open({}).rules[0]->ticketLength()),
      tickets_(ruleCount() * ticketLength_),
      pending_(kBandLength + tickets_.size(), settings_.maxPending),
      places_(kPlaceLength, kMostPending + 1) {
  status_.otherMisses.resize(levels() - 1);
  const double least = settings_.levels()[levels_.widest()];
  shortfall_.needed = pointsNeeded({least / sides_.size()});
  shortfall_.window = windowOf(least);
  shortfall_.narrowWindow =
      shortfall_.window < shortfall_.needed && settings_.method != TrackerMethod::kAuto;
  enough_ = std::min(shortfall_.needed, shortfall_.window);
}

std::size_t Tracker::windowOf(double alpha) const {
  if (settings_.window > 0) return settings_.window;
  // Enough for about ten scores beyond the quantile. PID needs only the window's range.
  const bool pid = settings_.method == TrackerMethod::kPid;
  const double needed = std::ceil((pid ? 1 : 10) * sides_.size() / alpha);
  return std::clamp<double>(needed, pid ? 100 : 500, kLargestWindow);
}

Stream Tracker::newStream() const {
  constexpr std::array kMakers{expertRule, aciRule, dtaciRule, pidRule, decayRule};
  Stream stream{std::vector<std::unique_ptr<Rule>>(ruleCount()), {}};
  for (std::size_t rule = 0; rule < ruleCount(); ++rule) {
    const double alpha = settings_.levels()[rule / sides_.size()];
    stream.rules[rule] = kMakers[static_cast<std::size_t>(settings_.method)](
        {alpha / sides_.size(), settings_.gamma, windowOf(alpha)});
  }
  stream.status.otherMisses.resize(levels() - 1);
  return stream;
}

void Tracker::requireRoom(StreamKey key, std::ptrdiff_t row) const {
  if (key.series < StreamKey::kUnnamed) refuse("series", "must be a code from 0", key.series, row);
  if (key.step < 1) refuse("step", "must be at least 1", key.step, row);
  const double series = std::max<double>({1, key.series + 1.0, 1.0 * seriesCount()});
  const double streams = series * std::max<double>(key.step, horizon_) * levels();
  if (streams <= kMostStreams) return;
  refuseAs("too-large", "series times steps times levels",
           "must be at most 1000000, which is the limit", streams);
}

void Tracker::grow(StreamKey furthest) {
  if (streams_.size() < furthest.series + 2U) streams_.resize(furthest.series + 2);
  horizon_ = std::max<std::size_t>(horizon_, furthest.step);
  many_ = true;
  if (settings_.maxPending != kUsualPending) return;
  const double inFlight = (horizon_ + 1.0) * horizon_ * streams_.size();
  pending_.setCapacity(std::min<double>(kUsualPending + inFlight, kMostPending));
}

Stream& Tracker::open(StreamKey key) {
  std::vector<Stream>& steps = streams_[key.series + 1];
  if (steps.size() < static_cast<std::size_t>(key.step)) steps.resize(key.step);
  Stream& stream = steps[key.step - 1];
  if (stream.rules.empty()) {
    stream = newStream();
    ++shortfall_.opened;
    ++shortfall_.warmingUp;
  }
  return stream;
}

bool Tracker::follows(std::int32_t series) const {
  return static_cast<std::size_t>(series) < seriesCount() && !streams_[series + 1].empty();
}

std::vector<double> Tracker::drop(std::int32_t series) {
  if (!follows(series)) refuse("series", "must be one that the tracker follows", series);
  std::vector<double> ids = places_.idsWith(series);
  for (const double id : ids) forget(id);
  for (const Stream& stream : streams_[series + 1]) {
    shortfall_.warmingUp -= !stream.rules.empty() && stream.status.seen < enough_;
  }
  streams_[series + 1] = std::vector<Stream>();
  return ids;
}

TrackerStatus Tracker::status(StreamKey key) const {
  TrackerStatus total;
  total.otherMisses.resize(levels() - 1);
  const bool all = key.series == StreamKey::kAll;
  const std::size_t first = all ? 0 : key.series + 1U;
  for (std::size_t i = first; i < streams_.size() && (all || i == first); ++i) {
    std::int32_t step = 0;
    for (const Stream& stream : streams_[i]) {
      if (++step != key.step && key.step != StreamKey::kAll) continue;
      const TrackerStatus& part = stream.status;
      total.issued += part.issued;
      total.steps += part.steps;
      total.misses += part.misses;
      total.seen += part.seen;
      total.pending += part.pending;
      for (std::size_t j = 0; j < part.otherMisses.size(); ++j) {
        total.otherMisses[j] += part.otherMisses[j];
      }
    }
  }
  return total;
}

TrackerShortfall Tracker::shortfall() const {
  TrackerShortfall shortfall = shortfall_;
  // The first stream is open from the start, whether or not it is ever used.
  const TrackerStatus& first = streams_[0][0].status;
  shortfall.warmingUp -= many_ && first.issued + first.seen == 0;
  if (shortfall.narrowWindow) shortfall.warmingUp = 0;
  return shortfall;
}

void Tracker::countsState(Archive& archive, TrackerStatus& status) const {
  for (double* count : {&status.issued, &status.steps, &status.misses, &status.seen}) {
    countState(archive, *count);
  }
  for (double& count : status.otherMisses) countState(archive, count);
}

void Tracker::streamsState(Archive& archive) {
  std::size_t series = seriesCount();
  std::size_t horizon = horizon_;
  archive.count(nullptr, series, kMostStreams);
  archive.count(nullptr, horizon, kMostStreams);
  const StreamKey furthest{static_cast<std::int32_t>(series) - 1,
                           static_cast<std::int32_t>(horizon)};
  requireRoom(furthest);
  grow(furthest);
  for (StreamKey key; key.series <= furthest.series; ++key.series) {
    const std::vector<Stream>& steps = streams_[key.series + 1];
    std::size_t length = steps.size();
    archive.count(nullptr, length, horizon);
    for (std::size_t i = 0; i < length; ++i) {
      if (!archive.has(nullptr, i < steps.size() && !steps[i].rules.empty())) continue;
      key.step = static_cast<std::int32_t>(i + 1);
      Stream& stream = open(key);
      countsState(archive, stream.status);
      countState(archive, stream.status.pending);
      for (auto& rule : stream.rules) rule->state(archive);
      shortfall_.warmingUp -= archive.reads() && stream.status.seen >= enough_;
    }
  }
  places_.state(archive, status_.issued);
}

void Tracker::state(Archive& archive, bool many) {
  countsState(archive, status_);
  if (many) {
    streamsState(archive);
  } else {
    for (auto& rule : streams_[0][0].rules) rule->state(archive);
  }
  pending_.state(archive, status_.issued);
  status_.pending = pending_.size();
  if (many) return;
  streams_[0][0].status = status_;
  shortfall_.warmingUp = status_.seen < enough_;
}

}  // namespace coverset
