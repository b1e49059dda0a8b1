#include <quickjs.h>

static JSValue greet(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    const char *name = JS_ToCString(ctx, argv[0]);
    if (!name)
        return JS_EXCEPTION;
    printf("Hello, %s!\n", name);
    JS_FreeCString(ctx, name);
    return JS_UNDEFINED;
}

int main(void)
{
    JSRuntime *rt = JS_NewRuntime();
    JSContext *ctx = JS_NewContext(rt);
    JSValue global = JS_GetGlobalObject(ctx);
    JS_SetPropertyStr(ctx, global, "greet", JS_NewCFunction(ctx, greet, "greet", 1));

    const char *source = "greet(['C', 'JavaScript'].join(' and '))";
    JSValue result = JS_Eval(ctx, source, strlen(source), "hello.js", JS_EVAL_TYPE_GLOBAL);
    bool has_failed = JS_IsException(result);
    if (has_failed) {
        result = JS_GetException(ctx);
        const char *message = JS_ToCString(ctx, result);
        fprintf(stderr, "%s\n", message ? message : "an exception");
        JS_FreeCString(ctx, message);
    }

    JS_FreeValues(ctx, result, global);
    JS_FreeContext(ctx);
    JS_FreeRuntime(rt);
    return has_failed;
}
