/* Transposes spins and bonds between host and device. A state has the sites of one sample in a
 * word, and a device has the samples of one site. */
#include "kernels/spinglass/model.h"

#include <string.h>

/* One pack of one field, in both forms. */
typedef struct {
    const mb_glass *glass;
    const mb_glass_variant *own;
    const size_t *offsets; /* in bytes, of each site's vector within a lattice */
    size_t sample_words;   /* in the state */
    size_t samples;        /* in this pack */
    uint8_t *packed;
    uint32_t *plain;
} packer;

/* Release with g_free. */
static size_t *offsets_of(const mb_lattice *lattice, const mb_glass_variant *own)
{
    size_t *offsets = g_new(size_t, lattice->sites);
    for (size_t site = 0; site < lattice->sites; site++) {
        size_t place = site / 2;
        if (own->order.dealt)
            place = place % own->block_sites * own->blocks + place / own->block_sites;
        place += mb_site_colour(lattice, site) * own->layer;
        offsets[site] = place * own->vector_bytes;
    }
    return offsets;
}

/* Bit j of word i trades places with bit i of word j. */
static void transpose(uint32_t words[32])
{
    uint32_t mask = 0xFFFF;
    for (unsigned width = 16; width > 0; width /= 2, mask ^= mask << width) {
        for (unsigned start = 0; start < 32; start += 2 * width) {
            for (unsigned i = start; i < start + width; i++) {
                uint32_t change = (words[i] >> width ^ words[i + width]) & mask;
                words[i] ^= change << width;
                words[i + width] ^= change;
            }
        }
    }
}

/* `count` samples of one site, from the pack's sample `first`. Words are little-endian, so
 * sample s is bit s of the vector whatever their width. */
static void put(const packer *self, uint8_t *vector, size_t first, size_t count, uint32_t bits)
{
    if (self->own->word > 1)
        memcpy(vector + first / 8, &bits, sizeof bits);
    else
        for (size_t i = 0; i < count; i++)
            vector[first + i] = bits >> i & 1;
}

static uint32_t get(const packer *self, const uint8_t *vector, size_t first, size_t count)
{
    uint32_t bits = 0;
    if (self->own->word > 1)
        memcpy(&bits, vector + first / 8, sizeof bits);
    else
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)vector[first + i] << i;
    return bits;
}

/* Up to 32 samples from `first`, and the sites of each one's word `index`. */
static void move_square(const packer *self, size_t first, size_t index, bool to_device)
{
    const size_t words = self->glass->words;
    const size_t samples = MIN(32, self->samples - first);
    const size_t sites = MIN(32, self->glass->lattice.sites - index % words * 32);
    const size_t *offsets = self->offsets + index % words * 32;
    uint8_t *lattice = self->packed + index / words * self->own->lattice_bytes;
    uint32_t *plain = self->plain + first * self->sample_words + index;
    uint32_t square[32] = {0};
    if (to_device) {
        for (size_t i = 0; i < samples; i++)
            square[i] = plain[i * self->sample_words];
        transpose(square);
        for (size_t i = 0; i < sites; i++)
            put(self, lattice + offsets[i], first, samples, square[i]);
    } else {
        for (size_t i = 0; i < sites; i++)
            square[i] = get(self, lattice + offsets[i], first, samples);
        transpose(square);
        for (size_t i = 0; i < samples; i++)
            plain[i * self->sample_words] = square[i];
    }
}

void mb_glass_pack(const mb_host *host, const mb_transfer *transfer)
{
    const mb_glass *glass = host->problem->values;
    const mb_glass_variant *own = host->values;
    const size_t pack_bytes = transfer->bytes / transfer->count;
    g_autofree size_t *offsets = offsets_of(&glass->lattice, own);
    packer self = {glass, own, offsets,
                   .sample_words = pack_bytes / own->lattice_bytes * glass->words};
    for (size_t i = 0; i < transfer->count; i++) {
        const size_t start = (transfer->first + i) * own->pack;
        self.samples = MIN(own->pack, host->problem->walkers - start);
        self.packed = (uint8_t *)transfer->packed + i * pack_bytes;
        self.plain = (uint32_t *)transfer->field + start * self.sample_words;
        for (size_t first = 0; first < self.samples; first += 32)
            for (size_t index = 0; index < self.sample_words; index++)
                move_square(&self, first, index, transfer->to_device);
    }
}
