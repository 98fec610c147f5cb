#include "coverset/llm/cascade.h"

#include "base/expose.h"

namespace coverset::embind {
namespace {

// A reply crosses as its fields, in their order.
constexpr std::size_t kReplyFields = 4;

Array<StageReply> repliesOf(Values fields) {
  Array<StageReply> replies(fields.size() / kReplyFields);
  const double* next = fields.data();
  for (StageReply& reply : replies) {
    reply = {next[0], static_cast<std::int32_t>(next[1]), next[2] != 0, next[3]};
    next += kReplyFields;
  }
  return replies;
}

// The model's name stays with JavaScript, and a hash below 0 is none.
Cascade calibrate(Values fields, Values costs, ConstFlags graded, double deferCost, double maxError,
                  double delta, double seed, Indices clusters, bool hasModel, double promptHash) {
  GateNote note;
  if (hasModel) note.model.emplace();
  if (promptHash >= 0) note.promptHash = static_cast<std::uint32_t>(promptHash);
  const Array<StageReply> replies = repliesOf(fields);
  const std::size_t rows = replies.size() / std::max<std::size_t>(costs.size(), 1);
  const CascadeOptions options{{costs.begin(), costs.end()},
                               deferCost,
                               {maxError, delta},
                               static_cast<std::uint64_t>(static_cast<std::int64_t>(seed)),
                               graded};
  return Cascade::calibrate({replies.data(), rows, costs.size()}, options, clusters,
                            std::move(note));
}

// An object would take longer to cross than the decision takes.
std::size_t decide(const Cascade& cascade, Values fields) {
  const CascadeStep step = cascade.decide(repliesOf(fields));
  return static_cast<std::size_t>(step.reason) * kMostStages + step.stage;
}

}  // namespace

COVERSET_UNIT(llm_cascade) {
  exposeEnum<CascadeReason>("CascadeReason");
  value_object<CascadeSummary>("CascadeSummary")
      .field("size", &CascadeSummary::size)
      .field("answerRate", &CascadeSummary::answerRate)
      .field("errorRate", &CascadeSummary::errorRate)
      .field("meanCost", &CascadeSummary::meanCost)
      .field("examplesNeeded", &CascadeSummary::examplesNeeded);
  Class<Cascade, Saveable>("Cascade")
      .restorable()
      .factory<&calibrate>(
          "calibrate(replies, costs, graded, deferCost, maxError, delta, seed, clusters, hasModel, "
          "promptHash)")
      .method<&decide>("decide(replies)")
      .method<&Cascade::summary>("summary");
}

}  // namespace coverset::embind
