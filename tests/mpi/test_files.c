#include "tests/mpi/sample.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>
#include <zlib.h>

#define BANNER "%%MatrixMarket matrix "
#define GENERAL BANNER "coordinate real general\n"

static const splift_distribution MRD = {SPLIFT_MRD};
static const char PATH[] = "a: 100% matrix.mtx";
static char folder[PATH_MAX];

static void enter_folder(void)
{
    g_autofree char *made = world_rank == 0 ? g_dir_make_tmp("splift-XXXXXX", NULL) : NULL;
    g_strlcpy(folder, made ? made : "", sizeof folder);
    MPI_Bcast(folder, sizeof folder, MPI_CHAR, 0, MPI_COMM_WORLD);
    ck_assert_int_eq(chdir(folder), 0);
}

/* Nothing else may be left there. */
static void leave_folder(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 0) {
        g_unlink(PATH);
        ck_assert_int_eq(g_rmdir(folder), 0);
    }
}

static void put(const char *bytes, gssize length)
{
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 0)
        ck_assert(g_file_set_contents_full(PATH, bytes, length, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
    MPI_Barrier(MPI_COMM_WORLD);
}

static GString *get(void)
{
    g_autofree char *bytes = NULL;
    gsize length;
    ck_assert(g_file_get_contents(PATH, &bytes, &length, NULL));
    return g_string_new_len(bytes, (gssize)length);
}

static void put_compressed(const GString *bytes)
{
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 0) {
        gzFile stream = gzopen(PATH, "wb1");
        ck_assert_int_eq(gzwrite(stream, bytes->str, (unsigned)bytes->len), bytes->len);
        ck_assert_int_eq(gzclose(stream), Z_OK);
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

static void assert_reads_as(const Sample *sample, splift_distribution distribution)
{
    splift_matrix *matrix;
    ck_assert_ok(splift_matrix_read(MPI_COMM_WORLD, PATH, distribution, &matrix));
    assert_is_sample(matrix, sample);
    splift_matrix_free(matrix);
}

static void assert_refused(const char *path, splift_status status, const char *words)
{
    splift_matrix *matrix;
    ck_assert_fails(splift_matrix_read(MPI_COMM_WORLD, path, MRD, &matrix), status, words);
    ck_assert(!matrix && g_str_has_prefix(splift_message(), path));
}

/* Of three rows and columns. Nine stands for no entry. */
static const struct {
    const char *text;
    double elements[9];
} accepted[] = {
    {GENERAL "3 3 3\n3 1 5\n1 2 0\n1 1 -1.5e0", {-1.5, 0, 9, 9, 9, 9, 5, 9, 9}},
    {GENERAL "3 3 0", {9, 9, 9, 9, 9, 9, 9, 9, 9}},
    {GENERAL "3 3 4\n2 2 1e30\n2 2 -1e30\n1 3 2\n2 2 1\n", {9, 9, 2, 9, 1, 9, 9, 9, 9}},
    {"\xef\xbb\xbf%%matrixmarket MATRIX Coordinate Real General\r\n% caf\xe9\r\n\r\n  3\t3 2 \r\n\t1 1 "
     "2.5D-1\r\n"
     "%\r\n\r\n+3 03 +.5d1 % last\r\n\r\n\x1a",
     {0.25, 9, 9, 9, 9, 9, 9, 9, 5}},
    {"\xef\xbb\xbf\n \n" GENERAL "3 3 3\n1 1 0.1-100\n2 2 -.5+101\n3 3 1Q+1",
     {0.1e-100, 9, 9, 9, -.5e101, 9, 9, 9, 10}},
    {BANNER "coordinate integer general\r3 3 2\r1 1 4\r2 3 7\r", {4, 9, 9, 9, 9, 7, 9, 9, 9}},
    {BANNER "coordinate real symmetric\n3 3 3\n1 1 2\n3 1 4\n2 3 5\n", {2, 9, 4, 9, 9, 5, 4, 5, 9}},
    {BANNER "coordinate real skew-symmetric\n3 3 1\n2 1 4\n", {9, -4, 9, 4, 9, 9, 9, 9, 9}},
    {BANNER "coordinate pattern symmetric\n3 3 2\n2 1\n3 3\n", {9, 1, 9, 1, 9, 9, 9, 9, 1}},
    {BANNER "array real general\n3 3\n0\n1\n2\n3\n4\n5\n6\n7\n8\n", {0, 3, 6, 1, 4, 7, 2, 5, 8}},
    {BANNER "array real symmetric\n3 3\n1\n2\n3\n4\n5\n6\n", {1, 2, 3, 2, 4, 5, 3, 5, 6}},
    {BANNER "array real skew-symmetric\n3 3\n1\n2\n3\n", {9, -1, -2, 1, 9, -3, 2, 3, 9}},
};

START_TEST(files_as_people_have_them_are_read)
{
    int64_t starts[4] = {0}, columns[9], count = 0;
    double values[9];
    for (int k = 0; k < 9; k++) {
        columns[count] = k % 3;
        values[count] = accepted[_i].elements[k];
        starts[k / 3 + 1] = count += values[count] != 9;
    }
    Sample sample = {3, 3, starts, columns, values};
    g_autoptr(GString) text = g_string_new(accepted[_i].text);
    put(text->str, -1);
    assert_reads_as(&sample, MRD);
    put_compressed(text);
    assert_reads_as(&sample, MRD);
}
END_TEST

static const char *const refused[][2] = {
    {"", ": it is empty"},
    {"3 3 1\n1 1 1\n", ":1: this is no Matrix Market file"},
    {BANNER "array\xc2\xa0real general\n1 1\n1\n", ":1: the byte 0xc2 has no place"},
    {"\x1f\x8b\x08", "its gzip stream is truncated"},
    {"BZh9", "compressed with bzip2"},
    {"\xff\xfe%", "UTF-16"},
    {BANNER "coordinate real\n", ":1: expected \"%%MatrixMarket matrix FORMAT"},
    {BANNER "coordinate complex general\n1 1 1\n1 1 1 0\n", "\"complex\" are not supported"},
    {BANNER "array pattern general\n1 1\n", "\"pattern\" are not supported"},
    {BANNER "coordinate real symmetric\n2 3 0\n", ":2: a symmetric matrix must be square"},
    {GENERAL "% only\n", "ends before the line of sizes"},
    {GENERAL "%\n3 3\n", ":3: expected the numbers of rows, columns and entries"},
    {GENERAL "3 -3 1\n", ":2: expected the numbers"},
    {GENERAL "3 3 99999999999999999999\n", ":2: expected the numbers"},
    {GENERAL "3 3 9999999999999\n1 1 1\n", "truncated: there are 1 of 9999999999999 entries"},
    {GENERAL "3 3 1\n1 1 1\n2 2 2\n", ":4: there are more entries than the 1 announced"},
    {GENERAL "3 3 2\n1 1 1\n2 2", ":4: expected a row, a column and a value"},
    {GENERAL "3 3 1\n1 1 1 1 1 1 1 1 1\n", ":3: expected a row"},
    {GENERAL "3 3 3\r\n0 1 1\r\n1 1 1\r\n1 4 1\r\n", ":3: the row \"0\" is not a number from 1 to 3"},
    {GENERAL "3 3 3\r\n1 1 1\r\n\r\n1 1 1\r\n1 4 1\r\n", ":6: the column \"4\""},
    {GENERAL "3 3 1\n1.5 1 1\n", ":3: the row \"1.5\""},
    {GENERAL "3 3 1\n1 1 1,5\n", ":3: the value \"1,5\" is not a number"},
    {GENERAL "3 3 1\n1 1 1.0-2", ":3: the value"},
    {GENERAL "3 3 1\n1 1 1e1D1", ":3: the value"},
    {GENERAL "3 3 1\n1 1 1e-", ":3: the value"},
    {GENERAL "3 3 1\n1\xa0"
             "1 1\n",
     ":3: the byte 0xa0"},
};

START_TEST(a_malformed_file_gives_one_error)
{
    put(refused[_i][0], -1);
    assert_refused(PATH, SPLIFT_MALFORMED, refused[_i][1]);
}
END_TEST

START_TEST(so_does_a_path_that_is_no_file)
{
    assert_refused("missing", SPLIFT_FILE_ERROR, "No such file");
    assert_refused(".", SPLIFT_FILE_ERROR, "no regular file");
    put(GENERAL "1 1 0\n", -1);
    splift_matrix *matrix;
    ck_assert_fails(
        splift_matrix_read(MPI_COMM_WORLD, world_rank == world_size - 1 ? "missing" : PATH, MRD, &matrix),
        SPLIFT_FILE_ERROR, "missing: ");
    ck_assert_ok(splift_matrix_read(MPI_COMM_WORLD, PATH, MRD, &matrix));
    ck_assert_fails(splift_matrix_write(matrix, "missing/out"), SPLIFT_FILE_ERROR,
                    "missing/out: No such file");
    g_autofree char *slashes = g_strnfill(300, '/'), *long_path = g_strconcat(".", slashes, PATH, "2", NULL);
    ck_assert_fails(splift_matrix_write(matrix, long_path), SPLIFT_FILE_ERROR, "too long");
    long_path[strlen(long_path) - 1] = 0;
    assert_refused(long_path, SPLIFT_FILE_ERROR, "too long");
    ck_assert_fails(splift_matrix_write(matrix, "."), SPLIFT_FILE_ERROR, "no regular file");
    splift_matrix_free(matrix);
}
END_TEST

/* Backwards, with comments longer than the window in which a rank reads. */
START_TEST(a_large_file_is_read_in_pieces)
{
    Sample sample = sample_new(SAMPLE_UNIFORM, 9000, 7000, 8, 11);
    int64_t entries = sample.starts[sample.height];
    g_autofree char *filler = g_strnfill(600000, '1');
    g_autoptr(GString) text = g_string_new(GENERAL);
    g_string_append_printf(text, "%%%s\n9000 7000 %ld\n", filler, entries);
    for (int64_t i = sample.height - 1, k = entries - 1; world_rank == 0 && k >= 0; k--) {
        while (sample.starts[i] > k)
            i--;
        g_string_append_printf(text, "%ld %ld %.17g\r\n", i + 1, sample.columns[k] + 1, sample.values[k]);
    }
    g_string_append_printf(text, "%%%s\n", filler);
    put(text->str, -1);
    assert_reads_as(&sample, (splift_distribution){SPLIFT_BCS});
    put_compressed(text);
    assert_reads_as(&sample, MRD);
    put(text->str, (gssize)text->len / 2);
    assert_refused(PATH, SPLIFT_MALFORMED, "truncated");
    put(g_string_append(text, filler)->str, -1);
    g_autofree char *words = g_strdup_printf(":%ld: the line is longer", entries + 5);
    assert_refused(PATH, SPLIFT_MALFORMED, words);
    sample_free(&sample);
}
END_TEST

/* One rank alone reads what all have written, and writes the same bytes. */
static GString *write_binary(const Sample *sample, splift_distribution distribution)
{
    splift_matrix *matrix;
    ck_assert_ok(sample_distribute(sample, distribution, &matrix));
    ck_assert_ok(splift_matrix_write(matrix, PATH));
    splift_matrix_free(matrix);
    GString *bytes = get();
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 0) {
        ck_assert_ok(splift_matrix_read(MPI_COMM_SELF, PATH, MRD, &matrix));
        ck_assert_ok(splift_matrix_write(matrix, PATH));
        splift_matrix_free(matrix);
        g_autoptr(GString) again = get();
        ck_assert(g_string_equal(again, bytes));
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return bytes;
}

START_TEST(the_binary_form_is_the_same_from_any_ranks)
{
    Sample sample = sample_new((SampleKind)_i, _i == SAMPLE_SKEWED ? 0 : _i ? 50 : 9000, 70, 8, 12);
    g_autoptr(GString) bytes = write_binary(&sample, (splift_distribution){(splift_scheme)_i});
    assert_reads_as(&sample, (splift_distribution){SPLIFT_BRS, 1});
    put_compressed(bytes);
    assert_reads_as(&sample, MRD);
    sample_free(&sample);
}
END_TEST

START_TEST(a_damaged_binary_file_gives_one_error)
{
    enum { VERSION = 8, HEADER = 48 };
    Sample sample = sample_new(SAMPLE_UNIFORM, 20, 20, 3, 13);
    g_autoptr(GString) bytes = write_binary(&sample, MRD);
    gssize length = (gssize)bytes->len;
    put(bytes->str, HEADER - 1);
    assert_refused(PATH, SPLIFT_MALFORMED, "truncated");
    put(bytes->str, length - 1);
    assert_refused(PATH, SPLIFT_MALFORMED, "truncated");
    put(bytes->str, length + 1);
    assert_refused(PATH, SPLIFT_MALFORMED, "damaged");
    for (gssize at = VERSION; at < length; at += at < HEADER ? 4 : 97) {
        bytes->str[at] ^= 2;
        put(bytes->str, length);
        assert_refused(PATH, SPLIFT_MALFORMED, at == VERSION ? "version 3" : ": it is ");
        bytes->str[at] ^= 2;
    }
    sample_free(&sample);
}
END_TEST

START_TEST(so_does_a_damaged_or_foreign_archive)
{
    enum { TRAILER = 8, TAR_BLOCK = 512, TAR_MARK = 257 };
    g_autoptr(GString) text = g_string_new(GENERAL "1 1 1\n1 1 1\n");
    put_compressed(text);
    g_autoptr(GString) bytes = get();
    put(bytes->str, (gssize)bytes->len - 1);
    assert_refused(PATH, SPLIFT_MALFORMED, "gzip stream is truncated");
    bytes->str[bytes->len - TRAILER] ^= 1;
    put(bytes->str, (gssize)bytes->len);
    assert_refused(PATH, SPLIFT_MALFORMED, "gzip stream is damaged");
    char block[TAR_BLOCK] = "a.mtx";
    g_strlcpy(block + TAR_MARK, "ustar", TAR_BLOCK - TAR_MARK);
    put_compressed(g_string_prepend_len(text, block, TAR_BLOCK));
    assert_refused(PATH, SPLIFT_MALFORMED, "a tar archive");
}
END_TEST

/* A limit on the size of files stands in for a full disk. */
START_TEST(an_old_file_outlives_a_failed_write_and_passes_on_its_mode)
{
    Sample sample = sample_new(SAMPLE_UNIFORM, 200, 200, 3, 15);
    splift_matrix *matrix;
    struct rlimit usual;
    GStatBuf facts;
    ck_assert_ok(sample_distribute(&sample, MRD, &matrix));
    put("old", -1);
    ck_assert(chmod(PATH, 0666) == 0 && getrlimit(RLIMIT_FSIZE, &usual) == 0);
    ck_assert(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
    splift_status status = splift_matrix_write(matrix, PATH);
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert_fails(status, SPLIFT_FILE_ERROR, "too large");
    g_autoptr(GString) bytes = get();
    ck_assert_str_eq(bytes->str, "old");
    ck_assert_ok(splift_matrix_write(matrix, PATH));
    ck_assert(g_stat(PATH, &facts) == 0 && (facts.st_mode & 0777) == 0666);
    splift_matrix_free(matrix);
    sample_free(&sample);
}
END_TEST

START_TEST(a_file_is_replaced_in_a_deep_folder_and_beside_an_old_draft)
{
    Sample sample = sample_new(SAMPLE_UNIFORM, 20, 20, 3, 16);
    splift_matrix *matrix;
    g_autofree char *deep = g_strnfill(NAME_MAX, 'd'), *draft = g_strdup_printf("%s.%d.part", PATH, getpid());
    ck_assert_ok(sample_distribute(&sample, MRD, &matrix));
    ck_assert(g_mkdir_with_parents(deep, 0700) == 0 && chdir(deep) == 0);
    ck_assert(world_rank || g_file_set_contents(draft, "", 0, NULL));
    put("old", -1);
    ck_assert_ok(splift_matrix_write(matrix, PATH));
    assert_reads_as(&sample, MRD);
    ck_assert(world_rank || (g_unlink(PATH) == 0 && g_unlink(draft) == 0));
    ck_assert_int_eq(chdir(folder), 0);
    MPI_Barrier(MPI_COMM_WORLD);
    ck_assert(world_rank || g_rmdir(deep) == 0);
    splift_matrix_free(matrix);
    sample_free(&sample);
}
END_TEST

START_TEST(vectors_are_read_and_written)
{
    Sample sample = sample_new(SAMPLE_UNIFORM, 5, 4, 2, 14);
    splift_matrix *matrix;
    ck_assert_ok(sample_distribute(&sample, (splift_distribution){_i ? SPLIFT_BRS : SPLIFT_MRD}, &matrix));
    const splift_layout *layout = splift_matrix_rows(matrix);
    g_autofree double *expected = own_elements(layout, (double[]){1, 0, -0.0, 0, 5});
    double read[5], read_again[5];
    put(GENERAL "5 1 3\n5 1 5\n3 1 -0\n1 1 1\n", -1);
    ck_assert_ok(splift_vector_read(layout, PATH, read));
    ck_assert_ok(splift_vector_write(layout, read, PATH));
    ck_assert_ok(splift_vector_read(layout, PATH, read_again));
    assert_same_bits(read_again, expected, splift_layout_span(layout).count);
    ck_assert_fails(splift_vector_read(splift_matrix_columns(matrix), PATH, read), SPLIFT_MALFORMED,
                    "it is 5 x 1, and not one column of 4");
    splift_matrix_free(matrix);
    sample_free(&sample);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("files");
    tcase_add_unchecked_fixture(tests, enter_folder, leave_folder);
    tcase_add_loop_test(tests, files_as_people_have_them_are_read, 0, G_N_ELEMENTS(accepted));
    tcase_add_loop_test(tests, a_malformed_file_gives_one_error, 0, G_N_ELEMENTS(refused));
    tcase_add_test(tests, so_does_a_path_that_is_no_file);
    tcase_add_test(tests, a_large_file_is_read_in_pieces);
    tcase_add_loop_test(tests, the_binary_form_is_the_same_from_any_ranks, 0, SAMPLE_KINDS);
    tcase_add_test(tests, a_damaged_binary_file_gives_one_error);
    tcase_add_test(tests, so_does_a_damaged_or_foreign_archive);
    tcase_add_test(tests, an_old_file_outlives_a_failed_write_and_passes_on_its_mode);
    tcase_add_test(tests, a_file_is_replaced_in_a_deep_folder_and_beside_an_old_draft);
    tcase_add_loop_test(tests, vectors_are_read_and_written, 0, 2);
    return run_on_ranks("files", tests);
}
