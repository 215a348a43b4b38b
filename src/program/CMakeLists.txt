file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(scree ${sources})
target_link_libraries(scree PRIVATE scree_run scree_fclib scree_render scree_report scree_sweep
                                    CLI11::CLI11 fmt::fmt
                                    nlohmann_json::nlohmann_json)
set_target_properties(scree PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
