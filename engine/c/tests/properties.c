#include "check.h"

TEST(a_refused_change_throws_only_if_asked)
{
    JSValue object = eval("Object.freeze({ a: 1 })");
    JSAtom a = JS_NewAtom(ctx, "a");
    CHECK(JS_DefinePropertyValue(ctx, object, a, JS_NewString(ctx, "x"), JS_PROP_C_W_E) == 0);
    CHECK(JS_DeleteProperty(ctx, object, a, 0) == 0);
    CHECK(JS_DeleteProperty(ctx, object, a, JS_PROP_THROW) == -1);
    CHECK_THROWS(JS_EXCEPTION, "TypeError");
    CHECK(JS_SetProperty(ctx, object, a, JS_NewObject(ctx)) == -1);
    CHECK_THROWS(JS_EXCEPTION, "TypeError");
    CHECK(JS_IsExtensible(ctx, object) == 0 && JS_HasProperty(ctx, object, a) == 1);
    CHECK_THROWS(JS_GetProperty(ctx, JS_NULL, a), "TypeError");
    JS_FreeAtom(ctx, a);
    JS_FreeValue(ctx, object);
}

TEST(accessors_are_defined_and_described)
{
    JSValue object = JS_NewObject(ctx);
    JSAtom name = JS_NewAtom(ctx, "twice");
    CHECK(JS_DefinePropertyGetSet(ctx, object, name, eval("(function () { return 2 * this.n })"),
                                  eval("(function (n) { this.n = n })"), JS_PROP_ENUMERABLE) == 1);
    CHECK(JS_SetProperty(ctx, object, name, JS_NewInt32(ctx, 21)) == 1);
    CHECK_TEXT(JS_GetProperty(ctx, object, name), "42");
    JSPropertyDescriptor found;
    CHECK(JS_GetOwnProperty(ctx, &found, object, name) == 1 && JS_GetOwnProperty(ctx, NULL, object, name) == 1);
    CHECK(found.flags == (JS_PROP_GETSET | JS_PROP_ENUMERABLE) && JS_IsFunction(ctx, found.setter));
    JS_FreeValues(ctx, found.value, found.getter, found.setter, object);
    JS_FreeAtom(ctx, name);
}

static JSValue keys(JSValueConst object, int flags)
{
    JSPropertyEnum *table;
    uint32_t count;
    if (JS_GetOwnPropertyNames(ctx, &table, &count, object, flags))
        return JS_EXCEPTION;
    JSValue names = JS_NewArray(ctx);
    for (uint32_t index = 0; index < count; index++)
        JS_SetPropertyUint32(ctx, names, index, JS_AtomToString(ctx, table[index].atom));
    JS_FreePropertyEnum(ctx, table, count);
    return names;
}

TEST(keys_are_listed_by_kind)
{
    JSValue object = eval("Object.defineProperty({ b: 1, 0: 1, [Symbol('s')]: 1 }, 'hidden', {})");
    JS_SetPropertyValue(ctx, object, JS_NewPrivateSymbol(ctx, "secret"), JS_TRUE, JS_PROP_C_W_E);
    CHECK_TEXT(keys(object, JS_GPN_STRING_MASK), "0,b,hidden");
    CHECK_TEXT(keys(object, JS_GPN_STRING_MASK | JS_GPN_SYMBOL_MASK | JS_GPN_ENUM_ONLY), "0,b,s");
    CHECK_TEXT(keys(object, JS_GPN_PRIVATE_MASK), "secret");
    JSValue proxy = eval("new Proxy({}, { ownKeys: () => ['x' + 1, 'y' + 2], getOwnPropertyDescriptor() { throw 'no' } })");
    CHECK_TEXT(keys(proxy, JS_GPN_STRING_MASK), "x1,y2");
    CHECK_THROWS(keys(proxy, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY), "no");
    JS_FreeValues(ctx, object, proxy);
}

