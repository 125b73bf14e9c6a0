/* A relaxation, a product and a sum on a ring. */
/* splift: begin of generated declarations.
   A loop in __splift_idiomN(...) runs on the splift runtime, with the same results. If its text, or
   a macro or type that it uses, is changed, it runs as written instead. To edit one, or to speed
   it up again: `splift rewrite --undo --in-place`, then `splift rewrite --in-place`. */
#include <splift.h>
struct __splift_padded { char __splift_byte; double __splift_real; };
#define __splift_quote(x) #x
#define __splift_reads(x, text) (__builtin_strcmp(__splift_quote(x), text) == 0)
#define __splift_is(x, type) __builtin_types_compatible_p(const __typeof__(x) *, const type *)
#define __splift_is_pointer(x) __builtin_types_compatible_p(__typeof__(x), __typeof__(&*(x)))
#define __splift_points_to(x, type) (__splift_is_pointer(x) && __splift_is(*(x), type))
#define __splift_same_dialect (sizeof(int) == 4 && sizeof(long) == 8 && sizeof(float) == 4 \
    && sizeof(double) == 8 && sizeof(1.0) == 8 && sizeof(struct __splift_padded) == 16 \
    && (int)(char)-1 == -1)
static __splift_site __splift_site_1;
static __splift_site __splift_site_2;
static __splift_site __splift_site_3;
static __splift_site __splift_site_4;

#define __splift_idiom1(__splift_part0) \
    { __splift_slot __splift_s[4]; __splift_i32 __splift_r = 0; if (__splift_usable && (__extension__(__splift_same_dialect \
    && N == 3000 && !__splift_is_pointer(first) && __splift_is(*(first), int) && !__splift_is_pointer(column) \
    && __splift_is(*(column), int) && !__splift_is_pointer(value) && __splift_is(*(value), double) && \
    __splift_reads((__splift_part0), \
    "\50\146\157\162\40\50\151\156\164\40\153\40\75\40\60\73\40\153\40\74\40\62\40\52" \
    "\40\116\73\40\146\151\162\163\164\133\153\40\57\40\62\40\53\40\61\135\40\75\40\153" \
    "\40\53\40\61\54\40\153\53\53\51\40\173\40\143\157\154\165\155\156\133\153\135\40\75" \
    "\40\50\153\40\57\40\62\40\53\40\50\153\40\45\40\62\40\77\40\65\60\40\72\40" \
    "\116\40\55\40\65\60\51\51\40\45\40\116\73\40\166\141\154\165\145\133\153\135\40\75" \
    "\40\60\56\63\40\53\40\153\40\45\40\67\40\52\40\60\56\60\61\73\40\175\51"))) && ((__splift_i64)6000L) \
    >= __atomic_load_n(&__splift_site_1.__splift_least, 0) && 1) { __splift_s[1].__splift_as_i64 = (__splift_i64)&column; \
    __splift_s[2].__splift_as_i64 = (__splift_i64)&value; __splift_s[3].__splift_as_i64 = (__splift_i64)&first; \
    __splift_r = __splift_run(&__splift_site_1, __splift_s); } if (__splift_r == __splift_done) { } else \
    {  __splift_part0  if (__splift_r) { _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wuninitialized\"") \
    _Pragma("GCC diagnostic pop") __splift_after(&__splift_site_1, __splift_s); } } }
#define __splift_idiom2(__splift_part0) \
    { __splift_slot __splift_s[5]; __splift_i32 __splift_r = 0; if (__splift_usable && (__extension__(__splift_same_dialect \
    && N == 3000 && !__splift_is_pointer(first) && __splift_is(*(first), int) && !__splift_is_pointer(value) \
    && __splift_is(*(value), double) && !__splift_is_pointer(x) && __splift_is(*(x), double) && !__splift_is_pointer(column) \
    && __splift_is(*(column), int) && __splift_reads((__splift_part0), \
    "\50\146\157\162\40\50\151\156\164\40\151\40\75\40\60\73\40\151\40\74\40\116\73\40" \
    "\151\53\53\51\40\173\40\144\157\165\142\154\145\40\163\40\75\40\61\73\40\146\157\162" \
    "\40\50\151\156\164\40\153\40\75\40\146\151\162\163\164\133\151\135\73\40\153\40\74\40" \
    "\146\151\162\163\164\133\151\40\53\40\61\135\73\40\153\53\53\51\40\163\40\55\75\40" \
    "\166\141\154\165\145\133\153\135\40\52\40\170\133\143\157\154\165\155\156\133\153\135\135\73" \
    "\40\170\133\151\135\40\75\40\163\40\57\40\63\73\40\175\51"))) && ((__splift_i64)3000L) >= \
    __atomic_load_n(&__splift_site_2.__splift_least, 0) && 1) { __splift_s[1].__splift_as_i64 = (__splift_i64)&first; \
    __splift_s[2].__splift_as_i64 = (__splift_i64)&value; __splift_s[3].__splift_as_i64 = (__splift_i64)&x; \
    __splift_s[4].__splift_as_i64 = (__splift_i64)&column; __splift_r = __splift_run(&__splift_site_2, \
    __splift_s); } if (__splift_r == __splift_done) { } else {  __splift_part0  if (__splift_r) { \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wuninitialized\"") _Pragma("GCC diagnostic pop") \
    __splift_after(&__splift_site_2, __splift_s); } } }
#define __splift_idiom3(__splift_part0) \
    { __splift_slot __splift_s[6]; __splift_i32 __splift_r = 0; if (__splift_usable && (__extension__(__splift_same_dialect \
    && N == 3000 && !__splift_is_pointer(first) && __splift_is(*(first), int) && !__splift_is_pointer(y) \
    && __splift_is(*(y), double) && !__splift_is_pointer(column) && __splift_is(*(column), int) && !__splift_is_pointer(value) \
    && __splift_is(*(value), double) && !__splift_is_pointer(x) && __splift_is(*(x), double) && \
    __splift_reads((__splift_part0), \
    "\50\146\157\162\40\50\151\156\164\40\151\40\75\40\60\73\40\151\40\74\40\116\73\40" \
    "\151\53\53\51\40\146\157\162\40\50\151\156\164\40\153\40\75\40\146\151\162\163\164\133" \
    "\151\135\73\40\153\40\74\40\146\151\162\163\164\133\151\40\53\40\61\135\73\40\153\53" \
    "\53\51\40\171\133\143\157\154\165\155\156\133\153\135\135\40\53\75\40\166\141\154\165\145" \
    "\133\153\135\40\52\40\170\133\151\135\73\51"))) && ((__splift_i64)3000L) >= __atomic_load_n(&__splift_site_3.__splift_least, \
    0) && 1) { __splift_s[1].__splift_as_i64 = (__splift_i64)&first; __splift_s[2].__splift_as_i64 = (__splift_i64)&y; \
    __splift_s[3].__splift_as_i64 = (__splift_i64)&column; __splift_s[4].__splift_as_i64 = (__splift_i64)&value; \
    __splift_s[5].__splift_as_i64 = (__splift_i64)&x; __splift_r = __splift_run(&__splift_site_3, \
    __splift_s); } if (__splift_r == __splift_done) { } else {  __splift_part0  if (__splift_r) { \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wuninitialized\"") _Pragma("GCC diagnostic pop") \
    __splift_after(&__splift_site_3, __splift_s); } } }
#define __splift_idiom4(__splift_part0) \
    { __splift_slot __splift_s[4]; __splift_i32 __splift_r = 0; if (__splift_usable && (__extension__(__splift_same_dialect \
    && N == 3000 && __splift_is(norm, double) && !__splift_is_pointer(x) && __splift_is(*(x), double) && \
    !__splift_is_pointer(y) && __splift_is(*(y), double) && __splift_reads((__splift_part0), \
    "\50\146\157\162\40\50\151\156\164\40\151\40\75\40\60\73\40\151\40\74\40\116\73\40" \
    "\151\53\53\51\40\156\157\162\155\40\53\75\40\170\133\151\135\40\52\40\171\133\151\135" "\73\51"))) \
    && ((__splift_i64)3000L) >= __atomic_load_n(&__splift_site_4.__splift_least, 0) && 1) { __splift_s[0].__splift_as_f64 \
    = (__splift_f64)norm; __splift_s[2].__splift_as_i64 = (__splift_i64)&x; __splift_s[3].__splift_as_i64 \
    = (__splift_i64)&y; __splift_r = __splift_run(&__splift_site_4, __splift_s); } if (__splift_r == \
    __splift_done) { norm = ((__splift_f64)__splift_s[0].__splift_as_f64); } else {  __splift_part0  if \
    (__splift_r) { _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wuninitialized\"") \
    __splift_s[0].__splift_as_f64 = (__splift_f64)norm; _Pragma("GCC diagnostic pop") __splift_after(&__splift_site_4, \
    __splift_s); } } }
/* splift: end of generated declarations. */
#line 2
#include <stdio.h>

enum { N = 3000 };

static int first[N + 1], column[2 * N];
static double value[2 * N], x[N], y[N];

int main(void)
{
    double norm = 0;
    __splift_idiom1(/* VMAP */ for (int k = 0; k < 2 * N; first[k / 2 + 1] = k + 1, k++) {
        column[k] = (k / 2 + (k % 2 ? 50 : N - 50)) % N;
        value[k] = 0.3 + k % 7 * 0.01;
    })
    for (int round = 0; round < 4; round++) {
        __splift_idiom2(/* TRSV_ROW */ for (int i = 0; i < N; i++) {
            double s = 1;
            for (int k = first[i]; k < first[i + 1]; k++)
                s -= value[k] * x[column[k]];
            x[i] = s / 3;
        })
        __splift_idiom3(/* VMXF */ for (int i = 0; i < N; i++)
            for (int k = first[i]; k < first[i + 1]; k++)
                y[column[k]] += value[k] * x[i];)
        __splift_idiom4(/* VDOT */ for (int i = 0; i < N; i++)
            norm += x[i] * y[i];)
    }
    printf("%a\n", norm);
    return 0;
}

