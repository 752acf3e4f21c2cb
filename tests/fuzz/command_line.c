/* Targets for what the program parses itself. */
#include "cli/arguments.h"
#include "cli/series.h"
#include "harness.h"
#include "hosts/ipi/protocol.h"
#include "orientation.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

/* One argument a line. Nothing that they name is opened. */
bool fuzz_arguments(const uint8_t *data, size_t size)
{
    static command_line arguments;
    int count = 0;
    char *text = copy_as_text(data, size), **words = split_lines(text, &count);
    leyden_options *options = NULL;
    const bool is_valid =
        parse_arguments(count, words, &arguments) && options_from_arguments(&arguments, &options);
    leyden_options_destroy(options);
    free((void *)words);
    free(text);
    return is_valid;
}

bool fuzz_series(const uint8_t *data, size_t size)
{
    input_files inputs = {0};
    EXPECT_SUCCESS(leyden_model_create(3, &inputs.model));
    for (int atom = 0; atom < 3; atom++)
        EXPECT_SUCCESS(
            leyden_model_add_electrode(inputs.model, atom ? "a" : "b,c", 1, &atom, 0, 0.05, 0));
    series_reader series;
    bool is_read = series_open(write_file("series.csv", data, size), &inputs, &series);
    for (double values[6]; is_read && inputs.frame < 2; inputs.frame++, inputs.step += 10)
        is_read = series_read(&series, &inputs, values);
    series_close(&series);
    leyden_model_destroy(inputs.model);
    return is_read;
}

/* The input is all that a server sends, through a pair of sockets within this process. Nobody
 * reads the answers, so they fail once they fill it. */
bool fuzz_ipi(const uint8_t *data, size_t size)
{
    int ends[2];
    EXPECT(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    EXPECT(fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0 && fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0);
    EXPECT(write(ends[0], data, size) >= 0 && shutdown(ends[0], SHUT_WR) == 0);
    ipi_session session = {.connection.socket = ends[1], .num_atoms = 2};
    double cell[9], positions[6];
    while (ipi_await_positions(&session, cell, positions) && !session.has_ended) {
        double axes[9], box[9];
        if (orient_cell(cell, 1e-10, axes, box))
            turn_to_leyden(axes, 2, positions);
        EXPECT(ipi_offer_results(&session, 1, positions, cell, "{}"));
    }
    ipi_close(&session);
    close(ends[0]);
    return session.has_ended;
}
