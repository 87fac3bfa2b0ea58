#include "engine/tune/records/journal_consistency.h"

#include "engine/verify/status.h"

/* Objects from a number, or from a job's identity, to the index of the last record with it. */
typedef struct {
    json_t *devices, *jobs, *verdicts, *times, *identities;
    json_t *mentions; /* of a job, by any other record */
} record_index;

static void add_to_table(json_t *table, const json_t *number, size_t index)
{
    g_autofree char *key = mb_json_text(number);
    if (*key)
        json_object_set_new(table, key, json_integer((json_int_t)index));
}

/* The index of the record that a member names, or −1. */
static int64_t named(const json_t *table, const json_t *record, const char *member)
{
    g_autofree char *key = mb_json_text(json_object_get(record, member));
    return json_object_get(table, key) ? mb_int(table, key) : -1;
}

/* A job that was begun again after a break has the same one. */
static json_t *identity_of(const json_t *job)
{
    return json_pack("{s[O?O?O?O?]}", "job", json_object_get(job, "device"),
                     json_object_get(job, "workload"), json_object_get(job, "problem"),
                     json_object_get(job, "method"));
}

static void enter_record(const record_index *all, const json_t *record, size_t index)
{
    const json_t *job = json_object_get(record, "job");
    if (mb_is(record, "type", "job")) {
        json_auto_t *identity = identity_of(record);
        add_to_table(all->jobs, job, index);
        if (!json_object_get(record, "floor_of"))
            add_to_table(all->identities, json_object_get(identity, "job"), index);
        return;
    }
    add_to_table(all->mentions, job, index);
    if (mb_is(record, "type", "device"))
        add_to_table(all->devices, json_object_get(record, "device"), index);
    else if (mb_is(record, "type", "verdict"))
        add_to_table(all->verdicts, job, index);
    else if (mb_is(record, "type", "candidate") && mb_succeeded(record) &&
             mb_real(record, "ns") > 0 && json_is_object(json_object_get(record, "knobs")))
        add_to_table(all->times, json_object_get(record, "id"), index);
}

static const char *fault_of_job(const record_index *all, const json_t *job, size_t index,
                                bool finished)
{
    if (!json_is_object(json_object_get(job, "problem")))
        return "this job has no problem";
    if (named(all->devices, job, "device") < 0)
        return "no line describes this job's device";
    json_auto_t *identity = identity_of(job);
    if (finished && named(all->identities, identity, "job") == (int64_t)index &&
        named(all->verdicts, job, "job") < 0)
        return "the run finished, but no line has this job's verdict";
    return NULL;
}

static bool lacks_time(const record_index *all, const json_t *records, const json_t *verdict,
                       const char *member)
{
    const json_t *time = json_array_get(records, (size_t)named(all->times, verdict, member));
    return !json_is_null(json_object_get(verdict, member)) &&
           !json_equal(json_object_get(time, "job"), json_object_get(verdict, "job"));
}

static const char *fault_of(const record_index *all, const json_t *records, size_t index)
{
    const json_t *record = json_array_get(records, index);
    const json_t *last = json_array_get(records, json_array_size(records) - 1);
    if (mb_is(record, "type", "job"))
        return fault_of_job(all, record, index, mb_flag(last, "complete"));
    if (named(all->mentions, record, "job") == (int64_t)index &&
        named(all->jobs, record, "job") < 0)
        return "no line describes this record's job";
    if (!mb_is(record, "type", "verdict") || named(all->verdicts, record, "job") != (int64_t)index)
        return NULL;
    if (lacks_time(all, records, record, "winner"))
        return "no line has a time for this verdict's winner";
    if (json_object_get(record, "baseline") && lacks_time(all, records, record, "baseline"))
        return "no line has a time for this verdict's baseline";
    return NULL;
}

void mb_journal_check_consistency(const json_t *records, const size_t *lines,
                                  mb_inconsistency_listener *broken, void *context)
{
    json_auto_t *tables = json_pack("[{}{}{}{}{}{}]");
    const record_index all = {json_array_get(tables, 0), json_array_get(tables, 1),
                              json_array_get(tables, 2), json_array_get(tables, 3),
                              json_array_get(tables, 4), json_array_get(tables, 5)};
    for (size_t i = 0; i < json_array_size(records); i++)
        enter_record(&all, json_array_get(records, i), i);
    for (size_t i = 0; i < json_array_size(records); i++) {
        const char *cause = fault_of(&all, records, i);
        if (cause)
            broken(context, lines[i], cause);
    }
}
