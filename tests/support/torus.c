#include "tests/support/torus.h"

#include <stdbool.h>
#include <string.h>

int mb_torus_bond(const mb_torus *torus, unsigned a, unsigned b)
{
    for (unsigned bond = 0; bond < torus->bonds; bond++) {
        const uint8_t *ends = torus->ends[bond];
        if ((ends[0] == a && ends[1] == b) || (ends[0] == b && ends[1] == a))
            return (int)bond;
    }
    return -1;
}

uint32_t mb_torus_image(const mb_torus *torus, unsigned symmetry, uint32_t sites)
{
    uint32_t image = 0;
    for (unsigned site = 0; site < torus->sites; site++)
        image |= (sites >> site & 1) << torus->image[symmetry][site];
    return image;
}

/* Find every way to complete a map of the sites before `site`. */
static void find_symmetries(mb_torus *torus, uint8_t *image, unsigned site)
{
    if (site == torus->sites) {
        g_assert(torus->symmetries < MB_TORUS_SYMMETRIES);
        memcpy(torus->image[torus->symmetries++], image, torus->sites);
        return;
    }
    for (image[site] = 0; image[site] < torus->sites; image[site]++) {
        bool fits = true;
        for (unsigned other = 0; fits && other < site; other++)
            fits = image[other] != image[site] &&
                   (mb_torus_bond(torus, other, site) < 0) ==
                       (mb_torus_bond(torus, image[other], image[site]) < 0);
        if (fits)
            find_symmetries(torus, image, site + 1);
    }
}

mb_torus *mb_torus_new(unsigned dimensions, unsigned L)
{
    mb_torus *torus = g_new0(mb_torus, 1);
    const unsigned sites = torus->sites = dimensions == 1 ? L : L * L;
    g_assert(L >= 3 && sites <= MB_TORUS_SITES);
    torus->bonds = dimensions * sites;
    for (unsigned bond = 0; bond < torus->bonds; bond++) {
        unsigned site = bond % sites;
        torus->ends[bond][0] = site;
        torus->ends[bond][1] = bond < sites ? site / L * L + (site + 1) % L : (site + L) % sites;
    }
    find_symmetries(torus, (uint8_t[MB_TORUS_SITES]){0}, 0);
    for (uint32_t set = 0; set < 1U << sites; set++) {
        for (unsigned bond = 0; bond < torus->bonds; bond++)
            torus->cut[set] |= ((set >> torus->ends[bond][0] ^ set >> torus->ends[bond][1]) & 1)
                               << bond;
        if (!torus->least[set])
            for (unsigned symmetry = 0; symmetry < torus->symmetries; symmetry++)
                torus->least[mb_torus_image(torus, symmetry, set)] = set;
        torus->orbit[torus->least[set]]++;
    }
    return torus;
}
