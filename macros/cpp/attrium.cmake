# Written by `attrium cmake`.
#
#   attrium_generate(<target> REGISTRY <file> OUTPUT <header> [NAMESPACE <name>])
#
# Generates a registry's C++ header, and adds it to <target> and its folder to the include path.
# REGISTRY starts at the current source folder, and OUTPUT at the current build folder.
# It runs ATTRIUM_EXECUTABLE, or else `attrium` on the path.

if(CMAKE_VERSION VERSION_LESS 3.20)
  message(FATAL_ERROR "attrium_generate needs CMake 3.20, and this is ${CMAKE_VERSION}")
endif()

# The function keeps these policies, whatever the project's are. DEPFILE needs CMP0116.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.31)

function(attrium_generate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "REGISTRY;OUTPUT;NAMESPACE" "")
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "attrium_generate: `${target}` is not a target")
  endif()
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    list(GET arg_UNPARSED_ARGUMENTS 0 unknown)
    message(FATAL_ERROR "attrium_generate: unknown argument `${unknown}`")
  endif()
  foreach(keyword REGISTRY OUTPUT)
    if("${arg_${keyword}}" STREQUAL "")
      message(FATAL_ERROR "attrium_generate: ${keyword} needs a file")
    endif()
  endforeach()
  if("NAMESPACE" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "attrium_generate: NAMESPACE needs a name")
  endif()
  # CMake gives a command only to the targets of the folder that adds it.
  get_target_property(target_folder "${target}" SOURCE_DIR)
  if(NOT target_folder STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    message(FATAL_ERROR "attrium_generate: call it where `${target}` is made, in ${target_folder}")
  endif()

  find_program(ATTRIUM_EXECUTABLE attrium DOC "The attrium command")
  if(NOT ATTRIUM_EXECUTABLE)
    message(FATAL_ERROR "attrium_generate: put `attrium` on the path, or set ATTRIUM_EXECUTABLE")
  endif()

  cmake_path(ABSOLUTE_PATH arg_REGISTRY BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    OUTPUT_VARIABLE registry)
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE
    OUTPUT_VARIABLE header)
  cmake_path(GET header PARENT_PATH header_folder)

  set(options --lang c++)
  if(DEFINED arg_NAMESPACE)
    list(APPEND options --namespace "${arg_NAMESPACE}")
  endif()
  set(inputs "${registry}")
  if(IS_ABSOLUTE "${ATTRIUM_EXECUTABLE}")
    list(APPEND inputs "${ATTRIUM_EXECUTABLE}")
  endif()

  set(depfile_option DEPFILE "${header}.d")
  set(forget_old_inputs "")
  if(CMAKE_GENERATOR MATCHES "Makefiles" AND CMAKE_VERSION VERSION_LESS 4.0)
    # These versions add each depfile to what they have cached, so a file that was once included
    # and is now deleted would run the command on every build.
    set(forget_old_inputs COMMAND "${CMAKE_COMMAND}" -E rm -f
      "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/compiler_depend.internal")
    file(RELATIVE_PATH subfolder "${CMAKE_BINARY_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
    if(subfolder MATCHES " " AND CMAKE_VERSION VERSION_LESS 3.28)
      # Here DEPFILE gives a broken Makefile, so the command has to run on every build.
      set(depfile_option "")
      add_custom_command(OUTPUT "${header}.always" COMMAND "${CMAKE_COMMAND}" -E true COMMENT "")
      set_source_files_properties("${header}.always" PROPERTIES SYMBOLIC TRUE)
      list(APPEND inputs "${header}.always")
    endif()
  endif()

  # An unchanged header keeps its time, so Make would find it stale on every build. The stamp is a
  # copy of it that is always touched.
  set(stamp "${header}.stamp")
  add_custom_command(
    OUTPUT "${stamp}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${header_folder}"
    COMMAND "${ATTRIUM_EXECUTABLE}" generate "${registry}" ${options}
      -o "${stamp}" --depfile "${header}.d"
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    ${forget_old_inputs}
    DEPENDS ${inputs}
    ${depfile_option}
    COMMENT "Generating ${arg_OUTPUT} from ${arg_REGISTRY}"
    VERBATIM)
  # As a mere byproduct, a deleted header would not come back under Make.
  add_custom_command(
    OUTPUT "${header}"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${stamp}" "${header}"
    DEPENDS "${stamp}"
    COMMENT ""
    VERBATIM)

  get_target_property(type "${target}" TYPE)
  if(type STREQUAL "INTERFACE_LIBRARY")
    set(visibility INTERFACE)
  else()
    set(visibility PUBLIC)
  endif()
  target_sources("${target}" PRIVATE "${header}")
  target_include_directories("${target}" ${visibility} "$<BUILD_INTERFACE:${header_folder}>")
  target_compile_features("${target}" ${visibility} cxx_std_17)
endfunction()

cmake_policy(POP)
