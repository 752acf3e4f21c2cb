/* Gathers the atoms of a row and its packets, and finds their meetings within the cutoff. */
#include "cpu/meetings.h"

void VARIANT(start_meetings)(meeting_list *list, const tile_pass *pass)
{
    list->atoms = pass->atoms;
    list->box = round_box(pass->box);
    list->law = round_law(pass->law);
    /* The law calls every table shaped, and these loops tell the two apart. */
    list->law.lennard_jones_is_shaped = pass->law->switching_distance < pass->law->cutoff;
    const int types = list->law.table && list->law.num_types <= LANES ? list->law.num_types : 0;
    for (int type = 0; type < types; type++) {
        for (int j = 0; j < LANES; j++) {
            const lennard_jones_entry entry = list->law.table[type * types + j % types];
            list->short_table[type][0][j] = (real)entry.sigma;
            list->short_table[type][1][j] = (real)entry.four_epsilon;
        }
    }
}

void VARIANT(choose_row)(meeting_list *list, int row)
{
    const int first = row * BLOCK_SIZE;
    const real4 *points = (const real4 *)list->atoms->points + first;
    const real2 *lennard_jones = (const real2 *)list->atoms->lennard_jones + first;
    row_atoms *own = &list->row;
    const block_shape *shape = &own->shape;
    VARIANT(shape_block)(&list->box, points, &own->shape);
    own->one_shift = one_shift_serves(&list->box, shape->half, list->law.cutoff);
    own->one_shift_for_coulomb =
        one_shift_serves(&list->box, shape->half, real_sqrt(list->law.squared_coulomb_cutoff));
    uint32_t with_lennard_jones = 0, with_short_range = 0;
    for (int i = 0; i < BLOCK_SIZE; i++) {
        own->charge[i] = (real)(COULOMB_CONSTANT * points[i].w);
        own->size[i] = lennard_jones[i].x;
        own->strength[i] = lennard_jones[i].y;
        with_lennard_jones |= (uint32_t)(lennard_jones[i].y > 0) << i;
        with_short_range |= (uint32_t)(lennard_jones[i].y != 0) << i;
    }
    own->with_lennard_jones = with_lennard_jones;
    own->with_short_range = with_short_range;
    own->squared_widths = (const real *)list->atoms->squared_widths + first;
    own->widest = 0;
    for (int i = 0; first >= list->atoms->first_electrode_slot && i < BLOCK_SIZE; i++)
        own->widest = real_max(own->widest, own->squared_widths[i]);
}

static void gather_lanes(const atom_arrays *atoms, const packet *source, lane_atoms *restrict lanes)
{
    const quad *points = atoms->points;
    const real2 *lennard_jones = atoms->lennard_jones;
    const int *slots = source->slots;
    for (int j = 0; j < LANES; j += 4) {
        quad rows[4] = {points[slots[j]], points[slots[j + 1]], points[slots[j + 2]],
                        points[slots[j + 3]]};
        transpose(rows);
        *(quad *)&lanes->x[j] = rows[0];
        *(quad *)&lanes->y[j] = rows[1];
        *(quad *)&lanes->z[j] = rows[2];
        *(quad *)&lanes->charge[j] = rows[3];
    }
    for (int j = 0; j < LANES; j++)
        lanes->forbidden[j] = source->forbidden[j];
    if (!source->has_short_range)
        return;
    for (int j = 0; j < LANES; j++) {
        lanes->size[j] = lennard_jones[slots[j]].x;
        lanes->strength[j] = real_max(lennard_jones[slots[j]].y, 0);
    }
}

SPECIALISED void centre_lane(const real_box *box, const real3 *centre, lane_atoms *lanes, int j)
{
    const real3 d = nearest_image(
        box, (real3){lanes->x[j] - centre->x, lanes->y[j] - centre->y, lanes->z[j] - centre->z});
    lanes->x[j] = d.x;
    lanes->y[j] = d.y;
    lanes->z[j] = d.z;
    lanes->half_squared_offset[j] = squared_norm(d) / 2;
}

/* Half the least squared distance of each atom of the row from each packet, or a little less, as
 * far as one shift serves. Here the row's atoms are side by side, as many as stay in registers, and
 * meet the lanes in turn. */
static void find_nearest_lanes(const meeting_list *list, real (*restrict least)[BLOCK_SIZE])
{
    const block_shape *row = &list->row.shape;
    for (int first = 0; first < BLOCK_SIZE; first += 2 * LANES) {
        for (int index = 0; index < list->stretch.count; index++) {
            const lane_atoms *lanes = &list->lanes[index];
            real nearest[2 * LANES];
            UNROLLED
            for (int j = 0; j < LANES; j++) {
#pragma omp simd
                for (int k = 0; k < 2 * LANES; k++) {
                    const int i = first + k;
                    const real half = lanes->half_squared_offset[j] - row->x[i] * lanes->x[j] -
                                      row->y[i] * lanes->y[j] - row->z[i] * lanes->z[j];
                    nearest[k] = j == 0 ? half : real_min(nearest[k], half);
                }
            }
#pragma omp simd
            for (int k = 0; k < 2 * LANES; k++)
                least[index][first + k] =
                    nearest[k] + (1 - ROUNDING_SLACK) * row->half_squared_offset[first + k];
        }
    }
}

