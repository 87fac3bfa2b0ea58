/* Transposes spins and bonds between host and device. A state has the sites of one sample in a
 * word, and a device has the samples of one site. */
#include "kernels/spinglass/model.h"

#include <string.h>

/* One pack of one field, in both forms. */
typedef struct {
    const mb_glass *glass;
    const mb_glass_layout *layout;
    size_t lattices;     /* per sample */
    size_t sample_words; /* in the state */
    size_t bytes;        /* of a pack on the device */
    size_t *offsets;     /* in bytes, of each site's vector within a lattice */
    uint8_t *packed;
    uint32_t *plain;
    size_t samples; /* in this pack */
} packer;

static void packer_clear(packer *self)
{
    g_free(self->offsets);
    g_free(self->packed);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(packer, packer_clear)

static packer packer_of(const mb_glass *glass, const mb_glass_layout *layout, const mb_state *state,
                        const mb_field *field)
{
    packer self = {glass, layout, .sample_words = field->count / state->walkers};
    self.lattices = self.sample_words / glass->words;
    self.bytes = self.lattices * 2 * layout->layer * layout->vector_bytes;
    self.packed = g_malloc0(self.bytes);
    self.offsets = g_new(size_t, glass->lattice.sites);
    for (size_t site = 0; site < glass->lattice.sites; site++) {
        size_t place = site / 2;
        if (layout->dealt)
            place = place % layout->block_sites * layout->blocks + place / layout->block_sites;
        place += mb_site_colour(&glass->lattice, site) * layout->layer;
        self.offsets[site] = place * layout->vector_bytes;
    }
    return self;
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
    if (self->layout->word > 1)
        memcpy(vector + first / 8, &bits, sizeof bits);
    else
        for (size_t i = 0; i < count; i++)
            vector[first + i] = bits >> i & 1;
}

static uint32_t get(const packer *self, const uint8_t *vector, size_t first, size_t count)
{
    uint32_t bits = 0;
    if (self->layout->word > 1)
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
    uint8_t *lattice = self->packed + index / words * (self->bytes / self->lattices);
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

/* The padding samples of the last pack keep whatever the pack before left in their place. */
static void move_field(const mb_glass *glass, const mb_glass_layout *layout, const mb_state *state,
                       const char *name, mb_buffer *buffer, bool to_device)
{
    const mb_field *field = mb_state_field(state, name);
    g_auto(packer) self = packer_of(glass, layout, state, field);
    for (size_t pack = 0; pack < layout->packs; pack++) {
        self.plain = (uint32_t *)field->data + pack * layout->pack * self.sample_words;
        self.samples = MIN(layout->pack, state->walkers - pack * layout->pack);
        if (!to_device)
            mb_buffer_read(buffer, pack * self.bytes, self.packed, self.bytes);
        for (size_t first = 0; first < self.samples; first += 32)
            for (size_t index = 0; index < self.sample_words; index++)
                move_square(&self, first, index, to_device);
        if (to_device)
            mb_buffer_write(buffer, pack * self.bytes, self.packed, self.bytes);
    }
}

void mb_glass_upload(const mb_glass *glass, const mb_glass_layout *layout, const mb_state *state,
                     const char *field, mb_buffer *buffer)
{
    move_field(glass, layout, state, field, buffer, true);
}

void mb_glass_download(const mb_glass *glass, const mb_glass_layout *layout, mb_state *state,
                       const char *field, mb_buffer *buffer)
{
    move_field(glass, layout, state, field, buffer, false);
}
