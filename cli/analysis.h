/* The pipeline for one file, which every command shares. */
#pragma once

#include "cli/home.h"
#include "cli/options.h"
#include "cli/texts.h"
#include "speculate/plan.h"

/* What holds for all files of a run. */
typedef struct {
    const Home *home;
    const Options *options;
    const Library *library;
} Run;

typedef struct {
    Arena *arena;
    const Run *run;
    const Compilation *compilation;
    Texts *texts;
    const Source *source;
    uint32_t header_end; /* the text before it is splift's own */
    const Unit *unit;    /* null after an error */
    const char *error;   /* why the file could not be analysed */
    const char *warning; /* why a part of it could not */
    Findings findings;
    PlanOptions plan_options;
    GPtrArray *plans; /* one for each idiom */
} Analysis;

/* Loads the concepts. */
Run *run_new(Arena *arena, const Home *home, const Options *options, GError **error);

const Concept *run_concept(const Run *run, const char *name, GError **error);

/* Whether --only lets the concept through. */
bool run_selects(const Run *run, const Concept *concept);

/* The analysis lives in its own arena, which the caller frees. */
Analysis *analysis_new(const Run *run, const Compilation *compilation);

/* Whether the file can be read as text; if not, sets the error. */
bool analysis_check_file(Analysis *analysis);

/* Preprocesses and parses. A file that the compiler rejects gets the compiler's messages as its error. */
void analysis_read(Analysis *analysis, bool wants_layout);

/* Recognises and plans. `linker` may be null. */
void analysis_plan(Analysis *analysis, const Linker *linker);

int analysis_replaced(const Analysis *analysis);
