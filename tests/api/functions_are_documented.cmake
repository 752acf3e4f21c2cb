# Fails unless docs/api.md has the whole name of each function in leyden.h, and names no other.
file(READ ${ROOT}/src/leyden.h header)
string(REGEX MATCHALL "\n([a-z][a-zA-Z0-9_ ]* \\**)?leyden_[a-z0-9_]+\\(" declared "${header}")
list(TRANSFORM declared REPLACE "^.*(leyden_[a-z0-9_]+)\\($" "\\1")

file(READ ${ROOT}/docs/api.md page)
string(REGEX MATCHALL "`leyden_[a-z0-9_]+`" documented "${page}")
list(TRANSFORM documented REPLACE "`" "")

set(missing ${declared})
list(REMOVE_ITEM missing ${documented})
set(unknown ${documented})
list(REMOVE_ITEM unknown ${declared})
if(NOT declared OR missing OR unknown)
    message(FATAL_ERROR "docs/api.md lacks [${missing}], and leyden.h lacks [${unknown}]")
endif()
