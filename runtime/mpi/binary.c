/* The binary form: a header, and then the records of the rows in their order. Neither depends on the ranks
   that wrote them. */
#include "runtime/mpi/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { VERSION = 1, RECORDS_AT_ONCE = WINDOW / sizeof(Record) };

typedef struct {
    char magic[sizeof BINARY_MAGIC - 1];
    uint32_t version, keeps_order;
    int64_t height, width, entries;
    uint64_t checksum;
} Header;

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

/* The checksum adds these up, so that each rank can make its own share of it. */
static uint64_t hash_record(int64_t number, Record record)
{
    uint64_t bits;
    memcpy(&bits, &record.value, sizeof bits);
    return mix(mix(mix(mix(1, (uint64_t)number), (uint64_t)record.row), (uint64_t)record.column), bits);
}

static uint64_t checksum(const Ranks *ranks, const Header *header, uint64_t own)
{
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_UINT64_T, MPI_SUM, ranks->comm);
    return mix(mix(mix(own, header->keeps_order), (uint64_t)header->height), (uint64_t)header->width);
}

static int64_t offset_of(int64_t record)
{
    return (int64_t)sizeof(Header) + record * (int64_t)sizeof(Record);
}

static splift_status damaged(const File *file)
{
    return fail(SPLIFT_MALFORMED, "%s: it is damaged", file->path);
}

static splift_status read_header(const File *file, Header *header)
{
    if (file->size < offset_of(0))
        return fail(SPLIFT_MALFORMED, "%s: it is truncated within its header", file->path);
    splift_status status = file_read(file, 0, sizeof *header, header, false);
    if (status)
        return status;
    if (header->version != VERSION)
        return fail(SPLIFT_MALFORMED,
                    "%s: it has version %" PRIu32 " of the binary form, and this library reads version %d",
                    file->path, header->version, VERSION);
    if (MIN(MIN(header->height, header->width), header->entries) < 0 ||
        MAX(MAX(header->height, header->width), header->entries) > MOST_LENGTH)
        return damaged(file);
    if (file->size < offset_of(header->entries))
        return fail(SPLIFT_MALFORMED, "%s: it is truncated: there are %" PRId64 " of %" PRId64 " bytes",
                    file->path, file->size, offset_of(header->entries));
    return file->size > offset_of(header->entries) ? damaged(file) : SPLIFT_OK;
}

static splift_status check_records(const File *file, const Header *header, int64_t first,
                                   const Contents *contents)
{
    uint64_t own = 0;
    bool fit = true;
    for (int64_t i = 0; i < contents->count; i++) {
        Record record = contents->records[i];
        own += hash_record(first + i, record);
        fit &= MIN(record.row, record.column) >= 0 && record.row < header->height &&
               record.column < header->width;
    }
    fit &= checksum(file->ranks, header, own) == header->checksum;
    return agree(file->ranks, fit ? SPLIFT_OK : damaged(file));
}

splift_status binary_read(const File *file, Contents *contents)
{
    const Ranks *ranks = file->ranks;
    Header header = {0};
    splift_status status = agree(ranks, ranks->rank == 0 ? read_header(file, &header) : SPLIFT_OK);
    if (status)
        return status;
    MPI_Bcast(&header, sizeof header, MPI_BYTE, 0, ranks->comm);
    int64_t first = even_cut(header.entries, ranks->rank, ranks->size),
            count = even_cut(header.entries, ranks->rank + 1, ranks->size) - first;
    *contents =
        (Contents){header.height, header.width, count,
                   header.keeps_order ? ENTRIES_KEEP_ORDER : ENTRIES_NEED_SORTING, GET(Record, count)};
    status = agree_on_memory(ranks, contents->records);
    for (int64_t done = 0; !status && done <= header.entries / ranks->size; done += RECORDS_AT_ONCE) {
        int64_t bytes = MIN(RECORDS_AT_ONCE, count - done) * (int64_t)sizeof(Record);
        status =
            agree(ranks, file_read(file, offset_of(first + done), bytes, contents->records + done, true));
    }
    return status ? status : check_records(file, &header, first, contents);
}

/* MPI may write less than it is given, and still succeed. */
static splift_status write_bytes(const File *file, int64_t offset, const void *from, size_t count)
{
    MPI_Status result;
    int written = 0;
    splift_status status =
        file_check(file, MPI_File_write_at_all(file->handle, offset, from, (int)count, MPI_BYTE, &result));
    if (!status && count)
        MPI_Get_count(&result, MPI_BYTE, &written);
    return agree(file->ranks, status || written == (int)count ? status : file_failure(file->path, EIO));
}

