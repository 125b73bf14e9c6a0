/* A gzip stream cannot be entered in the middle. Every rank inflates it from the start, and keeps only the
   bytes that it asks for. */
#include "runtime/mpi/file.h"

#include <errno.h>
#include <string.h>
#include <zlib.h>

struct Gzip {
    gzFile stream;
    int64_t kept;
    char last[OVERLAP]; /* the bytes before the stream's position, as a step back would start it anew */
};

static splift_status check_stream(const File *file)
{
    int error;
    gzerror(file->gzip->stream, &error);
    if (error == Z_OK)
        return SPLIFT_OK;
    if (error == Z_ERRNO || error == Z_MEM_ERROR)
        return error == Z_ERRNO ? file_failure(file->path, errno) : fail_for_memory();
    return fail(SPLIFT_MALFORMED, "%s: its gzip stream is %s", file->path,
                error == Z_BUF_ERROR ? "truncated" : "damaged");
}

/* The stream's own note of its size has only 32 bits. Going through it also checks its checksum. */
static splift_status measure(File *file)
{
    char bytes[1 << 14];
    file->size = 0;
    for (int got; (got = gzread(file->gzip->stream, bytes, sizeof bytes)) > 0;)
        file->size += got;
    return check_stream(file);
}

splift_status gzip_open(File *file)
{
    gzFile stream = gzopen(file->path, "rbe");
    if (!stream)
        return file_failure(file->path, errno);
    bool is_plain = gzdirect(stream);
    if (is_plain || !(file->gzip = GET_ZEROED(Gzip, 1))) {
        gzclose(stream);
        return is_plain ? SPLIFT_OK : fail_for_memory();
    }
    file->gzip->stream = stream;
    return measure(file);
}

splift_status gzip_read(const File *file, int64_t offset, int64_t count, char *to)
{
    Gzip *gzip = file->gzip;
    int64_t behind = gztell(gzip->stream) - offset, known = behind > 0 && behind <= gzip->kept ? behind : 0;
    memcpy(to, gzip->last + gzip->kept - known, (size_t)MIN(known, count));
    if (count <= known)
        return SPLIFT_OK;
    if (gzseek(gzip->stream, offset + known, SEEK_SET) < 0 ||
        gzread(gzip->stream, to + known, (unsigned)(count - known)) != count - known) {
        splift_status status = check_stream(file);
        return status ? status : file_has_changed(file->path);
    }
    gzip->kept = MIN(count, OVERLAP);
    memcpy(gzip->last, to + count - gzip->kept, (size_t)gzip->kept);
    return SPLIFT_OK;
}

void gzip_close(Gzip *gzip)
{
    if (gzip)
        gzclose(gzip->stream);
    memory_put(gzip);
}
