/* Opens a file, and reads a matrix or a vector from it in whichever form it has. */
#include "runtime/mpi/file.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

splift_status file_failure(const char *path, int error)
{
    return fail(SPLIFT_FILE_ERROR, "%s: %s", path, strerror(error));
}

splift_status file_check(const File *file, int error)
{
    char text[MPI_MAX_ERROR_STRING];
    int length;
    if (error == MPI_SUCCESS)
        return SPLIFT_OK;
    MPI_Error_string(error, text, &length);
    return fail(SPLIFT_FILE_ERROR, "%s: %s", file->path, text);
}

/* Open MPI 4.1 overruns a buffer on a longer path, and waits for ever if only some ranks can open the file.
 */
static splift_status check_name(const File *file, const char *name, int mode)
{
    enum { LONGEST_NAME = 230 };
    if (access(name, mode == MPI_MODE_RDONLY ? R_OK : W_OK) != 0)
        return file_failure(file->path, errno);
    if (strlen(name) > LONGEST_NAME)
        return fail(SPLIFT_FILE_ERROR, "%s: the path is too long for Open MPI", file->path);
    return SPLIFT_OK;
}

splift_status file_open(File *file, const char *name, int mode)
{
    const Ranks *ranks = file->ranks;
    splift_status status = agree(ranks, check_name(file, name, mode));
    return status ? status
                  : agree(ranks, file_check(file, MPI_File_open(ranks->comm, name, mode, MPI_INFO_NULL,
                                                                &file->handle)));
}

splift_status file_read(const File *file, int64_t offset, int64_t count, void *to, bool is_collective)
{
    MPI_Status result;
    int got = 0;
    splift_status status = file_check(file, (is_collective ? MPI_File_read_at_all : MPI_File_read_at)(
                                                file->handle, offset, to, (int)count, MPI_BYTE, &result));
    if (status || !count)
        return status;
    MPI_Get_count(&result, MPI_BYTE, &got);
    return got == count ? SPLIFT_OK
                        : fail(SPLIFT_FILE_ERROR, "%s: it has shrunk while being read", file->path);
}

/* MPI would wait for ever on a pipe. */
static splift_status look_at(File *file)
{
    struct stat facts;
    if (!file->path)
        return fail(SPLIFT_INVALID, "the path is null");
    if (stat(file->path, &facts) != 0)
        return file_failure(file->path, errno);
    if (!S_ISREG(facts.st_mode))
        return fail(SPLIFT_FILE_ERROR, "%s: this is no regular file", file->path);
    file->size = facts.st_size;
    return SPLIFT_OK;
}

typedef splift_status Reader(const File *file, Contents *contents);

static splift_status choose_reader(const File *file, Reader **reader)
{
    static const struct {
        const char *start, *problem;
    } foreign[] = {{"\x1f\x8b", "compressed with gzip"},
                   {"BZh", "compressed with bzip2"},
                   {"\xfd\x37zXZ", "compressed with xz"},
                   {"\x28\xb5\x2f\xfd", "compressed with zstd"},
                   {"PK\3\4", "a zip archive"},
                   {"\xff\xfe", "in UTF-16"},
                   {"\xfe\xff", "in UTF-16"}};
    char start[sizeof BINARY_MAGIC] = "";
    splift_status status = file_read(file, 0, MIN(file->size, (int64_t)sizeof start - 1), start, false);
    for (size_t i = 0; !status && i < sizeof foreign / sizeof *foreign; i++)
        if (strncmp(start, foreign[i].start, strlen(foreign[i].start)) == 0)
            return fail(SPLIFT_MALFORMED, "%s: it is %s, and must be plain text", file->path,
                        foreign[i].problem);
    *reader = strcmp(start, BINARY_MAGIC) == 0 ? binary_read : market_read;
    return status;
}

static splift_status read_contents(const Ranks *ranks, const char *path, Contents *contents)
{
    File file = {ranks, path};
    Reader *reader = NULL;
    splift_status status = agree(ranks, look_at(&file));
    status = status ? status : agree_on_values(ranks, "the file that they see", 1, &file.size);
    if (status || (status = file_open(&file, path, MPI_MODE_RDONLY)))
        return status;
    status = agree(ranks, choose_reader(&file, &reader));
    status = status ? status
                    : agree_on_values(ranks, "the file that they see", 1, &(int64_t){reader == binary_read});
    status = status ? status : reader(&file, contents);
    MPI_File_close(&file.handle);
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
