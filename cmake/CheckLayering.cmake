# Fails the build if a folder includes a header from a folder that it may not use.

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)

function(forbid layer pattern)
  file(GLOB_RECURSE files "${root}/${layer}/*.[ch]pp" "${root}/${layer}/*.cu")
  foreach(file IN LISTS files)
    file(STRINGS "${file}" found REGEX "^#include [\"<](${pattern})")
    if(found)
      message(SEND_ERROR "${file}: ${layer}/ may not use ${found}")
    endif()
  endforeach()
endfunction()

forbid(kernels "decomposition/|comm/|src/|mpi|fstream|filesystem")
forbid(decomposition "comm/|src/|mpi|kernels/(device|detect|solve)/")
forbid(comm "src/")
forbid(src "mpi")
forbid(include "kernels/|decomposition/|comm/|src/|mpi")
forbid(python "kernels/|decomposition/|comm/|src/|mpi")
forbid(src/fclib "decomposition/|comm/|src/(scene|setup)/")
forbid(src/methods "decomposition/|comm/|src/(scene|setup)/")

# Each of these may use only those before it.
set(later scene setup methods fclib step results restart run api render report sweep program)
while(NOT later STREQUAL "program")
  list(POP_FRONT later layer)
  list(JOIN later "|" names)
  forbid(src/${layer} "src/(${names})/")
endwhile()
