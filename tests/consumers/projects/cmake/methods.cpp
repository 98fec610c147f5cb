// Calibrates intervals, label sets and a gate, and writes their saves to the folder `saves`. It
// also uses those that JavaScript has left there.
#include <coverset/base/json_save.h>
#include <coverset/classification/classifier.h>
#include <coverset/llm/answer_gate.h>
#include <coverset/regression/split_conformal.h>

#include <filesystem>
#include <fstream>
#include <iostream>

using namespace coverset;

namespace {

// The errors are 1 to 99 in the north, and twice that in the south.
SplitConformal intervals() {
  std::vector<double> y;
  std::vector<Label> regions;
  for (int error = 1; error <= 99; ++error) {
    y.insert(y.end(), {1.0 * error, 2.0 * error});
    regions.insert(regions.end(), {"north", "süd 🌴"});
  }
  const std::vector<double> predictions(y.size());
  return SplitConformal::calibrate({predictions}, y, {}, {}, {.groups = Groups::of(regions)});
}

// The truth is a cat, to which the model gives 0.01 to 0.99.
ConformalClassifier labelSets() {
  std::vector<double> values;
  for (int i = 1; i <= 99; ++i) values.insert(values.end(), {i / 100.0, 1 - i / 100.0, 0});
  const auto rows = ClassRows::probabilities(Matrix<double>{values.data(), 99, 3});
  return ConformalClassifier::calibrate(rows, std::vector<std::int32_t>(99), {},
                                        {.classes = Labels::named({"cat", "dog", "fox"})});
}

AnswerGate gate() {
  const std::vector<GateExample> examples(29, {.probabilities = {0.75, 0.25}, .truth = 0});
  return AnswerGate::calibrate(examples, ErrorRateRule{.maxError = 0.1});
}

void use(const SplitConformal& model) {
  const std::vector<Label> regions{"süd 🌴"};
  const Intervals sets =
      model.predict({std::vector<double>{10}}, {.groups = model.groupCodes(regions)});
  std::cout << sets.lower[0] << " to " << sets.upper[0] << '\n';
}

void use(const ConformalClassifier& model) {
  const std::vector<double> row{0.25, 0.7, 0.05};
  const LabelSets sets =
      model.predict(ClassRows::probabilities(Matrix<const double>{row.data(), 1, 3}));
  const Labels classes = model.options().classes.value_or(Labels());
  for (const std::int32_t column : sets.at(0))
    std::cout << get<std::string>(classes[column]) << ';';
  std::cout << '\n';
}

void use(const AnswerGate& model) {
  for (const double confidence : {0.8, 0.7}) {
    std::cout << (model.decide({confidence, 1 - confidence}).answers ? "answer;" : "defer;");
  }
  std::cout << '\n';
}

template <class Method>
void swap(const Method& ours, const std::filesystem::path& folder) {
  const std::string kind = Method::kKind;
  use(ours);
  std::ofstream(folder / (kind + ".cpp.json")) << toJson(ours);
  std::ifstream theirs(folder / (kind + ".js.json"));
  use(restore<Method>(std::string(std::istreambuf_iterator<char>(theirs), {})));
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): a failure should end the program with its message.
int main() {
  const std::filesystem::path folder = "saves";
  swap(intervals(), folder);
  swap(labelSets(), folder);
  swap(gate(), folder);
}
