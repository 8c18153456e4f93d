/* What the code that is written for one C or C++ program needs of `runtime.c`. It includes no header,
   since the program may have names of its own that a header has too. */
#ifndef LEASTCASE_RUNTIME_H
#define LEASTCASE_RUNTIME_H

/* A value as it was read. A map's entries are pairs, and a linked list has its values as items. */
typedef struct leastcase_value {
    char tag;
    char is_negative;
    /* A whole number that needs more than 64 bits. */
    char is_huge;
    long long integer;
    double decimal;
    const char *text;
    /* Of its items, or of its text's bytes. */
    int count;
    struct leastcase_value *items;
} leastcase_value;

extern void *leastcase_objects[8];

/* It is written for each program. `member` is 1000 times its unit's index, plus its own. */
void leastcase_call(int member, int object, const leastcase_value *given);

/* LEASTCASE_CHECKED is defined in the build that looks for leaks. In any other, nothing is kept or destroyed. */

/* Nothing that these bytes lead to is a leak. */
void leastcase_keep(const void *start, unsigned long long bytes);
#define LEASTCASE_KEEP(variable) leastcase_keep((const void *)&(variable), sizeof(variable))
/* The constructor's call sets it, if it is known how. Otherwise objects are kept. */
extern void (*leastcase_destroy)(void *object);

/* Filled with zeros, and kept. */
void *leastcase_allocate(unsigned long long bytes);
/* It is not kept, so that what its destructor forgets is lost. */
void *leastcase_allocate_object(unsigned long long bytes);
/* A copy that has room to grow. */
char *leastcase_string(const leastcase_value *value);
void leastcase_copy_string(char *place, unsigned long long room, const leastcase_value *value);

/* Notes whether a parameter's type can hold its argument. If one cannot, no call is made. */
void leastcase_require(int fits);
int leastcase_all_fit(void);
#define LEASTCASE_SET_INTEGER(place, value) \
    ((place) = (value).integer, leastcase_require((long long)(place) == (value).integer && ((place) < 0) == (value).is_negative && !(value).is_huge))

/* These add to the line of the current call, which the first starts anew. */
void leastcase_start_line(const char *word);
void leastcase_put_word(const char *word);
void leastcase_put_count(char tag, long long count);
void leastcase_put_integer(int is_negative, unsigned long long bits);
void leastcase_put_decimal(double number);
void leastcase_put_bytes(char tag, const char *bytes, long long count);
void leastcase_put_string(char tag, const char *text);
/* Whether a value at this depth, or the node at this place in its list, may still be written. */
int leastcase_may_nest(int depth);
int leastcase_may_follow(long long nodes);

#endif
