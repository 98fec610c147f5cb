// One prediction at a time: issuing it, and finding it again when its feedback comes.
#include <algorithm>
#include <cmath>

#include "coverset/base/random.h"
#include "coverset/streams/tracker.h"

namespace coverset {
namespace {

// Small enough to be an integer in any language.
std::uint32_t hashOf(Values values, double seed) {
  return hashValues(values, std::bit_cast<std::uint64_t>(seed)) >> 34;
}

// A point and a scale of 1 are written in the forms that are quicker to check and score.
Bands bandOf(const double* record) {
  return {{record, 1},
          {record[0] == record[1] ? record : record + 1, 1},
          {record + 2, record[2] == 1 ? 0U : 1U}};
}

}  // namespace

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

// Whatever can fail is done before any step is issued.
void Tracker::admit(StreamKey key, std::size_t steps) {
  if (steps < 1 || steps > settings_.maxPending) {
    refuseAs("shape-mismatch", "the path", "must have from 1 to maxPending steps", steps);
  }
  const StreamKey last{key.series, key.step + static_cast<std::int32_t>(steps - 1)};
  requireRoom(last);
  pending_.reserve(steps);
  places_.reserve(steps);
  grow(last);
  for (std::int32_t step = last.step; step >= key.step; --step) open({key.series, step});
}

std::uint32_t Tracker::enqueue(StreamKey key, const std::array<double, kBandLength>& band,
                               double path) {
  Stream& stream = streams_[key.series + 1][key.step - 1];
  issue(stream, tickets_.data());
  const double id = status_.issued + 1;
  if (many_) places_.reserve(1);
  double* record = pending_.add(id);
  std::ranges::copy(band, record);
  for (std::size_t i = 0; i < tickets_.size(); ++i) record[kBandLength + i] = tickets_[i];
  // Of the band and the first threshold.
  std::uint32_t stamp = hashOf({record, kBandLength + 1}, settings_.alpha);
  for (TrackerStatus* status : {&status_, &stream.status}) {
    ++status->issued;
    ++status->pending;
  }
  if (many_) {
    double* place = places_.add(id);
    place[kSeries] = key.series;
    place[kStep] = key.step;
    place[kOrdinal] = stream.status.issued;
    place[kPath] = path;
    place[kStamp] = stamp =
        path > 0 && path < id ? this->stamp(id - 1) : hashOf({place, kOrdinal}, stamp);
  }
  latestStamp_ = stamp;
  stampedId_ = id;
  double lag = 0;
  if (pending_.lastDropped() > 0) release(pending_.lastDropped(), lag);
  return stamp;
}

std::uint32_t Tracker::predictBands(const Bands& rows, StreamKey key, bool path,
                                    const IntervalsOut& out) {
  if (path || !isOpen(key)) admit(key, rows.lower.size());
  const double first = path ? status_.issued + 1 : 0;
  std::uint32_t stamp = 0;
  for (std::size_t i = 0; i < rows.lower.size(); ++i, ++key.step) {
    const std::array band{rows.lower[i], rows.upper[i], rows.scales.empty() ? 1 : rows.scales[i]};
    stamp = enqueue(key, band, first);
    writeIntervals(bandOf(band.data()), tickets_.data(), ticketLength_, out, i);
  }
  return stamp;
}

double Tracker::predictScore(Values subject, StreamKey key) {
  if (!isOpen(key)) admit(key, 1);
  enqueue(key, {static_cast<double>(hashOf(subject, 0)), 0, 0}, 0);
  return tickets_[0];
}

std::uint32_t Tracker::stamp(double id) {
  const double* place = many_ ? places_.find(id) : nullptr;
  if (place == nullptr) return hashOf({awaited(id), kBandLength + 1}, settings_.alpha);
  return std::clamp(place[kStamp], 0.0, 0x1p30);
}

void Tracker::requireStamp(double id, double stamp) {
  if (id == stampedId_ && stamp == latestStamp_) return;
  if (stamp != this->stamp(id)) refuse("id", "belongs to a prediction of another tracker", id);
}

bool Tracker::awaitsStep(double id, std::size_t step) {
  const double* place = places_.find(id + step - 1);
  return place != nullptr && id > 0 && place[kPath] == id;
}

double Tracker::idOf(double id, std::size_t step) {
  if (step > 0 && awaitsStep(id, step)) return id + step - 1;
  const double* place = places_.find(id);
  const bool alone = place != nullptr ? place[kPath] == 0 : pending_.find(id) != nullptr;
  if (alone && (step == 0 || step == (place != nullptr ? place[kStep] : 1))) return id;
  if (step > 0) {
    refuse("step", "has already had its feedback, or is not one of this prediction's", step);
  }
  // The first steps of a path may have had their feedback.
  bool path = place != nullptr;
  for (std::size_t each = 2; each <= horizon_; ++each) path = path || awaitsStep(id, each);
  if (path) refuse("id", "is a path, so give a list of outcomes, or one with its step", id);
  return id;
}

// Takes a prediction off its stream's books. `lag` is how many that stream has issued since.
Stream& Tracker::release(double id, double& lag) {
  Stream* stream = streams_[0].data();
  if (double* place = many_ ? places_.find(id) : nullptr) {
    const double series = place[kSeries];
    const double step = place[kStep];
    if (!(series >= -1 && series < seriesCount() && step >= 1 && step <= horizon_)) {
      refuseAs("corrupt-save", "state", "is damaged");
    }
    stream = &at({static_cast<std::int32_t>(series), static_cast<std::int32_t>(step)});
    id = place[kOrdinal];
    places_.remove(place);
  }
  lag = std::max(stream->status.issued - id, 0.0);
  --status_.pending;
  --stream->status.pending;
  return *stream;
}

LevelMask Tracker::settle(double id, double* record, const Bands* row, double y,
                          const double* scores) {
  double lag = 0;
  Stream& stream = release(id, lag);
  const LevelMask covered = learn(stream, record + kBandLength, row, y, scores, lag, true);
  pending_.remove(record);
  return covered;
}

void Tracker::requireOutcome(double id, double y, std::size_t row) {
  const double* record = awaited(id);
  requireCell(record[0], record[1], record[2], y, row, kNowhere);
}

LevelMask Tracker::updateBand(double id, double y) {
  double* record = awaited(id);
  const Bands row = bandOf(record);
  std::array<double, 2> scores{};
  scoreRows(row, {&y, 1}, scores.data());
  return settle(id, record, &row, y, scores.data());
}

LevelMask Tracker::updateScore(double id, double score) {
  double* record = awaited(id);
  requireTrackable({&score, 1});
  const std::array scores{score, -score};
  return settle(id, record, nullptr, 0, scores.data());
}

void Tracker::forget(double id) {
  double* record = awaited(id);
  double lag = 0;
  release(id, lag);
  pending_.remove(record);
}

}  // namespace coverset
