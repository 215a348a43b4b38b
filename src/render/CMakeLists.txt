add_library(scree_render INTERFACE)
