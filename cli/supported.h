/* `splift cc` includes this first. Where it fails, the file is compiled as it is.
   __splift_host is the macro by which compilers name the processor that the runtime was built for. */
#if defined __cplusplus || defined __OBJC__ || !defined __GNUC__ || !__STDC_HOSTED__
#error "splift needs hosted C with the extensions of gcc"
#elif !__splift_host || !defined __LP64__ || !defined __linux__ || !__has_include(<gnu/libc-version.h>)
#error "the runtime was built for another machine or C library"
#elif __FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16
#error "with excess precision, the bits depend on the compiler's choice of registers"
#elif defined char || defined short || defined int || defined long || defined signed || defined unsigned ||  \
    defined float || defined double
#error "a macro changes the types in the runtime's header"
#endif
