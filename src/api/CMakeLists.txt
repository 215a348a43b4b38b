# The public interface. The Python module holds these objects too, and so needs no libscree.so.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(scree_api OBJECT ${sources})
target_include_directories(scree_api PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(scree_api PRIVATE scree_run fmt::fmt PkgConfig::xxhash)

add_library(scree_shared SHARED)
add_library(scree::scree ALIAS scree_shared)
target_link_libraries(scree_shared PRIVATE scree_api)
target_include_directories(scree_shared INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_compile_features(scree_shared INTERFACE cxx_std_20)
# Lest the program that embeds it should meet our copy of the CUDA runtime, or of a template.
target_link_options(scree_shared PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
set_target_properties(scree_shared PROPERTIES
  OUTPUT_NAME scree EXPORT_NAME scree LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
