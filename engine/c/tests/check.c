#include "check.h"

JSRuntime *rt;
JSContext *ctx;

static struct { const char *name; void (*run)(void); } tests[256];
static int test_count;
static const char *running;

void add_test(const char *name, void (*run)(void))
{
    tests[test_count].name = name;
    tests[test_count++].run = run;
}

void fail(const char *file, int line, const char *what, const char *found)
{
    fprintf(stderr, "%s:%d: in %s\n  expected: %s\n  found:    %s\n", file, line, running, what, found);
    _Exit(1);
}

static const char *text_of(JSValue value)
{
    const char *text = JS_ToCString(ctx, value);
    JS_FreeValue(ctx, value);
    return text ? text : "(no text)";
}

void check_text(const char *file, int line, JSValue value, const char *expected)
{
    bool has_thrown = JS_IsException(value);
    const char *text = text_of(has_thrown ? JS_GetException(ctx) : value);
    if (has_thrown || strcmp(text, expected))
        fail(file, line, expected, text);
    JS_FreeCString(ctx, text);
}

void check_throws(const char *file, int line, JSValue value, const char *expected)
{
    if (!JS_IsException(value))
        fail(file, line, expected, "nothing thrown");
    const char *text = text_of(JS_GetException(ctx));
    if (!strstr(text, expected))
        fail(file, line, expected, text);
    JS_FreeCString(ctx, text);
}

JSValue eval_as(const char *source, const char *file, int flags) { return JS_Eval(ctx, source, strlen(source), file, flags); }

JSValue eval(const char *source) { return eval_as(source, "test.js", JS_EVAL_TYPE_GLOBAL); }

void run(const char *source)
{
    JSValue result = eval(source);
    if (JS_IsException(result))
        fail(source, 1, "no exception", text_of(JS_GetException(ctx)));
    JS_FreeValue(ctx, result);
}

void run_jobs(void)
{
    JSContext *owner;
    for (int status; (status = JS_ExecutePendingJob(rt, &owner));)
        CHECK(status == 1);
}

JSValue settle(JSValue promise)
{
    if (JS_IsException(promise))
        return promise;
    run_jobs();
    JSPromiseStateEnum state = JS_PromiseState(ctx, promise);
    CHECK(state == JS_PROMISE_FULFILLED || state == JS_PROMISE_REJECTED);
    JSValue result = JS_PromiseResult(ctx, promise);
    JS_FreeValue(ctx, promise);
    return state == JS_PROMISE_REJECTED ? JS_Throw(ctx, result) : result;
}

void set_global(const char *name, JSValue value)
{
    JSValue global = JS_GetGlobalObject(ctx);
    CHECK(JS_SetPropertyStr(ctx, global, name, value) == 1);
    JS_FreeValue(ctx, global);
}

void set_function(const char *name, JSCFunction *function, int length)
{
    set_global(name, JS_NewCFunction(ctx, function, name, length));
}

void finish(void)
{
    if (ctx)
        JS_FreeContext(ctx);
    if (rt)
        JS_FreeRuntime(rt);
    ctx = NULL;
    rt = NULL;
}

/* With an argument it runs only the tests whose names contain that. */
int main(int argc, char **argv)
{
    int passed = 0;
    for (int index = 0; index < test_count; index++) {
        running = tests[index].name;
        if (argc > 1 && !strstr(running, argv[1]))
            continue;
        rt = JS_NewRuntime();
        JS_SetDumpFlags(rt, JS_ABORT_ON_LEAKS);
        ctx = JS_NewContext(rt);
        tests[index].run();
        CHECK(!ctx || !JS_HasException(ctx));
        finish();
        passed++;
    }
    printf("%d tests passed\n", passed);
    return passed == 0;
}
