/* Wall-clock time. */
#ifndef LEYDEN_CLI_STOPWATCH_H
#define LEYDEN_CLI_STOPWATCH_H

/* Seconds from an arbitrary start; never runs backwards. */
double stopwatch_seconds(void);

#endif
