option(SCREE_RENDER "Build scree render if its libraries and the DejaVu fonts are found" ON)

if(SCREE_RENDER)
  # Embree's own CMake files would also ask for TBB's headers.
  find_library(EMBREE_LIBRARY NAMES embree4 embree3)
  cmake_path(GET EMBREE_LIBRARY FILENAME embree_file)
  string(REGEX MATCH "[34]" embree_version "${embree_file}")
  find_path(EMBREE_INCLUDE_DIR "embree${embree_version}/rtcore.h")
  pkg_check_modules(imaging IMPORTED_TARGET freetype2 libpng libturbojpeg)
  find_file(SCREE_FONT DejaVuSans.ttf PATHS /usr/share/fonts /usr/local/share/fonts
            PATH_SUFFIXES fonts truetype/dejavu dejavu dejavu-sans-fonts truetype TTF)
endif()

set(SCREE_WITH_PICTURES OFF CACHE INTERNAL "")
if(NOT (SCREE_RENDER AND EMBREE_LIBRARY AND EMBREE_INCLUDE_DIR AND imaging_FOUND AND SCREE_FONT))
  message(STATUS "Pictures: OFF")
  add_library(scree_render STATIC absent.cpp)
  target_link_libraries(scree_render PUBLIC scree_results)
  return()
endif()

set(SCREE_WITH_PICTURES ON CACHE INTERNAL "")
message(STATUS "Pictures: ON, with Embree ${embree_version}")
scree_library(scree_render)
set_source_files_properties(absent.cpp PROPERTIES HEADER_FILE_ONLY ON)
scree_embed(scree_render label_font "${SCREE_FONT}")
target_compile_definitions(scree_render PRIVATE SCREE_EMBREE=${embree_version})
target_include_directories(scree_render SYSTEM PRIVATE "${EMBREE_INCLUDE_DIR}")
target_link_libraries(scree_render PUBLIC scree_results
                                   PRIVATE "${EMBREE_LIBRARY}" PkgConfig::imaging PkgConfig::xxhash
                                           Boost::headers fmt::fmt)
