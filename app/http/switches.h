/* The words of a query that stand for flags of a dump. */
#ifndef HTTP_SWITCHES_H
#define HTTP_SWITCHES_H

typedef struct {
    const char *name;
    unsigned flag;
} serve_switch;

/* It ends with a NULL name. */
extern const serve_switch serve_switches[];

#endif
