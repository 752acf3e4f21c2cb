/* Compares words as people type them. */
#include "io/text/spelling.h"

#include <limits.h>
#include <string.h>

enum { MAX_LETTERS = 40 };

static int fold(char character)
{
    if (character >= 'A' && character <= 'Z')
        return character - 'A' + 'a';
    return character == '-' ? '_' : character;
}

bool same_keyword(const char *left, const char *right)
{
    while (*left && fold(*left) == fold(*right))
        left++, right++;
    return !*left && !*right;
}

int find_word(const char *word, const char *const *list)
{
    for (int i = 0; list[i]; i++)
        if (same_keyword(word, list[i]))
            return i;
    return -1;
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* The fewest insertions, deletions, replacements and swaps of neighbours that join two words. */
static int edit_distance(const char *left, int rows, const char *right, int columns)
{
    int cost[MAX_LETTERS + 1][MAX_LETTERS + 1] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + (fold(left[i - 1]) != fold(right[j - 1])));
            if (i > 1 && j > 1 && fold(left[i - 1]) == fold(right[j - 2]) &&
                fold(left[i - 2]) == fold(right[j - 1]))
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

const char *nearest_word(const char *word, const char *const *list)
{
    const int length = (int)strnlen(word, MAX_LETTERS);
    const char *nearest = NULL;
    for (int best = INT_MAX; *list; list++) {
        const int other_length = (int)strnlen(*list, MAX_LETTERS);
        const int distance = edit_distance(word, length, *list, other_length);
        const int shorter = least(length, other_length), longer = length + other_length - shorter;
        const bool is_part = shorter >= 3 && distance == longer - shorter;
        if (distance < best && (2 * distance <= longer || is_part)) {
            best = distance;
            nearest = *list;
        }
    }
    return nearest;
}

bool has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path);
    if (length >= 3 && same_keyword(path + length - 3, ".gz"))
        length -= 3;
    for (size_t i = strlen(extension); i > 0; i--)
        if (length == 0 || fold(path[--length]) != fold(extension[i - 1]))
            return false;
    return true;
}
