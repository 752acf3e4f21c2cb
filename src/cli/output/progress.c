/* Progress and warnings on standard error. Rank 0 alone shows them. */
#include "cli/output/progress.h"

#include "cli/job.h"

#include <stdio.h>
#include <unistd.h>

static enum { SILENT, ONE_LINE, LINE_BY_LINE } style = SILENT;
static double next_update;
static int shown_width;

void enable_progress(bool forced)
{
    if (job_rank() == 0 && isatty(STDERR_FILENO))
        style = ONE_LINE;
    else if (job_rank() == 0 && forced)
        style = LINE_BY_LINE;
}

void clear_progress(void)
{
    if (shown_width > 0)
        fprintf(stderr, "\r%*s\r", shown_width, "");
    shown_width = 0;
}

void show_progress(const char *task, double fraction, void *unused)
{
    (void)unused;
    if (style == SILENT)
        return;
    if (fraction >= 1) {
        clear_progress();
        if (style == LINE_BY_LINE)
            fprintf(stderr, "%s: done\n", task);
        next_update = 0;
        return;
    }
    const double now = MPI_Wtime();
    if (now < next_update)
        return;
    next_update = now + (style == ONE_LINE ? 0.1 : 2);

    clear_progress();
    const int width = fraction < 0 ? fprintf(stderr, "%s ...", task)
                                   : fprintf(stderr, "%s: %d%%", task, (int)(100 * fraction));
    if (style == ONE_LINE)
        shown_width = width;
    else
        fputc('\n', stderr);
}

void show_warning(const char *message, void *unused)
{
    (void)unused;
    clear_progress();
    fprintf(stderr, "leyden: warning: %s\n", message);
}
