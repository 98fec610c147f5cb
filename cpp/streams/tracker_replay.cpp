// Past rows. Streams share nothing, so each runs through all of its rows while it is in the cache.
#include <algorithm>
#include <cmath>

#include "coverset/streams/tracker.h"

namespace coverset {
namespace {

Bands rowOf(const Bands& bands, std::size_t i) {
  return {bands.lower.subspan(i, 1), bands.upper.subspan(i, 1),
          bands.scales.empty() ? bands.scales : bands.scales.subspan(i, 1)};
}

}  // namespace

StreamKey Tracker::requireStreams(const RowStreams& of, std::size_t rows) const {
  StreamKey furthest;
  if (!of.any()) return furthest;
  const std::size_t length = std::max<std::size_t>(of.pathLength, 1);
  requireLength("y", rows, rows / length * length);
  if (!of.series.empty()) requireLength("series", of.series.size(), rows / length);
  if (!of.steps.empty()) requireLength("steps", of.steps.size(), rows);
  for (std::size_t i = 0; i < rows; ++i) {
    const StreamKey key = of[i];
    if (key.series < StreamKey::kUnnamed || key.step < 1) requireRoom(key, i / length);
    furthest = {std::max(furthest.series, key.series), std::max(furthest.step, key.step)};
  }
  requireRoom(furthest);
  return furthest;
}

std::vector<double> Tracker::scoresOf(const Bands& bands, Values y, const RowStreams& of) const {
  std::vector<double> scores(sides_.size() * y.size());
  // An outcome that has not arrived is scored as any that is in range, and never learned from.
  std::vector<double> filled(of.any() ? y.size() : 0);
  const Range range = settings_.shape.range;
  for (std::size_t i = 0; i < filled.size(); ++i) {
    filled[i] = std::isnan(y[i]) ? std::clamp(bands.lower[i], range.min, range.max) : y[i];
  }
  if (const std::size_t length = of.pathLength; length > 0) {
    const auto asMatrix = [&](Values cells) -> Matrix<const double> {
      return {cells.data(), cells.size() / length, length};
    };
    const bool points = bands.lower.data() == bands.upper.data();
    requireFinite(points ? "predictions" : "lower", asMatrix(bands.lower));
    requireFinite("upper", asMatrix(bands.upper));
    for (std::size_t i = 0; i < filled.size(); ++i) {
      const double scale = bands.scales.empty() ? 1 : bands.scales[i];
      if (!(scale > 0 && scale < kInfinity)) {
        refuse("scales", "must be a finite number above 0", scale, i / length, i % length);
      }
      requireCell(bands.lower[i], bands.upper[i], scale, filled[i], i / length, i % length);
    }
  }
  scoreRows(bands, of.any() ? Values(filled) : y, scores.data());
  return scores;
}

// `next` gives the stream's row after each row. Without it, all rows are this stream's.
void Tracker::replayStream(Stream& stream, const Past& past, const std::size_t* next,
                           std::size_t step) {
  const std::size_t rows = past.y.size();
  const std::size_t rules = ruleCount();
  const std::size_t width = tickets_.size();
  const std::size_t lastSide = (sides_.size() - 1) * rows;
  const bool counted = !past.thresholds.empty();
  // The tickets that are out, as a ring. It grows as they do, since a stream may have few rows.
  std::vector<double> ring;
  std::size_t newest = 0;
  std::size_t oldest = 0;
  std::size_t out = 0;
  const auto advance = [&](std::size_t& row, std::size_t& slot) {
    row = next != nullptr ? next[row] : row + 1;
    if (++slot == step) slot = 0;
  };
  for (std::size_t lead = stream.firstRow, row = lead; row < rows; advance(row, oldest)) {
    for (; out < step && lead < rows; ++out, advance(lead, newest)) {
      if (ring.size() <= newest * width) ring.resize(ring.size() + width);
      double* tickets = &ring[newest * width];
      issue(stream, tickets);
      if (!counted) continue;
      ++stream.status.issued;
      for (std::size_t rule = 0; rule < rules; ++rule) {
        past.thresholds[rule * rows + lead] = tickets[rule * ticketLength_];
      }
    }
    --out;
    if (std::isnan(past.y[row])) continue;
    const Bands band = past.bands != nullptr ? rowOf(*past.bands, row) : Bands();
    const std::array scores{past.scores[row], past.scores[lastSide + row]};
    learn(stream, &ring[oldest * width], past.bands != nullptr ? &band : nullptr, past.y[row],
          scores.data(), out, counted);
  }
}

void Tracker::replay(const Past& past, const RowStreams& of) {
  const std::size_t rows = past.y.size();
  if (of.any()) {
    const StreamKey furthest = requireStreams(of, rows);
    Array<std::size_t> next(rows);
    grow(furthest);
    const auto streamOf = [&](std::size_t row) -> Stream& { return at(of[row]); };
    for (std::size_t i = 0; i < rows; ++i) streamOf(i).firstRow = rows;
    for (std::size_t i = rows; i-- > 0;) next[i] = std::exchange(streamOf(i).firstRow, i);
    for (std::size_t i = 0; i < rows; ++i) {
      Stream& stream = streamOf(i);
      if (stream.firstRow == i) replayStream(stream, past, next.data(), of[i].step);
    }
  } else {
    streams_[0][0].firstRow = 0;
    replayStream(streams_[0][0], past, nullptr, 1);
  }
  if (!past.thresholds.empty()) status_.issued += rows;
}

void Tracker::replayBands(const Bands& bands, Values y, const RowStreams& of,
                          const IntervalsOut& out) {
  const std::vector<double> scores = scoresOf(bands, y, of);
  Array<double> thresholds(out.lower.empty() ? 0 : ruleCount() * y.size());
  replay({&bands, y, scores, thresholds}, of);
  if (!thresholds.empty()) writeIntervals(bands, thresholds.data(), y.size(), out, 0);
}

void Tracker::replayScores(Values scores, const RowStreams& of, Output thresholds) {
  requireTrackable(scores);
  // A caller may have the thresholds written over the scores.
  const Array<double> kept(scores);
  replay({nullptr, kept, kept, thresholds}, of);
}

}  // namespace coverset
