/* The capacitor of config/ in the scratch folder: frames of it, and the program's results. */
#ifndef TESTS_CLI_CAPACITOR_H
#define TESTS_CLI_CAPACITOR_H

enum { CAPACITOR_ATOMS = 416, CAPACITOR_PLATE_ATOMS = 100 };

typedef enum {
    DRIFT,   /**< each frame moves the ions 0.04 nm along x, past the still electrodes */
    WRAPPED, /**< the same, with ions put back in the box */
    LEAP,    /**< 0.8 nm a frame */
    COLLIDE  /**< as DRIFT, but the last frame has the last two ions in one place */
} frame_motion;

/** Writes a DCD file of frames `first` to `last`. */
void write_capacitor_frames(const char *path, frame_motion motion, int first, int last);

/** The relative root mean square difference of "forces" or "charges" in two results. The first may
 *  be of several copies of the capacitor, each of which is compared with the second. */
double results_differ_by(const char *path, int copies, const char *reference_path, const char *key);

#endif
