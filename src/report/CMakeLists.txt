add_library(scree_report INTERFACE)
