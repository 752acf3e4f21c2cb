# Hosts without a device: embedded, beside `leyden serve`, and in jobs that are launched wrongly.
# Also a serial host with followers.

add_executable(test_placement test_placement.c)
target_link_libraries(test_placement PRIVATE leyden_test_support leyden_internal)
add_leyden_test(test_placement cpu 1 $<TARGET_FILE:test_placement>)

# Their own main function joins a service or takes followers, and leaves MPI_COMM_WORLD alone.
foreach(suite test_guests test_followers)
    add_executable(${suite} ${suite}.c main.c nodes.c twin.c traffic.c
                   "$<FILTER:$<TARGET_OBJECTS:leyden_test_support>,EXCLUDE,/main\\.c\\.o>")
    target_include_directories(${suite} PRIVATE ../..)
    target_link_libraries(${suite} PRIVATE leyden_internal PkgConfig::CHECK)
    add_dependencies(${suite} leyden_test_support leyden)
endforeach()

add_executable(odd_host odd_host.c)
target_link_libraries(odd_host PRIVATE leyden_internal)
add_dependencies(odd_host leyden)
set_target_properties(test_placement test_guests test_followers odd_host PROPERTIES LEYDEN_TEST ON)

set(launch ${MPIEXEC_EXECUTABLE} ${MPIEXEC_PREFLAGS})
set(n ${MPIEXEC_NUMPROC_FLAG})
set(guests $<TARGET_FILE:test_guests>)
set(odd $<TARGET_FILE:odd_host>)
set(serve $<TARGET_FILE:leyden> serve)

set(backends cpu)
if(LEYDEN_HAVE_CUDA)
    list(APPEND backends cuda)
endif()
foreach(backend ${backends})
    add_leyden_test(guests.embedded.${backend} ${backend} 4 ${guests})
    add_leyden_test(guests.4_hosts_1_worker.${backend} ${backend} 1
                    ${launch} ${n} 4 ${guests} 1 : ${n} 1 ${serve})
    add_leyden_test(guests.2_hosts_3_workers.${backend} ${backend} 1
                    ${launch} ${n} 3 ${serve} : ${n} 2 ${guests} 3)
    set_tests_properties(guests.4_hosts_1_worker.${backend} guests.2_hosts_3_workers.${backend}
                         PROPERTIES PROCESSORS 5)
    foreach(ranks 2 3)
        add_leyden_test(followers.${ranks}_ranks.${backend} ${backend} ${ranks}
                        $<TARGET_FILE:test_followers> lead)
    endforeach()
endforeach()

# A job that must end well.
function(add_launch name)
    add_leyden_test(launch.${name} cpu 1 ${launch} ${ARGN})
    set_tests_properties(launch.${name} PROPERTIES TIMEOUT 120)
endfunction()
add_launch(host_makes_no_context ${n} 1 ${odd} idle : ${n} 1 ${serve})
add_launch(host_exits_in_an_evaluation ${n} 2 ${odd} abandon : ${n} 2 ${serve})
add_launch(host_frees_its_communicator ${n} 1 ${serve} : ${n} 2 ${odd} free)
add_launch(host_disconnects ${n} 2 ${odd} disconnect : ${n} 1 ${serve})
add_launch(host_only_finalizes ${n} 1 ${odd} finalize : ${n} 1 ${serve} --threads 3)
add_launch(leaders_end_in_an_evaluation ${n} 4 ${odd} replicas)
add_launch(leader_rests_past_the_timeout ${n} 2 ${odd} slow_leader)

# A job that must end with this message and a failure.
function(add_wrong_launch name message)
    add_leyden_test(launch.${name} cpu 1 sh -c [["$@" 2>&1 || echo the job failed]] sh ${launch} ${ARGN})
    set_tests_properties(launch.${name} PROPERTIES TIMEOUT 120
                         PASS_REGULAR_EXPRESSION "${message}.*the job failed")
endfunction()
add_wrong_launch(no_host "the job has no host" ${n} 2 ${serve})
add_wrong_launch(host_never_joins "no host has connected in 1 s"
                 ${n} 1 ${odd} deaf : ${n} 1 ${serve} --timeout 1)
add_wrong_launch(no_service "no service answered in 0.2 s" ${n} 1 ${odd} impatient : ${n} 1 ${odd} mute)
add_wrong_launch(bad_option "--threads takes a positive count"
                 ${n} 1 ${odd} idle : ${n} 1 ${serve} --threads none)
add_wrong_launch(option_of_the_host "--precision is the host's to choose"
                 ${n} 1 ${serve} --precision double)
add_wrong_launch(older_host "the host has leyden 0.0.9 and the service has leyden ${PROJECT_VERSION}"
                 ${n} 1 ${odd} old_host : ${n} 1 ${serve})
add_wrong_launch(older_service "the host has leyden ${PROJECT_VERSION} and the service has leyden 0.0.9"
                 ${n} 1 ${odd} idle : ${n} 1 ${odd} old_service)
