/* A product while it is being packed. */
#pragma once

#include "runtime/packed/product.h"

typedef struct {
    _Alignas(64) Buffer values, first, columns, packing;
    char *reusable, *used_up; /* the dealt entries between them are no longer needed */
} Scratch;

typedef struct __attribute__((packed, may_alias)) {
    char value[8];
    int32_t column;
    uint16_t row; /* in its panel */
} Dealt;

typedef struct {
    Call *call;
    Product *product;
    int parts, real_size;
    bool packs_numbers;
    long operand_origin, target_origin; /* addresses */
    long blocks_per_panel;              /* zero if each task is one */
    /* For a scatter: its entries by panel, each panel's in their original order. */
    long panel_rows, *next_entry;
    Dealt *dealt;
    Transposed transposed;
    atomic_uint sides; /* of their rows that a mirror's entries lie on */
    atomic_bool failed;
    Scratch scratch[MAX_PARTS];
} Builder;

/* product_build.c */
bool list_for_packing(Builder *builder, int part, Range blocks) PRIVATE(list_for_packing);
bool pack_panel(Builder *builder, int part, Panel *panel, const Rows *rows) PRIVATE(pack_panel);

/* deal.c */
bool deal_entries(Builder *builder) PRIVATE(deal_entries);
bool build_scatter_panel(Builder *builder, int part, long number) PRIVATE(build_scatter_panel);
