set(COVERSET_LINK_LEVEL -O3 CACHE STRING "Optimisation level of the WebAssembly link")

# -msse4.2 turns on Eigen's vector code, which Emscripten maps to SIMD128.
target_compile_options(coverset PUBLIC -msimd128 -msse4.2 -fwasm-exceptions -Oz)
set_target_properties(coverset PROPERTIES POSITION_INDEPENDENT_CODE OFF)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(core ${sources})
target_link_libraries(core PRIVATE coverset::coverset embind)
target_compile_options(core PRIVATE -Wall -Wextra)

add_executable(empty EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/bench/empty.cpp)
target_link_libraries(empty PRIVATE embind)

set(link_options
  ${COVERSET_LINK_LEVEL} -msimd128 -fwasm-exceptions --no-entry -Wno-version-check
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sWASM_ASYNC_COMPILATION=0 -sASSERTIONS=0
  -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT -sFILESYSTEM=0
  -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=4MB -sSTACK_SIZE=1MB
  -sINCOMING_MODULE_JS_API=wasmBinary
  -sEXPORTED_RUNTIME_METHODS=HEAPU8)
set_target_properties(core empty PROPERTIES
  SUFFIX .mjs RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_OPTIONS "${link_options}")

# Users download this module, so it is compiled for size, except the files that profiles show hot.
# The linker keeps one copy of each template, so a file that uses cpp/simd belongs in a list here.
function(compile_with level)
  list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/cpp/\\0.cpp")
  set_source_files_properties(${ARGN} DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTIES COMPILE_OPTIONS "${level}")
endfunction()

compile_with("-O2;-fno-unroll-loops"
  base/order base/error distributions/mixture_level_set sets/summary
  risk/risk_control sets/band classification/class_sets sets/density_mass learners/mahalanobis
  base/probabilities)
compile_with(-Os
  regression/cross_conformal distributions/predictive_system calibration/threshold
  distributions/location_scale distributions/mixture distributions/piecewise distributions/tails
  learners/binning learners/forest learners/linear_algebra learners/outcome_distribution learners/tree learners/tree_growth
  streams/expert_rule streams/sorted_blocks streams/tracker
  distributions/bins joint/boxes sets/candidates sets/contours joint/joint_shape sets/level_search
  anomalies/nearest_neighbour distributions/pit sets/plane_search sets/plane_survey anomalies/training_split)
