set(COVERSET_LINK_LEVEL -O3 CACHE STRING "Optimisation level of the WebAssembly link")

# -msse4.2 turns on Eigen's vector code, which Emscripten maps to SIMD128.
target_compile_options(coverset PUBLIC -msimd128 -msse4.2 -fwasm-exceptions -fno-rtti -flto -Oz)
# Passes a span or a matrix as its fields, and not through memory. A library function that took a struct
# would then not match, which the linker reports and --fatal-warnings below makes an error.
target_compile_options(coverset PUBLIC "SHELL:-Xclang -target-abi -Xclang experimental-mv")
target_compile_definitions(coverset PRIVATE COVERSET_NO_MESSAGES COVERSET_ONE_THREAD)
set_target_properties(coverset PROPERTIES POSITION_INDEPENDENT_CODE OFF)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
add_library(units OBJECT ${sources} failures.cpp registration.cpp)
target_link_libraries(units PUBLIC coverset::coverset)
target_include_directories(units PUBLIC .)
target_compile_definitions(units PUBLIC EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
target_compile_options(units PRIVATE -Wall -Wextra)

# The build script reads the units' order from units.txt.
list(TRANSFORM sources REPLACE "\\.cpp$" "" OUTPUT_VARIABLE unit_paths)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/units.txt CONTENT "${unit_paths}")
list(TRANSFORM unit_paths REPLACE "/" "_" OUTPUT_VARIABLE unit_names)
list(TRANSFORM unit_names REPLACE ".+" "X(\\0)" OUTPUT_VARIABLE unit_list)
list(JOIN unit_list " " unit_list)
configure_file(units.cpp.in units.cpp @ONLY)
add_library(unit_list OBJECT ${CMAKE_CURRENT_BINARY_DIR}/units.cpp)
target_link_libraries(unit_list PRIVATE units)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/units.cpp PROPERTIES COMPILE_OPTIONS -fno-lto)

# The linker's -O0 leaves equal strings apart, so that each belongs to the code that uses it.
set(link_options
  ${COVERSET_LINK_LEVEL} -msimd128 -fwasm-exceptions -fno-rtti --no-entry -Wno-version-check -Wl,-O0
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sWASM_ASYNC_COMPILATION=0 -sASSERTIONS=0
  -sDYNAMIC_EXECUTION=0 -sFILESYSTEM=0 -sMALLOC=emmalloc
  -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=4MB -sSTACK_SIZE=1MB
  -sINCOMING_MODULE_JS_API=wasmBinary
  -sEXPORTED_FUNCTIONS=_free -sEXPORTED_RUNTIME_METHODS=HEAPU8,wasmExports)

set(libraries ${CMAKE_CURRENT_SOURCE_DIR}/library.js ${CMAKE_CURRENT_SOURCE_DIR}/lean.js)
list(TRANSFORM libraries PREPEND --js-library= OUTPUT_VARIABLE library_options)

# failures.cpp comes before libc++abi. Wrapping leaves undefined what it cannot serve.
set(own_failures -Wl,--allow-multiple-definition,--wrap=_Unwind_CallPersonality,--wrap=__cxa_rethrow)

function(link_module name suffix input)
  add_executable(${name} EXCLUDE_FROM_ALL)
  # lean.js replaces parts of Embind's library, so it comes after it.
  target_link_libraries(${name} PRIVATE ${input} -lembind ${library_options})
  target_link_options(${name} PRIVATE ${link_options} ${own_failures} ${ARGN}
    -Wl,--fatal-warnings,--no-demangle,--Map=${name}.map)
  set_target_properties(${name} PROPERTIES SUFFIX ${suffix} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    LINKER_LANGUAGE CXX LINK_DEPENDS "${libraries}")
endfunction()

# Link-time optimisation runs once, and leaves one object file that all the later links share.
set(bare --oformat=bare -Wno-experimental)
set(optimised ${PROJECT_BINARY_DIR}/whole.wasm.lto.o)
# Each file has been inlined, unrolled and vectorised as its own level asks, so this adds no more.
set(for_size -inline-threshold=5 -inlinehint-threshold=5 -inlinedefault-threshold=5
  -unroll-threshold=0 -vectorize-loops=false)
