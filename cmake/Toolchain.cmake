# Compilers and their flags. The floating-point flags are what "the same bits" rests on.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The same objects go into the program, the shared library and the Python module.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

find_program(CCACHE ccache)
if(CCACHE)
  # With a base folder, a build of another checkout finds this one's objects. The locale must not
  # count, since Python sets one for pip's builds where the shell has none.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_SLOPPINESS=locale "${CCACHE}")
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

# g++ 12's vectoriser fuses multiplications and additions in spite of -ffp-contract=off.
set(cxx_flags -ffp-contract=off -fno-tree-vectorize -fno-math-errno -Wall -Wextra -Wshadow
              -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  # It fires for any function that takes a temporary and returns a reference to something else.
  list(APPEND cxx_flags -Wno-dangling-reference)
endif()
if(CMAKE_UNITY_BUILD)
  # Files that are compiled as one see each other's private names.
  list(APPEND cxx_flags -Wno-shadow -Wno-subobject-linkage)
endif()
if(SCREE_WERROR)
  list(APPEND cxx_flags -Werror)
endif()
if(SCREE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  list(APPEND cxx_flags ${sanitizers})
  add_link_options(${sanitizers})
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>")

# Machine code for each generation from the V100 on that the toolkit knows, and PTX for later ones.
# Code for the first of a generation runs on all of it.
function(gpu_architectures result)
  execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-code OUTPUT_VARIABLE listed
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" known "${listed}")
  list(SORT known COMPARE NATURAL)
  set(last_generation 6)
  foreach(number IN LISTS known)
    math(EXPR generation "${number} / 10")
    if(generation GREATER last_generation)
      list(APPEND chosen ${number}-real)
      set(last_generation ${generation})
      set(newest ${number})
    endif()
  endforeach()
  list(TRANSFORM chosen REPLACE "^${newest}-real" ${newest})
  set(${result} ${chosen} PARENT_SCOPE)
endfunction()

set(SCREE_WITH_CUDA OFF)
if(SCREE_CUDA)
  find_package(CUDAToolkit 12 QUIET)
  if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
    set(SCREE_WITH_CUDA ON)
    if(NOT DEFINED CMAKE_CUDA_COMPILER)
      set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
    endif()
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      gpu_architectures(architectures)
      set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "GPUs to build for")
    endif()
    enable_language(CUDA)
    # CMake learnt how to ask nvcc for C++20 only in 3.25.2, and Debian 12 has 3.25.1.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA_STANDARD 20)
    set(cuda_flags -fmad=false -Xfatbin=-compress-all -Xcompiler=-ffp-contract=off)
    if(NOT CMAKE_BUILD_TYPE STREQUAL Release)
      list(APPEND cuda_flags -lineinfo)  # for a profiler or compute-sanitizer; it is large
    endif()
    if(SCREE_WERROR)
      list(APPEND cuda_flags -Werror=all-warnings)
    endif()
    add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
  endif()
endif()
message(STATUS "CUDA path: ${SCREE_WITH_CUDA}")

# A library of all the .cpp files in and below the current folder.
function(scree_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}")
endfunction()
