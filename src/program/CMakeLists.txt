file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# The tests link these objects a second time, against a stand-in for a GPU.
add_library(scree_program OBJECT ${sources})
target_link_libraries(scree_program PUBLIC scree_run scree_fclib scree_render scree_report
                                           scree_sweep CLI11::CLI11 fmt::fmt
                                           nlohmann_json::nlohmann_json)
add_executable(scree)
target_link_libraries(scree PRIVATE scree_program)
set_target_properties(scree PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Where `scree new` finds its examples, once installed and before.
file(RELATIVE_PATH scenes "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/scree/configs")
set_source_files_properties(new.cpp PROPERTIES COMPILE_DEFINITIONS SCREE_SCENES_FROM_PROGRAM="${scenes}")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/configs" "${PROJECT_BINARY_DIR}/scenes" SYMBOLIC)
