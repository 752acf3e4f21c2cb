/* Tells an element by its mass or its symbol. */
#ifndef LEYDEN_IO_ELEMENTS_H
#define LEYDEN_IO_ELEMENTS_H

/* The symbol of the element with this atomic weight, in g/mol; NULL if there is none. */
const char *element_of_mass(double mass);

/* The symbol as it is properly written, "Au" for "AU"; NULL if it is no element's. */
const char *element_of_name(const char *name);

/* 0 unless the symbol is an element's, properly written. */
int atomic_number(const char *symbol);

#endif
