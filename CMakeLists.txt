cmake_minimum_required(VERSION 3.25)
project(scree VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Millions of rigid bodies in hard frictional contact")

option(SCREE_CUDA "Build the CUDA path if nvcc 12 or newer is found" ON)
option(SCREE_NCCL "Build the transport nccl if nccl.h is found" ON)
option(SCREE_PYTHON "Build the Python module; it needs pybind11" OFF)
option(SCREE_TESTS "Build the tests" ON)
option(SCREE_QUICK_BUILD "Optimise less in the code that a default time step does not run" OFF)
option(SCREE_WERROR "Treat warnings as errors" OFF)
option(SCREE_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

include(GNUInstallDirs)
include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

add_subdirectory(kernels)
add_subdirectory(decomposition)
add_subdirectory(comm)
add_subdirectory(src)
if(SCREE_QUICK_BUILD)
  foreach(part fclib methods program report restart run sweep)
    target_compile_options(scree_${part} PRIVATE -Og)
  endforeach()
  if(TARGET scree_simd_avx2)  # the baseline then serves only processors without AVX2
    target_compile_options(scree_simd_baseline PRIVATE -Og)
  endif()
endif()
if(SCREE_PYTHON)
  add_subdirectory(python)
endif()

add_custom_target(layering ALL
  COMMAND "${CMAKE_COMMAND}" -P "${PROJECT_SOURCE_DIR}/cmake/CheckLayering.cmake"
  COMMAND "${CMAKE_COMMAND}" -P "${PROJECT_SOURCE_DIR}/cmake/CheckTypeNames.cmake"
  COMMENT "Checking that each layer includes only the layers below it, and that names are unique")

include(cmake/Notices.cmake)
if(SKBUILD)
  include(cmake/Wheel.cmake)
else()
  include(cmake/Install.cmake)
endif()

if(SCREE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