list(TRANSFORM for_size PREPEND -Wl,-mllvm,)
link_module(whole .wasm "units;unit_list" ${bare} -Wl,--save-temps ${for_size})
add_custom_command(TARGET whole POST_BUILD COMMAND ${CMAKE_COMMAND} -E touch_nocreate ${optimised}
  BYPRODUCTS ${optimised})

function(relink name suffix)
  link_module(${name} ${suffix} "" ${ARGN})
  target_sources(${name} PRIVATE ${optimised})
  add_dependencies(${name} whole)
endfunction()

relink(core .mjs --emit-tsd=core.d.ts)
target_sources(core PRIVATE $<TARGET_OBJECTS:unit_list>)

# What the build script needs to split the module: the whole of it before Binaryen has changed it, and
# the linker's own account of what each unit reaches.
relink(named .wasm ${bare} --profiling-funcs)
target_sources(named PRIVATE $<TARGET_OBJECTS:unit_list>)
add_custom_target(maps DEPENDS named)
foreach(unit IN LISTS unit_names)
  relink(${unit} .wasm ${bare} -Wl,--export=coverset_bind_${unit})
  add_dependencies(maps ${unit})
endforeach()

foreach(packer IN ITEMS pack unpack)
  add_executable(${packer} EXCLUDE_FROM_ALL unpack.cpp)
  target_compile_definitions(${packer} PRIVATE PACKING=$<STREQUAL:${packer},pack>)
  target_compile_options(${packer} PRIVATE -Oz -fno-builtin -fno-exceptions -Wall -Wextra)
  # Its variables and its stack end before the places that scripts/lib/embed.mjs uses.
  target_link_options(${packer} PRIVATE -Oz --no-entry -sSTANDALONE_WASM -Wno-version-check
    -sGLOBAL_BASE=1024 -sSTACK_SIZE=512 -sINITIAL_MEMORY=64KB -sALLOW_MEMORY_GROWTH -sMALLOC=none)
  set_target_properties(${packer} PROPERTIES SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(core ${packer})
endforeach()

add_executable(empty EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/bench/empty.cpp)
target_link_libraries(empty PRIVATE embind)
target_compile_options(empty PRIVATE -fno-rtti -DEMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
set_target_properties(empty PROPERTIES
  SUFFIX .mjs RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_OPTIONS "${link_options};-sEMBIND_AOT")

# Users download this module, so it is compiled for size, except the files that profiles show hot.
# The linker keeps one copy of each template, so a file that uses cpp/simd belongs in a list here.
function(compile_with level)
  list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/cpp/\\0.cpp")
  set_source_files_properties(${ARGN} DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTIES COMPILE_OPTIONS "${level}")
endfunction()

compile_with("-O2;-fno-unroll-loops"
  base/error base/order base/probabilities
  classification/class_sets
  distributions/mixture_level_set
  sets/band sets/density_mass sets/score_scans sets/summary
)
compile_with(-Os
  anomalies/neighbour_search anomalies/training_split
  calibration/cell_scores calibration/threshold
  classification/isotonic_bounds
  diagnostics/bins
  distributions/bins distributions/location_scale distributions/mixture distributions/piecewise distributions/pit distributions/residual_law distributions/tails
  joint/boxes joint/joint_shape joint/shape_learning
  learners/cross_products learners/finite_source learners/forest learners/linear_algebra learners/mahalanobis learners/outcome_distribution learners/tree learners/tree_growth
  llm/cascade_plan llm/cascade_stage
  regression/cross_intervals
  risk/losses risk/multi_label
  sets/candidates sets/contours sets/level_search
  streams/adaptive_steps streams/expert_rule streams/pending streams/score_window streams/sorted_blocks streams/tracker_rules streams/tracker_replay streams/tracker_tickets
)
