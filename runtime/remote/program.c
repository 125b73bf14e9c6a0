/* What the program may do that none of its statements shows. */
#include "runtime/remote/remote.h"

#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

/* glibc's list of open streams. */
extern void lock_streams(void) __asm__("_IO_list_lock");
extern void unlock_streams(void) __asm__("_IO_list_unlock");
extern FILE *first_stream(void) __asm__("_IO_iter_begin");
extern FILE *next_stream(FILE *stream) __asm__("_IO_iter_next");

/* A division or a print may raise a signal too. */
bool program_has_handler(void)
{
    struct sigaction action;
    for (int signal = 1; signal < NSIG; signal++)
        if (sigaction(signal, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
            action.sa_handler != SIG_IGN)
            return true;
    return false;
}

/* One without a descriptor writes through the program's functions, or into its memory. */
static bool has_own_stream(void)
{
    lock_streams();
    FILE *stream = first_stream();
    while (stream && fileno_unlocked(stream) >= 0)
        stream = next_stream(stream);
    unlock_streams();
    return stream != NULL;
}

typedef struct {
    const char *const *names;
    unsigned long long loads; /* of objects, when it was last made */
    bool is_found;
} Search;

/* The system's libraries define such names, or use them on their own behalf. */
static bool is_programs(const struct dl_phdr_info *object)
{
    const char *path = object->dlpi_name;
    return strncmp(path + (strncmp(path, "/usr", strlen("/usr")) ? 0 : strlen("/usr")), "/lib",
                   strlen("/lib")) != 0;
}

static ElfW(Xword) dynamic_entry(const struct dl_phdr_info *object, ElfW(Sxword) tag)
{
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++)
        for (const ElfW(Dyn) *entry = (const void *)(object->dlpi_addr + part->p_vaddr);
             part->p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag == tag)
                return entry->d_un.d_val;
    return 0;
}

/* The loader relocates the table's address only where it can write. */
static bool has_symbol(const struct dl_phdr_info *object, const char *name)
{
    ElfW(Addr) table = dynamic_entry(object, DT_STRTAB);
    table += table < object->dlpi_addr ? object->dlpi_addr : 0;
    return table && memmem((const char *)table, dynamic_entry(object, DT_STRSZ), name, strlen(name) + 1);
}

static int search_object(struct dl_phdr_info *object, size_t size, void *context)
{
    Search *search = context;
    (void)size;
    for (const char *const *name = search->names; *name && is_programs(object); name++)
        search->is_found |= has_symbol(object, *name);
    return search->is_found;
}

static int count_loads(struct dl_phdr_info *object, size_t size, void *loads)
{
    (void)size;
    *(unsigned long long *)loads = object->dlpi_adds;
    return true;
}

static bool is_imported(Search *search)
{
    unsigned long long before = search->loads;
    dl_iterate_phdr(count_loads, &search->loads);
    if (search->loads != before)
        dl_iterate_phdr(search_object, search);
    return search->is_found;
}

/* A print may run a conversion of the program's, or its clean-up after a cancellation. Only a call can open
   one of these ways, and a hold pauses for calls. */
bool program_may_be_called_back(void)
{
    static const char *const names[] = {"pthread_cancel", "register_printf_function",
                                        "register_printf_specifier", NULL};
    static Search search = {names};
    return program_has_handler() || has_own_stream() || is_imported(&search);
}

bool program_reads_flags(void)
{
    static const char *const names[] = {"fetestexcept", "fegetexceptflag", "fegetenv",
                                        "feholdexcept", "feupdateenv",     NULL};
    return is_imported(&(Search){names});
}
