include(GoogleTest)

add_executable(with_gpu with_gpu.cpp)
target_link_libraries(with_gpu PRIVATE warpbook_device)

add_library(test_support STATIC support.cpp)
target_compile_options(test_support PUBLIC -O0)
target_link_libraries(test_support PUBLIC warpbook_cli GTest::gmock GTest::gtest_main)
add_dependencies(test_support warpbook warpbook_emulator)

add_executable(verdicts_test verdicts_test.cpp)
target_link_libraries(verdicts_test PRIVATE test_support)
gtest_discover_tests(verdicts_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    TEST_FILTER "Emulator/*" PROPERTIES LABELS emulator TIMEOUT 900)
gtest_discover_tests(verdicts_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    TEST_FILTER "Card/*" PROPERTIES LABELS gpu RESOURCE_LOCK gpu TIMEOUT 600)

add_executable(card_test card_test.cpp)
target_link_libraries(card_test PRIVATE test_support warpbook_harness)
gtest_discover_tests(card_test DISCOVERY_MODE PRE_TEST
    PROPERTIES LABELS gpu RUN_SERIAL TRUE TIMEOUT 900)

add_executable(tools_test
    budget_test.cpp commands_test.cpp course_test.cpp harness_test.cpp library_test.cpp run_test.cpp)
target_link_libraries(tools_test PRIVATE test_support warpbook_harness warpbook_pages)
warpbook_compile_in_batches(tools_test 8)
gtest_discover_tests(tools_test DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)

add_test(NAME pages_are_fresh COMMAND refresh_pages --check)
add_test(NAME launcher COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/launcher_test.sh")

# Only `bench` runs the peers, and it needs a card. This compiles them on any machine.
if(TARGET CUDA::cublas)
    file(GLOB peers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/*/*_peer.cu")
    add_library(peers OBJECT ${peers})
    warpbook_compile_as_exercise(peers)
endif()
