scree_library(scree_fclib)
target_link_libraries(scree_fclib PUBLIC scree_methods PRIVATE fmt::fmt PkgConfig::hdf5)
