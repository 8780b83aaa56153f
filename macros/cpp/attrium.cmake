# Written by `attrium cmake`.
#
#   attrium_generate(<target> REGISTRY <file> OUTPUT <header> [NAMESPACE <name>]
#                    [NAMES prefixed|verbatim] [FREEZE <expression>] [EXPORT_MACRO <name>])
#
# Generates a registry's C++, and adds it to <target> and the header's folder to the include path.
# A target that can have sources gets a small header and a source, and any other a lone header.
# REGISTRY starts at the current source folder, and OUTPUT at the current build folder.
# It runs ATTRIUM_EXECUTABLE, or else `attrium` on the path.

if(CMAKE_VERSION VERSION_LESS 3.20)
  message(FATAL_ERROR "attrium_generate needs CMake 3.20, and this is ${CMAKE_VERSION}")
endif()

# The function keeps these policies, whatever the project's are. DEPFILE needs CMP0116.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.31)

# Sets <variable> to the macro that exports the source from <target>, if other code may link to that.
function(_attrium_export_macro target variable)
  get_target_property(type "${target}" TYPE)
  get_target_property(has_exports "${target}" ENABLE_EXPORTS)
  # An object library may end up in a shared one. Outside Windows, marking a program's symbols
  # changes nothing until it is linked with ENABLE_EXPORTS, which may be set after this call.
  if(type MATCHES "^(SHARED|OBJECT)_LIBRARY$"
      OR (type STREQUAL "EXECUTABLE" AND (has_exports OR NOT WIN32)))
    string(MAKE_C_IDENTIFIER "ATTRIUM_${target}_API" name)
    set(${variable} "${name}" PARENT_SCOPE)
  endif()
endfunction()

# Sets <variable> to the files that <depfile> lists, and has CMake run again when one changes.
function(_attrium_read_depfile depfile variable)
  if(NOT EXISTS "${depfile}")
    # The definitions have an error. The first build that succeeds writes this again.
    file(TOUCH "${depfile}")
  endif()
  # Each input has an empty rule, on a line of its own.
  file(STRINGS "${depfile}" lines REGEX ":$" ENCODING UTF-8)
  set(files "")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE ":$" "" file "${line}")
    string(REGEX REPLACE "\\\\([ #:])" "\\1" file "${file}")
    string(REPLACE "$$" "$" file "${file}")
    if(EXISTS "${file}")
      list(APPEND files "${file}")
    endif()
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${depfile}" ${files})
  set(${variable} "${files}" PARENT_SCOPE)
endfunction()

function(attrium_generate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "REGISTRY;OUTPUT;NAMESPACE;NAMES;FREEZE;EXPORT_MACRO" "")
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
  foreach(keyword NAMESPACE NAMES EXPORT_MACRO)
    if(keyword IN_LIST arg_KEYWORDS_MISSING_VALUES)
      message(FATAL_ERROR "attrium_generate: ${keyword} needs a name")
    endif()
  endforeach()
  # A release build must not go out unfrozen because a variable was misspelt.
  if("FREEZE" IN_LIST ARGN AND "${arg_FREEZE}" STREQUAL "")
    message(FATAL_ERROR "attrium_generate: FREEZE needs an expression")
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
  cmake_path(GET header FILENAME header_name)

  # An unchanged file keeps its time, so Make would find it stale on every build. So the command
  # writes to a folder of its own, where the header is always touched, and each file that has changed
  # is copied from there.
  set(stage "${header}.stage")
  set(stamp "${stage}/${header_name}")
  set(outputs "${header}")
  set(byproducts "")
  set(command "${ATTRIUM_EXECUTABLE}" generate "${registry}" --lang c++
    -o "${stamp}" --depfile "${header}.d")
  get_target_property(type "${target}" TYPE)
  if(type STREQUAL "INTERFACE_LIBRARY")
    set(visibility INTERFACE)
    if(DEFINED arg_EXPORT_MACRO)
      message(FATAL_ERROR "attrium_generate: `${target}` has no sources, so it takes no EXPORT_MACRO")
    endif()
  else()
    set(visibility PUBLIC)
    list(APPEND outputs "${header}.cpp")
    list(APPEND byproducts "${stamp}.cpp")
    list(APPEND command --source "${stamp}.cpp")
    set_source_files_properties("${header}.cpp" PROPERTIES
      SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON SKIP_AUTOGEN ON)
    if(NOT DEFINED arg_EXPORT_MACRO)
      _attrium_export_macro("${target}" arg_EXPORT_MACRO)
    endif()
  endif()
  foreach(keyword NAMESPACE NAMES FREEZE EXPORT_MACRO)
    if(DEFINED arg_${keyword})
      string(TOLOWER "${keyword}" flag)
      string(REPLACE "_" "-" flag "${flag}")
      list(APPEND command "--${flag}=${arg_${keyword}}")
    endif()
  endforeach()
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
  elseif(CMAKE_GENERATOR MATCHES "Ninja" AND "${registry}${header}" MATCHES "[&'\"?*<>^`|]")
    # Ninja ends a depfile's path at such a character, so the inputs are listed now instead.
    set(depfile_option "")
    file(MAKE_DIRECTORY "${stage}")
    execute_process(COMMAND ${command} OUTPUT_QUIET ERROR_QUIET)
    _attrium_read_depfile("${header}.d" included)
    list(APPEND inputs ${included})
  endif()

  add_custom_command(
    OUTPUT "${stamp}"
    BYPRODUCTS ${byproducts}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${stage}"
    COMMAND ${command}
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    ${forget_old_inputs}
    DEPENDS ${inputs}
    ${depfile_option}
    COMMENT "Generating ${arg_OUTPUT} from ${arg_REGISTRY}"
    VERBATIM)
  # As a mere byproduct, a deleted file would not come back under Make.
  foreach(output IN LISTS outputs)
    cmake_path(GET output FILENAME name)
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${stage}/${name}" "${output}"
      DEPENDS "${stamp}"
      COMMENT ""
      VERBATIM)
  endforeach()

  target_sources("${target}" PRIVATE ${outputs})
  target_include_directories("${target}" ${visibility} "$<BUILD_INTERFACE:${header_folder}>")
  target_compile_features("${target}" ${visibility} cxx_std_17)
endfunction()

cmake_policy(POP)
