/* Files, through MPI-IO, or through zlib if they are compressed. */
#pragma once

#include "runtime/mpi/matrix.h"

/* The bytes that a rank reads or writes at once. */
enum { WINDOW = 1 << 19 };

/* Matrix Market's own limit, which comments may exceed. Windows overlap by a line and a byte on each side. */
enum { MOST_LINE = 1024, OVERLAP = MOST_LINE + 2 };

typedef struct Gzip Gzip;

typedef struct {
    const Ranks *ranks;
    const char *path;
    MPI_File handle;
    Gzip *gzip; /* in the place of the handle; sizes and offsets are then those of the inflated bytes */
    int64_t size;
} File;

typedef struct {
    int64_t row, column;
    double value;
} Record;

/* One rank's stretch of a file's entries. */
typedef struct {
    int64_t height, width, count;
    Arrangement arrangement;
    Record *records;
} Contents;

/* Local: a failure that names the file and what MPI says of `error`, unless that is MPI_SUCCESS. */
splift_status file_check(const File *file, int error) PRIVATE(file_check);

/* `name` is what MPI opens; messages give the file's `path`. */
splift_status file_open(File *file, const char *name, int mode) PRIVATE(file_open);

/* Also finds the size. Only after a success is the file to be closed. */
splift_status file_open_to_read(File *file) PRIVATE(file_open_to_read);
void file_close(File *file) PRIVATE(file_close);

/* Reads all of `count` bytes. If `is_collective`, every rank reads some, though the status is its own. */
splift_status file_read(const File *file, int64_t offset, int64_t count, void *to, bool is_collective)
    PRIVATE(file_read);

/* Local. The first sets `gzip` and `size` if the file is compressed, and `gzip` even if it is damaged. */
splift_status gzip_open(File *file) PRIVATE(gzip_open);
splift_status gzip_read(const File *file, int64_t offset, int64_t count, char *to) PRIVATE(gzip_read);
void gzip_close(Gzip *gzip) PRIVATE(gzip_close);

/* The caller puts the records back, after a failure too. */
splift_status market_read(const File *file, Contents *contents) PRIVATE(market_read);
splift_status binary_read(const File *file, Contents *contents) PRIVATE(binary_read);

#define BINARY_MAGIC "\x89splift\n"
