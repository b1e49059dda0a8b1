#include "check.h"

static JSValue third_and_count(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    JS_RunGC(rt);
    JSValue pair[] = {JS_DupValue(ctx, argv[2]), JS_NewInt32(ctx, argc)};
    return JS_NewArrayFrom(ctx, 2, pair);
}

static JSValue call_first(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    return JS_Call(ctx, argv[0], receiver, argc - 1, argv + 1);
}

TEST(arguments_are_padded_and_stay_alive)
{
    set_function("third", third_and_count, 3);
    set_function("call", call_first, 1);
    CHECK_EVAL("third().map(String)", "undefined,0");
    CHECK_EVAL("third(1, 2, { toString: () => 'kept' })", "kept,3");
    CHECK_EVAL("call(third, ...Array(1000).keys())", "2,1000");
    CHECK_EVAL("[5].map(third)", "5,3");
}

TEST(c_calls_every_kind_of_function_again_and_again)
{
    const char *cases[][2] = {
        {"(a, b, c) => a + b + typeof c", "x1undefined"}, {"(...all) => all", "x,1"},
        {"(function () { return [typeof this, arguments.length] })", "object,2"},
        {"((a, b) => a + b).bind(null, 'bound ')", "bound x"}, {"String", "x"}, {"(function* () {})", "[object Generator]"},
        {"async (a) => a", "[object Promise]"}, {"(a) => { try { throw a } catch (e) { return e } }", "x"},
        {"(a) => new Array(3000).fill(a).pop()", "x"}, {"new Proxy((a) => a, {})", "x"},
    };
    JSValue arguments[] = {JS_NewString(ctx, "x"), JS_NewInt32(ctx, 1)}, thrower = eval("(a) => { throw a }");
    JSValue object = eval("new (class { name = 'it'; get late() { return this.own } own(a) { return this.name + a } })");
    JSAtom own = JS_NewAtom(ctx, "own"), late = JS_NewAtom(ctx, "late");
    for (int index = 0; index < COUNT(cases); index++) {
        JSValue function = eval(cases[index][0]);
        for (int round = 0; round < 60; round++) {
            CHECK_TEXT(JS_Call(ctx, function, JS_UNDEFINED, 2, arguments), cases[index][1]);
            CHECK_THROWS(JS_Call(ctx, thrower, JS_UNDEFINED, 1, arguments), "x");
            CHECK_TEXT(JS_Invoke(ctx, object, round % 2 ? own : late, 1, arguments), "itx");
        }
        JS_FreeValue(ctx, function);
    }
    JSValue strict = eval("(function () { 'use strict'; return `${this}` })");
    CHECK_TEXT(JS_Call(ctx, strict, JS_NULL, 0, NULL), "null");
    CHECK_TEXT(JS_Call(ctx, strict, JS_UNDEFINED, 0, NULL), "undefined");
    CHECK_TEXT(JS_Call(ctx, strict, arguments[0], 0, NULL), "x");
    JS_FreeValues(ctx, strict, arguments[0], thrower, object);
    JS_FreeAtoms(ctx, own, late);
}

TEST(exceptions_cross_in_both_directions)
{
    set_function("call", call_first, 1);
    CHECK_EVAL("var thrown = {}; try { call(call, () => { throw thrown }) } catch (e) { e === thrown }", "true");
    CHECK_THROWS(eval("call(1)"), "not a function");
    CHECK_THROWS(JS_ThrowRangeError(ctx, "%s is %d%%", "it", 5), "RangeError: it is 5%");
}

TEST(endless_recursion_through_c_is_a_range_error)
{
    JS_SetMaxStackSize(rt, 1 << 20);
    set_function("call", call_first, 1);
    CHECK_THROWS(eval("(function again() { call(again) })()"), "RangeError");
    CHECK_EVAL("call(() => 'fine')", "fine");
}

static JSValue throw_internal(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    JS_ThrowInternalError(ctx, "fatal");
    if (argc > 0)
        JS_ResetUncatchableError(ctx);
    return JS_EXCEPTION;
}

TEST(no_script_catches_an_internal_error)
{
    set_function("call", call_first, 1);
    set_function("internal", throw_internal, 0);
    CHECK_THROWS(eval("var ran = false; try { call(() => { try { internal() } catch { ran = true } }) } catch { ran = true }"),
                 "InternalError: fatal");
    CHECK_EVAL("try { internal('reset') } catch (e) { [ran, e instanceof InternalError, e instanceof Error] }", "false,true,true");
    CHECK_EVAL("new InternalError('mine')", "InternalError: mine");
}

static JSValue swap(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv, int magic, JSValueConst *data)
{
    JSValue old = data[magic];
    data[magic] = JS_DupValue(ctx, argv[0]);
    return old;
}