/* splift: begin of generated definitions. */

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#pragma GCC diagnostic ignored "-Wattributes"
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wfloat-equal"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wint-in-bool-context"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Woverflow"
#pragma GCC diagnostic ignored "-Wdiv-by-zero"
#pragma GCC diagnostic ignored "-Wdouble-promotion"
#pragma GCC diagnostic ignored "-Wbad-function-cast"
#pragma GCC diagnostic ignored "-Wc++-compat"
#pragma GCC diagnostic ignored "-Wpedantic"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma STDC FP_CONTRACT OFF

static void __attribute__((__optimize__("O1", "fp-contract=off")))
__splift_serial_1(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_hi = __splift_j->__splift_hi;
  __splift_i32 __splift_v0 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  __splift_ptr __splift_v1 = ((__splift_ptr)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v2 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  if (__splift_j->__splift_flag) {
    __splift_v0 = 0;
  }
  __splift_t = 0;
  for (; __splift_t < __splift_hi; __splift_t++) {
    if (((__splift_i32)(!((__splift_i32)(__splift_v0 < 6000))))) { __splift_j->__splift_result = 1; break; }
    (*(__splift_any_i32 *)(void *)((__splift_ptr)(__splift_v1 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)4L)))))) = ((__splift_i32)(((__splift_i32)(((__splift_i32)(__splift_v0 / 2)) + ((__splift_i32)(((__splift_i32)(__splift_v0 % 2)) ? 50 : 2950)))) % 3000));
    (*(__splift_any_f64 *)(void *)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)8L)))))) = ((__splift_f64)(((__splift_f64)(__extension__ 0.3)) + ((__splift_f64)(((__splift_f64)(((__splift_i32)(__splift_v0 % 7)))) * ((__splift_f64)(__extension__ 0.01))))));
    (*(__splift_any_i32 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(((__splift_i32)(((__splift_i32)(__splift_v0 / 2)) + 1)))) * ((__splift_i64)4L)))))) = ((__splift_i32)(__splift_v0 + 1));
    __splift_v0 = ((__splift_i32)(__splift_v0 + 1));
  }
  __splift_s[0].__splift_as_i64 = (__splift_i64)__splift_v0;
}
static void __attribute__((__optimize__("O1", "fp-contract=off")))
__splift_enter_1(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_n; __splift_u64 __splift_a;
  __splift_i32 __splift_v0 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  __splift_ptr __splift_v1 = ((__splift_ptr)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v2 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_t = 0;
  __splift_v0 = 0;
  __splift_s[0].__splift_as_i64 = (__splift_i64)__splift_v0;
  if (!((__splift_i32)(!((__splift_i32)(!((__splift_i32)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))) < 6000))))))) return;
  __splift_n = ((__splift_i64)(((__splift_u64)(((__splift_u64)6000L) - ((__splift_u64)(((__splift_i32)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))))))))))); __splift_a = (__splift_u64)((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t))));
  __splift_t = __splift_n - 1; if (__splift_n < 1 || __splift_n > 1L << 40 || !((__splift_i32)(!((__splift_i32)(!((__splift_i32)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))) < 6000))))))) return;
  if ((__splift_u64)((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))) - __splift_a != (__splift_u64)__splift_t * (__splift_u64)1L) return;
  __splift_t = __splift_n; if (!((__splift_i32)(!((__splift_i32)(!((__splift_i32)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))) < 6000))))))) __splift_j->__splift_result = __splift_n;
}
static void __attribute__((__optimize__("O1", "fp-contract=off")))
__splift_leave_1(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_s[0].__splift_as_i64 = (__splift_i64)((__splift_i32)((__splift_u64)((__splift_i32)__splift_s[0].__splift_as_i64) + (__splift_u64)__splift_t * (__splift_u64)((__splift_i64)1L)));
}
static void __attribute__((__optimize__("O1", "fp-contract=off")))
__splift_probe_1(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_j->__splift_sources[0] = (__splift_i64)((__splift_ptr)(((__splift_ptr)__splift_s[1].__splift_as_i64) + ((__splift_i64)(((__splift_i64)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))))) * ((__splift_i64)4L)))));
  __splift_j->__splift_sources[1] = (__splift_i64)((__splift_ptr)(((__splift_ptr)__splift_s[2].__splift_as_i64) + ((__splift_i64)(((__splift_i64)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))))) * ((__splift_i64)8L)))));
}
static void __attribute__((__optimize__("O1", "fp-contract=off")))
__splift_base_1(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  if (__splift_t == 0) __splift_j->__splift_result = (__splift_i64)((__splift_ptr)__splift_s[1].__splift_as_i64);
  if (__splift_t == 1) __splift_j->__splift_result = (__splift_i64)((__splift_ptr)__splift_s[2].__splift_as_i64);
  if (__splift_t == 2) __splift_j->__splift_result = (__splift_i64)((__splift_ptr)__splift_s[3].__splift_as_i64);
}
static void __attribute__((__optimize__("O2", "fp-contract=off")))
__splift_range_1(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_lo = __splift_j->__splift_lo, __splift_hi = __splift_j->__splift_hi, __splift_n, __splift_a, __splift_work = 0, __splift_entries = 0, __splift_events = 0;
  __splift_i64 *__splift_sources = __splift_j->__splift_sources, *__splift_targets = __splift_j->__splift_targets;
  __splift_i32 *__splift_lengths = __splift_j->__splift_lengths, __splift_flag = 0;
  const __splift_i32 *__splift_rows = __splift_j->__splift_rows;
  __splift_f64 *__splift_values = (__splift_f64 *)__splift_j->__splift_values;
  __splift_ptr __splift_sum;
  __splift_i32 __splift_v0 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  __splift_ptr __splift_v1 = ((__splift_ptr)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v2 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_i64 __splift_step0 = ((__splift_i64)1L);
  __splift_i32 __splift_head0 = ((__splift_i32)((__splift_u64)((__splift_i32)__splift_s[0].__splift_as_i64) + (__splift_u64)__splift_t * (__splift_u64)((__splift_i64)1L)));
  for (__splift_n = __splift_lo; __splift_n < __splift_hi; __splift_n++) {
    __splift_t = __splift_n;
    __splift_v0 = __splift_head0; __splift_head0 += (__splift_i32)__splift_step0;
    (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v1 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)4L)))))) = ((__splift_i32)(((__splift_i32)(((__splift_i32)(__splift_v0 / 2)) + ((__splift_i32)(((__splift_i32)(__splift_v0 % 2)) ? 50 : 2950)))) % 3000));
    (*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)8L)))))) = ((__splift_f64)(((__splift_f64)(__extension__ 0.3)) + ((__splift_f64)(((__splift_f64)(((__splift_i32)(__splift_v0 % 7)))) * ((__splift_f64)(__extension__ 0.01))))));
    (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(((__splift_i32)(((__splift_i32)(__splift_v0 / 2)) + 1)))) * ((__splift_i64)4L)))))) = ((__splift_i32)(__splift_v0 + 1));
    __splift_v0 = ((__splift_i32)(__splift_v0 + 1));
  }
  __splift_j->__splift_flag = __splift_flag;
}
static void __attribute__((__optimize__("O2", "fp-contract=off")))
__splift_filtered_1(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_lo = __splift_j->__splift_lo, __splift_hi = __splift_j->__splift_hi, __splift_n, __splift_a, __splift_work = 0, __splift_entries = 0, __splift_events = 0;
  __splift_i64 *__splift_sources = __splift_j->__splift_sources, *__splift_targets = __splift_j->__splift_targets;
  __splift_i32 *__splift_lengths = __splift_j->__splift_lengths, __splift_flag = 0;
  const __splift_i32 *__splift_rows = __splift_j->__splift_rows;
  __splift_f64 *__splift_values = (__splift_f64 *)__splift_j->__splift_values;
  __splift_ptr __splift_sum;
  __splift_i32 __splift_v0 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  __splift_ptr __splift_v1 = ((__splift_ptr)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v2 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_u64 __splift_own0 = (__splift_u64)__splift_j->__splift_spans[0].__splift_first, __splift_owned0 = (__splift_u64)__splift_j->__splift_spans[0].__splift_last + 1 - __splift_own0;
  __splift_u64 __splift_own1 = (__splift_u64)__splift_j->__splift_spans[1].__splift_first, __splift_owned1 = (__splift_u64)__splift_j->__splift_spans[1].__splift_last + 1 - __splift_own1;
  __splift_u64 __splift_own2 = (__splift_u64)__splift_j->__splift_spans[2].__splift_first, __splift_owned2 = (__splift_u64)__splift_j->__splift_spans[2].__splift_last + 1 - __splift_own2;
  __splift_i64 __splift_step0 = ((__splift_i64)1L);
  __splift_i32 __splift_head0 = ((__splift_i32)((__splift_u64)((__splift_i32)__splift_s[0].__splift_as_i64) + (__splift_u64)__splift_t * (__splift_u64)((__splift_i64)1L)));
  for (__splift_n = __splift_lo; __splift_n < __splift_hi; __splift_n++) {
    __splift_t = __splift_n;
    __splift_v0 = __splift_head0; __splift_head0 += (__splift_i32)__splift_step0;
    if ((__splift_u64)((__splift_ptr)(__splift_v1 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)4L))))) - __splift_own1 < __splift_owned1)
    (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v1 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)4L)))))) = ((__splift_i32)(((__splift_i32)(((__splift_i32)(__splift_v0 / 2)) + ((__splift_i32)(((__splift_i32)(__splift_v0 % 2)) ? 50 : 2950)))) % 3000));
    if ((__splift_u64)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)8L))))) - __splift_own2 < __splift_owned2)
    (*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)8L)))))) = ((__splift_f64)(((__splift_f64)(__extension__ 0.3)) + ((__splift_f64)(((__splift_f64)(((__splift_i32)(__splift_v0 % 7)))) * ((__splift_f64)(__extension__ 0.01))))));
    if ((__splift_u64)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(((__splift_i32)(((__splift_i32)(__splift_v0 / 2)) + 1)))) * ((__splift_i64)4L))))) - __splift_own0 < __splift_owned0)
    (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(((__splift_i32)(((__splift_i32)(__splift_v0 / 2)) + 1)))) * ((__splift_i64)4L)))))) = ((__splift_i32)(__splift_v0 + 1));
    __splift_v0 = ((__splift_i32)(__splift_v0 + 1));
  }
  __splift_j->__splift_flag = __splift_flag;
}
static void __attribute__((__optimize__("O2", "fp-contract=off")))
__splift_survey_1(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_lo = __splift_j->__splift_lo, __splift_hi = __splift_j->__splift_hi, __splift_n, __splift_a, __splift_work = 0, __splift_entries = 0, __splift_events = 0;
  __splift_i64 *__splift_sources = __splift_j->__splift_sources, *__splift_targets = __splift_j->__splift_targets;
  __splift_i32 *__splift_lengths = __splift_j->__splift_lengths, __splift_flag = 0;
  const __splift_i32 *__splift_rows = __splift_j->__splift_rows;
  __splift_f64 *__splift_values = (__splift_f64 *)__splift_j->__splift_values;
  __splift_ptr __splift_sum;
  __splift_i32 __splift_v0 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  __splift_ptr __splift_v1 = ((__splift_ptr)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v2 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_i64 __splift_lo0 = __splift_j->__splift_spans[0].__splift_first, __splift_hi0 = __splift_j->__splift_spans[0].__splift_last;
  __splift_i64 __splift_lo1 = __splift_j->__splift_spans[1].__splift_first, __splift_hi1 = __splift_j->__splift_spans[1].__splift_last;
  __splift_i64 __splift_lo2 = __splift_j->__splift_spans[2].__splift_first, __splift_hi2 = __splift_j->__splift_spans[2].__splift_last;
  __splift_i64 __splift_step0 = ((__splift_i64)1L);
  __splift_i32 __splift_head0 = ((__splift_i32)((__splift_u64)((__splift_i32)__splift_s[0].__splift_as_i64) + (__splift_u64)__splift_t * (__splift_u64)((__splift_i64)1L)));
  for (__splift_n = __splift_lo; __splift_n < __splift_hi; __splift_n++) {
    __splift_t = __splift_n;
    __splift_v0 = __splift_head0; __splift_head0 += (__splift_i32)__splift_step0;
    __splift_work++;
    __splift_a = (__splift_i64)((__splift_ptr)(__splift_v1 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)4L)))));
    __splift_lo0 = __splift_a < __splift_lo0 ? __splift_a : __splift_lo0; __splift_hi0 = __splift_a > __splift_hi0 ? __splift_a : __splift_hi0;
    __splift_a = (__splift_i64)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)8L)))));
    __splift_lo1 = __splift_a < __splift_lo1 ? __splift_a : __splift_lo1; __splift_hi1 = __splift_a > __splift_hi1 ? __splift_a : __splift_hi1;
    __splift_a = (__splift_i64)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(((__splift_i32)(((__splift_i32)(__splift_v0 / 2)) + 1)))) * ((__splift_i64)4L)))));
    __splift_lo2 = __splift_a < __splift_lo2 ? __splift_a : __splift_lo2; __splift_hi2 = __splift_a > __splift_hi2 ? __splift_a : __splift_hi2;
    __splift_v0 = ((__splift_i32)(__splift_v0 + 1));
  }
  __splift_j->__splift_flag = __splift_flag;
  __splift_j->__splift_work = __splift_work; __splift_j->__splift_entries = __splift_entries; __splift_j->__splift_events = __splift_events;
  __splift_j->__splift_spans[0].__splift_first = __splift_lo0; __splift_j->__splift_spans[0].__splift_last = __splift_hi0;
  __splift_j->__splift_spans[1].__splift_first = __splift_lo1; __splift_j->__splift_spans[1].__splift_last = __splift_hi1;
  __splift_j->__splift_spans[2].__splift_first = __splift_lo2; __splift_j->__splift_spans[2].__splift_last = __splift_hi2;
}
static const __splift_variable __splift_variables_1[] = {{64, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 0}};
static const __splift_access __splift_accesses_1[] = {{39, 4, 1}, {39, 8, 2}, {37, 4, 0}, {0, 0, 0}};
static const __splift_code __splift_code_1 = {
  1, "solver.c", "VMAP", 12,
  512 | (__splift_fuses ? __splift_unfused : 0), 1, 5, 4, 3, 3, 0, 0, 0, 0,
  __splift_variables_1, __splift_accesses_1,
  __splift_serial_1, __splift_enter_1, __splift_leave_1, __splift_probe_1, __splift_base_1, __splift_survey_1, 0, 0, __splift_filtered_1, 
  {__splift_range_1, 0, 0, },
  {0, 0, 0, },
  {0, 0, 0, },
  0
};
static __splift_site __splift_site_1 = {-0x7fffffffffffffffL - 1, 0, &__splift_code_1};

