# The Python package. pip builds it through pyproject.toml; the build folder's python/ holds it too.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m pybind11 --cmakedir
                OUTPUT_VARIABLE pybind11_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
# Earlier versions do not know NumPy 2.
find_package(pybind11 2.12 CONFIG REQUIRED)

Python_add_library(scree_python MODULE WITH_SOABI core.cpp)
target_link_libraries(scree_python PRIVATE scree_api pybind11::headers)
target_link_options(scree_python PRIVATE LINKER:--exclude-libs,ALL)
set(package "${CMAKE_CURRENT_BINARY_DIR}/scree")
set_target_properties(scree_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}")

file(MAKE_DIRECTORY "${package}")
file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/scree" scree/*.py)
foreach(module IN LISTS modules)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/scree/${module}" "${package}/${module}" SYMBOLIC)
endforeach()
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/configs" "${package}/scenes" SYMBOLIC)
