/* Reads Matrix Market files. Each rank takes the lines that start in its stretch of the bytes. A first pass
   counts them, which gives every line its number, and a second parses them. */
#include "runtime/mpi/file.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_WORDS = 6 };

typedef enum { GENERAL, SYMMETRIC, SKEW } Symmetry;

typedef struct {
    int64_t height, width, entries;
    int64_t lines, end; /* of the header */
    Symmetry symmetry;
    bool has_banner, is_array, is_pattern;
} Header;

typedef struct {
    const File *file;
    Header header;
    char *window;
    locale_t locale;
    int64_t line, entry; /* how many of each come before the current line */
    int64_t last_entry;  /* of this rank, as the first pass has counted */
    Contents *contents;
} Parser;

/* A line without its leading blanks. */
typedef struct {
    const char *text;
    int64_t length, end; /* `end` is an offset in the file */
    bool is_too_long;
} Line;

typedef splift_status Visitor(Parser *parser, Line line);

#define MALFORMED(parser, format, ...)                                                                       \
    fail(SPLIFT_MALFORMED, "%s:%" PRId64 ": " format, (parser)->file->path, (parser)->line + 1, ##__VA_ARGS__)

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\x1a';
}

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static bool starts_line(const char *at)
{
    return at[-1] == '\n' || (at[-1] == '\r' && *at != '\n');
}

static bool holds_data(Line line)
{
    return line.length ? *line.text != '%' : line.is_too_long;
}

/* Visits the lines that start from `first` up to `end`. */
static splift_status visit_window(Parser *parser, int64_t first, int64_t end, bool is_collective,
                                  Visitor *visit)
{
    const File *file = parser->file;
    int64_t from = MAX(first - 1, 0), to = first < end ? MIN(end + MOST_LINE + 1, file->size) : from;
    char *start = parser->window + 1;
    const char *limit = start + (to - first);
    start[-1] = '\n';
    splift_status status = file_read(file, from, to - from, start - (first - from), is_collective);
    for (const char *at = start; !status && at < start + (end - first); at++) {
        if (!starts_line(at))
            continue;
        const char *text = at, *last = MIN(limit, at + MOST_LINE + 1), *stop = at;
        while (stop < last && !is_line_end(*stop))
            stop++;
        while (text < stop && is_blank(*text))
            text++;
        status = visit(parser, (Line){text, stop - text, first + (stop - start), stop - at > MOST_LINE});
        parser->line++;
        at = MAX(at, stop - 1);
    }
    return status;
}

typedef struct {
    char text[MOST_LINE + 1], *words[MOST_WORDS];
    int count;
} Words;

static splift_status split(const Parser *parser, Line line, Words *words)
{
    words->count = 0;
    if (line.is_too_long)
        return MALFORMED(parser, "the line is longer than %d characters", MOST_LINE);
    for (int64_t i = 0; i < line.length; i++) {
        char c = line.text[i];
        if (c == '%' && i > 1)
            line.length = i;
        else if (!is_blank(c) && (c <= ' ' || c > '~'))
            return MALFORMED(parser, "the byte 0x%02x has no place outside a comment", (unsigned char)c);
        else if (!is_blank(c) && (!i || !words->text[i - 1]) && words->count < MOST_WORDS)
            words->words[words->count++] = words->text + i;
        words->text[i] = (char)(is_blank(c) ? 0 : c);
    }
    words->text[line.length] = 0;
    return SPLIFT_OK;
}

/* -1 unless the word is a whole number that a matrix might have. */
static int64_t whole_number(const char *word)
{
    int64_t number = 0;
    for (word += word[0] == '+' && word[1]; *word; word++)
        if (*word < '0' || *word > '9' || (number = 10 * number + (*word - '0')) > MOST_LENGTH)
            return -1;
    return number;
}

static int find_word(const char *word, const char *const *choices)
{
    for (int i = 0; choices[i]; i++)
        if (strcasecmp(word, choices[i]) == 0)
            return i;
    return -1;
}