TEST(a_function_keeps_its_data_and_may_replace_it)
{
    JSValue data[] = {JS_NULL, eval("['first']")};
    set_global("swap", JS_NewCFunctionData(ctx, swap, 1, 1, 2, data));
    JS_FreeValue(ctx, data[1]);
    JS_RunGC(rt);
    CHECK_EVAL("swap(['second'])", "first");
    JS_RunGC(rt);
    CHECK_EVAL("swap(swap)", "second");
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv)
{
    if (JS_IsUndefined(new_target))
        return JS_NewString(ctx, "called");
    JSValue prototype = JS_GetPropertyStr(ctx, new_target, "prototype"), object = JS_NewObjectProto(ctx, prototype);
    JS_FreeValue(ctx, prototype);
    return object;
}

TEST(constructors_get_the_new_target)
{
    JSValue strict = JS_NewCFunction2(ctx, construct, "Strict", 0, JS_CFUNC_constructor, 0), prototype = JS_NewObject(ctx);
    CHECK(JS_SetConstructor(ctx, strict, prototype) == 0 && JS_IsConstructor(ctx, strict));
    set_global("made", JS_CallConstructor(ctx, strict, 0, NULL));
    set_global("Strict", strict);
    set_global("Either", JS_NewCFunction2(ctx, construct, "Either", 0, JS_CFUNC_constructor_or_func, 0));
    CHECK_EVAL("class Sub extends Strict {}; [new Sub instanceof Sub, made.constructor.name, Either.call({})]", "true,Strict,called");
    CHECK_THROWS(eval("Strict()"), "must be called with new");
    JSValue plain = JS_NewCFunction(ctx, construct, "plain", 0);
    set_global("plain", JS_DupValue(ctx, plain));
    run("function make() { return typeof new plain }");
    CHECK_THROWS(eval("make()"), "not a constructor");
    CHECK(JS_SetConstructorBit(ctx, plain, true));
    CHECK_EVAL("make()", "object");
    JS_FreeValues(ctx, prototype, plain);
}

static JSValue eval_behind_barrier(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    return eval_as("Error().stack", "inner.js", JS_EVAL_FLAG_BACKTRACE_BARRIER);
}

static JSValue callers_file(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    JSAtom name = JS_GetScriptOrModuleName(ctx, 1);
    JSValue text = JS_AtomToString(ctx, name);
    JS_FreeAtom(ctx, name);
    return text;
}

TEST(traces_name_files_and_lines)
{
    const char *source = "#!shebang\nfunction f() { return Error().stack }\nf().replace(/:\\d+\\)/g, ')')";
    JSEvalOptions options = {JS_EVAL_OPTIONS_VERSION, 0, "page.html", 10};
    CHECK_TEXT(JS_Eval2(ctx, source, strlen(source), &options), "    at f (page.html:11)\n    at <eval> (page.html:12)\n");
    set_function("behind", eval_behind_barrier, 0);
    set_function("callersFile", callers_file, 0);
    CHECK_EVAL("var stack = behind(); [stack.includes('inner.js'), stack.includes('test.js'), callersFile()]", "true,false,test.js");
    CHECK(JS_IsException(eval("\n\n)")));
    set_global("error", JS_GetException(ctx));
    CHECK_EVAL("error.stack.startsWith('    at test.js:3:1')", "true");
}

TEST(evaluation_takes_its_flags_and_receiver)
{
    JSValue receiver = eval("({ x: 7 })");
    CHECK_TEXT(JS_EvalThis(ctx, receiver, "this.x", 6, "this.js", 0), "7");
    CHECK_THROWS(eval_as("undeclared = 1", "strict.js", JS_EVAL_FLAG_STRICT), "ReferenceError");
    set_global("awaited", settle(eval_as("await 1 + 1", "async.js", JS_EVAL_FLAG_ASYNC)));
    set_global("plain", settle(eval_as("3", "async.js", JS_EVAL_FLAG_ASYNC)));
    CHECK_EVAL("[awaited.value, plain.value]", "2,3");
    CHECK_THROWS(settle(eval_as("throw 'late'", "async.js", JS_EVAL_FLAG_ASYNC)), "late");
    CHECK(JS_DetectModule("import 'a'", 10) && !JS_DetectModule("with (a);", 9));
    JS_FreeValue(ctx, receiver);
}

#ifdef QUICKJS_CAIRN
static JSValue misbehave(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    return argc > 0 ? JS_EXCEPTION : JS_NewInt32(ctx, 1);
}

TEST(a_function_that_breaks_the_rules_gets_a_type_error)
{
    set_global("Bad", JS_NewCFunction2(ctx, misbehave, "Bad", 0, JS_CFUNC_constructor_or_func, 0));
    CHECK_THROWS(eval("new Bad"), "returned no object");
    CHECK_THROWS(eval("Bad(1)"), "has thrown nothing");
    CHECK_THROWS(JS_GetProperty(ctx, JS_TRUE, JS_ATOM_NULL), "The atom is null");
}
#endif
