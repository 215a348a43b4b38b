add_library(scree_sweep INTERFACE)
