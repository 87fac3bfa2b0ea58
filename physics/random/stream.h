/* The layout of the random streams, shared by host and device. It is a stored format: a change
 * alters every chain.
 *
 * Step s of a walker takes word s mod 4 of the Philox4x32 block with
 *     key     {walker, MB_STREAM_KEY}
 *     counter {⌊s/4⌋ mod 2³², seed, epoch, MB_STREAM_TAG + ⌊s/2³⁴⌋}.
 * What all walkers share, such as the site, comes from the stream of walker MB_SHARED_WALKER. */
#ifndef MB_RANDOM_STREAM_H
#define MB_RANDOM_STREAM_H

#define MB_STREAM_KEY 0xDECAFBADU
#define MB_STREAM_TAG 0xBADC0DEDU
#define MB_SHARED_WALKER 0xC001CAFEU

#endif
