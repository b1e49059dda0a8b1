#include "check.h"

static JSValue call_argument(JSContext *ctx, int argc, JSValueConst *argv) { return JS_Call(ctx, argv[0], JS_UNDEFINED, 0, NULL); }

static void enqueue(const char *source)
{
    JSValue function = eval(source);
    CHECK(JS_EnqueueJob(ctx, call_argument, 1, &function) == 0);
    JS_FreeValue(ctx, function);
}

TEST(jobs_run_one_at_a_time_and_only_when_asked)
{
    JSContext *owner;
    run("var log = []; (async () => { await 0; log.push(1); await 0; log.push(4) })(); queueMicrotask(() => log.push(2))");
    enqueue("() => { log.push(3); throw 'from the job' }");
    JS_RunGC(rt);
    CHECK_EVAL("log", "");
    CHECK(JS_GetPendingJobContext(rt) == ctx && JS_ExecutePendingJob(rt, &owner) == 1 && owner == ctx);
    CHECK_EVAL("log", "1");
    CHECK(JS_ExecutePendingJob(rt, &owner) == 1 && JS_ExecutePendingJob(rt, &owner) == -1);
    CHECK_THROWS(JS_EXCEPTION, "from the job");
    CHECK(JS_ExecutePendingJob(rt, &owner) == 1 && JS_ExecutePendingJob(rt, &owner) == 0 && !owner);
    CHECK_EVAL("log", "1,2,3,4");
}

TEST(an_await_never_runs_on_by_itself)
{
    JSContext *owner;
    int jobs = 0;
    run("(async () => { for (let i = 0; i < 50; i++) await i })()");
    while (JS_ExecutePendingJob(rt, &owner))
        jobs++;
    CHECK(jobs == 50);
}

TEST(c_settles_a_promise_later)
{
    JSValue settlers[2], answer = JS_NewInt32(ctx, 41);
    set_global("later", JS_NewPromiseCapability(ctx, settlers));
    JSValue sum = eval("(async () => await later + 1)()");
    run_jobs();
    CHECK(JS_PromiseState(ctx, sum) == JS_PROMISE_PENDING && JS_PromiseState(ctx, answer) == JS_PROMISE_NOT_A_PROMISE);
    JS_FreeValues(ctx, JS_Call(ctx, settlers[0], JS_UNDEFINED, 1, &answer), settlers[0], settlers[1]);
    CHECK_TEXT(settle(sum), "42");
    CHECK_THROWS(settle(JS_NewSettledPromise(ctx, true, answer)), "41");
}

static char events[256];

static void track(JSContext *ctx, JSValueConst promise, JSValueConst reason, bool is_handled, void *opaque)
{
    const char *text = JS_ToCString(ctx, reason);
    strcat(strcat(events, is_handled ? "-" : "+"), text);
    JS_FreeCString(ctx, text);
    JS_RunGC(rt);
}

TEST(the_tracker_hears_of_rejections_in_order)
{
    events[0] = 0;
    JS_SetHostPromiseRejectionTracker(rt, track, NULL);
    CHECK_THROWS(eval("var a = Promise.reject('a'), b = Promise.reject('b'); a.catch(() => {}); throw 'own'"), "own");
    CHECK(!strcmp(events, "+a+b-a"));
    run("(async () => { try { await b } catch {} throw 'c' })(); Promise.all([Promise.reject('d')]).catch(() => {})");
    run_jobs();
    CHECK(!strcmp(events, "+a+b-a-b+d-d+c"));
}

static void hook(JSContext *ctx, JSPromiseHookType type, JSValueConst promise, JSValueConst parent, void *opaque)
{
    strcat(events, JS_IsPromise(parent) ? "child " : (const char *[]){"init ", "before ", "after ", "resolve "}[type]);
}

TEST(the_hook_follows_a_promise_through_its_life)
{
    events[0] = 0;
    JS_SetPromiseHook(rt, hook, NULL);
    run("new Promise((resolve) => resolve({ then: (resolve) => resolve() })).then(() => {})");
    run_jobs();
    CHECK(!strcmp(events, "init child before resolve after resolve "));
}

TEST(jobs_that_never_run_are_freed)
{
    enqueue("() => {}");
    run("Promise.resolve().then(() => {})");
}
