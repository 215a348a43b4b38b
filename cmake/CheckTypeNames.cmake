# Fails the build if two headers define types of one name in the namespace scree. The linker would
# silently take the members of one for those of the other.

cmake_minimum_required(VERSION 3.25)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)

foreach(layer kernels decomposition comm src)
  file(GLOB_RECURSE headers "${root}/${layer}/*.hpp")
  foreach(header IN LISTS headers)
    file(READ "${header}" text)
    if(NOT text MATCHES "\nnamespace scree {")
      continue()
    endif()
    string(REGEX MATCHALL "\n(struct|class|enum class) (alignas\\([0-9]+\\) )?[A-Za-z0-9]+ [{:]"
           definitions "${text}")
    foreach(definition IN LISTS definitions)
      string(REGEX REPLACE ".* ([A-Za-z0-9]+) [{:]$" "\\1" name "${definition}")
      if(DEFINED home_of_${name})
        message(SEND_ERROR "${header}: ${name} is also defined in ${home_of_${name}}")
      endif()
      set(home_of_${name} "${header}")
    endforeach()
  endforeach()
endforeach()