static void __attribute__((__optimize__("O2", "fp-contract=off")))
__splift_serial_2(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_hi = __splift_j->__splift_hi;
  __splift_f64 __splift_v0 = 0;
  __splift_i32 __splift_v1 = 0;
  __splift_i32 __splift_v2 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v4 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v5 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_ptr __splift_v6 = ((__splift_ptr)__splift_s[4].__splift_as_i64);
  if (__splift_j->__splift_flag) {
    __splift_v2 = 0;
  }
  __splift_t = 0;
  for (; __splift_t < __splift_hi; __splift_t++) {
    if (((__splift_i32)(!((__splift_i32)(__splift_v2 < 3000))))) { __splift_j->__splift_result = 1; break; }
    __splift_v0 = ((__splift_f64)(1));
    __splift_v1 = (*(__splift_any_i32 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(__splift_v2)) * ((__splift_i64)4L))))));
    for (;;) {
      if (((__splift_i32)(!((__splift_i32)(__splift_v1 < (*(__splift_any_i32 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(((__splift_i32)(__splift_v2 + 1)))) * ((__splift_i64)4L))))))))))) {
        break;
      }
      __splift_v0 = ((__splift_f64)(__splift_v0 - ((__splift_f64)((*(__splift_any_f64 *)(void *)((__splift_ptr)(__splift_v4 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)8L)))))) * (*(__splift_any_f64 *)(void *)((__splift_ptr)(__splift_v5 + ((__splift_i64)(((__splift_i64)((*(__splift_any_i32 *)(void *)((__splift_ptr)(__splift_v6 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)4L)))))))) * ((__splift_i64)8L))))))))));
      __splift_v1 = ((__splift_i32)(__splift_v1 + 1));
    }
    (*(__splift_any_f64 *)(void *)((__splift_ptr)(__splift_v5 + ((__splift_i64)(((__splift_i64)(__splift_v2)) * ((__splift_i64)8L)))))) = ((__splift_f64)(__splift_v0 / ((__splift_f64)(3))));
    __splift_v2 = ((__splift_i32)(__splift_v2 + 1));
  }
  __splift_s[0].__splift_as_i64 = (__splift_i64)__splift_v2;
}
static void __attribute__((__optimize__("O1", "fp-contract=off")))
__splift_enter_2(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_n; __splift_u64 __splift_a;
  __splift_f64 __splift_v0 = 0;
  __splift_i32 __splift_v1 = 0;
  __splift_i32 __splift_v2 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v4 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v5 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_ptr __splift_v6 = ((__splift_ptr)__splift_s[4].__splift_as_i64);
  __splift_t = 0;
  __splift_v2 = 0;
  __splift_s[0].__splift_as_i64 = (__splift_i64)__splift_v2;
  if (!((__splift_i32)(!((__splift_i32)(!((__splift_i32)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))) < 3000))))))) return;
  __splift_n = ((__splift_i64)(((__splift_u64)(((__splift_u64)3000L) - ((__splift_u64)(((__splift_i32)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))))))))))); __splift_a = (__splift_u64)((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t))));
  __splift_t = __splift_n - 1; if (__splift_n < 1 || __splift_n > 1L << 40 || !((__splift_i32)(!((__splift_i32)(!((__splift_i32)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))) < 3000))))))) return;
  if ((__splift_u64)((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))) - __splift_a != (__splift_u64)__splift_t * (__splift_u64)1L) return;
  __splift_t = __splift_n; if (!((__splift_i32)(!((__splift_i32)(!((__splift_i32)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))) < 3000))))))) __splift_j->__splift_result = __splift_n;
}
static void __attribute__((__optimize__("O1", "fp-contract=off")))
__splift_leave_2(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_s[0].__splift_as_i64 = (__splift_i64)((__splift_i32)((__splift_u64)((__splift_i32)__splift_s[0].__splift_as_i64) + (__splift_u64)__splift_t * (__splift_u64)((__splift_i64)1L)));
}
static void __attribute__((__optimize__("O1", "fp-contract=off")))
__splift_probe_2(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_j->__splift_sources[0] = (__splift_i64)((__splift_ptr)(((__splift_ptr)__splift_s[1].__splift_as_i64) + ((__splift_i64)(((__splift_i64)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))))) * ((__splift_i64)4L)))));
  __splift_j->__splift_sources[1] = (__splift_i64)((__splift_ptr)(((__splift_ptr)__splift_s[1].__splift_as_i64) + ((__splift_i64)(((__splift_i64)(((__splift_i32)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))) + 1)))) * ((__splift_i64)4L)))));
  __splift_j->__splift_sources[5] = (__splift_i64)((__splift_ptr)(((__splift_ptr)__splift_s[3].__splift_as_i64) + ((__splift_i64)(((__splift_i64)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))))) * ((__splift_i64)8L)))));
}
static void __attribute__((__optimize__("O1", "fp-contract=off")))
__splift_base_2(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  if (__splift_t == 0) __splift_j->__splift_result = (__splift_i64)((__splift_ptr)__splift_s[1].__splift_as_i64);
  if (__splift_t == 1) __splift_j->__splift_result = (__splift_i64)((__splift_ptr)__splift_s[1].__splift_as_i64);
  if (__splift_t == 2) __splift_j->__splift_result = (__splift_i64)((__splift_ptr)__splift_s[2].__splift_as_i64);
  if (__splift_t == 3) __splift_j->__splift_result = (__splift_i64)((__splift_ptr)__splift_s[4].__splift_as_i64);
  if (__splift_t == 4) __splift_j->__splift_result = (__splift_i64)((__splift_ptr)__splift_s[3].__splift_as_i64);
  if (__splift_t == 5) __splift_j->__splift_result = (__splift_i64)((__splift_ptr)__splift_s[3].__splift_as_i64);
}
static void __attribute__((__optimize__("O2", "fp-contract=off")))
__splift_range_2(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_lo = __splift_j->__splift_lo, __splift_hi = __splift_j->__splift_hi, __splift_n, __splift_a, __splift_work = 0, __splift_entries = 0, __splift_events = 0;
  __splift_i64 *__splift_sources = __splift_j->__splift_sources, *__splift_targets = __splift_j->__splift_targets;
  __splift_i32 *__splift_lengths = __splift_j->__splift_lengths, __splift_flag = 0;
  const __splift_i32 *__splift_rows = __splift_j->__splift_rows;
  __splift_f64 *__splift_values = (__splift_f64 *)__splift_j->__splift_values;
  __splift_ptr __splift_sum;
  __splift_f64 __splift_v0 = 0;
  __splift_i32 __splift_v1 = 0;
  __splift_i32 __splift_v2 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v4 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v5 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_ptr __splift_v6 = ((__splift_ptr)__splift_s[4].__splift_as_i64);
  __splift_i64 __splift_step2 = ((__splift_i64)1L);
  __splift_i32 __splift_head2 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  for (__splift_n = __splift_lo; __splift_n < __splift_hi; __splift_n++) {
    __splift_t = __splift_rows[__splift_n];
    __splift_v2 = (__splift_i32)(__splift_head2 + __splift_t * __splift_step2);
    __splift_v0 = ((__splift_f64)(1));
    __splift_v1 = (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(__splift_v2)) * ((__splift_i64)4L))))));
    for (;;) {
      if (((__splift_i32)(!((__splift_i32)(__splift_v1 < (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(((__splift_i32)(__splift_v2 + 1)))) * ((__splift_i64)4L))))))))))) {
        break;
      }
      __splift_v0 = ((__splift_f64)(__splift_v0 - ((__splift_f64)((*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v4 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)8L)))))) * (*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v5 + ((__splift_i64)(((__splift_i64)((*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v6 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)4L)))))))) * ((__splift_i64)8L))))))))));
      __splift_v1 = ((__splift_i32)(__splift_v1 + 1));
    }
    (*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v5 + ((__splift_i64)(((__splift_i64)(__splift_v2)) * ((__splift_i64)8L)))))) = ((__splift_f64)(__splift_v0 / ((__splift_f64)(3))));
    __splift_v2 = ((__splift_i32)(__splift_v2 + 1));
  }
  __splift_j->__splift_flag = __splift_flag;
}
static void __attribute__((__optimize__("O2", "fp-contract=off")))
__splift_survey_2(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_lo = __splift_j->__splift_lo, __splift_hi = __splift_j->__splift_hi, __splift_n, __splift_a, __splift_work = 0, __splift_entries = 0, __splift_events = 0;
  __splift_i64 *__splift_sources = __splift_j->__splift_sources, *__splift_targets = __splift_j->__splift_targets;
  __splift_i32 *__splift_lengths = __splift_j->__splift_lengths, __splift_flag = 0;
  const __splift_i32 *__splift_rows = __splift_j->__splift_rows;
  __splift_f64 *__splift_values = (__splift_f64 *)__splift_j->__splift_values;
  __splift_ptr __splift_sum;
  __splift_f64 __splift_v0 = 0;
  __splift_i32 __splift_v1 = 0;
  __splift_i32 __splift_v2 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v4 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v5 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_ptr __splift_v6 = ((__splift_ptr)__splift_s[4].__splift_as_i64);
  __splift_i64 __splift_lo0 = __splift_j->__splift_spans[0].__splift_first, __splift_hi0 = __splift_j->__splift_spans[0].__splift_last;
  __splift_i64 __splift_lo1 = __splift_j->__splift_spans[1].__splift_first, __splift_hi1 = __splift_j->__splift_spans[1].__splift_last;
  __splift_i64 __splift_lo2 = __splift_j->__splift_spans[2].__splift_first, __splift_hi2 = __splift_j->__splift_spans[2].__splift_last;
  __splift_i64 __splift_lo3 = __splift_j->__splift_spans[3].__splift_first, __splift_hi3 = __splift_j->__splift_spans[3].__splift_last;
  __splift_i64 __splift_lo4 = __splift_j->__splift_spans[4].__splift_first, __splift_hi4 = __splift_j->__splift_spans[4].__splift_last;
  __splift_i64 __splift_lo5 = __splift_j->__splift_spans[5].__splift_first, __splift_hi5 = __splift_j->__splift_spans[5].__splift_last;
  __splift_i64 __splift_step2 = ((__splift_i64)1L);
  __splift_i32 __splift_head2 = ((__splift_i32)((__splift_u64)((__splift_i32)__splift_s[0].__splift_as_i64) + (__splift_u64)__splift_t * (__splift_u64)((__splift_i64)1L)));
  for (__splift_n = __splift_lo; __splift_n < __splift_hi; __splift_n++) {
    __splift_t = __splift_n;
    __splift_v2 = __splift_head2; __splift_head2 += (__splift_i32)__splift_step2;
    __splift_work++;
    __splift_a = (__splift_i64)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(__splift_v2)) * ((__splift_i64)4L)))));
    __splift_lo0 = __splift_a < __splift_lo0 ? __splift_a : __splift_lo0; __splift_hi0 = __splift_a > __splift_hi0 ? __splift_a : __splift_hi0;
    __splift_v1 = (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(__splift_v2)) * ((__splift_i64)4L))))));
    for (;;) {
      __splift_work++;
      __splift_a = (__splift_i64)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(((__splift_i32)(__splift_v2 + 1)))) * ((__splift_i64)4L)))));
      __splift_lo1 = __splift_a < __splift_lo1 ? __splift_a : __splift_lo1; __splift_hi1 = __splift_a > __splift_hi1 ? __splift_a : __splift_hi1;
      if (((__splift_i32)(!((__splift_i32)(__splift_v1 < (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(((__splift_i32)(__splift_v2 + 1)))) * ((__splift_i64)4L))))))))))) {
        break;
      }
      __splift_a = (__splift_i64)((__splift_ptr)(__splift_v4 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)8L)))));
      __splift_lo2 = __splift_a < __splift_lo2 ? __splift_a : __splift_lo2; __splift_hi2 = __splift_a > __splift_hi2 ? __splift_a : __splift_hi2;
      __splift_a = (__splift_i64)((__splift_ptr)(__splift_v6 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)4L)))));
      __splift_lo3 = __splift_a < __splift_lo3 ? __splift_a : __splift_lo3; __splift_hi3 = __splift_a > __splift_hi3 ? __splift_a : __splift_hi3;
      __splift_a = (__splift_i64)((__splift_ptr)(__splift_v5 + ((__splift_i64)(((__splift_i64)((*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v6 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)4L)))))))) * ((__splift_i64)8L)))));
      __splift_lo4 = __splift_a < __splift_lo4 ? __splift_a : __splift_lo4; __splift_hi4 = __splift_a > __splift_hi4 ? __splift_a : __splift_hi4;
      __splift_events++;
      __splift_entries++;
      __splift_v1 = ((__splift_i32)(__splift_v1 + 1));
    }
    __splift_a = (__splift_i64)((__splift_ptr)(__splift_v5 + ((__splift_i64)(((__splift_i64)(__splift_v2)) * ((__splift_i64)8L)))));
    __splift_lo5 = __splift_a < __splift_lo5 ? __splift_a : __splift_lo5; __splift_hi5 = __splift_a > __splift_hi5 ? __splift_a : __splift_hi5;
    __splift_events++;
    __splift_v2 = ((__splift_i32)(__splift_v2 + 1));
  }
  __splift_j->__splift_flag = __splift_flag;
  __splift_j->__splift_work = __splift_work; __splift_j->__splift_entries = __splift_entries; __splift_j->__splift_events = __splift_events;
  __splift_j->__splift_spans[0].__splift_first = __splift_lo0; __splift_j->__splift_spans[0].__splift_last = __splift_hi0;
  __splift_j->__splift_spans[1].__splift_first = __splift_lo1; __splift_j->__splift_spans[1].__splift_last = __splift_hi1;
  __splift_j->__splift_spans[2].__splift_first = __splift_lo2; __splift_j->__splift_spans[2].__splift_last = __splift_hi2;
  __splift_j->__splift_spans[3].__splift_first = __splift_lo3; __splift_j->__splift_spans[3].__splift_last = __splift_hi3;
  __splift_j->__splift_spans[4].__splift_first = __splift_lo4; __splift_j->__splift_spans[4].__splift_last = __splift_hi4;
  __splift_j->__splift_spans[5].__splift_first = __splift_lo5; __splift_j->__splift_spans[5].__splift_last = __splift_hi5;
}
static void __attribute__((__optimize__("O2", "fp-contract=off")))
__splift_trace_2(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_lo = __splift_j->__splift_lo, __splift_hi = __splift_j->__splift_hi, __splift_n, __splift_a, __splift_work = 0, __splift_entries = 0, __splift_events = 0;
  __splift_i64 *__splift_sources = __splift_j->__splift_sources, *__splift_targets = __splift_j->__splift_targets;
  __splift_i32 *__splift_lengths = __splift_j->__splift_lengths, __splift_flag = 0;
  const __splift_i32 *__splift_rows = __splift_j->__splift_rows;
  __splift_f64 *__splift_values = (__splift_f64 *)__splift_j->__splift_values;
  __splift_ptr __splift_sum;
  __splift_f64 __splift_v0 = 0;
  __splift_i32 __splift_v1 = 0;
  __splift_i32 __splift_v2 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v4 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v5 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_ptr __splift_v6 = ((__splift_ptr)__splift_s[4].__splift_as_i64);
  __splift_i64 __splift_step2 = ((__splift_i64)1L);
  __splift_i32 __splift_head2 = ((__splift_i32)((__splift_u64)((__splift_i32)__splift_s[0].__splift_as_i64) + (__splift_u64)__splift_t * (__splift_u64)((__splift_i64)1L)));
  for (__splift_n = __splift_lo; __splift_n < __splift_hi; __splift_n++) {
    __splift_t = __splift_n;
    __splift_v2 = __splift_head2; __splift_head2 += (__splift_i32)__splift_step2;
    __splift_work = __splift_entries;
    __splift_v1 = (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(__splift_v2)) * ((__splift_i64)4L))))));
    for (;;) {
      if (((__splift_i32)(!((__splift_i32)(__splift_v1 < (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(((__splift_i32)(__splift_v2 + 1)))) * ((__splift_i64)4L))))))))))) {
        break;
      }
      __splift_sources[__splift_entries++] = 2 * (__splift_i64)((__splift_ptr)(__splift_v5 + ((__splift_i64)(((__splift_i64)((*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v6 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)4L)))))))) * ((__splift_i64)8L))))) + 0;
      __splift_v1 = ((__splift_i32)(__splift_v1 + 1));
    }
    __splift_sources[__splift_entries++] = 2 * (__splift_i64)((__splift_ptr)(__splift_v5 + ((__splift_i64)(((__splift_i64)(__splift_v2)) * ((__splift_i64)8L))))) + 1;
    __splift_v2 = ((__splift_i32)(__splift_v2 + 1));
    __splift_lengths[__splift_n - __splift_lo] = (__splift_i32)(__splift_entries - __splift_work);
  }
  __splift_j->__splift_flag = __splift_flag;
}
static void __attribute__((__optimize__("O2", "fp-contract=off")))
__splift_list_2(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_lo = __splift_j->__splift_lo, __splift_hi = __splift_j->__splift_hi, __splift_n, __splift_a, __splift_work = 0, __splift_entries = 0, __splift_events = 0;
  __splift_i64 *__splift_sources = __splift_j->__splift_sources, *__splift_targets = __splift_j->__splift_targets;
  __splift_i32 *__splift_lengths = __splift_j->__splift_lengths, __splift_flag = 0;
  const __splift_i32 *__splift_rows = __splift_j->__splift_rows;
  __splift_f64 *__splift_values = (__splift_f64 *)__splift_j->__splift_values;
  __splift_ptr __splift_sum;
  __splift_f64 __splift_v0 = 0;
  __splift_i32 __splift_v1 = 0;
  __splift_i32 __splift_v2 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v4 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v5 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_ptr __splift_v6 = ((__splift_ptr)__splift_s[4].__splift_as_i64);
  __splift_i64 __splift_lo0 = 0; __splift_i32 __splift_m0 = 0;
  __splift_i64 __splift_lo1 = 0; __splift_i32 __splift_m1 = 0;
  __splift_i64 __splift_lo2 = 0; __splift_f64 __splift_m2 = 0;
  __splift_i64 __splift_lo3 = 0; __splift_i32 __splift_m3 = 0;
  __splift_i64 __splift_lo4 = 0; __splift_f64 __splift_m4 = 0;
  __splift_i64 __splift_lo5 = 0; __splift_f64 __splift_m5 = 0;
  __splift_i64 __splift_step2 = ((__splift_i64)1L);
  __splift_i32 __splift_head2 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  for (__splift_n = __splift_lo; __splift_n < __splift_hi; __splift_n++) {
    __splift_t = __splift_rows[__splift_n];
    __splift_v2 = (__splift_i32)(__splift_head2 + __splift_t * __splift_step2);
    __splift_work = __splift_entries;
    __splift_v1 = (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(__splift_v2)) * ((__splift_i64)4L))))));
    for (;;) {
      if (((__splift_i32)(!((__splift_i32)(__splift_v1 < (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(((__splift_i32)(__splift_v2 + 1)))) * ((__splift_i64)4L))))))))))) {
        break;
      }
      __splift_lo2 = (__splift_i64)((__splift_ptr)(__splift_v4 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)8L)))));
      __splift_m2 = (*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v4 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)8L))))));
      __splift_lo4 = (__splift_i64)((__splift_ptr)(__splift_v5 + ((__splift_i64)(((__splift_i64)((*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v6 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)4L)))))))) * ((__splift_i64)8L)))));
      __splift_values[__splift_entries] = -((__splift_f64)(__extension__ __splift_m2));
      __splift_sources[__splift_entries++] = __splift_lo4;
      __splift_v1 = ((__splift_i32)(__splift_v1 + 1));
    }
    __splift_v2 = ((__splift_i32)(__splift_v2 + 1));
    __splift_lengths[__splift_n - __splift_lo] = (__splift_i32)(__splift_entries - __splift_work);
  }
  __splift_j->__splift_flag = __splift_flag;
  __splift_j->__splift_work = __splift_work; __splift_j->__splift_entries = __splift_entries; __splift_j->__splift_events = __splift_events;
}
static void __attribute__((__optimize__("O2", "fp-contract=off")))
__splift_start_2(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_lo = __splift_j->__splift_lo, __splift_hi = __splift_j->__splift_hi, __splift_n, __splift_a, __splift_work = 0, __splift_entries = 0, __splift_events = 0;
  __splift_i64 *__splift_sources = __splift_j->__splift_sources, *__splift_targets = __splift_j->__splift_targets;
  __splift_i32 *__splift_lengths = __splift_j->__splift_lengths, __splift_flag = 0;
  const __splift_i32 *__splift_rows = __splift_j->__splift_rows;
  __splift_f64 *__splift_values = (__splift_f64 *)__splift_j->__splift_values;
  __splift_ptr __splift_sum;
  __splift_f64 __splift_v0 = 0;
  __splift_i32 __splift_v1 = 0;
  __splift_i32 __splift_v2 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v4 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v5 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_ptr __splift_v6 = ((__splift_ptr)__splift_s[4].__splift_as_i64);
  __splift_i64 __splift_step2 = ((__splift_i64)1L);
  __splift_i32 __splift_head2 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  for (__splift_n = __splift_lo; __splift_n < __splift_hi; __splift_n++) {
    __splift_t = __splift_rows[__splift_n];
    __splift_v2 = (__splift_i32)(__splift_head2 + __splift_t * __splift_step2);
    __splift_v0 = ((__splift_f64)(1));
    __splift_values[__splift_n - __splift_lo] = __splift_v0;
  }
  __splift_j->__splift_flag = __splift_flag;
}
static void __attribute__((__optimize__("O2", "fp-contract=off")))
__splift_finish_2(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_lo = __splift_j->__splift_lo, __splift_hi = __splift_j->__splift_hi, __splift_n, __splift_a, __splift_work = 0, __splift_entries = 0, __splift_events = 0;
  __splift_i64 *__splift_sources = __splift_j->__splift_sources, *__splift_targets = __splift_j->__splift_targets;
  __splift_i32 *__splift_lengths = __splift_j->__splift_lengths, __splift_flag = 0;
  const __splift_i32 *__splift_rows = __splift_j->__splift_rows;
  __splift_f64 *__splift_values = (__splift_f64 *)__splift_j->__splift_values;
  __splift_ptr __splift_sum;
  __splift_f64 __splift_v0 = 0;
  __splift_i32 __splift_v1 = 0;
  __splift_i32 __splift_v2 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v4 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v5 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_ptr __splift_v6 = ((__splift_ptr)__splift_s[4].__splift_as_i64);
  __splift_i64 __splift_step2 = ((__splift_i64)1L);
  __splift_i32 __splift_head2 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  for (__splift_n = __splift_lo; __splift_n < __splift_hi; __splift_n++) {
    __splift_t = __splift_rows[__splift_n];
    __splift_v2 = (__splift_i32)(__splift_head2 + __splift_t * __splift_step2);
    __splift_v0 = ((__splift_f64)(1));
    __splift_v0 = __splift_values[__splift_n - __splift_lo];
    (*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v5 + ((__splift_i64)(((__splift_i64)(__splift_v2)) * ((__splift_i64)8L)))))) = ((__splift_f64)(__splift_v0 / ((__splift_f64)(3))));
    __splift_v2 = ((__splift_i32)(__splift_v2 + 1));
  }
  __splift_j->__splift_flag = __splift_flag;
}
static const __splift_variable __splift_variables_2[] = {{64, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 0}};
static const __splift_access __splift_accesses_2[] = {{358, 4, -1}, {326, 4, -1}, {388, 8, -1}, {324, 4, -1}, {1284, 8, 0}, {39, 8, 0}, {0, 0, 0}};
static const __splift_code __splift_code_2 = {
  1, "solver.c", "TRSV_ROW", 17,
  521 | (__splift_fuses ? __splift_unfused : 0), 2, 12, 5, 6, 1, 0, 0, 1, 8,
  __splift_variables_2, __splift_accesses_2,
  __splift_serial_2, __splift_enter_2, __splift_leave_2, __splift_probe_2, __splift_base_2, __splift_survey_2, __splift_trace_2, __splift_list_2, 0, 
  {__splift_range_2, 0, 0, },
  {__splift_start_2, 0, 0, },
  {__splift_finish_2, 0, 0, },
  0
};
static __splift_site __splift_site_2 = {-0x7fffffffffffffffL - 1, 0, &__splift_code_2};

