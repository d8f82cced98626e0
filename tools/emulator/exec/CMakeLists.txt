include(CheckCXXCompilerFlag)
include(CheckCXXSourceRuns)

file(GLOB sources CONFIGURE_DEPENDS *.cpp decode/*.cpp instructions/*.cpp ../check/*.cpp ../memory/*.cpp)
add_library(emulator_core STATIC ../finding.cpp ${sources})
target_link_libraries(emulator_core PUBLIC emulator_ptx)
set_source_files_properties(../finding.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_DEFINITIONS "WARPBOOK_CUDA_HEADERS=\"${WARPBOOK_CUDA_HEADERS}\"")

# The families of instructions reuse each other's private names, so they stay apart.
file(GLOB families instructions/*.cpp)
set_source_files_properties(${families} ../finding.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
warpbook_compile_in_batches(emulator_core 12)

# Most of a file's compile time would otherwise go to these. A student's first check waits for it.
target_precompile_headers(emulator_core PRIVATE
    <algorithm> <array> <bit> <cmath> <deque> <functional> <map> <memory> <optional> <set> <span>
    <string> <unordered_map> <utility> <vector> <fmt/format.h>)

# Every build type vectorises the loops over lanes, and none may fuse a product into a sum.
target_compile_options(emulator_core PRIVATE
    -O2 -fvect-cost-model=dynamic -fpeel-loops -ffp-contract=off -fno-math-errno -fno-trapping-math)

check_cxx_source_runs("int main() {
    return __builtin_cpu_supports(\"avx2\") && __builtin_cpu_supports(\"fma\") &&
           __builtin_cpu_supports(\"bmi2\") ? 0 : 1;
}" WARPBOOK_HOST_HAS_AVX2)
option(WARPBOOK_AVX2 "Build the emulator for CPUs with AVX2" ${WARPBOOK_HOST_HAS_AVX2})
if(WARPBOOK_AVX2)
    target_compile_options(emulator_core PRIVATE -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
    # A plane that is copied in halves of a vector stalls the next load of it. g++ 11 lacks these.
    check_cxx_compiler_flag(-mmove-max=256 WARPBOOK_HAS_WIDE_MOVES)
    if(WARPBOOK_HAS_WIDE_MOVES)
        target_compile_options(emulator_core PRIVATE -mmove-max=256 -mstore-max=256)
    endif()
endif()
