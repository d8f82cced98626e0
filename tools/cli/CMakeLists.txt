execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-code
                OUTPUT_VARIABLE architectures COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[0-9]+" architectures "${architectures}")
list(JOIN architectures ", " architectures)
string(JOIN "\", \"" nvcc_flags ${CMAKE_CUDA_FLAGS_RELEASE} ${WARPBOOK_NVCC_FLAGS})
configure_file(toolchain/toolchain.cpp.in toolchain.cpp @ONLY)

add_library(warpbook_cli STATIC
    "${CMAKE_CURRENT_BINARY_DIR}/toolchain.cpp"
    commands/bench.cpp
    commands/check.cpp
    commands/list.cpp
    commands/output.cpp
    commands/run.cpp
    course/calibration.cpp
    course/costs.cpp
    course/course.cpp
    course/names.cpp
    course/progress.cpp
    course/stored_json.cpp
    emulation/emulator.cpp
    emulation/finding.cpp
    grading/benchmark.cpp
    grading/budget.cpp
    grading/checker.cpp
    grading/emulated_verdict.cpp
    grading/emulation.cpp
    grading/score.cpp
    grading/test_run.cpp
    grading/verdict.cpp
    reports/costs.cpp
    reports/findings.cpp
    reports/json.cpp
    reports/program.cpp
    reports/style.cpp
    reports/terminal.cpp
    running/libraries.cpp
    running/program_run.cpp
    system/files.cpp
    system/interrupt.cpp
    system/process.cpp
    system/text.cpp
    system/waiting_clock.cpp
    toolchain/builder.cpp
    toolchain/compiler.cpp
    toolchain/diagnostics.cpp
    toolchain/nvcc.cpp
    toolchain/rules.cpp
    toolchain/source_text.cpp)
target_link_libraries(warpbook_cli PUBLIC
    warpbook_device warpbook_protocol nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus
    Threads::Threads)
warpbook_compile_in_batches(warpbook_cli 14)

add_executable(warpbook main.cpp)
target_compile_definitions(warpbook PRIVATE WARPBOOK_VERSION="${PROJECT_VERSION}")
target_link_libraries(warpbook PRIVATE warpbook_cli CLI11::CLI11)

# The command line spends its life waiting for other programs, and a student's first run waits for
# it to compile.
target_compile_options(warpbook_cli PRIVATE -O0)
target_compile_options(warpbook PRIVATE -O0)
