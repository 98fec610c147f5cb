cmake_minimum_required(VERSION 3.24)
project(consumer LANGUAGES CXX)

if(COVERSET_SOURCE)
  add_subdirectory(${COVERSET_SOURCE} coverset)
else()
  find_package(coverset 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE coverset::coverset)

# The test writes manual.cpp from the examples in docs/cpp.md.
foreach(program methods manual)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE coverset::coverset)
endforeach()
