/* Helpers that use x86 instructions. No other file has assembly or intrinsics. Each function has a
 * portable form that gives the same result.
 *
 * PoCL compiles for the host, so it takes builtins, and assembly even for instructions newer than
 * its target. Intel's runtime compiles for SPIR first: it takes neither, but passes calls to LLVM's
 * own intrinsics through. The host defines X86_VBMI and X86_INTRINSICS only where they are safe. */

#include "kernels/common/vector.cl"

#if LANES == 16 && defined(__AVX512BW__)
#  define X86_NATIVE 512
#elif LANES == 8 && defined(__AVX2__)
#  define X86_NATIVE 256
#else
#  define X86_NATIVE 0
#endif

/* PoCL 4 to 6 abort on assembly in a kernel's own body, so there it may stand only in what is
 * OUT_OF_LINE. Version 4 is the first with sub-groups, and version 7 the first with clang 19. */
#if X86_NATIVE && !(defined(cl_khr_subgroups) && __clang_major__ < 19)
#  define X86_ASSEMBLY_ANYWHERE
#endif

/* Hides a value's origin from the optimiser, which would otherwise trade one instruction for
 * several, or put off work that should start early. */
INLINE uintv opaque(uintv value)
{
#if X86_NATIVE
    __asm__("" : "+v"(value));
#endif
    return value;
}

/* A 1 that is added from a register: incrementing memory takes more micro-operations. */
INLINE uint opaque_one(void)
{
    uint one = 1;
#if X86_NATIVE
    __asm__("" : "+r"(one));
#endif
    return one;
}

/* Shifts by a count below 32, without the masking that OpenCL's operators add. */
#if X86_NATIVE == 512
#  define SHIFT(builtin, words, count) as_uintv(builtin(as_intv(words), as_intv(opaque(count))))
#  define shift_right(words, count) SHIFT(__builtin_ia32_psrlv16si, words, count)
#  define shift_left(words, count) SHIFT(__builtin_ia32_psllv16si, words, count)
#else
#  define shift_right(words, count) ((words) >> (count))
#  define shift_left(words, count) ((words) << (count))
#endif

/* popcount. Processors with VBMI have an instruction for it, which PoCL's target may lack. */
INLINE uintv bits_set(uintv words)
{
#if X86_NATIVE == 512 && defined(X86_VBMI)
    __asm__("vpopcntd %1, %0" : "=v"(words) : "v"(words));
    return words;
#else
    return popcount(words);
#endif
}

#if X86_NATIVE
INLINE intv gather(ulong table, intv index)
{
#  if X86_NATIVE == 512
    return __builtin_ia32_gathersiv16si((intv)0, (const void *)table, index, 0xFFFF, 4);
#  else
    return __builtin_ia32_gatherd_d256((intv)0, (const int *)table, index, (intv)-1, 4);
#  endif
}
#endif

#if LANES > 1

/* The 64-bit products of the lanes' low halves with `factor`. */
INLINE widev widening_product(widev words, uint factor)
{
#  ifdef X86_ASSEMBLY_ANYWHERE
    __asm__("vpmuludq %2, %1, %0" : "=v"(words) : "v"(words), "v"((widev)factor));
    return words;
#  else
    return (words & 0xFFFFFFFFUL) * (ulong)factor;
#  endif
}

/* The low halves of two vectors' lanes, in turn. */
INLINE uintv interleave(widev even, widev odd)
{
    uintv words = as_uintv(even);
#  if defined(X86_ASSEMBLY_ANYWHERE) && X86_NATIVE == 512
    __asm__("vpshufd $0xA0, %1, %0%{%2%}" : "+v"(words) : "v"(odd), "Yk"((ushort)0xAAAA));
#  else
    words.odd = as_uintv(odd).even;
#  endif
    return words;
}

#endif

#ifdef BYTE_LANES

/* The bytes of a uintv. This and __builtin_astype need a compiler built on Clang. */
typedef char charv __attribute__((ext_vector_type(BYTE_LANES)));
#  define as_charv(x) __builtin_astype(x, charv)
#  define as_words(x) __builtin_astype(x, uintv)

typedef union {
    charv all;
    char lane[BYTE_LANES];
} byte_lanes;

