# Everything comes from the distribution's packages, or conda-forge's; ./dev installs them.

set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Only the C interface is used" FORCE)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(Boost CONFIG REQUIRED COMPONENTS serialization)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)
# 3.4 or 5. No one request for a version is accepted by both.
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(ZLIB REQUIRED)
find_package(Iconv REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_search_module(hdf5 REQUIRED IMPORTED_TARGET hdf5-serial hdf5)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)
pkg_check_modules(qhull REQUIRED IMPORTED_TARGET qhull_r)
pkg_check_modules(tinyxml2 REQUIRED IMPORTED_TARGET tinyxml2)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# The host code uses the CUDA Toolkit's Thrust if there is one, so that a program holds one version.
set(toolkit_cccl ${CUDAToolkit_INCLUDE_DIRS})
list(TRANSFORM toolkit_cccl APPEND /cccl)
find_path(THRUST_INCLUDE_DIR thrust/version.h HINTS ${toolkit_cccl} ${CUDAToolkit_INCLUDE_DIRS}
          PATH_SUFFIXES cccl REQUIRED)
