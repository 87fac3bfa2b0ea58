/* Union-find on trees of labels, in global and in local memory. A node's label is itself, if it is
 * a root, or an earlier node of its cluster. Labels only fall, so the last root left is the
 * cluster's first site.
 *
 * `alone` is a constant that says that no other work-item touches these trees. Otherwise every
 * access is atomic, loads included, since OpenCL 1.2 promises nothing of a mixture. */

#include "kernels/common/vector.cl"

#define DEFINE_FOREST(space)                                                           \
  INLINE uint space##_read(space uint *labels, uint node, bool alone)                  \
  {                                                                                    \
    return alone ? labels[node] : atomic_or(labels + node, 0);                         \
  }                                                                                    \
                                                                                       \
  INLINE void space##_lower(space uint *labels, uint node, uint label, bool alone)     \
  {                                                                                    \
    if (alone)                                                                         \
      labels[node] = label;                                                            \
    else                                                                               \
      atomic_min(labels + node, label);                                                \
  }                                                                                    \
                                                                                       \
  /* It halves the path. */                                                            \
  INLINE uint space##_root(space uint *labels, uint node, bool alone)                  \
  {                                                                                    \
    for (;;) {                                                                         \
      uint parent = space##_read(labels, node, alone);                                 \
      uint next = parent == node ? node : space##_read(labels, parent, alone);         \
      if (next == parent)                                                              \
        return parent;                                                                 \
      space##_lower(labels, node, next, alone);                                        \
      node = next;                                                                     \
    }                                                                                  \
  }                                                                                    \
                                                                                       \
  /* Alone, it walks both paths at once and splices them, which is Rem's method. */    \
  INLINE void space##_unite(space uint *labels, uint a, uint b, bool alone)            \
  {                                                                                    \
    while (alone) {                                                                    \
      uint of_a = labels[a], of_b = labels[b];                                         \
      uint late = of_a > of_b ? a : b;                                                 \
      b ^= a ^ late;                                                                   \
      a = max(of_a, of_b);                                                             \
      labels[late] = min(of_a, of_b);                                                  \
      if (min(a ^ late, of_a ^ of_b) == 0)                                             \
        return;                                                                        \
    }                                                                                  \
    do {                                                                               \
      uint one = space##_root(labels, a, false), two = space##_root(labels, b, false); \
      a = max(one, two);                                                               \
      b = min(one, two);                                                               \
    } while (a != b && atomic_cmpxchg(labels + a, a, b) != a);                         \
  }                                                                                    \
                                                                                       \
  /* Give both nodes the lower of their labels. Returns whether they differed. */      \
  INLINE bool space##_level(space uint *labels, uint a, uint b, bool alone)            \
  {                                                                                    \
    uint of_a = space##_read(labels, a, alone), of_b = space##_read(labels, b, alone); \
    if (alone || of_a != of_b)                                                         \
      space##_lower(labels, of_a > of_b ? a : b, min(of_a, of_b), alone);              \
    return of_a != of_b;                                                               \
  }

DEFINE_FOREST(global)
DEFINE_FOREST(local)
