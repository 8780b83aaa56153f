// The attributes that only some compilers have.

#pragma once

// GCC stops inlining once a file has grown by some share, and a source soon has. So the small
// functions that a formula or a write is made of must ask for it.
#if defined(__GNUC__) || defined(__clang__)
#define ATTRIUM_ABI_TAG __attribute__((__abi_tag__))
#define ATTRIUM_ALWAYS_INLINE __attribute__((__always_inline__))
#define ATTRIUM_COLD __attribute__((__cold__, __noinline__))
#define ATTRIUM_CONST __attribute__((__const__))
#define ATTRIUM_NEVER_INLINE __attribute__((__noinline__))
#else
#define ATTRIUM_ABI_TAG
#define ATTRIUM_ALWAYS_INLINE
#define ATTRIUM_COLD
#define ATTRIUM_CONST
#define ATTRIUM_NEVER_INLINE
#endif

// At `-O2`, GCC keeps a loop over a few constant rows, where Clang makes each row an instruction.
#if defined(__GNUC__) && !defined(__clang__)
#define ATTRIUM_UNROLL _Pragma("GCC unroll 8")
#else
#define ATTRIUM_UNROLL
#endif

// Two plug-ins can have one header and different sources. So each inline function that leads to the
// source is local to its library, or the loader could replace it with the other plug-in's.
#if defined(__GNUC__) && !defined(_WIN32) && !defined(__CYGWIN__)
#define ATTRIUM_LOCAL __attribute__((__visibility__("hidden")))
#else
#define ATTRIUM_LOCAL
#endif

#define ATTRIUM_INLINE ATTRIUM_LOCAL ATTRIUM_ALWAYS_INLINE
