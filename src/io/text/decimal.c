/* Decimal numbers in text, read the same in every locale. With strtod alone, a LAMMPS dump in its
 * default format takes twice as long to read, so numbers with few digits are converted here. */
#include "io/text/decimal.h"

#include <limits.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

/* A number of so many digits, and ten to this power, are exact in a double. */
enum { EXACT_DIGITS = 15, EXACT_POWER = 22 };

/* The value is mantissa x 10^exponent, provided that it has at most EXACT_DIGITS digits. */
typedef struct decimal {
    int64_t mantissa, exponent, num_digits;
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
    for (;; text++) {
        if (*text == '.' && !past_point) {
            past_point = true;
            continue;
        }
        if (!is_digit(*text))
            return has_digit ? text : NULL;
        has_digit = true;
        number->exponent -= past_point;
        if ((number->num_digits > 0 || *text != '0') && ++number->num_digits <= EXACT_DIGITS)
            number->mantissa = 10 * number->mantissa + (*text - '0');
    }
}

/* The host may have chosen a locale with a decimal comma. */
static double strtod_in_c_locale(const char *text)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return NAN;
    locale_t previous = uselocale(plain);
    const double value = strtod(text, NULL);
    uselocale(previous);
    freelocale(plain);
    return value;
}

bool parse_real(const char *text, double *value)
{
    static const double powers[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    bool negative;
    decimal number = {0};
    int64_t exponent = 0;
    const char *end = scan_digits(scan_sign(skip_blanks(text), &negative), &number);
    if (end && (*end == 'e' || *end == 'E'))
        end = scan_integer(end + 1, INT_MAX, &exponent);
    if (!end || *skip_blanks(end) != '\0')
        return false;
    exponent += number.exponent;
    if (number.num_digits > EXACT_DIGITS || llabs(exponent) > EXACT_POWER) {
        *value = strtod_in_c_locale(text);
        return isfinite(*value);
    }
    /* One operation on two exact operands is rounded correctly. */
    const double mantissa = negative ? -(double)number.mantissa : (double)number.mantissa;
    *value = exponent < 0 ? mantissa / powers[-exponent] : mantissa * powers[exponent];
    return true;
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
