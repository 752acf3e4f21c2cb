/* Decimal numbers in text, read the same in every locale. */
#include "io/text/decimal.h"

#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_DIGITS = 800,  /* the exact expansion of a double has at most 767 that are significant */
    EXACT_DIGITS = 15, /* so many digits, and ten to this power, are exact in a double */
    EXACT_POWER = 22
};

/* The value is digits x 10^exponent. The text has room to append the exponent. */
typedef struct decimal {
    char digits[MAX_DIGITS + 24];
    int count;
    long long exponent;
} decimal;

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static const char *skip_blanks(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

static const char *scan_sign(const char *text, bool *negative)
{
    *negative = *text == '-';
    return *text == '-' || *text == '+' ? text + 1 : text;
}

/* Gives the text after the number, or NULL if there is none, as scan_digits does. */
static const char *scan_integer(const char *text, int64_t limit, int64_t *value)
{
    bool negative;
    text = scan_sign(text, &negative);
    if (!is_digit(*text))
        return NULL;
    int64_t magnitude = 0;
    for (; is_digit(*text); text++) {
        const int digit = *text - '0';
        if (magnitude > (limit - digit) / 10)
            return NULL;
        magnitude = 10 * magnitude + digit;
    }
    *value = negative ? -magnitude : magnitude;
    return text;
}

static const char *scan_digits(const char *text, decimal *number)
{
    bool has_digit = false, past_point = false;
    number->count = 0;
    number->exponent = 0;
    for (;; text++) {
        if (*text == '.' && !past_point) {
            past_point = true;
            continue;
        }
        if (!is_digit(*text))
            return has_digit ? text : NULL;
        if (number->count == MAX_DIGITS)
            return NULL;
        has_digit = true;
        number->exponent -= past_point;
        if (number->count > 0 || *text != '0')
            number->digits[number->count++] = *text;
    }
}

/* Short numbers take one correctly rounded operation on two exact operands. The others go to
 * strtod without a decimal point, the only part of a number that a locale changes. */
static double convert(decimal *number)
{
    static const double powers[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (number->count == 0)
        return 0;
    if (number->count <= EXACT_DIGITS && llabs(number->exponent) <= EXACT_POWER) {
        int64_t mantissa = 0;
        for (int i = 0; i < number->count; i++)
            mantissa = 10 * mantissa + (number->digits[i] - '0');
        return number->exponent < 0 ? (double)mantissa / powers[-number->exponent]
                                    : (double)mantissa * powers[number->exponent];
    }
    (void)snprintf(number->digits + number->count, sizeof number->digits - number->count, "e%lld",
                   number->exponent);
    return strtod(number->digits, NULL);
}

bool parse_real(const char *text, double *value)
{
    bool negative;
    decimal number;
    int64_t exponent = 0;
    text = scan_digits(scan_sign(skip_blanks(text), &negative), &number);
    if (text && (*text == 'e' || *text == 'E'))
        text = scan_integer(text + 1, INT_MAX, &exponent);
    if (!text || *skip_blanks(text) != '\0')
        return false;
    number.exponent += exponent;
    const double magnitude = convert(&number);
    *value = negative ? -magnitude : magnitude;
    return isfinite(magnitude);
}

bool parse_integer(const char *text, int *value)
{
    int64_t wide = 0;
    text = scan_integer(skip_blanks(text), INT_MAX, &wide);
    *value = (int)wide;
    return text && *skip_blanks(text) == '\0';
}

bool parse_long_integer(const char *text, int64_t *value)
{
    text = scan_integer(skip_blanks(text), INT64_MAX, value);
    return text && *skip_blanks(text) == '\0';
}
