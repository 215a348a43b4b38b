file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(scree ${sources})
target_link_libraries(scree PRIVATE scree_run scree_fclib scree_render scree_report scree_sweep
                                    CLI11::CLI11 fmt::fmt
                                    nlohmann_json::nlohmann_json)
set_target_properties(scree PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Where `scree new` finds its examples, once installed and before.
file(RELATIVE_PATH scenes "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/scree/scenes")
set_source_files_properties(new.cpp PROPERTIES COMPILE_DEFINITIONS SCREE_SCENES_FROM_PROGRAM="${scenes}")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/configs" "${PROJECT_BINARY_DIR}/scenes" SYMBOLIC)
