scree_library(scree_step)
target_link_libraries(scree_step PUBLIC scree_comm scree_scene scree_setup scree_methods
                                 PRIVATE fmt::fmt)