static splift_status parse_banner(Parser *parser, Line line)
{
    static const char *const banners[] = {"%%MatrixMarket", "%MatrixMarket", NULL};
    static const char *const formats[] = {"coordinate", "array", NULL};
    static const char *const fields[] = {"pattern", "real", "double", "integer", "unsigned-integer", NULL};
    static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian", NULL};
    Words banner;
    splift_status status = split(parser, line, &banner);
    if (status && memmem(line.text, (size_t)line.length, banners[1], strlen(banners[1])))
        return status;
    if (status || !banner.count || find_word(banner.words[0], banners) < 0)
        return MALFORMED(parser, "this is no Matrix Market file, which starts with %%%%MatrixMarket");
    if (banner.count != 5 || strcasecmp(banner.words[1], "matrix") != 0)
        return MALFORMED(parser, "expected \"%%%%MatrixMarket matrix FORMAT FIELD SYMMETRY\"");
    int format = find_word(banner.words[2], formats), field = find_word(banner.words[3], fields),
        symmetry = find_word(banner.words[4], symmetries);
    const char *unknown = format < 0                        ? banner.words[2]
                          : field < 0 || (format && !field) ? banner.words[3]
                          : symmetry < 0                    ? banner.words[4]
                                                            : NULL;
    if (unknown)
        return MALFORMED(parser, "matrices of the kind \"%.40s\" are not supported", unknown);
    parser->header = (Header){.symmetry = symmetry > SKEW ? SYMMETRIC : (Symmetry)symmetry,
                              .has_banner = true,
                              .is_array = format,
                              .is_pattern = !field};
    return SPLIFT_OK;
}

/* An array lists its columns, from the diagonal down if it is symmetric. */
static __int128 elements_before(const Header *header, int64_t column)
{
    __int128 whole = (__int128)column * header->height;
    return header->symmetry ? whole - (__int128)column * (column + (header->symmetry == SKEW ? 1 : -1)) / 2
                            : whole;
}

static splift_status parse_sizes(Parser *parser, Line line)
{
    Header *header = &parser->header;
    Words sizes;
    splift_status status = split(parser, line, &sizes);
    if (status)
        return status;
    if (sizes.count != (header->is_array ? 2 : 3) || (header->height = whole_number(sizes.words[0])) < 0 ||
        (header->width = whole_number(sizes.words[1])) < 0 ||
        (header->entries = header->is_array
                               ? (int64_t)MIN(elements_before(header, header->width), MOST_LENGTH)
                               : whole_number(sizes.words[2])) < 0)
        return MALFORMED(parser, "expected the numbers of rows%s",
                         header->is_array ? " and columns" : ", columns and entries");
    if (header->symmetry && header->height != header->width)
        return MALFORMED(parser, "a symmetric matrix must be square");
    header->lines = parser->line + 1;
    header->end = line.end;
    return SPLIFT_OK;
}

static splift_status visit_header(Parser *parser, Line line)
{
    static const char BOM[] = "\xef\xbb\xbf";
    if (parser->line == 0 && line.length >= 3 && memcmp(line.text, BOM, 3) == 0)
        line = (Line){line.text + 3, line.length - 3, line.end, line.is_too_long};
    if (!parser->header.has_banner)
        return line.length ? parse_banner(parser, line) : SPLIFT_OK;
    return holds_data(line) && !parser->header.lines ? parse_sizes(parser, line) : SPLIFT_OK;
}

static splift_status read_header(Parser *parser)
{
    enum { STEP = 1 << 14 };
    const File *file = parser->file;
    splift_status status = SPLIFT_OK;
    for (int64_t first = 0; !status && !parser->header.lines && first < file->size; first += STEP)
        status = visit_window(parser, first, MIN(first + STEP, file->size), false, visit_header);
    if (!status && !parser->header.lines)
        return fail(SPLIFT_MALFORMED, "%s: it %s", file->path,
                    parser->header.has_banner ? "ends before the line of sizes" : "is empty");
    return status;
}

static splift_status parse_index(const Parser *parser, const char *what, const char *word, int64_t length,
                                 int64_t *index)
{
    *index = whole_number(word) - 1;
    if (*index < 0 || *index >= length)
        return MALFORMED(parser, "the %s \"%.40s\" is not a number from 1 to %" PRId64, what, word, length);
    return SPLIFT_OK;
}

/* Fortran writes a D or a Q for the E, and no letter at all before an exponent of three digits. */
static const char *fortran_exponent(const char *word, const char *rest)
{
    if (rest == word || !*rest || strspn(word, "+-.0123456789") < (size_t)(rest - word))
        return NULL;
    if (strchr("DdQq", *rest))
        return rest + 1;
    return strchr("+-", *rest) && strchr(word, '.') && strlen(rest) == strlen("-100") ? rest : NULL;
}

static splift_status parse_value(const Parser *parser, const char *word, double *value)
{
    char *rest, respelled[MOST_LINE + 2];
    *value = strtod_l(word, &rest, parser->locale);
    const char *exponent = fortran_exponent(word, rest);
    if (exponent) {
        (void)snprintf(respelled, sizeof respelled, "%.*se%s", (int)(rest - word), word, exponent);
        *value = strtod_l(respelled, &rest, parser->locale);
    }
    return *rest ? MALFORMED(parser, "the value \"%.40s\" is not a number", word) : SPLIFT_OK;
}

