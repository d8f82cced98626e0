add_library(warpbook_pages STATIC page.cpp results.cpp)
target_link_libraries(warpbook_pages PUBLIC warpbook_cli)
target_compile_options(warpbook_pages PUBLIC -O0)
warpbook_compile_in_batches(warpbook_pages 8)

add_executable(refresh_pages main.cpp)
target_link_libraries(refresh_pages PRIVATE warpbook_pages)
