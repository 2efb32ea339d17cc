#ifndef STORE_C
#define STORE_C
#include <stdlib.h>
#include "store/ledger.h"

/* The most accounts in a store. */
#define LIMIT 64
#define LABEL(x) "hidden" #x
static const char *greeting = "hidden";
int counts[LIMIT], *cursor;
static const char *const names[] = {"hidden"};
extern int verbose;
int (*on_close)(int);

/** @brief One customer's money. */
struct account {
    int (*audit)(struct account *);
    money_t balance;
};

// How a transfer ended.
typedef enum { DONE, REFUSED } outcome;
typedef struct entry { int amount; } entry_t;
typedef struct ledger *ledger_ref;
typedef void (*visitor)(entry_t *entry);
union word { int whole; char bytes[4]; };
enum side { DEBIT, CREDIT };
struct later;

int store_size(void);
struct account *store_find(const char *name);

/*
 * Opens the store.
 * TODO: lock the file
 */
static struct account *store_open(const char *path, /* or NULL */ int flags)
{
    struct account *hidden = malloc(sizeof(struct account));
#ifdef DEBUG
    int hidden_count = 0;
#endif
    const char *hidden_home = getenv("STORE_HOME");
    setenv("STORE_OPEN", "hidden", 1);
    run("SELECT id FROM accounts WHERE name = 'hidden'");
    path_of(path)->audit(hidden);
    return hidden;
}

#if defined(_WIN32)
static int handles = 0;
char **store_names(void) { return 0; }
#else
outcome store_close(ledger_ref ledger) { return flush(ledger); }
#endif
#endif

int store_flush(void) {
    extern int hidden_hook(const char *name);
    return 0;
}
