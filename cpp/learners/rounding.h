// Numbers with few significant bits, which save small and do not give a row's target away.
#pragma once

#include "coverset/base/views.h"

namespace coverset {

// The largest power of two that is at most the positive value.
double powerOfTwoBelow(double value);

// A number with few bits, from `low` up to but not including `high`. It is near their middle.
double plainNumberBetween(double low, double high);

// Rounds up to 11 significant bits, which adds at most 0.1%. The order is kept, so a threshold of
// rounded scores is the rounded threshold, and covers no less. 0.1 becomes 0.10003662109375.
void roundUp(Output values);

}  // namespace coverset
