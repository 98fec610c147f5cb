#include "coverset/tables/new_labels.h"

#include "coverset/base/error.h"

namespace coverset {
namespace {

constexpr std::int32_t kNoCluster = -1;
constexpr std::int32_t kSeveralClusters = -2;

// For each class, the one cluster that has it, or one of the two constants.
RowIndices ownersOfLabels(Values labels, Indices clusters, std::size_t classes) {
  requireWithin("y", labels, {0, double(classes) - 1});
  if (!clusters.empty()) requireLength("clusters", clusters.size(), labels.size());
  RowIndices owners(classes, kNoCluster);
  for (std::size_t row = 0; row < labels.size(); ++row) {
    const std::int32_t cluster = clusters.empty() ? std::int32_t(row) : clusters[row];
    std::int32_t& owner = owners[std::size_t(labels[row])];
    owner = owner == kNoCluster || owner == cluster ? cluster : kSeveralClusters;
  }
  return owners;
}

}  // namespace

RowIndices absentLabels(Values labels, std::size_t classes) {
  const RowIndices owners = ownersOfLabels(labels, {}, classes);
  RowIndices absent;
  for (std::size_t label = 0; label < classes; ++label) {
    if (owners[label] == kNoCluster) absent.push_back(std::int32_t(label));
  }
  return absent;
}

NewLabels NewLabels::fit(Values labels, Indices clusters, std::size_t classes) {
  const RowIndices owners = ownersOfLabels(labels, clusters, classes);
  NewLabels result;
  for (std::size_t label = 0; label < classes; ++label) {
    if (owners[label] >= 0) result.rare.push_back(std::int32_t(label));
  }
  // Half a row more keeps a new label likelier than one that the model rules out.
  double rows = 0.5;
  for (const double label : labels) rows += owners[std::size_t(label)] >= 0 ? 1 : 0;
  result.share = rows / double(labels.size() + 1);
  return result;
}

void NewLabels::leaveRoom(Matrix<double> probabilities) const {
  requireIndices("rare", rare, probabilities.columns);
  for (std::size_t i = 0; i < probabilities.rows; ++i) {
    // Where the model expects rare labels, new ones are likelier too. Few rows say where that is,
    // so the overall share has an equal vote.
    double nearby = 0;
    for (const std::int32_t label : rare) nearby += probabilities.row(i)[label];
    const double kept = 1 / (1 + (share + nearby) / 2);
    for (double& probability : probabilities.row(i)) probability *= kept;
  }
}

}  // namespace coverset
