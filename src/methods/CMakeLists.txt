scree_library(scree_methods)
target_link_libraries(scree_methods PUBLIC scree_kernels Eigen3::Eigen)
