/* Reads a matrix or a vector from a file, in whichever form that has. */
#include "runtime/mpi/file.h"

#include <inttypes.h>
#include <string.h>

typedef splift_status Reader(const File *file, Contents *contents);

static splift_status choose_reader(const File *file, Reader **reader)
{
    enum { TAR_MARK = 257 };
    static const struct {
        const char *mark, *problem;
        int at;
    } foreign[] = {{"\x1f\x8b", "compressed twice"},
                   {"BZh", "compressed with bzip2"},
                   {"\xfd\x37zXZ", "compressed with xz"},
                   {"\x28\xb5\x2f\xfd", "compressed with zstd"},
                   {"PK\3\4", "a zip archive"},
                   {"ustar", "a tar archive", TAR_MARK},
                   {"\xff\xfe", "in UTF-16"},
                   {"\xfe\xff", "in UTF-16"}};
    char start[TAR_MARK + sizeof "ustar"] = "";
    splift_status status = file_read(file, 0, MIN(file->size, (int64_t)sizeof start), start, false);
    bool is_binary = memcmp(start, BINARY_MAGIC, strlen(BINARY_MAGIC)) == 0;
    /* Text may have a mark in a comment, but has no null byte before it. */
    for (size_t i = 0; !status && !is_binary && i < sizeof foreign / sizeof *foreign; i++)
        if (memcmp(start + foreign[i].at, foreign[i].mark, strlen(foreign[i].mark)) == 0 &&
            (!foreign[i].at || !start[foreign[i].at - 1]))
            return fail(SPLIFT_MALFORMED, "%s: it is %s, and must be plain text or gzip", file->path,
                        foreign[i].problem);
    *reader = is_binary ? binary_read : market_read;
    return status;
}

static splift_status read_contents(const Ranks *ranks, const char *path, Contents *contents)
{
    File file = {ranks, path};
    Reader *reader = NULL;
    splift_status status = file_open_to_read(&file);
    if (status)
        return status;
    status = agree(ranks, choose_reader(&file, &reader));
    status = status ? status
                    : agree_on_values(ranks, "the file that they see", 1, &(int64_t){reader == binary_read});
    status = status ? status : reader(&file, contents);
    file_close(&file);
    return status;
}

typedef struct {
    const Record *records;
    int64_t before;
} Stretch;

static void read_records(const void *context, int64_t first, int count, Entry *entries)
{
    const Stretch *stretch = context;
    for (int64_t at = first; at < first + count; at++) {
        Record record = stretch->records[at];
        *entries++ = (Entry){record.row, record.column, stretch->before + at, record.value};
    }
}

static Source source_of(const Ranks *ranks, const Contents *contents, Stretch *stretch)
{
    *stretch = (Stretch){contents->records, ranks_total_before(ranks, contents->count)};
    return (Source){contents->height,      contents->width, contents->count,
                    contents->arrangement, read_records,    stretch};
}

splift_status splift_matrix_read(MPI_Comm comm, const char *path, splift_distribution distribution,
                                 splift_matrix **result)
{
    Ranks ranks = ranks_join(comm);
    Contents contents = {0};
    Stretch stretch;
    splift_status status = read_contents(&ranks, path, &contents);
    *result = NULL;
    if (!status) {
        Source source = source_of(&ranks, &contents, &stretch);
        status = matrix_build(&ranks, &source, distribution, result);
    }
    memory_put(contents.records);
    ranks_leave(&ranks);
    return status;
}

static int owner_of_row(const void *layout, const Entry *entry)
{
    return splift_layout_owner(layout, entry->row);
}

splift_status splift_vector_read(const splift_layout *layout, const char *path, double *vector)
{
    Contents contents = {0};
    Stretch stretch;
    Lines lines = {layout->own};
    splift_status status = read_contents(&layout->ranks, path, &contents);
    if (!status && (contents.height != layout->length || contents.width != 1))
        status = fail(SPLIFT_MALFORMED, "%s: it is %" PRId64 " x %" PRId64 ", and not one column of %" PRId64,
                      path, contents.height, contents.width, layout->length);
    if (!status) {
        contents.arrangement = ENTRIES_NEED_SORTING;
        Source source = source_of(&layout->ranks, &contents, &stretch);
        status = assemble(&layout->ranks, &source, owner_of_row, layout, &lines);
    }
    for (int64_t i = 0; !status && i < lines.span.count; i++)
        vector[i] = lines.starts[i] < lines.starts[i + 1] ? lines.values[lines.starts[i]] : 0;
    lines_release(&lines);
    memory_put(contents.records);
    return status;
}
