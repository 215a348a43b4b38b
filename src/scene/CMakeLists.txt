scree_library(scree_scene)
target_link_libraries(scree_scene PUBLIC Iconv::Iconv scree_kernels
                                  PRIVATE fmt::fmt tomlplusplus::tomlplusplus PkgConfig::muparser
                                          PkgConfig::qhull PkgConfig::tinyxml2 PkgConfig::xxhash
                                          Boost::headers ZLIB::ZLIB)