static void __attribute__((__optimize__("O2", "fp-contract=off")))
__splift_serial_3(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_hi = __splift_j->__splift_hi;
  __splift_i32 __splift_v0 = 0;
  __splift_i32 __splift_v1 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  __splift_ptr __splift_v2 = ((__splift_ptr)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v4 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_ptr __splift_v5 = ((__splift_ptr)__splift_s[4].__splift_as_i64);
  __splift_ptr __splift_v6 = ((__splift_ptr)__splift_s[5].__splift_as_i64);
  if (__splift_j->__splift_flag) {
    __splift_v1 = 0;
  }
  __splift_t = 0;
  for (; __splift_t < __splift_hi; __splift_t++) {
    if (((__splift_i32)(!((__splift_i32)(__splift_v1 < 3000))))) { __splift_j->__splift_result = 1; break; }
    __splift_v0 = (*(__splift_any_i32 *)(void *)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)4L))))));
    for (;;) {
      if (((__splift_i32)(!((__splift_i32)(__splift_v0 < (*(__splift_any_i32 *)(void *)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(((__splift_i32)(__splift_v1 + 1)))) * ((__splift_i64)4L))))))))))) {
        break;
      }
      (*(__splift_any_f64 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)((*(__splift_any_i32 *)(void *)((__splift_ptr)(__splift_v4 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)4L)))))))) * ((__splift_i64)8L)))))) = ((__splift_f64)((*(__splift_any_f64 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)((*(__splift_any_i32 *)(void *)((__splift_ptr)(__splift_v4 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)4L)))))))) * ((__splift_i64)8L)))))) + ((__splift_f64)((*(__splift_any_f64 *)(void *)((__splift_ptr)(__splift_v5 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)8L)))))) * (*(__splift_any_f64 *)(void *)((__splift_ptr)(__splift_v6 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)8L))))))))));
      __splift_v0 = ((__splift_i32)(__splift_v0 + 1));
    }
    __splift_v1 = ((__splift_i32)(__splift_v1 + 1));
  }
  __splift_s[0].__splift_as_i64 = (__splift_i64)__splift_v1;
}
static void __attribute__((__optimize__("O1", "fp-contract=off")))
__splift_enter_3(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_n; __splift_u64 __splift_a;
  __splift_i32 __splift_v0 = 0;
  __splift_i32 __splift_v1 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  __splift_ptr __splift_v2 = ((__splift_ptr)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v4 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_ptr __splift_v5 = ((__splift_ptr)__splift_s[4].__splift_as_i64);
  __splift_ptr __splift_v6 = ((__splift_ptr)__splift_s[5].__splift_as_i64);
  __splift_t = 0;
  __splift_v1 = 0;
  __splift_s[0].__splift_as_i64 = (__splift_i64)__splift_v1;
  if (!((__splift_i32)(!((__splift_i32)(!((__splift_i32)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))) < 3000))))))) return;
  __splift_n = ((__splift_i64)(((__splift_u64)(((__splift_u64)3000L) - ((__splift_u64)(((__splift_i32)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))))))))))); __splift_a = (__splift_u64)((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t))));
  __splift_t = __splift_n - 1; if (__splift_n < 1 || __splift_n > 1L << 40 || !((__splift_i32)(!((__splift_i32)(!((__splift_i32)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))) < 3000))))))) return;
  if ((__splift_u64)((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))) - __splift_a != (__splift_u64)__splift_t * (__splift_u64)1L) return;
  __splift_t = __splift_n; if (!((__splift_i32)(!((__splift_i32)(!((__splift_i32)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))) < 3000))))))) __splift_j->__splift_result = __splift_n;
}
static void __attribute__((__optimize__("O1", "fp-contract=off")))
__splift_leave_3(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_s[0].__splift_as_i64 = (__splift_i64)((__splift_i32)((__splift_u64)((__splift_i32)__splift_s[0].__splift_as_i64) + (__splift_u64)__splift_t * (__splift_u64)((__splift_i64)1L)));
}
static void __attribute__((__optimize__("O1", "fp-contract=off")))
__splift_probe_3(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_j->__splift_sources[0] = (__splift_i64)((__splift_ptr)(((__splift_ptr)__splift_s[1].__splift_as_i64) + ((__splift_i64)(((__splift_i64)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))))) * ((__splift_i64)4L)))));
  __splift_j->__splift_sources[1] = (__splift_i64)((__splift_ptr)(((__splift_ptr)__splift_s[1].__splift_as_i64) + ((__splift_i64)(((__splift_i64)(((__splift_i32)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))) + 1)))) * ((__splift_i64)4L)))));
  __splift_j->__splift_sources[5] = (__splift_i64)((__splift_ptr)(((__splift_ptr)__splift_s[5].__splift_as_i64) + ((__splift_i64)(((__splift_i64)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[0].__splift_as_i64))) + __splift_t)))))) * ((__splift_i64)8L)))));
}
static void __attribute__((__optimize__("O1", "fp-contract=off")))
__splift_base_3(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  if (__splift_t == 0) __splift_j->__splift_result = (__splift_i64)((__splift_ptr)__splift_s[1].__splift_as_i64);
  if (__splift_t == 1) __splift_j->__splift_result = (__splift_i64)((__splift_ptr)__splift_s[1].__splift_as_i64);
  if (__splift_t == 2) __splift_j->__splift_result = (__splift_i64)((__splift_ptr)__splift_s[3].__splift_as_i64);
  if (__splift_t == 3) __splift_j->__splift_result = (__splift_i64)((__splift_ptr)__splift_s[2].__splift_as_i64);
  if (__splift_t == 4) __splift_j->__splift_result = (__splift_i64)((__splift_ptr)__splift_s[4].__splift_as_i64);
  if (__splift_t == 5) __splift_j->__splift_result = (__splift_i64)((__splift_ptr)__splift_s[5].__splift_as_i64);
}
static void __attribute__((__optimize__("O2", "fp-contract=off")))
__splift_range_3(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_lo = __splift_j->__splift_lo, __splift_hi = __splift_j->__splift_hi, __splift_n, __splift_a, __splift_work = 0, __splift_entries = 0, __splift_events = 0;
  __splift_i64 *__splift_sources = __splift_j->__splift_sources, *__splift_targets = __splift_j->__splift_targets;
  __splift_i32 *__splift_lengths = __splift_j->__splift_lengths, __splift_flag = 0;
  const __splift_i32 *__splift_rows = __splift_j->__splift_rows;
  __splift_f64 *__splift_values = (__splift_f64 *)__splift_j->__splift_values;
  __splift_ptr __splift_sum;
  __splift_i32 __splift_v0 = 0;
  __splift_i32 __splift_v1 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  __splift_ptr __splift_v2 = ((__splift_ptr)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v4 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_ptr __splift_v5 = ((__splift_ptr)__splift_s[4].__splift_as_i64);
  __splift_ptr __splift_v6 = ((__splift_ptr)__splift_s[5].__splift_as_i64);
  __splift_i64 __splift_step1 = ((__splift_i64)1L);
  __splift_i32 __splift_head1 = ((__splift_i32)((__splift_u64)((__splift_i32)__splift_s[0].__splift_as_i64) + (__splift_u64)__splift_t * (__splift_u64)((__splift_i64)1L)));
  for (__splift_n = __splift_lo; __splift_n < __splift_hi; __splift_n++) {
    __splift_t = __splift_n;
    __splift_v1 = __splift_head1; __splift_head1 += (__splift_i32)__splift_step1;
    __splift_v0 = (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)4L))))));
    for (;;) {
      if (((__splift_i32)(!((__splift_i32)(__splift_v0 < (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(((__splift_i32)(__splift_v1 + 1)))) * ((__splift_i64)4L))))))))))) {
        break;
      }
      (*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)((*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v4 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)4L)))))))) * ((__splift_i64)8L)))))) = ((__splift_f64)((*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)((*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v4 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)4L)))))))) * ((__splift_i64)8L)))))) + ((__splift_f64)((*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v5 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)8L)))))) * (*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v6 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)8L))))))))));
      __splift_v0 = ((__splift_i32)(__splift_v0 + 1));
    }
    __splift_v1 = ((__splift_i32)(__splift_v1 + 1));
  }
  __splift_j->__splift_flag = __splift_flag;
}
static void __attribute__((__optimize__("O2", "fp-contract=off")))
__splift_filtered_3(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_lo = __splift_j->__splift_lo, __splift_hi = __splift_j->__splift_hi, __splift_n, __splift_a, __splift_work = 0, __splift_entries = 0, __splift_events = 0;
  __splift_i64 *__splift_sources = __splift_j->__splift_sources, *__splift_targets = __splift_j->__splift_targets;
  __splift_i32 *__splift_lengths = __splift_j->__splift_lengths, __splift_flag = 0;
  const __splift_i32 *__splift_rows = __splift_j->__splift_rows;
  __splift_f64 *__splift_values = (__splift_f64 *)__splift_j->__splift_values;
  __splift_ptr __splift_sum;
  __splift_i32 __splift_v0 = 0;
  __splift_i32 __splift_v1 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  __splift_ptr __splift_v2 = ((__splift_ptr)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v4 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_ptr __splift_v5 = ((__splift_ptr)__splift_s[4].__splift_as_i64);
  __splift_ptr __splift_v6 = ((__splift_ptr)__splift_s[5].__splift_as_i64);
  __splift_u64 __splift_own0 = (__splift_u64)__splift_j->__splift_spans[0].__splift_first, __splift_owned0 = (__splift_u64)__splift_j->__splift_spans[0].__splift_last + 1 - __splift_own0;
  __splift_i64 __splift_step1 = ((__splift_i64)1L);
  __splift_i32 __splift_head1 = ((__splift_i32)((__splift_u64)((__splift_i32)__splift_s[0].__splift_as_i64) + (__splift_u64)__splift_t * (__splift_u64)((__splift_i64)1L)));
  for (__splift_n = __splift_lo; __splift_n < __splift_hi; __splift_n++) {
    __splift_t = __splift_n;
    __splift_v1 = __splift_head1; __splift_head1 += (__splift_i32)__splift_step1;
    __splift_v0 = (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)4L))))));
    for (;;) {
      if (((__splift_i32)(!((__splift_i32)(__splift_v0 < (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(((__splift_i32)(__splift_v1 + 1)))) * ((__splift_i64)4L))))))))))) {
        break;
      }
      if ((__splift_u64)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)((*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v4 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)4L)))))))) * ((__splift_i64)8L))))) - __splift_own0 < __splift_owned0)
      (*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)((*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v4 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)4L)))))))) * ((__splift_i64)8L)))))) = ((__splift_f64)((*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)((*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v4 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)4L)))))))) * ((__splift_i64)8L)))))) + ((__splift_f64)((*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v5 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)8L)))))) * (*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v6 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)8L))))))))));
      __splift_v0 = ((__splift_i32)(__splift_v0 + 1));
    }
    __splift_v1 = ((__splift_i32)(__splift_v1 + 1));
  }
  __splift_j->__splift_flag = __splift_flag;
}
static void __attribute__((__optimize__("O2", "fp-contract=off")))
__splift_survey_3(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_lo = __splift_j->__splift_lo, __splift_hi = __splift_j->__splift_hi, __splift_n, __splift_a, __splift_work = 0, __splift_entries = 0, __splift_events = 0;
  __splift_i64 *__splift_sources = __splift_j->__splift_sources, *__splift_targets = __splift_j->__splift_targets;
  __splift_i32 *__splift_lengths = __splift_j->__splift_lengths, __splift_flag = 0;
  const __splift_i32 *__splift_rows = __splift_j->__splift_rows;
  __splift_f64 *__splift_values = (__splift_f64 *)__splift_j->__splift_values;
  __splift_ptr __splift_sum;
  __splift_i32 __splift_v0 = 0;
  __splift_i32 __splift_v1 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  __splift_ptr __splift_v2 = ((__splift_ptr)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v4 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_ptr __splift_v5 = ((__splift_ptr)__splift_s[4].__splift_as_i64);
  __splift_ptr __splift_v6 = ((__splift_ptr)__splift_s[5].__splift_as_i64);
  __splift_i64 __splift_lo0 = __splift_j->__splift_spans[0].__splift_first, __splift_hi0 = __splift_j->__splift_spans[0].__splift_last;
  __splift_i64 __splift_lo1 = __splift_j->__splift_spans[1].__splift_first, __splift_hi1 = __splift_j->__splift_spans[1].__splift_last;
  __splift_i64 __splift_lo2 = __splift_j->__splift_spans[2].__splift_first, __splift_hi2 = __splift_j->__splift_spans[2].__splift_last;
  __splift_i64 __splift_lo3 = __splift_j->__splift_spans[3].__splift_first, __splift_hi3 = __splift_j->__splift_spans[3].__splift_last;
  __splift_i64 __splift_lo4 = __splift_j->__splift_spans[4].__splift_first, __splift_hi4 = __splift_j->__splift_spans[4].__splift_last;
  __splift_i64 __splift_lo5 = __splift_j->__splift_spans[5].__splift_first, __splift_hi5 = __splift_j->__splift_spans[5].__splift_last;
  __splift_i64 __splift_step1 = ((__splift_i64)1L);
  __splift_i32 __splift_head1 = ((__splift_i32)((__splift_u64)((__splift_i32)__splift_s[0].__splift_as_i64) + (__splift_u64)__splift_t * (__splift_u64)((__splift_i64)1L)));
  for (__splift_n = __splift_lo; __splift_n < __splift_hi; __splift_n++) {
    __splift_t = __splift_n;
    __splift_v1 = __splift_head1; __splift_head1 += (__splift_i32)__splift_step1;
    __splift_work++;
    __splift_a = (__splift_i64)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)4L)))));
    __splift_lo0 = __splift_a < __splift_lo0 ? __splift_a : __splift_lo0; __splift_hi0 = __splift_a > __splift_hi0 ? __splift_a : __splift_hi0;
    __splift_v0 = (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)4L))))));
    for (;;) {
      __splift_work++;
      __splift_a = (__splift_i64)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(((__splift_i32)(__splift_v1 + 1)))) * ((__splift_i64)4L)))));
      __splift_lo1 = __splift_a < __splift_lo1 ? __splift_a : __splift_lo1; __splift_hi1 = __splift_a > __splift_hi1 ? __splift_a : __splift_hi1;
      if (((__splift_i32)(!((__splift_i32)(__splift_v0 < (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(((__splift_i32)(__splift_v1 + 1)))) * ((__splift_i64)4L))))))))))) {
        break;
      }
      __splift_a = (__splift_i64)((__splift_ptr)(__splift_v4 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)4L)))));
      __splift_lo2 = __splift_a < __splift_lo2 ? __splift_a : __splift_lo2; __splift_hi2 = __splift_a > __splift_hi2 ? __splift_a : __splift_hi2;
      __splift_a = (__splift_i64)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)((*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v4 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)4L)))))))) * ((__splift_i64)8L)))));
      __splift_lo3 = __splift_a < __splift_lo3 ? __splift_a : __splift_lo3; __splift_hi3 = __splift_a > __splift_hi3 ? __splift_a : __splift_hi3;
      __splift_a = (__splift_i64)((__splift_ptr)(__splift_v5 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)8L)))));
      __splift_lo4 = __splift_a < __splift_lo4 ? __splift_a : __splift_lo4; __splift_hi4 = __splift_a > __splift_hi4 ? __splift_a : __splift_hi4;
      __splift_a = (__splift_i64)((__splift_ptr)(__splift_v6 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)8L)))));
      __splift_lo5 = __splift_a < __splift_lo5 ? __splift_a : __splift_lo5; __splift_hi5 = __splift_a > __splift_hi5 ? __splift_a : __splift_hi5;
      __splift_a = (__splift_i64)((__splift_ptr)(__splift_v4 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)4L)))));
      __splift_lo2 = __splift_a < __splift_lo2 ? __splift_a : __splift_lo2; __splift_hi2 = __splift_a > __splift_hi2 ? __splift_a : __splift_hi2;
      __splift_a = (__splift_i64)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)((*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v4 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)4L)))))))) * ((__splift_i64)8L)))));
      __splift_lo3 = __splift_a < __splift_lo3 ? __splift_a : __splift_lo3; __splift_hi3 = __splift_a > __splift_hi3 ? __splift_a : __splift_hi3;
      __splift_entries++;
      __splift_v0 = ((__splift_i32)(__splift_v0 + 1));
    }
    __splift_v1 = ((__splift_i32)(__splift_v1 + 1));
  }
  __splift_j->__splift_flag = __splift_flag;
  __splift_j->__splift_work = __splift_work; __splift_j->__splift_entries = __splift_entries; __splift_j->__splift_events = __splift_events;
  __splift_j->__splift_spans[0].__splift_first = __splift_lo0; __splift_j->__splift_spans[0].__splift_last = __splift_hi0;
  __splift_j->__splift_spans[1].__splift_first = __splift_lo1; __splift_j->__splift_spans[1].__splift_last = __splift_hi1;
  __splift_j->__splift_spans[2].__splift_first = __splift_lo2; __splift_j->__splift_spans[2].__splift_last = __splift_hi2;
  __splift_j->__splift_spans[3].__splift_first = __splift_lo3; __splift_j->__splift_spans[3].__splift_last = __splift_hi3;
  __splift_j->__splift_spans[4].__splift_first = __splift_lo4; __splift_j->__splift_spans[4].__splift_last = __splift_hi4;
  __splift_j->__splift_spans[5].__splift_first = __splift_lo5; __splift_j->__splift_spans[5].__splift_last = __splift_hi5;
}
static void __attribute__((__optimize__("O2", "fp-contract=off")))
__splift_list_3(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_lo = __splift_j->__splift_lo, __splift_hi = __splift_j->__splift_hi, __splift_n, __splift_a, __splift_work = 0, __splift_entries = 0, __splift_events = 0;
  __splift_i64 *__splift_sources = __splift_j->__splift_sources, *__splift_targets = __splift_j->__splift_targets;
  __splift_i32 *__splift_lengths = __splift_j->__splift_lengths, __splift_flag = 0;
  const __splift_i32 *__splift_rows = __splift_j->__splift_rows;
  __splift_f64 *__splift_values = (__splift_f64 *)__splift_j->__splift_values;
  __splift_ptr __splift_sum;
  __splift_i32 __splift_v0 = 0;
  __splift_i32 __splift_v1 = ((__splift_i32)__splift_s[0].__splift_as_i64);
  __splift_ptr __splift_v2 = ((__splift_ptr)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v4 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_ptr __splift_v5 = ((__splift_ptr)__splift_s[4].__splift_as_i64);
  __splift_ptr __splift_v6 = ((__splift_ptr)__splift_s[5].__splift_as_i64);
  __splift_i64 __splift_lo0 = 0; __splift_i32 __splift_m0 = 0;
  __splift_i64 __splift_lo1 = 0; __splift_i32 __splift_m1 = 0;
  __splift_i64 __splift_lo2 = 0; __splift_i32 __splift_m2 = 0;
  __splift_i64 __splift_lo3 = 0; __splift_f64 __splift_m3 = 0;
  __splift_i64 __splift_lo4 = 0; __splift_f64 __splift_m4 = 0;
  __splift_i64 __splift_lo5 = 0; __splift_f64 __splift_m5 = 0;
  __splift_i64 __splift_step1 = ((__splift_i64)1L);
  __splift_i32 __splift_head1 = ((__splift_i32)((__splift_u64)((__splift_i32)__splift_s[0].__splift_as_i64) + (__splift_u64)__splift_t * (__splift_u64)((__splift_i64)1L)));
  for (__splift_n = __splift_lo; __splift_n < __splift_hi; __splift_n++) {
    __splift_t = __splift_n;
    __splift_v1 = __splift_head1; __splift_head1 += (__splift_i32)__splift_step1;
    __splift_work = __splift_entries;
    __splift_v0 = (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)4L))))));
    for (;;) {
      if (((__splift_i32)(!((__splift_i32)(__splift_v0 < (*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(((__splift_i32)(__splift_v1 + 1)))) * ((__splift_i64)4L))))))))))) {
        break;
      }
      __splift_lo3 = (__splift_i64)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)((*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v4 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)4L)))))))) * ((__splift_i64)8L)))));
      __splift_lo4 = (__splift_i64)((__splift_ptr)(__splift_v5 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)8L)))));
      __splift_m4 = (*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v5 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)8L))))));
      __splift_lo5 = (__splift_i64)((__splift_ptr)(__splift_v6 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)8L)))));
      __splift_lo3 = (__splift_i64)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)((*(__splift_i32 *)(void *)((__splift_ptr)(__splift_v4 + ((__splift_i64)(((__splift_i64)(__splift_v0)) * ((__splift_i64)4L)))))))) * ((__splift_i64)8L)))));
      __splift_values[__splift_entries] = ((__splift_f64)(__extension__ __splift_m4));
      __splift_targets[__splift_entries] = __splift_lo3;
      __splift_sources[__splift_entries++] = __splift_lo5;
      __splift_v0 = ((__splift_i32)(__splift_v0 + 1));
    }
    __splift_v1 = ((__splift_i32)(__splift_v1 + 1));
    __splift_lengths[__splift_n - __splift_lo] = (__splift_i32)(__splift_entries - __splift_work);
  }
  __splift_j->__splift_flag = __splift_flag;
  __splift_j->__splift_work = __splift_work; __splift_j->__splift_entries = __splift_entries; __splift_j->__splift_events = __splift_events;
}
static const __splift_variable __splift_variables_3[] = {{64, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 0}};
static const __splift_access __splift_accesses_3[] = {{358, 4, -1}, {326, 4, -1}, {324, 4, -1}, {2053, 8, 0}, {388, 8, -1}, {1286, 8, -1}, {0, 0, 0}};
static const __splift_code __splift_code_3 = {
  1, "solver.c", "VMXF", 23,
  521 | (__splift_fuses ? __splift_unfused : 0), 1, 10, 6, 6, 1, 0, 0, 2, 8,
  __splift_variables_3, __splift_accesses_3,
  __splift_serial_3, __splift_enter_3, __splift_leave_3, __splift_probe_3, __splift_base_3, __splift_survey_3, 0, __splift_list_3, __splift_filtered_3, 
  {__splift_range_3, 0, 0, },
  {0, 0, 0, },
  {0, 0, 0, },
  0
};
static __splift_site __splift_site_3 = {-0x7fffffffffffffffL - 1, 0, &__splift_code_3};

