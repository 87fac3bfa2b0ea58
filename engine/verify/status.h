/* The outcome of building, verifying and timing a candidate variant. */
#ifndef MB_VERIFY_STATUS_H
#define MB_VERIFY_STATUS_H

#include "engine/base/error.h"
#include "engine/base/json.h"

typedef enum {
    MB_STATUS_OK,
    MB_STATUS_DECLINED, /* the device cannot run it */
    MB_STATUS_BUILD_FAILED,
    MB_STATUS_WRONG,
    MB_STATUS_CRASHED,
    MB_STATUS_TIMEOUT,
    MB_STATUS_FAILED, /* a driver error, or no credible time */
} mb_status;

/* The journal's word for it. */
static inline const char *mb_status_name(mb_status status)
{
    static const char *const names[] = {"ok",      "declined", "build_failed", "wrong",
                                        "crashed", "timeout",  "failed"};
    return names[status];
}

/* Whether a worker's answer or a candidate record has this status. */
static inline bool mb_has_status(const json_t *answer, mb_status status)
{
    return mb_is(answer, "status", mb_status_name(status));
}

static inline bool mb_succeeded(const json_t *answer)
{
    return mb_has_status(answer, MB_STATUS_OK);
}

/* A worker's answer with any other status. A candidate record keeps all of it but `error`. */
static inline json_t *mb_failure_answer(mb_status status, const mb_error *reason)
{
    return json_pack("{ss ss ss so}", "status", mb_status_name(status), "reason", reason->text,
                     "reason_key", *reason->key ? reason->key : reason->cause, "error",
                     mb_error_json(reason));
}

/* The reason of such an answer. Returns false. */
static inline bool mb_error_of_answer(mb_error *error, const json_t *answer)
{
    return mb_error_from_json(error, json_object_get(answer, "error"));
}

#endif
