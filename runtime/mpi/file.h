/* Files, through MPI-IO. */
#pragma once

#include "runtime/mpi/matrix.h"

/* The bytes that a rank reads or writes at once. */
enum { WINDOW = 1 << 19 };

typedef struct {
    const Ranks *ranks;
    const char *path;
    MPI_File handle;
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

/* Local: a failure that names the file and the value of errno. */
splift_status file_failure(const char *path, int error) PRIVATE(file_failure);

/* Local: a failure that names the file and what MPI says of `error`, unless that is MPI_SUCCESS. */
splift_status file_check(const File *file, int error) PRIVATE(file_check);

/* `name` is what MPI opens; messages give the file's `path`. */
splift_status file_open(File *file, const char *name, int mode) PRIVATE(file_open);

/* Reads all of `count` bytes. If `is_collective`, every rank reads some, though the status is its own. */
splift_status file_read(const File *file, int64_t offset, int64_t count, void *to, bool is_collective)
    PRIVATE(file_read);

/* The caller puts the records back, after a failure too. */
splift_status market_read(const File *file, Contents *contents) PRIVATE(market_read);
splift_status binary_read(const File *file, Contents *contents) PRIVATE(binary_read);

#define BINARY_MAGIC "\x89splift\n"
