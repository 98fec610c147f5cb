#include "coverset/llm/gate_labeller.h"

#include "base/expose.h"

namespace coverset::embind {
namespace {

GateLabeller create(const AnswerGate& gate, std::size_t budget, Values confidences, Values rivals,
                    Values samples, bool graded, Indices groups, std::size_t groupCount,
                    Indices clusters) {
  return {gate,   budget,     {confidences, rivals, samples, {}, {}, graded},
          groups, groupCount, clusters};
}

std::int32_t next(const GateLabeller& labeller) {
  const std::optional<std::size_t> index = labeller.next();
  return index ? static_cast<std::int32_t>(*index) : -1;
}

}  // namespace

COVERSET_UNIT(llm_gate_labeller) {
  COVERSET_USES(llm_answer_gate);
  Class<GateLabeller, Saveable>("GateLabeller")
      .restorable()
      .factory<&create>(
          "create(gate, budget, confidences, rivals, samples, graded, groups, groupCount, "
          "clusters)")
      .method<&next>("next")
      .method<&GateLabeller::pending>("pending")
      .method<&GateLabeller::add>("add(index, correct)")
      .method<&GateLabeller::labelled>("labelled")
      .method<&GateLabeller::finishUnnamed>("finish")
      .method<&GateLabeller::gateGroups>("gateGroups");
}

}  // namespace coverset::embind
