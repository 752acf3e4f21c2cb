/* The one description of a model's fields, by which it is hashed, packed, copied and freed. A new
 * member of leyden_model, or of a struct in its lists, needs one row in fields.c. */
#ifndef LEYDEN_MODEL_FIELDS_H
#define LEYDEN_MODEL_FIELDS_H

#include "model/model.h"

typedef enum field_type {
    FIELD_FLAG,
    FIELD_INTEGER, /* an int or an enumeration */
    FIELD_WORD,    /* an integer of 64 bits */
    FIELD_REAL,
    FIELD_TEXT,
    FIELD_RECORD /* a struct */
} field_type;

/* How many values a field has. All but the first kind are pointers to memory that it owns. */
typedef enum field_extent {
    EXTENT_IN_PLACE, /* `count` */
    EXTENT_BY_ATOM,  /* `count` for each atom */
    EXTENT_COUNTED,  /* as many as the int at `counter` says, which must be an earlier field */
    EXTENT_SQUARED,  /* the square of that */
    EXTENT_OF_TABLE  /* count_values() of the tabulated function that it belongs to */
} field_extent;

/* A field's rules; combine them with |. */
enum {
    FIELD_HASHED = 1,         /* its values enter model_hash() as they are */
    FIELD_HASHED_BY_HAND = 2, /* hash.c has a function for it */
    FIELD_COMPARED = 4,       /* it enters model_fingerprint() only */
    FIELD_OPTIONAL = 8,       /* the array or text may be NULL */
    FIELD_EXTENSIVE = 16      /* a replica has this number times the number of copies */
};

/* A table of fields ends with a row of size 0. */
typedef struct model_field {
    size_t offset, size; /* the size is that of one value */
    field_type type;
    field_extent extent;
    size_t count, counter;
    unsigned rules;
    const struct model_field *members; /* of a record; NULL if it is treated as plain bytes */
} model_field;

extern const model_field model_fields[], expression_fields[];

/* `record` is the struct that the field belongs to. */
size_t field_length(const model_field *field, const void *record, int num_atoms);

/* The address of the field's first value, or NULL for an array that is absent. */
void *field_values(const model_field *field, const void *record);

/* Gives a field that is not in place an array of zeros, and returns that, or NULL on failure. */
void *field_allocate(const model_field *field, void *record, size_t length);

/* Frees all that a record owns, even if it is only partly filled. */
void record_release(const model_field *fields, void *record);

typedef struct copy_plan {
    int num_atoms;       /* of the original model */
    int num_copies;      /* each array that grows repeats the original's values this often */
    int num_extra_atoms; /* these come last, with zeros in every array */
} copy_plan;

/* Fills a record of zeros, which the caller must release even after a failure. */
leyden_status record_copy(const model_field *fields, const copy_plan *plan, const void *original,
                          void *copy);

/* Creates a model by the plan. All its copies still have the first one's ids and positions. */
leyden_status model_repeat(const leyden_model *model, const copy_plan *plan, leyden_model **copy);

#endif
