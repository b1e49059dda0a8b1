// The header serves C++ too, its macros included.
#include <quickjs.h>

static JSValue answer(JSContext *ctx, JSValueConst, int, JSValueConst *) { return JS_NewInt64(ctx, 42); }
static JSValue nothing(JSContext *, JSValueConst) { return JS_NULL; }

static const JSCFunctionListEntry members[] = {
    JS_CFUNC_DEF("answer", 0, answer),
    JS_CGETSET_DEF("nothing", nothing, nullptr),
    JS_PROP_STRING_DEF("text", "42", 0),
    JS_ALIAS_DEF("again", "answer"),
};

int main()
{
    JSRuntime *rt = JS_NewRuntime();
    JSContext *ctx = JS_NewContext(rt);
    JSValue global = JS_GetGlobalObject(ctx);
    JS_SetPropertyFunctionList(ctx, global, members, 4);
    const char source[] = "again() == text && nothing === null";
    JSValue result = JS_Eval(ctx, source, sizeof source - 1, "header.js", JS_EVAL_TYPE_GLOBAL);
    bool is_right = JS_IsStrictEqual(ctx, result, JS_TRUE);
    JS_FreeValues(ctx, global, result, JS_NAN);
    JS_FreeContext(ctx);
    JS_FreeRuntime(rt);
    return !is_right;
}
