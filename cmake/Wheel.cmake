# What a wheel holds besides python/scree: the module, and the program with its examples.

install(TARGETS scree_python DESTINATION scree)
install(DIRECTORY configs/ DESTINATION scree/scenes)
install(FILES "${PROJECT_BINARY_DIR}/NOTICES" DESTINATION "${SKBUILD_METADATA_DIR}")
install(TARGETS scree DESTINATION "${SKBUILD_SCRIPTS_DIR}")
install(DIRECTORY configs examples DESTINATION "${SKBUILD_DATA_DIR}/share/scree" PATTERN __pycache__ EXCLUDE)