TEST(arrays_and_objects_are_made_from_lists)
{
    const char *names[] = {"a", "b"};
    JSValue elements[] = {JS_NewString(ctx, "x"), JS_NewInt32(ctx, 2)};
    JSValue values[] = {JS_NewArrayFrom(ctx, 2, elements), JS_NewDate(ctx, 0)};
    int64_t length;
    CHECK(JS_SetPropertyInt64(ctx, values[0], -1, JS_TRUE) == 1 && JS_SetLength(ctx, values[0], 3) == 1);
    CHECK(!JS_GetLength(ctx, values[0], &length) && length == 3);
    set_global("made", JS_NewObjectFromStr(ctx, 2, names, values));
    CHECK_EVAL("JSON.stringify(made) + made.a[-1]", "{\"a\":[\"x\",2,null],\"b\":\"1970-01-01T00:00:00.000Z\"}true");
}

TEST(prototypes_are_read_and_set)
{
    JSValue array = JS_NewArray(ctx), prototype = JS_GetPrototype(ctx, array), class = eval("Array");
    JSValue object = JS_NewObjectProto(ctx, JS_NULL);
    CHECK(JS_IsInstanceOf(ctx, object, class) == 0 && JS_SetPrototype(ctx, object, prototype) == 1);
    CHECK(JS_IsInstanceOf(ctx, object, class) == 1 && JS_SetPrototype(ctx, prototype, object) == -1);
    CHECK_THROWS(JS_EXCEPTION, "TypeError");
    CHECK_TEXT(JS_ToObjectString(ctx, array), "[object Array]");
    CHECK(JS_PreventExtensions(ctx, object) == 1 && JS_IsExtensible(ctx, object) == 0 && JS_SealObject(ctx, array) == 1);
    JS_FreeValues(ctx, array, prototype, class, object);
}

static int stored;

static JSValue get_stored(JSContext *ctx, JSValueConst receiver, int magic) { return JS_NewInt32(ctx, stored + magic); }

static JSValue set_stored(JSContext *ctx, JSValueConst receiver, JSValueConst value, int magic)
{
    return JS_ToInt32(ctx, &stored, value) ? JS_EXCEPTION : JS_UNDEFINED;
}

static JSValue count_down(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv, int *done, int magic)
{
    *done = stored == 0;
    return JS_NewInt32(ctx, stored--);
}

static JSValue itself(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv) { return JS_DupValue(ctx, receiver); }

static const JSCFunctionListEntry constants[] = {
    JS_PROP_STRING_DEF("text", "t", JS_PROP_ENUMERABLE),
    JS_PROP_INT64_DEF("large", INT64_C(1) << 40, JS_PROP_ENUMERABLE),
    JS_PROP_DOUBLE_DEF("half", 0.5, JS_PROP_ENUMERABLE),
    JS_PROP_BOOL_DEF("yes", 1, JS_PROP_ENUMERABLE),
    JS_PROP_UNDEFINED_DEF("nothing", 0),
};

static const JSCFunctionListEntry members[] = {
    JS_CGETSET_MAGIC_DEF("stored", get_stored, set_stored, 100),
    JS_CGETSET_MAGIC_DEF("fixed", get_stored, NULL, 0),
    JS_ITERATOR_NEXT_DEF("next", 0, count_down, 0),
    JS_CFUNC_DEF("itself", 0, itself),
    JS_ALIAS_DEF("[Symbol.iterator]", "itself"),
    JS_CFUNC_SPECIAL_DEF("root", 1, f_f, sqrt),
    JS_CFUNC_SPECIAL_DEF("power", 2, f_f_f, pow),
    JS_OBJECT_DEF("constants", constants, COUNT(constants), JS_PROP_C_W_E),
};

TEST(a_table_defines_every_kind_of_member)
{
    JSValue object = JS_NewObject(ctx);
    CHECK(JS_SetPropertyFunctionList(ctx, object, members, COUNT(members)) == 0);
    set_global("o", object);
    CHECK_EVAL("o.stored = 3; o.fixed = 9; [o.stored, ...o]", "103,3,2,1");
    CHECK_EVAL("[o.root('9'), o.power(2, 5), o.power(2)]", "3,32,NaN");
    CHECK_EVAL("JSON.stringify(o)", "{\"constants\":{\"text\":\"t\",\"large\":1099511627776,\"half\":0.5,\"yes\":true}}");
    CHECK_EVAL("Object.getOwnPropertyDescriptor(o, 'stored').set.name", "set stored");
    CHECK_THROWS(eval("o.root(1n)"), "TypeError");
}