#  if X86_NATIVE == 512
#    define X86_BYTES
#    define vpshufb __builtin_ia32_pshufb512
#    define vpmovmskb __builtin_ia32_cvtb2mask512
#    define vpternlogd(a, b, c, table) __builtin_ia32_pternlogd512_mask(a, b, c, table, 0xFFFF)
/* Two permutes of one table take fewer micro-operations on Intel's cores than one of two tables. */
INLINE charv permute_pair(charv low, charv index, charv high)
{
    charv found;
    __asm__("vpermb %2, %1, %0" : "=v"(found) : "v"(index), "v"(low));
    __asm__("vpermb %2, %1, %0%{%3%}"
            : "+v"(found)
            : "v"(index), "v"(high), "Yk"(vpmovmskb(index + index)));
    return found;
}
#  elif X86_NATIVE == 256
#    define X86_BYTES
#    define vpshufb __builtin_ia32_pshufb256
#    define vpmovmskb (uint) __builtin_ia32_pmovmskb256
#  elif defined(X86_INTRINSICS) && LANES == 16
#    define X86_BYTES
charv vpshufb(charv, charv) __asm("llvm.x86.avx512.pshuf.b.512");
ulong vpmovmskb(charv) __asm("llvm.x86.avx512.cvtb2mask.512");
intv vpternlogd(intv, intv, intv, int) __asm("llvm.x86.avx512.pternlog.d.512");
charv permute_pair(charv, charv, charv) __asm("llvm.x86.avx512.vpermi2var.qi.512");
#  elif defined(X86_INTRINSICS)
#    define X86_BYTES
charv vpshufb(charv, charv) __asm("llvm.x86.avx2.pshuf.b");
uint vpmovmskb(charv) __asm("llvm.x86.avx2.pmovmskb");
#  endif

/* The bits of `chosen` where `mask` is set, and else those of `other`. */
INLINE uintv merge(uint mask, uintv chosen, uintv other)
{
#  if defined(X86_BYTES) && LANES == 16
    return as_uintv(vpternlogd(as_intv(other), as_intv(chosen), (intv)mask, 0xD8));
#  else
    return (chosen & mask) | (other & ~mask);
#  endif
}

/* True in each byte that is odd. Oclgrind gets the first form wrong. */
INLINE charv odd_bytes(charv bytes)
{
#  if X86_NATIVE == 512
    return (bytes & as_charv(opaque(0x01010101))) != (char)0;
#  else
    return as_charv(as_words(bytes) << 7) < (char)0;
#  endif
}

/* A bit for each byte that is negative. */
INLINE ulong signs(charv bytes)
{
#  ifdef X86_BYTES
    return vpmovmskb(bytes);
#  else
    byte_lanes each = {bytes};
    ulong bits = 0;
    for (int l = 0; l < BYTE_LANES; l++)
        bits |= (ulong)(each.lane[l] < 0) << l;
    return bits;
#  endif
}

#  if defined(X86_BYTES) && !(defined(X86_VBMI) && LANES == 16)
#    define SHUFFLED_PERMUTE 1
#  else
#    define SHUFFLED_PERMUTE 0
#  endif

/* For each byte, the entry of a table of 128 that its low seven bits name. */
INLINE charv permute(const charv *table, charv index)
{
#  if defined(X86_BYTES) && !SHUFFLED_PERMUTE
    return permute_pair(table[0], index, table[1]);
#  elif SHUFFLED_PERMUTE
    charv found[8];
    UNROLLED_FOR (int i = 0; i < 8; i++) {
        uint4 row = ((const uint4 *)table)[i];
#    if LANES == 16
        found[i] = vpshufb(as_charv((uintv)(row, row, row, row)), index & (char)15);
#    else
        found[i] = vpshufb(as_charv((uintv)(row, row)), index & (char)15);
#    endif
    }
    UNROLLED_FOR (int bit = 0; bit < 3; bit++)
        UNROLLED_FOR (int i = 0; i < 4; i++)
            if (i < 4 >> bit)
                found[i] = as_charv(as_words(index) << (3 - bit)) < (char)0 ? found[2 * i + 1]
                                                                            : found[2 * i];
    return found[0];
#  else
    byte_lanes each = {index};
    for (int l = 0; l < BYTE_LANES; l++)
        each.lane[l] = ((const char *)table)[each.lane[l] & 127];
    return each.all;
#  endif
}

#endif