/* The atoms of the row that may be nearer to some lane than the root of `limit`. */
SPECIALISED uint32_t atoms_within(const real *least, bool one_shift, real limit)
{
    return one_shift ? block_below(least, (1 + ROUNDING_SLACK) * limit / 2) : UINT32_MAX;
}

/* The squared distance within which the Gaussians of the row and of a packet may overlap. A packet
 * holds atoms of one set. */
SPECIALISED real overlap_limit(const meeting_list *list, const packet *source)
{
    real widest = 0;
    for (int j = 0; source->slots[0] >= list->atoms->first_electrode_slot && j < LANES; j++)
        widest = real_max(widest, ((const real *)list->atoms->squared_widths)[source->slots[j]]);
    return real_min(GAUSSIAN_REACH * (list->row.widest + widest), list->law.squared_coulomb_cutoff);
}

SPECIALISED void prune_packet(meeting_list *list, int index, const real *least)
{
    const packet *source = &list->stretch.first[index];
    const row_atoms *row = &list->row;
    const uint32_t near = source->reach & atoms_within(least, row->one_shift_for_coulomb,
                                                       list->law.squared_coulomb_cutoff);
    const uint32_t strong = source->has_short_range ? source->reach & row->with_short_range : 0;
    list->near[index] = near;
    list->met[index] =
        near | (strong & atoms_within(least, row->one_shift, list->law.squared_cutoff));
    if (row->widest > 0)
        list->overlapping[index] =
            near & atoms_within(least, row->one_shift_for_coulomb, overlap_limit(list, source));
}

/* Each step has a loop of its own, so that none waits for the stores of the one before. */
void VARIANT(list_meetings)(meeting_list *list, packet_span packets)
{
    const int count = lesser(packets.count, STRETCH);
    const real_box box = list->box;
    const real3 centre = list->row.shape.centre;
    list->stretch = (packet_span){packets.first, count};
    for (int index = 0; index < count; index++)
        gather_lanes(list->atoms, &packets.first[index], &list->lanes[index]);
    for (int index = 0; index < count; index++) {
#pragma omp simd
        for (int j = 0; j < LANES; j++)
            centre_lane(&box, &centre, &list->lanes[index], j);
    }
    _Alignas(CACHE_LINE) real least[STRETCH][BLOCK_SIZE];
    find_nearest_lanes(list, least);
    for (int index = 0; index < count; index++)
        prune_packet(list, index, least[index]);
}

SPECIALISED real squared_distance(const meeting_list *list, int i, const lane_atoms *lanes, int j)
{
    return squared_norm(pair_separation(list, false, i, lanes, j));
}

/* The terms have a loop of their own, whose turns do not wait for a branch. */
int VARIANT(find_overlaps)(const meeting_list *list, int index,
                           overlap overlaps[BLOCK_SIZE * LANES])
{
    const packet *source = &list->stretch.first[index];
    const lane_atoms *lanes = &list->lanes[index];
    const real *row_widths = list->row.squared_widths;
    real widths[LANES];
    for (int j = 0; j < LANES; j++)
        widths[j] = ((const real *)list->atoms->squared_widths)[source->slots[j]];
    int count = 0;
    for (uint32_t rest = list->overlapping[index]; rest; rest &= rest - 1) {
        const int i = __builtin_ctz(rest);
        const real width = row_widths[i], range = list->law.squared_coulomb_cutoff;
        real excess[LANES];
#pragma omp simd
        for (int j = 0; j < LANES; j++) {
            const real limit = real_min(GAUSSIAN_REACH * (width + widths[j]), range);
            const real r2 = squared_distance(list, i, lanes, j);
            excess[j] = is_allowed(lanes, i, j) ? r2 - limit : 0;
        }
        for (uint32_t near = lanes_below(excess, 0); near; near &= near - 1, count++) {
            overlaps[count].i = i;
            overlaps[count].j = __builtin_ctz(near);
        }
    }
    for (overlap *pair = overlaps; pair < overlaps + count; pair++) {
        pair->separation = pair_separation(list, false, pair->i, lanes, pair->j);
        const real r2 = squared_norm(pair->separation);
        pair->term = gaussian_term(r2, inverse_sqrt(r2), row_widths[pair->i] + widths[pair->j]);
    }
    return count;
}
