/* What a test program gives to the main function that all of them share. */
#ifndef TESTS_SUITE_H
#define TESTS_SUITE_H

#include <check.h>

/** Each test_NAME.c under tests/ defines this. MPI is initialised when it is called. */
Suite *test_suite(void);

#endif
