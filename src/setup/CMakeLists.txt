scree_library(scree_setup)
target_link_libraries(scree_setup PUBLIC scree_scene scree_comm scree_decomposition
                                  PRIVATE fmt::fmt)
