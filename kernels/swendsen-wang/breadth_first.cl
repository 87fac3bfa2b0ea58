/* Breadth-first search of a tile, by one work-item. The queue needs no memory: a node that waits
 * has the next one as its label. A node that has not been reached is still its own label. */

#define QUEUE_END 0xFFFFFFFFU

INLINE void enqueue(const tile *t, uint *last, uint node)
{
    if (t->labels[node] != node)
        return;
    t->labels[*last] = node;
    t->labels[node] = QUEUE_END;
    *last = node;
}

INLINE void enqueue_neighbours(const tile *t, uint *last, uint node)
{
    const uint offset = node - piece_at(t, 0, 0, 0).node, start = 1U << node % 32;
    const piece at = piece_at(t, offset / NODE_PITCH, offset % NODE_PITCH / 32, 0);
    global const cell_bonds *own = t->bonds + at.cell;
    const uint run = start | after(start, own->left);
    if (at.row > 0) {
        const uint above = (own - ROW_CELLS)->left;
        EACH_BIT (bit, needed_up(*own, above) & run)
            enqueue(t, last, at.node - NODE_PITCH + run_start(above, bit));
    }
    if (at.row + 1 < t->rows) {
        EACH_BIT (bit, needed_up(own[ROW_CELLS], own->left) & run)
            enqueue(t, last, at.node + NODE_PITCH + run_start(own[ROW_CELLS].left, bit));
    }
    if (at.column > 0 && (run & own->left & 1))
        enqueue(t, last, at.node - 32 + run_start(own[-1].left, 31));
    if (at.column + 1 < t->columns && (run >> 31 & own[1].left))
        enqueue(t, last, at.node + 32);
}

/* The head keeps a label other than itself until the end, so that it is not reached again. */
INLINE void search_from(const tile *t, uint head)
{
    uint last = head;
    t->labels[head] = QUEUE_END;
    for (uint node = head, next; node != QUEUE_END; node = next) {
        enqueue_neighbours(t, &last, node);
        next = t->labels[node];
        t->labels[node] = node == head ? QUEUE_END : head;
    }
    t->labels[head] = head;
}

INLINE void connect(const tile *t, local uint *flag)
{
    EACH_PIECE (i, t) {
        const piece at = piece_of(t, i);
        EACH_BIT (bit, run_starts(t->bonds[at.cell].left) & at.sites)
            if (t->labels[at.node + bit] == at.node + bit)
                search_from(t, at.node + bit);
    }
}