/* The ranks hold successive rows. */
static splift_status write_rows(const File *file, const Source *source)
{
    const Ranks *ranks = file->ranks;
    Header header = {BINARY_MAGIC,   VERSION,       source->arrangement == ENTRIES_KEEP_ORDER,
                     source->height, source->width, ranks_total(ranks, source->count)};
    int64_t first = ranks_total_before(ranks, source->count), room = MIN(RECORDS_AT_ONCE, source->count);
    Entry *entries = GET(Entry, room);
    Record *records = GET(Record, room);
    uint64_t own = 0;
    splift_status status = agree_on_memory(ranks, entries && records);
    for (int64_t done = 0; !status && ranks_total(ranks, done < source->count); done += RECORDS_AT_ONCE) {
        int count = (int)MAX(0, MIN(RECORDS_AT_ONCE, source->count - done));
        if (count)
            source->read(source->context, done, count, entries);
        for (int i = 0; i < count; i++) {
            records[i] = (Record){entries[i].row, entries[i].column, entries[i].value};
            own += hash_record(first + done + i, records[i]);
        }
        status = write_bytes(file, offset_of(first + done), records, (size_t)count * sizeof *records);
    }
    memory_put(entries);
    memory_put(records);
    header.checksum = checksum(ranks, &header, own);
    return status ? status : write_bytes(file, 0, &header, ranks->rank == 0 ? sizeof header : 0);
}

typedef struct {
    char target[PATH_MAX], draft[PATH_MAX + 32];
} Paths;

/* A job that was killed may have left its draft, and in a container had the same number. */
static int open_draft(Paths *paths, mode_t mode)
{
    for (long number = getpid();; number++) {
        (void)snprintf(paths->draft, sizeof paths->draft, "%s.%ld.part", paths->target, number);
        int descriptor = open(paths->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

/* Only a link is resolved, as the whole path may be too long for MPI. */
static bool find_target(const char *path, bool exists, char *target)
{
    struct stat facts;
    if (exists && lstat(path, &facts) == 0 && S_ISLNK(facts.st_mode))
        return realpath(path, target) != NULL;
    errno = ENAMETOOLONG;
    return snprintf(target, PATH_MAX, "%s", path) < PATH_MAX;
}

/* Claims all the room at once: a collective write that finds the disk full may never return. */
static splift_status create_draft(const char *path, int64_t size, Paths *paths)
{
    struct stat facts = {.st_mode = 0666};
    bool exists = stat(path, &facts) == 0;
    if (exists && !S_ISREG(facts.st_mode))
        return fail(SPLIFT_FILE_ERROR, "%s: this is no regular file", path);
    if ((exists && access(path, W_OK) != 0) || !find_target(path, exists, paths->target))
        return file_failure(path, errno);
    int descriptor = open_draft(paths, facts.st_mode & 0777);
    if (descriptor < 0)
        return file_failure(path, errno);
    if (exists)
        fchmod(descriptor, facts.st_mode & 0777); /* undoes the umask, where the file system has modes */
    int error = posix_fallocate(descriptor, 0, size);
    close(descriptor);
    if (error)
        unlink(paths->draft);
    return error ? file_failure(path, error) : SPLIFT_OK;
}

static splift_status write_draft(File *file, const char *draft, const Source *source)
{
    const Ranks *ranks = file->ranks;
    splift_status status = file_open(file, draft, MPI_MODE_WRONLY);
    if (status)
        return status;
    status = write_rows(file, source);
    status = status ? status : agree(ranks, file_check(file, MPI_File_sync(file->handle)));
    int error = MPI_File_close(&file->handle);
    return status ? status : agree(ranks, file_check(file, error));
}

/* A file that was there stays until the new one is whole. */
static splift_status write_file(const Ranks *ranks, const char *path, const Source *source)
{
    File file = {ranks, path, .size = offset_of(ranks_total(ranks, source->count))};
    Paths paths = {0};
    if (!path)
        fail(SPLIFT_INVALID, "the path is null");
    splift_status status = agree(ranks, !path              ? SPLIFT_INVALID
                                        : ranks->rank == 0 ? create_draft(path, file.size, &paths)
                                                           : SPLIFT_OK);
    if (status)
        return status;
    MPI_Bcast(&paths, sizeof paths, MPI_BYTE, 0, ranks->comm);
    status = write_draft(&file, paths.draft, source);
    if (ranks->rank == 0 && !status && rename(paths.draft, paths.target) != 0)
        status = file_failure(path, errno);
    if (ranks->rank == 0 && status)
        unlink(paths.draft);
    return agree(ranks, status);
}

static splift_status write_in_rows(const Ranks *ranks, const char *path, const Source *source)
{
    splift_matrix *rows;
    splift_status status = matrix_build(ranks, source, (splift_distribution){SPLIFT_MRD}, &rows);
    if (status)
        return status;
    Source ordered = matrix_source(rows);
    status = write_file(ranks, path, &ordered);
    splift_matrix_free(rows);
    return status;
}

splift_status splift_matrix_write(const splift_matrix *matrix, const char *path)
{
    Source source = matrix_source(matrix);
    bool is_in_rows = matrix->distribution.scheme == SPLIFT_MRD && matrix->distribution.mesh_columns == 1;
    return (is_in_rows ? write_file : write_in_rows)(&matrix->ranks, path, &source);
}

typedef struct {
    splift_span span;
    const double *values;
} Column;

static void read_column(const void *context, int64_t first, int count, Entry *entries)
{
    const Column *column = context;
    for (int64_t at = first; at < first + count; at++)
        *entries++ = (Entry){span_index(column->span, at), .value = column->values[at]};
}

splift_status splift_vector_write(const splift_layout *layout, const double *vector, const char *path)
{
    Source source = {layout->length, 1,           layout->own.count,
                     ENTRIES_ASCEND, read_column, &(Column){layout->own, vector}};
    return (layout->cuts ? write_file : write_in_rows)(&layout->ranks, path, &source);
}
