#include "runtime/mpi/file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

splift_status file_check(const File *file, int error)
{
    char text[MPI_MAX_ERROR_STRING];
    int length;
    if (error == MPI_SUCCESS)
        return SPLIFT_OK;
    MPI_Error_string(error, text, &length);
    return fail(SPLIFT_FILE_ERROR, "%s: %s", file->path, text);
}

/* Open MPI 4.1 overruns a buffer on a longer path, and hangs if only some ranks can open the file. */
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
    if (file->gzip)
        return gzip_read(file, offset, count, to);
    MPI_Status result;
    int got = 0;
    splift_status status = file_check(file, (is_collective ? MPI_File_read_at_all : MPI_File_read_at)(
                                                file->handle, offset, to, (int)count, MPI_BYTE, &result));
    if (status || !count)
        return status;
    MPI_Get_count(&result, MPI_BYTE, &got);
    return got == count ? SPLIFT_OK : file_has_changed(file->path);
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

splift_status file_open_to_read(File *file)
{
    splift_status status = look_at(file);
    status = agree(file->ranks, status ? status : gzip_open(file));
    status = status ? status
                    : agree_on_values(file->ranks, "the file that they see", 2,
                                      (int64_t[]){file->size, file->gzip != NULL});
    if (!status)
        return file->gzip ? SPLIFT_OK : file_open(file, file->path, MPI_MODE_RDONLY);
    gzip_close(file->gzip);
    return status;
}

void file_close(File *file)
{
    if (file->gzip)
        gzip_close(file->gzip);
    else
        MPI_File_close(&file->handle);
}
