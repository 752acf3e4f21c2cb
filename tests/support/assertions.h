/* Assertions on statuses and numbers, as macros so that Check reports the caller's line. */
#ifndef TESTS_SUPPORT_ASSERTIONS_H
#define TESTS_SUPPORT_ASSERTIONS_H

#include <check.h>
#include <leyden.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

/** Says whether the latest error message holds this whole number, not just its digits. */
bool message_has_number(int number);

#define assert_success(call)                                                                       \
    ck_assert_msg((call) == LEYDEN_SUCCESS, "%s failed: %s", #call, leyden_error_message())

#define assert_status(call, expected)                                                              \
    do {                                                                                           \
        const leyden_status returned = (call);                                                     \
        ck_assert_msg(returned == (expected), "%s gave status %d, not %s; latest message: %s",     \
                      #call, (int)returned, #expected, leyden_error_message());                    \
    } while (0)

#define assert_message_has(text)                                                                   \
    ck_assert_msg(strstr(leyden_error_message(), text) != NULL, "no \"%s\" in the message: %s",    \
                  text, leyden_error_message())

#define assert_message_names(number)                                                               \
    ck_assert_msg(message_has_number(number), "no %d in the message: %s", number,                  \
                  leyden_error_message())

/* Fails for a value that is not a number, too. */
#define assert_near(value, expected, limit)                                                        \
    ck_assert_msg(fabs((value) - (expected)) <= (limit), "%s is %.15g, not within %.3g of %.15g",  \
                  #value, (double)(value), (double)(limit), (double)(expected))

#endif
