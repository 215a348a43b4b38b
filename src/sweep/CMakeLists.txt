scree_library(scree_sweep)
target_link_libraries(scree_sweep PUBLIC scree_report PRIVATE fmt::fmt)
