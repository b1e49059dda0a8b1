/* What the C interface costs. It is compiled against cairn and against quickjs-ng: see `run`.
   With no argument it lists the cases. With a case and a count, it does that so often and prints the nanoseconds of each. */
#include <quickjs.h>
#include <stdlib.h>
#include <time.h>

static JSRuntime *rt;
static JSContext *ctx;
static JSClassID counter_class, exotic_class;

static JSValue eval(const char *source)
{
    JSValue value = JS_Eval(ctx, source, strlen(source), "calls.js", JS_EVAL_TYPE_GLOBAL);
    if (JS_IsException(value)) {
        fprintf(stderr, "%s\n", JS_ToCString(ctx, JS_GetException(ctx)));
        exit(1);
    }
    return value;
}

static JSValue nothing(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv) { return JS_UNDEFINED; }

static JSValue add(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    int32_t a, b;
    if (JS_ToInt32(ctx, &a, argv[0]) || JS_ToInt32(ctx, &b, argv[1]))
        return JS_EXCEPTION;
    return JS_NewInt32(ctx, a + b);
}

static JSValue echo(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    size_t length;
    const char *text = JS_ToCStringLen(ctx, &length, argv[0]);
    JSValue copy = JS_NewStringLen(ctx, text, length);
    JS_FreeCString(ctx, text);
    return copy;
}

static JSValue get_count(JSContext *ctx, JSValueConst receiver)
{
    int *count = JS_GetOpaque2(ctx, receiver, counter_class);
    return count ? JS_NewInt32(ctx, ++*count) : JS_EXCEPTION;
}

static JSValue increment(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv) { return get_count(ctx, receiver); }

static void finalize(JSRuntime *rt, JSValueConst counter) { free(JS_GetOpaque(counter, counter_class)); }

static JSValue new_counter(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    JSValue counter = JS_NewObjectClass(ctx, counter_class);
    JS_SetOpaque(counter, calloc(1, sizeof(int)));
    return counter;
}

static JSValue get_any(JSContext *ctx, JSValueConst object, JSAtom name, JSValueConst receiver) { return JS_NewInt32(ctx, 1); }

static void define_globals(void)
{
    static JSClassExoticMethods exotic = {.get_property = get_any};
    static const JSCFunctionListEntry members[] = {JS_CFUNC_DEF("increment", 0, increment), JS_CGETSET_DEF("count", get_count, NULL)};
    static const JSCFunctionListEntry functions[] = {
        JS_CFUNC_DEF("nothing", 0, nothing), JS_CFUNC_DEF("add", 2, add), JS_CFUNC_DEF("echo", 1, echo),
        JS_CFUNC_DEF("newCounter", 0, new_counter),
    };
    JS_NewClass(rt, JS_NewClassID(rt, &counter_class), &(JSClassDef){"Counter", finalize});
    JS_NewClass(rt, JS_NewClassID(rt, &exotic_class), &(JSClassDef){"Exotic", .exotic = &exotic});
    JSValue prototype = JS_NewObject(ctx), global = JS_GetGlobalObject(ctx);
    JS_SetPropertyFunctionList(ctx, prototype, members, 2);
    JS_SetClassProto(ctx, counter_class, prototype);
    JS_SetPropertyFunctionList(ctx, global, functions, 4);
    JS_SetPropertyStr(ctx, global, "exotic", JS_NewObjectClass(ctx, exotic_class));
    JS_FreeValue(ctx, global);
}

/* A script's loop, whose own cost is included. */
static void loop_in_script(const char *statement, int count)
{
    char source[512];
    snprintf(source, sizeof source,
             "((nothing, add, echo, newCounter, counter, exotic) => { for (let i = 0; i < %d; i++) %s })"
             "(nothing, add, echo, newCounter, newCounter(), exotic)",
             count, statement);
    eval(source);
}

static void call_with_numbers(const char *source, int count, int argc)
{
    JSValue function = eval(source);
    for (int index = 0; index < count; index++) {
        JSValue arguments[] = {JS_NewInt32(ctx, index), JS_NewInt32(ctx, 1)};
        JS_FreeValue(ctx, JS_Call(ctx, function, JS_UNDEFINED, argc, arguments));
    }
    JS_FreeValue(ctx, function);
}

static void call_with_none(const char *source, int count) { call_with_numbers(source, count, 0); }
static void call_with_two(const char *source, int count) { call_with_numbers(source, count, 2); }

static void invoke(const char *source, int count)
{
    JSValue object = eval(source);
    JSAtom name = JS_NewAtom(ctx, "method");
    for (int index = 0; index < count; index++)
        JS_FreeValue(ctx, JS_Invoke(ctx, object, name, 1, &object));
    JS_FreeAtom(ctx, name);
    JS_FreeValue(ctx, object);
}

static void read_by_name(const char *source, int count)
{
    JSValue object = eval(source);
    for (int index = 0; index < count; index++)
        JS_FreeValue(ctx, JS_GetPropertyStr(ctx, object, "height"));
    JS_FreeValue(ctx, object);
}

static void build_object(const char *unused, int count)
{
    for (int index = 0; index < count; index++) {
        JSValue object = JS_NewObject(ctx);
        JS_SetPropertyStr(ctx, object, "width", JS_NewInt32(ctx, index));
        JS_SetPropertyStr(ctx, object, "height", JS_NewInt32(ctx, index));
        JS_FreeValue(ctx, object);
    }
}

static void start_runtime(const char *source, int count)
{
    for (int index = 0; index < count; index++) {
        JSRuntime *runtime = JS_NewRuntime();
        JSContext *context = JS_NewContext(runtime);
        JS_Eval(context, source, strlen(source), "start.js", JS_EVAL_TYPE_GLOBAL);
        JS_FreeContext(context);
        JS_FreeRuntime(runtime);
    }
}

/* `weight` is about how many times as long as a call it takes. */
static const struct { const char *name; void (*run)(const char *, int); const char *source; int weight; } cases[] = {
    {"script-calls-nothing", loop_in_script, "nothing()", 1},
    {"script-calls-add", loop_in_script, "add(i, 1)", 1},
    {"script-calls-method", loop_in_script, "counter.increment()", 1},
    {"script-calls-getter", loop_in_script, "counter.count", 1},
    {"script-passes-string", loop_in_script, "echo('a short string')", 2},
    {"script-makes-instance", loop_in_script, "newCounter()", 4},
    {"script-reads-exotic", loop_in_script, "exotic.name", 4},
    {"c-calls-nothing", call_with_none, "() => {}", 1},
    {"c-calls-add", call_with_two, "(a, b) => a + b", 1},
    {"c-calls-method", invoke, "({ method(other) { return other } })", 1},
    {"c-reads-property", read_by_name, "({ width: 1, height: [] })", 1},
    {"c-builds-object", build_object, "", 4},
    {"c-starts-runtime", start_runtime, "1 + 1", 5000},
};

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

int main(int argc, char **argv)
{
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        if (argc < 3) {
            printf("%s %d\n", cases[index].name, cases[index].weight);
        } else if (!strcmp(argv[1], cases[index].name)) {
            ctx = JS_NewContext(rt = JS_NewRuntime());
            define_globals();
            double start = now();
            cases[index].run(cases[index].source, atoi(argv[2]));
            printf("%.1f\n", (now() - start) / atoi(argv[2]));
        }
    }
}
