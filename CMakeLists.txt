cmake_minimum_required(VERSION 3.25)
project(Warpbook VERSION 0.1.0 LANGUAGES CXX)

set(WARPBOOK_SUBJECT "starters" CACHE STRING "What CTest grades: starters or solutions")
set_property(CACHE WARPBOOK_SUBJECT PROPERTY STRINGS starters solutions)
option(WARPBOOK_DEVELOPER "Also build the project's own tests, with warnings as errors" OFF)
option(WARPBOOK_SANITIZE "Build the tools with the address and undefined-behaviour sanitizers" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Course.cmake)

enable_testing()
add_subdirectory(tools)
warpbook_add_course("${PROJECT_SOURCE_DIR}")
if(WARPBOOK_DEVELOPER)
    add_subdirectory(tests/tools)
    add_subdirectory(tests/emulator)
endif()
