/* The command-line options that all commands share. Some of them override keys of a config. */
#ifndef MB_CONFIG_OPTIONS_H
#define MB_CONFIG_OPTIONS_H

typedef struct {
    char *out;    /* --out DIR, or NULL */
    char *device; /* --device SELECTOR, or NULL */
    char **sets;  /* each --set key.path=value, or NULL */
    char **words; /* the other arguments, after the command's name; ends with NULL */
    int word_count;
} mb_arguments;

#endif
