find_package(GTest CONFIG REQUIRED)

function(test_program name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN})
  # The tests' own code takes longer to optimise than to run.
  target_compile_options(${name} PRIVATE -O0)
endfunction()

test_program(scree_unit_tests unit scree_results scree_setup scree_decomposition scree_methods
             scree_sweep GTest::gmock_main)
test_program(scree_rank_tests ranks scree_step scree_results fmt::fmt GTest::gmock)

# The program's tests build it as a user does, from an installation. This is for the linters.
add_executable(scree_embed_example ../examples/embed/hover.cpp)
target_link_libraries(scree_embed_example PRIVATE scree::scree)

add_subdirectory(stand_in)

# Open MPI's settings. Other libraries ignore them, as they would not ignore options.
set(mpi_environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe PRTE_MCA_hwloc_default_binding_policy=none
  OMPI_MCA_mpi_yield_when_idle=1)
if(SCREE_SANITIZE)
  # Open MPI 5's memory hooks overwrite the address sanitizer's.
  list(APPEND mpi_environment OMPI_MCA_memory=^patcher)
endif()

# Runs the rank tests with the given arguments. One rank needs no launcher.
function(add_rank_test name ranks)
  set(launcher)
  if(ranks GREATER 1)
    set(launcher ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS})
  endif()
  add_test(NAME ${name} COMMAND ${launcher} $<TARGET_FILE:scree_rank_tests> --gtest_brief=1 ${ARGN})
  set_tests_properties(${name} PROPERTIES PROCESSORS ${ranks} TIMEOUT 300)
  if(launcher)
    # MPI libraries never free some of their memory.
    set_tests_properties(${name} PROPERTIES
      ENVIRONMENT "${mpi_environment};ASAN_OPTIONS=detect_leaks=0")
  endif()
endfunction()

add_test(NAME unit COMMAND scree_unit_tests --gtest_brief=1)
set_tests_properties(unit PROPERTIES TIMEOUT 120)

if(SCREE_WITH_PICTURES)
  test_program(scree_render_tests render scree_render GTest::gmock_main)
  add_test(NAME render COMMAND scree_render_tests --gtest_brief=1)
  set_tests_properties(render PROPERTIES TIMEOUT 120)
endif()

foreach(ranks 1 2 3 4)
  add_rank_test(ranks_${ranks} ${ranks})
endforeach()

# Those that are quick enough without optimisation and under the sanitizers.
set(short_tests
  Mechanics.FreeFlight* Mechanics.SlidingSphere* Mechanics.GlancingBlow* Collisions.SwarmKeeps*
  Contacts.*Hundred Contacts.Nested* Contacts.CentresExactlyOnACut* Tunnelling.Struck*
  Tunnelling.Revolved* Migration.* Solver.TooLarge* Push.DeepOverlaps* Active.* Failure.*
  SameBits.InTheFirstSteps* SameBits.WithThinAndEmptyBoxes
  Periodic.SpheresCollide* Periodic.*TwoAndAHalf* Recycling.Loses* Probes.* Fields.ShowThe*
  Cohesion.AllLaws* Jumble.OfAllShapesKeepsItsMomentum*
  Elasticity.APacking* DeepBeds.FallFreely*
  Linkage.TwoHinges* JointLimit.LetsGo* JointActive.Latches*)
list(JOIN short_tests : filter)
foreach(ranks 1 2)
  add_rank_test(short_ranks_${ranks} ${ranks} --gtest_filter=${filter})
  set_tests_properties(short_ranks_${ranks} PROPERTIES LABELS sanitize)
endforeach()
