# The emulator's counters must equal what Nsight Compute counted on a card.

# PTX alone saves the assembler's time.
add_executable(access_patterns patterns.cu)
set_target_properties(access_patterns PROPERTIES CUDA_ARCHITECTURES 80-virtual)
target_compile_options(access_patterns PRIVATE -lineinfo -no-compress -Xcompiler=-O0)
target_link_libraries(access_patterns PRIVATE CUDA::cudart)
add_dependencies(access_patterns warpbook_emulator)

add_test(NAME patterns
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/compare.sh"
            $<TARGET_FILE:access_patterns> $<TARGET_FILE:warpbook_emulator>)
set_tests_properties(patterns PROPERTIES LABELS emulator TIMEOUT 120)
