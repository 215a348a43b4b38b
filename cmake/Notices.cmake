# Gathers, into NOTICES, the licences of others' work that is compiled into the program. Those of
# shared libraries come with their own packages.

set(notices "Scree is built with these works of others. Their notices are those of Debian's packages.\n")
foreach(package fonts-dejavu-core libjs-chart.js libcli11-dev libeigen3-dev
                libthrust-dev libcub-dev nlohmann-json3-dev libboost-serialization-dev)
  string(APPEND notices "\n======== ${package} ========\n\n")
  set(copyright "/usr/share/doc/${package}/copyright")
  if(EXISTS "${copyright}")
    file(READ "${copyright}" text)
    string(APPEND notices "${text}")
  else()
    string(APPEND notices "The machine that built this had no copy of its notice.\n")
  endif()
endforeach()
if(SCREE_WITH_CUDA)
  string(APPEND notices "\n======== CUDA ========\n\n"
                        "NVIDIA's CUDA runtime is linked in, under the CUDA Toolkit's licence.\n")
endif()
file(WRITE "${PROJECT_BINARY_DIR}/NOTICES" "${notices}")
