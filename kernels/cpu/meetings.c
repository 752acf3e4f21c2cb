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

typedef struct atom_shells {
    uint32_t inner, outer;
} atom_shells;

/* The atoms of the row that may be nearer to some lane than the root of each limit. Here the row's
 * atoms are side by side, and meet the lanes in turn. One shift must serve to those distances. */
SPECIALISED atom_shells atoms_near(const row_atoms *row, const lane_atoms *lanes, real inner,
                                   real outer)
{
    atom_shells near = {0, 0};
    UNROLLED
    for (int first = 0; first < BLOCK_SIZE; first += LANES) {
        real least[LANES];
#pragma omp simd
        for (int k = 0; k < LANES; k++) {
            const int i = first + k;
            real nearest = INFINITY;
            UNROLLED
            for (int j = 0; j < LANES; j++) {
                const real half = lanes->half_squared_offset[j] - row->shape.x[i] * lanes->x[j] -
                                  row->shape.y[i] * lanes->y[j] - row->shape.z[i] * lanes->z[j];
                nearest = j == 0 ? half : real_min(nearest, half);
            }
            least[k] = nearest + (1 - ROUNDING_SLACK) * row->shape.half_squared_offset[i];
        }
        near.inner |= lanes_below(least, (1 + ROUNDING_SLACK) * inner / 2) << first;
        near.outer |= lanes_below(least, (1 + ROUNDING_SLACK) * outer / 2) << first;
    }
    return near;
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
    for (int index = 0; index < count; index++) {
        const packet *source = &packets.first[index];
        atom_shells near = {UINT32_MAX, UINT32_MAX};
        if (list->row.one_shift)
            near = atoms_near(&list->row, &list->lanes[index], list->law.squared_coulomb_cutoff,
                              list->law.squared_cutoff);
        const uint32_t strong = source->has_short_range ? list->row.with_short_range : 0;
        list->near[index] = source->reach & near.inner;
        list->met[index] = source->reach & (near.inner | (near.outer & strong));
    }
}

SPECIALISED real squared_distance(const meeting_list *list, int i, const lane_atoms *lanes, int j)
{
    return squared_norm(pair_separation(list, false, i, lanes, j));
}

/* Whether some lane may be nearer to the row's bounding box than the root of `limit`. */
SPECIALISED bool is_near_bounds(const block_shape *row, const lane_atoms *lanes, real limit)
{
    real gaps[LANES];
#pragma omp simd
    for (int j = 0; j < LANES; j++)
        gaps[j] = squared_norm((real3){real_max(real_abs(lanes->x[j]) - row->half.x, 0),
                                       real_max(real_abs(lanes->y[j]) - row->half.y, 0),
                                       real_max(real_abs(lanes->z[j]) - row->half.z, 0)});
    return lanes_below(gaps, (1 + ROUNDING_SLACK) * limit) != 0;
}

int VARIANT(find_overlaps)(const meeting_list *list, int index,
                           overlap overlaps[BLOCK_SIZE * LANES])
{
    const packet *source = &list->stretch.first[index];
    const lane_atoms *lanes = &list->lanes[index];
    const row_atoms *row = &list->row;
    real widths[LANES], widest = 0;
    for (int j = 0; j < LANES; j++) {
        widths[j] = ((const real *)list->atoms->squared_widths)[source->slots[j]];
        widest = real_max(widest, widths[j]);
    }
    const real limit =
        real_min(GAUSSIAN_REACH * (row->widest + widest), list->law.squared_coulomb_cutoff);
    uint32_t candidates = list->near[index];
    /* Gaussians reach less far than the cutoff, so one shift serves them in a narrower box. */
    if (row->one_shift || one_shift_serves(&list->box, row->shape.half, (real)sqrt(limit)))
        candidates = is_near_bounds(&row->shape, lanes, limit)
                         ? candidates & atoms_near(row, lanes, limit, limit).inner
                         : 0;
    int count = 0;
    for (uint32_t rest = candidates; rest; rest &= rest - 1) {
        const int i = __builtin_ctz(rest);
        real r2[LANES];
#pragma omp simd
        for (int j = 0; j < LANES; j++)
            r2[j] = squared_distance(list, i, lanes, j);
        for (uint32_t near = lanes_below(r2, limit); near; near &= near - 1) {
            const int j = __builtin_ctz(near);
            const real width = row->squared_widths[i] + widths[j];
            if (is_allowed(lanes, i, j) && gaussians_overlap(r2[j], width))
                overlaps[count++] = (overlap){i, j, pair_separation(list, false, i, lanes, j),
                                              gaussian_term(r2[j], inverse_sqrt(r2[j]), width)};
        }
    }
    return count;
}
