#include "check.h"

static char loaded[256];

static const char *const files[][2] = {
    {"app/a.js", "import { b } from './b.js'; import '../lib/c.js'; export const a = 'a' + b"},
    {"app/b.js", "import './a.js'; export const b = 'b' + import.meta.file"},
    {"lib/c.js", "globalThis.runs = (globalThis.runs ?? 0) + 1"},
    {"slow.js", "export default await Promise.resolve('slow')"},
    {"broken.js", "import 'missing.js'"},
};

static JSModuleDef *compile(const char *name, const char *source)
{
    JSValue code = eval_as(source, name, JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
    if (JS_IsException(code))
        return NULL;
    JSModuleDef *module = JS_VALUE_GET_PTR(code);
    JS_FreeValue(ctx, code);
    JS_RunGC(rt);
    JSValue meta = JS_GetImportMeta(ctx, module);
    JS_SetPropertyStr(ctx, meta, "file", JS_NewString(ctx, name));
    JS_FreeValue(ctx, meta);
    return module;
}

static JSModuleDef *load(JSContext *ctx, const char *name, void *opaque)
{
    strcat(strcat(loaded, name), " ");
    for (int index = 0; index < COUNT(files); index++)
        if (!strcmp(files[index][0], name))
            return compile(name, files[index][1]);
    JS_ThrowReferenceError(ctx, "no %s", name);
    return NULL;
}

static JSValue run_module(const char *source) { return settle(eval_as(source, "app/main.js", JS_EVAL_TYPE_MODULE)); }

TEST(a_graph_is_loaded_once_and_depth_first)
{
    loaded[0] = 0;
    JS_SetModuleLoaderFunc(rt, NULL, load, NULL);
    CHECK_TEXT(run_module("import { a } from './a.js'; import 'lib/c.js'; globalThis.a = a"), "undefined");
    CHECK_EVAL("[a, runs]", "abapp/b.js,1");
    CHECK(!strcmp(loaded, "app/a.js app/b.js lib/c.js "));
    CHECK_THROWS(run_module("import { absent } from './a.js'"), "SyntaxError");
}

TEST(a_failed_import_can_be_tried_again)
{
    loaded[0] = 0;
    CHECK_THROWS(run_module("import 'broken.js'"), "could not load module 'broken.js'");
    JS_SetModuleLoaderFunc(rt, NULL, load, NULL);
    CHECK_THROWS(run_module("import 'broken.js'"), "no missing.js");
    CHECK(compile("missing.js", ""));
    CHECK_TEXT(run_module("import 'broken.js'"), "undefined");
}

TEST(scripts_import_dynamically)
{
    loaded[0] = 0;
    JS_SetModuleLoaderFunc(rt, NULL, load, NULL);
    CHECK_TEXT(settle(eval("import('./slow.js').then((module) => module.default)")), "slow");
    CHECK_THROWS(settle(eval("import('nowhere')")), "no nowhere");
    CHECK_THROWS(settle(eval("import({ toString() { throw 'odd' } })")), "odd");
    CHECK_THROWS(settle(eval("import('slow.js', { with: { type: 1 } })")), "TypeError");
}

static int initialize(JSContext *ctx, JSModuleDef *module)
{
    JSValue value = JS_GetModulePrivateValue(ctx, module);
    if (JS_IsUndefined(value))
        return JS_ThrowTypeError(ctx, "it has no value"), -1;
    return JS_SetModuleExport(ctx, module, "default", value);
}

static JSModuleDef *load_type(JSContext *ctx, const char *name, void *opaque, JSValueConst attributes)
{
    JSModuleDef *module = JS_NewCModule(ctx, name, initialize);
    CHECK(JS_AddModuleExport(ctx, module, "default") == 0);
    if (JS_IsObject(attributes))
        JS_SetModulePrivateValue(ctx, module, JS_GetPropertyStr(ctx, attributes, "type"));
    JS_RunGC(rt);
    return module;
}

static char *drop_query(JSContext *ctx, const char *base, const char *specifier, void *opaque)
{
    return js_strndup(ctx, specifier, strcspn(specifier, "?"));
}

TEST(a_module_of_c_is_told_apart_by_its_attributes)
{
    JS_SetModuleLoaderFunc2(rt, drop_query, load_type, NULL, NULL);
    CHECK_TEXT(run_module("import a from 'm' with { type: 'one' }; import * as b from 'm?1' with { type: 'two' };"
                          "import * as c from 'm?2' with { type: 'two' }; globalThis.found = [a, b.default, b === c]"),
               "undefined");
    CHECK_EVAL("found", "one,two,true");
    CHECK_THROWS(run_module("import 'm'"), "it has no value");
}

TEST(compiled_code_runs_in_another_context)
{
    const char *sources[] = {"globalThis.twice = (x) => 2 * x", "export const answer = twice(21)"};
    uint8_t *bytes[2];
    size_t lengths[2];
    for (int kind = 0; kind < 2; kind++) {
        JSValue code = eval_as(sources[kind], "saved.js", kind | JS_EVAL_FLAG_COMPILE_ONLY);
        bytes[kind] = JS_WriteObject(ctx, &lengths[kind], code, JS_WRITE_OBJ_BYTECODE | (kind ? JS_WRITE_OBJ_STRIP_SOURCE : 0));
        JS_FreeValue(ctx, code);
    }
    JS_FreeContext(ctx);
    ctx = JS_NewContext(rt);
    CHECK_THROWS(JS_ReadObject(ctx, bytes[0], lengths[0], 0), "SyntaxError");
    CHECK_THROWS(JS_ReadObject(ctx, bytes[0], lengths[0] - 1, JS_READ_OBJ_BYTECODE), "SyntaxError");
    CHECK_TEXT(JS_EvalFunction(ctx, JS_ReadObject(ctx, bytes[0], lengths[0], JS_READ_OBJ_BYTECODE)), "(x) => 2 * x");
    JSValue module = JS_ReadObject(ctx, bytes[1], lengths[1], JS_READ_OBJ_BYTECODE);
    CHECK(JS_IsModule(module) && JS_ResolveModule(ctx, module) == 0);
    CHECK_TEXT(settle(JS_EvalFunction(ctx, JS_DupValue(ctx, module))), "undefined");
    JSValue exports = JS_GetModuleNamespace(ctx, JS_VALUE_GET_PTR(module));
    CHECK_TEXT(JS_GetPropertyStr(ctx, exports, "answer"), "42");
    JS_FreeValues(ctx, module, exports);
    js_free(ctx, bytes[0]);
    js_free(ctx, bytes[1]);
}

#ifdef QUICKJS_CAIRN
static JSModuleDef *load_link(JSContext *ctx, const char *name, void *opaque)
{
    char source[64];
    int left = atoi(name);
    snprintf(source, sizeof source, left ? "export { end } from '%d'" : "export const end = 'end'", left - 1);
    JSValue code = eval_as(source, name, JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
    JS_FreeValue(ctx, code);
    return JS_VALUE_GET_PTR(code);
}

TEST(a_long_chain_of_imports_needs_no_stack)
{
    JS_SetMaxStackSize(rt, 64 << 10);
    JS_SetModuleLoaderFunc(rt, NULL, load_link, NULL);
    CHECK_TEXT(settle(eval("import('300').then((module) => module.end)")), "end");
}
#endif