static void __attribute__((__optimize__("O1", "fp-contract=off")))
__splift_serial_4(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_hi = __splift_j->__splift_hi;
  __splift_f64 __splift_v0 = ((__splift_f64)__splift_s[0].__splift_as_f64);
  __splift_i32 __splift_v1 = ((__splift_i32)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v2 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  if (__splift_j->__splift_flag) {
    __splift_v1 = 0;
  }
  __splift_t = 0;
  for (; __splift_t < __splift_hi; __splift_t++) {
    if (((__splift_i32)(!((__splift_i32)(__splift_v1 < 3000))))) { __splift_j->__splift_result = 1; break; }
    __splift_v0 = ((__splift_f64)(__splift_v0 + ((__splift_f64)((*(__splift_any_f64 *)(void *)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)8L)))))) * (*(__splift_any_f64 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)8L))))))))));
    __splift_v1 = ((__splift_i32)(__splift_v1 + 1));
  }
  __splift_s[0].__splift_as_f64 = (__splift_f64)__splift_v0;
  __splift_s[1].__splift_as_i64 = (__splift_i64)__splift_v1;
}
static void __attribute__((__optimize__("O1", "fp-contract=off")))
__splift_enter_4(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_n; __splift_u64 __splift_a;
  __splift_f64 __splift_v0 = ((__splift_f64)__splift_s[0].__splift_as_f64);
  __splift_i32 __splift_v1 = ((__splift_i32)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v2 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_t = 0;
  __splift_v1 = 0;
  __splift_s[0].__splift_as_f64 = (__splift_f64)__splift_v0;
  __splift_s[1].__splift_as_i64 = (__splift_i64)__splift_v1;
  if (!((__splift_i32)(!((__splift_i32)(!((__splift_i32)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[1].__splift_as_i64))) + __splift_t)))) < 3000))))))) return;
  __splift_n = ((__splift_i64)(((__splift_u64)(((__splift_u64)3000L) - ((__splift_u64)(((__splift_i32)(((__splift_i64)(((__splift_i32)__splift_s[1].__splift_as_i64))))))))))); __splift_a = (__splift_u64)((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[1].__splift_as_i64))) + __splift_t))));
  __splift_t = __splift_n - 1; if (__splift_n < 1 || __splift_n > 1L << 40 || !((__splift_i32)(!((__splift_i32)(!((__splift_i32)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[1].__splift_as_i64))) + __splift_t)))) < 3000))))))) return;
  if ((__splift_u64)((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[1].__splift_as_i64))) + __splift_t)))) - __splift_a != (__splift_u64)__splift_t * (__splift_u64)1L) return;
  __splift_t = __splift_n; if (!((__splift_i32)(!((__splift_i32)(!((__splift_i32)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[1].__splift_as_i64))) + __splift_t)))) < 3000))))))) __splift_j->__splift_result = __splift_n;
}
static void __attribute__((__optimize__("O1", "fp-contract=off")))
__splift_leave_4(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_s[0].__splift_as_f64 = (__splift_f64)((__splift_f64)__splift_s[0].__splift_as_f64);
  __splift_s[1].__splift_as_i64 = (__splift_i64)((__splift_i32)((__splift_u64)((__splift_i32)__splift_s[1].__splift_as_i64) + (__splift_u64)__splift_t * (__splift_u64)((__splift_i64)1L)));
}
static void __attribute__((__optimize__("O1", "fp-contract=off")))
__splift_probe_4(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_j->__splift_sources[0] = (__splift_i64)((__splift_ptr)(((__splift_ptr)__splift_s[2].__splift_as_i64) + ((__splift_i64)(((__splift_i64)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[1].__splift_as_i64))) + __splift_t)))))) * ((__splift_i64)8L)))));
  __splift_j->__splift_sources[1] = (__splift_i64)((__splift_ptr)(((__splift_ptr)__splift_s[3].__splift_as_i64) + ((__splift_i64)(((__splift_i64)(((__splift_i32)(((__splift_i64)(((__splift_i64)(((__splift_i32)__splift_s[1].__splift_as_i64))) + __splift_t)))))) * ((__splift_i64)8L)))));
}
static void __attribute__((__optimize__("O1", "fp-contract=off")))
__splift_range_4(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_lo = __splift_j->__splift_lo, __splift_hi = __splift_j->__splift_hi, __splift_n, __splift_a, __splift_work = 0, __splift_entries = 0, __splift_events = 0;
  __splift_i64 *__splift_sources = __splift_j->__splift_sources, *__splift_targets = __splift_j->__splift_targets;
  __splift_i32 *__splift_lengths = __splift_j->__splift_lengths, __splift_flag = 0;
  const __splift_i32 *__splift_rows = __splift_j->__splift_rows;
  __splift_f64 *__splift_values = (__splift_f64 *)__splift_j->__splift_values;
  __splift_ptr __splift_sum;
  __splift_f64 __splift_v0 = ((__splift_f64)__splift_s[0].__splift_as_f64);
  __splift_i32 __splift_v1 = ((__splift_i32)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v2 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_f64 *__splift_terms0 = (__splift_f64 *)__splift_j->__splift_terms[0];
  __splift_i64 __splift_step1 = ((__splift_i64)1L);
  __splift_i32 __splift_head1 = ((__splift_i32)((__splift_u64)((__splift_i32)__splift_s[1].__splift_as_i64) + (__splift_u64)__splift_t * (__splift_u64)((__splift_i64)1L)));
#pragma GCC ivdep
  for (__splift_n = __splift_lo; __splift_n < __splift_hi; __splift_n++) {
    __splift_t = __splift_n;
    __splift_v1 = __splift_head1; __splift_head1 += (__splift_i32)__splift_step1;
    *__splift_terms0++ = ((__splift_f64)((*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)8L)))))) * (*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)8L))))))));
    __splift_v1 = ((__splift_i32)(__splift_v1 + 1));
  }
  __splift_j->__splift_flag = __splift_flag;
  __splift_j->__splift_terms[0] = __splift_terms0;
}
static void __attribute__((__optimize__("O3", "fp-contract=off"), __target__("avx2")))
__splift_range_avx2_4(__splift_slot *__splift_s, __splift_job *__splift_j) {
  __splift_i64 __splift_t = __splift_j->__splift_lo;
  __splift_i64 __splift_lo = __splift_j->__splift_lo, __splift_hi = __splift_j->__splift_hi, __splift_n, __splift_a, __splift_work = 0, __splift_entries = 0, __splift_events = 0;
  __splift_i64 *__splift_sources = __splift_j->__splift_sources, *__splift_targets = __splift_j->__splift_targets;
  __splift_i32 *__splift_lengths = __splift_j->__splift_lengths, __splift_flag = 0;
  const __splift_i32 *__splift_rows = __splift_j->__splift_rows;
  __splift_f64 *__splift_values = (__splift_f64 *)__splift_j->__splift_values;
  __splift_ptr __splift_sum;
  __splift_f64 __splift_v0 = ((__splift_f64)__splift_s[0].__splift_as_f64);
  __splift_i32 __splift_v1 = ((__splift_i32)__splift_s[1].__splift_as_i64);
  __splift_ptr __splift_v2 = ((__splift_ptr)__splift_s[2].__splift_as_i64);
  __splift_ptr __splift_v3 = ((__splift_ptr)__splift_s[3].__splift_as_i64);
  __splift_f64 *__splift_terms0 = (__splift_f64 *)__splift_j->__splift_terms[0];
  __splift_i64 __splift_step1 = ((__splift_i64)1L);
  __splift_i32 __splift_head1 = ((__splift_i32)((__splift_u64)((__splift_i32)__splift_s[1].__splift_as_i64) + (__splift_u64)__splift_t * (__splift_u64)((__splift_i64)1L)));
#pragma GCC ivdep
  for (__splift_n = __splift_lo; __splift_n < __splift_hi; __splift_n++) {
    __splift_t = __splift_n;
    __splift_v1 = __splift_head1; __splift_head1 += (__splift_i32)__splift_step1;
    *__splift_terms0++ = ((__splift_f64)((*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v2 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)8L)))))) * (*(__splift_f64 *)(void *)((__splift_ptr)(__splift_v3 + ((__splift_i64)(((__splift_i64)(__splift_v1)) * ((__splift_i64)8L))))))));
    __splift_v1 = ((__splift_i32)(__splift_v1 + 1));
  }
  __splift_j->__splift_flag = __splift_flag;
  __splift_j->__splift_terms[0] = __splift_terms0;
}
static const __splift_variable __splift_variables_4[] = {{14, 8}, {0, 8}, {0, 8}, {0, 8}, {0, 0}};
static const __splift_access __splift_accesses_4[] = {{34, 8, -1}, {34, 8, -1}, {0, 0, 0}};
static const __splift_code __splift_code_4 = {
  1, "solver.c", "VDOT", 26,
  0 | (__splift_fuses ? __splift_unfused : 0), 0, 4, 4, 2, 0, 1, 0, 0, 0,
  __splift_variables_4, __splift_accesses_4,
  __splift_serial_4, __splift_enter_4, __splift_leave_4, __splift_probe_4, 0, 0, 0, 0, 0, 
  {__splift_range_4, __splift_range_avx2_4, __splift_range_avx2_4, },
  {0, 0, 0, },
  {0, 0, 0, },
  0
};
static __splift_site __splift_site_4 = {-0x7fffffffffffffffL - 1, 0, &__splift_code_4};
#pragma GCC diagnostic pop

/* splift: end of generated definitions. */