static Record place_in_array(const Header *header, int64_t entry)
{
    int64_t column = 0;
    for (int64_t count = header->width; count > 1; count -= count / 2)
        column += elements_before(header, column + count / 2) <= entry ? count / 2 : 0;
    int64_t top = header->symmetry ? column + (header->symmetry == SKEW) : 0;
    return (Record){top + entry - (int64_t)elements_before(header, column), column};
}

static splift_status parse_record(const Parser *parser, Line line, Record *record)
{
    const Header *header = &parser->header;
    Words words;
    splift_status status = split(parser, line, &words);
    if (status)
        return status;
    if (parser->entry >= header->entries)
        return MALFORMED(parser, "there are more entries than the %" PRId64 " announced", header->entries);
    if (words.count != (header->is_array ? 1 : header->is_pattern ? 2 : 3))
        return MALFORMED(parser, "expected %s",
                         header->is_array     ? "one value"
                         : header->is_pattern ? "a row and a column"
                                              : "a row, a column and a value");
    if (header->is_array)
        *record = place_in_array(header, parser->entry);
    else if ((status = parse_index(parser, "row", words.words[0], header->height, &record->row)) ||
             (status = parse_index(parser, "column", words.words[1], header->width, &record->column)))
        return status;
    record->value = 1;
    return header->is_pattern ? SPLIFT_OK : parse_value(parser, words.words[words.count - 1], &record->value);
}

static splift_status count_entry(Parser *parser, Line line)
{
    parser->entry += holds_data(line);
    return SPLIFT_OK;
}

static splift_status take_entry(Parser *parser, Line line)
{
    Contents *contents = parser->contents;
    Symmetry symmetry = parser->header.symmetry;
    Record record = {0};
    if (!holds_data(line))
        return SPLIFT_OK;
    if (parser->entry == parser->last_entry)
        return file_has_changed(parser->file->path);
    splift_status status = parse_record(parser, line, &record);
    if (status)
        return status;
    parser->entry++;
    contents->records[contents->count++] = record;
    if (symmetry && record.row != record.column)
        contents->records[contents->count++] =
            (Record){record.column, record.row, symmetry == SKEW ? -record.value : record.value};
    return SPLIFT_OK;
}

/* A rank that has failed goes on reading nothing, so that the earliest fault is the one reported. */
static splift_status visit_body(Parser *parser, Visitor *visit)
{
    const Ranks *ranks = parser->file->ranks;
    int64_t start = parser->header.end, length = parser->file->size - start;
    int64_t first = start + even_cut(length, ranks->rank, ranks->size),
            end = start + even_cut(length, ranks->rank + 1, ranks->size);
    splift_status status = SPLIFT_OK;
    for (int64_t done = 0; done <= length / ranks->size; done += WINDOW, first += WINDOW) {
        if (status || first >= end)
            file_read(parser->file, 0, 0, parser->window, true);
        else
            status = visit_window(parser, first, MIN(first + WINDOW, end), true, visit);
    }
    return agree(ranks, status);
}

static splift_status read_body(Parser *parser)
{
    const Ranks *ranks = parser->file->ranks;
    const Header *header = &parser->header;
    parser->line = 0;
    splift_status status = visit_body(parser, count_entry);
    if (status)
        return status;
    int64_t own = parser->entry, total = ranks_total(ranks, own);
    parser->line = header->lines + ranks_total_before(ranks, parser->line);
    parser->entry = ranks_total_before(ranks, own);
    parser->last_entry = parser->entry + own;
    *parser->contents = (Contents){header->height, header->width, 0, ENTRIES_NEED_SORTING,
                                   GET(Record, header->symmetry ? 2 * own : own)};
    if (total < header->entries)
        return fail(SPLIFT_MALFORMED, "%s: it is truncated: there are %" PRId64 " of %" PRId64 " entries",
                    parser->file->path, total, header->entries);
    status = agree_on_memory(ranks, parser->contents->records);
    return status ? status : visit_body(parser, take_entry);
}

splift_status market_read(const File *file, Contents *contents)
{
    const Ranks *ranks = file->ranks;
    Parser parser = {file, .window = memory_get(MIN(file->size, WINDOW) + OVERLAP),
                     .locale = newlocale(LC_ALL_MASK, "C", NULL), .contents = contents};
    splift_status status = agree_on_memory(ranks, parser.window && parser.locale);
    status = status ? status : agree(ranks, ranks->rank == 0 ? read_header(&parser) : SPLIFT_OK);
    if (!status) {
        MPI_Bcast(&parser.header, sizeof parser.header, MPI_BYTE, 0, ranks->comm);
        status = read_body(&parser);
    }
    memory_put(parser.window);
    if (parser.locale)
        freelocale(parser.locale);
    return status;
}
