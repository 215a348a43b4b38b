# Puts a file of the system, such as a font, into a library, so that the program needs none beside
# it. The library declares `std::string_view NAME();` in the namespace scree, which gives its bytes.
function(scree_embed target name file)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include <string_view>

asm(".pushsection .rodata\n"
    "scree_@name@_begin: .incbin \"@file@\"\n"
    "scree_@name@_end:\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char scree_@name@_begin[];
extern "C" __attribute__((visibility("hidden"))) const char scree_@name@_end[];

namespace scree {
std::string_view @name@() { return {scree_@name@_begin, scree_@name@_end}; }
}
]])
  target_sources(${target} PRIVATE "${source}")
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${file}"
                                                     SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
