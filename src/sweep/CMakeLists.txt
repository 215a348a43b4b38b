scree_library(scree_sweep)
target_link_libraries(scree_sweep PUBLIC scree_report PRIVATE fmt::fmt Boost::headers Eigen3::Eigen)
scree_embed(scree_sweep call_function_py "${CMAKE_CURRENT_SOURCE_DIR}/measures/call_function.py")
