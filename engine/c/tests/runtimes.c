#include "check.h"
#include <pthread.h>

static JSValue own_name(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    return JS_NewString(ctx, JS_GetContextOpaque(ctx));
}

static JSValue array_of_other(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    return JS_NewArray(JS_GetRuntimeOpaque(rt));
}

TEST(each_context_has_its_own_globals)
{
    JSContext *first = ctx, *second = JS_NewContext(rt);
    JS_SetContextOpaque(second, "second");
    JS_SetRuntimeOpaque(rt, second);
    set_global("name", JS_NewCFunction(second, own_name, "name", 0));
    set_global("foreign", JS_NewArray(second));
    set_function("arrayOfOther", array_of_other, 0);
    CHECK_EVAL("[name(), foreign instanceof Array, arrayOfOther() instanceof Array, [] instanceof Array]", "second,false,false,true");
    ctx = second;
    CHECK_EVAL("Promise.resolve().then(() => {}); typeof foreign", "undefined");
    CHECK(JS_GetPendingJobContext(rt) == second);
    run_jobs();
    ctx = first;
    JS_FreeContext(second);
    JS_RunGC(rt);
    CHECK_EVAL("name()", "second");
}

static int64_t objects_in_use(void)
{
    JSMemoryUsage usage;
    JS_RunGC(rt);
    JS_ComputeMemoryUsage(rt, &usage);
    return usage.obj_count;
}

TEST(a_freed_context_gives_its_memory_back)
{
    int64_t counts[3];
    for (int round = 0; round < COUNT(counts); round++) {
        run("var objects = JSON.parse(`[${'{},'.repeat(2000)}0]`); 0");
        JS_FreeValue(ctx, eval_as("export const objects = [{}]", "module.js", JS_EVAL_TYPE_MODULE));
        JS_FreeContext(ctx);
        counts[round] = objects_in_use();
        ctx = JS_NewContext(rt);
    }
    CHECK(counts[0] < 1000 && counts[2] == counts[1]);
}

TEST(a_raw_context_has_only_what_is_added)
{
    JSValue function = eval("(global) => Object.getOwnPropertyNames(global).includes('Object')");
    JSContext *full = ctx;
    ctx = JS_NewContextRaw(rt);
    CHECK(JS_AddIntrinsicBaseObjects(ctx) == 0 && JS_AddIntrinsicDate(ctx) == 0);
    CHECK_THROWS(eval("1"), "eval is not supported");
    JSValue global = JS_GetGlobalObject(ctx), compile = JS_GetPropertyStr(ctx, global, "Function");
    CHECK_TEXT(JS_Call(full, function, JS_UNDEFINED, 1, &global), "true");
    CHECK_THROWS(JS_Call(ctx, compile, JS_UNDEFINED, 0, NULL), "eval is not supported");
    JS_AddIntrinsicEval(ctx);
    CHECK_EVAL("[typeof Date, typeof Proxy, typeof Map, typeof Uint8Array, typeof Array]", "function,undefined,undefined,undefined,function");
    JS_FreeValues(ctx, function, global, compile);
    JS_FreeContext(full);
}

static int stop_from_second(JSContext *running, void *calls)
{
    CHECK(running == ctx);
    return ++*(int *)calls > 1;
}

TEST(the_interrupt_handler_stops_any_endless_work)
{
    int calls = 0;
    JS_SetInterruptHandler(rt, stop_from_second, &calls);
    CHECK_THROWS(eval("try { for (;;); } catch {}"), "InternalError: interrupted");
    CHECK_THROWS(eval("/(a*)*\\1b/.test('a'.repeat(50))"), "InternalError: interrupted");
    JSValue nothing = eval("() => {}");
    while (!JS_IsException(JS_Call(ctx, nothing, JS_UNDEFINED, 0, NULL)))
        ;
    JS_FreeValue(ctx, nothing);
    CHECK_THROWS(JS_EXCEPTION, "InternalError: interrupted");
    CHECK_EVAL("'goes on'", "goes on");
}

TEST(the_memory_limit_ends_a_script_and_the_runtime_goes_on)
{
    JS_SetMemoryLimit(rt, 4 << 20);
    CHECK_THROWS(eval("(() => { const all = []; for (;;) all.push(new Array(10000).fill(0)) })()"), "out of memory");
    CHECK_EVAL("new Array(100000).fill(1).length", "100000");
    CHECK_THROWS(eval("for (var kept;;) kept = [kept, new Array(1000).fill(0)]"), "out of memory");
}

TEST(garbage_of_c_does_not_reach_the_memory_limit)
{
    static char text[300000];
    JS_SetMemoryLimit(rt, 4 << 20);
    for (int round = 0; round < 40; round++) {
        JSValue string = JS_NewStringLen(ctx, text, sizeof text), buffer = JS_NewArrayBufferCopy(ctx, (uint8_t *)text, sizeof text);
        void *block = js_malloc(ctx, 2 << 20);
        CHECK(JS_IsString(string) && JS_IsObject(buffer) && block);
        JS_FreeValues(ctx, string, buffer);
        js_free(ctx, block);
    }
    CHECK(!js_malloc(ctx, 8 << 20) && !js_calloc_rt(rt, SIZE_MAX / 2, 4));
    CHECK_THROWS(JS_EXCEPTION, "out of memory");
}

static int blocks;

static void *counted_calloc(void *opaque, size_t count, size_t size) { return blocks++, calloc(count, size); }
static void *counted_malloc(void *opaque, size_t size) { return blocks++, malloc(size); }
static void counted_free(void *opaque, void *block) { blocks -= block != NULL, free(block); }
static void *counted_realloc(void *opaque, void *block, size_t size) { return realloc(block, size); }
static void free_last(JSRuntime *rt, void *block) { js_free_rt(rt, block); }

TEST(js_malloc_uses_the_functions_of_the_embedder)
{
    JSRuntime *counted = JS_NewRuntime2(&(JSMallocFunctions){counted_calloc, counted_malloc, counted_free, counted_realloc}, NULL);
    int before = blocks;
    char *block = js_mallocz_rt(counted, 100000);
    CHECK(blocks == before + 1 && block[99999] == 0 && (uintptr_t)block % 8 == 0);
    JS_AddRuntimeFinalizer(counted, free_last, js_realloc_rt(counted, block, 200000));
    JS_FreeRuntime(counted);
    CHECK(blocks == 0);
}

static void *recurse(void *unused)
{
    JS_UpdateStackTop(rt);
    CHECK_EVAL("(function depth(n) { return n && 1 + depth(n - 1) })(100)", "100");
    return NULL;
}

TEST(a_runtime_moves_between_threads)
{
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, recurse, NULL) && !pthread_join(thread, NULL));
    recurse(NULL);
}
