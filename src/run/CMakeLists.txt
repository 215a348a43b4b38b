scree_library(scree_run)
target_link_libraries(scree_run PUBLIC scree_restart PRIVATE scree_fclib fmt::fmt)
