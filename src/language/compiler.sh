#!/bin/sh
# Stands in for a C or C++ compiler in a problem's own build, and adds the grader's flags.
PATH=${PATH#*:}
for word; do
    case $word in
    -c | -S | -E | -M | -MM) LEASTCASE_LINK= ;;
    esac
done
# shellcheck disable=SC2086 # Each of the two holds several words.
exec "${0##*/}" "$@" $LEASTCASE_FLAGS $LEASTCASE_LINK
