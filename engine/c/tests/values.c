#include "check.h"

TEST(each_kind_of_value_has_its_tag)
{
    const struct { const char *source; int tag; } cases[] = {
        {"undefined", JS_TAG_UNDEFINED}, {"null", JS_TAG_NULL}, {"true", JS_TAG_BOOL}, {"-7", JS_TAG_INT},
        {"0.5", JS_TAG_FLOAT64}, {"-0", JS_TAG_FLOAT64}, {"2 ** 31", JS_TAG_FLOAT64}, {"'a'", JS_TAG_STRING},
        {"Symbol()", JS_TAG_SYMBOL}, {"2n ** 70n", JS_TAG_BIG_INT}, {"[]", JS_TAG_OBJECT},
    };
    for (int index = 0; index < COUNT(cases); index++) {
        JSValue value = eval(cases[index].source), back = eval("(value) => value");
        JSValue same = JS_Call(ctx, back, JS_UNDEFINED, 1, &value);
        CHECK(JS_VALUE_GET_TAG(value) == cases[index].tag && JS_IsSameValue(ctx, value, same));
        CHECK(!JS_IsObject(value) || JS_VALUE_GET_PTR(value) == JS_VALUE_GET_PTR(same));
        JS_FreeValues(ctx, value, back, same);
    }
}

TEST(any_nan_is_a_number)
{
    for (uint64_t top = 0x7FF1; top <= 0xFFFF; top += 0x8000 + 14) {
        JSValue nan = JS_NAN;
        nan.u.uint64 = top << 48 | 0x1234;
        CHECK(JS_VALUE_IS_NAN(nan));
        set_global("nan", nan);
        CHECK_EVAL("typeof nan + nan", "numberNaN");
    }
    CHECK(!JS_VALUE_IS_NAN(JS_NewFloat64(ctx, INFINITY)));
}

TEST(integers_wrap_round)
{
    int32_t small;
    int64_t large;
    uint64_t index;
    CHECK(!JS_ToInt32(ctx, &small, JS_NewFloat64(ctx, 4294967298.9)) && small == 2);
    CHECK(!JS_ToInt32(ctx, &small, JS_NewFloat64(ctx, -INFINITY)) && small == 0);
    CHECK(!JS_ToInt64(ctx, &large, JS_NewFloat64(ctx, 0x1p63)) && large == INT64_MIN);
    CHECK(!JS_ToInt64(ctx, &large, JS_NewFloat64(ctx, -0x1p64 - 4096)) && large == -4096);
    CHECK(!JS_ToInt64(ctx, &large, JS_NAN) && large == 0);
    JSValue object = eval("({ valueOf: () => '12' })"), big = JS_NewBigInt64(ctx, INT64_MIN);
    CHECK(!JS_ToInt32(ctx, &small, object) && small == 12);
    CHECK(!JS_ToInt64Ext(ctx, &large, big) && large == INT64_MIN);
    CHECK(JS_ToInt32(ctx, &small, big) == -1 && small == 0);
    CHECK_THROWS(JS_EXCEPTION, "TypeError");
    CHECK(JS_ToIndex(ctx, &index, JS_NewInt32(ctx, -1)) == -1);
    CHECK_THROWS(JS_EXCEPTION, "RangeError");
    CHECK_TEXT(JS_NewBigUint64(ctx, UINT64_MAX), "18446744073709551615");
    CHECK_TEXT(JS_NewUint32(ctx, UINT32_MAX), "4294967295");
    JS_FreeValues(ctx, object, big);
}

TEST(the_four_equalities_differ)
{
    JSValue zero = JS_NewInt32(ctx, 0), minus = JS_NewFloat64(ctx, -0.0), array = eval("[0]");
    CHECK(JS_IsEqual(ctx, array, zero) == 1 && !JS_IsStrictEqual(ctx, array, zero));
    CHECK(JS_IsStrictEqual(ctx, zero, minus) && !JS_IsSameValue(ctx, zero, minus) && JS_IsSameValueZero(ctx, zero, minus));
    CHECK(!JS_IsStrictEqual(ctx, JS_NAN, JS_NAN) && JS_IsSameValueZero(ctx, JS_NAN, JS_NAN));
    JS_FreeValue(ctx, array);
}

TEST(text_survives_the_round_trip)
{
    const char text[] = "a\0\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80\xED\xA0\x80z";
    JSValue string = JS_NewStringLen(ctx, text, sizeof text - 1);
    size_t length;
    const char *copy = JS_ToCStringLen(ctx, &length, string), *cesu = JS_ToCStringLen2(ctx, NULL, string, true);
    CHECK(length == sizeof text - 1 && !memcmp(copy, text, sizeof text));
    CHECK(!memcmp(cesu + 7, "\xED\xA0\xBD\xED\xB8\x80", 6));
    JS_FreeCString(ctx, copy);
    JS_FreeCString(ctx, cesu);
    set_global("text", string);
    CHECK_EVAL("text === 'a\\0\\xE9\\u20AC\\u{1F600}\\uD800z'", "true");
    set_global("damaged", JS_NewString(ctx, "a\xFF" "b\xE2\x82"));
    CHECK_EVAL("damaged === 'a\\uFFFDb\\uFFFD'", "true");
    set_global("latin", JS_NewString(ctx, "caf\xC3\xA9"));
    CHECK_EVAL("({ 'caf\\xE9': latin })[latin]", "caf\xC3\xA9");
}

TEST(a_rope_is_a_string)
{
    JSValue rope = eval("var rope = ''; for (let i = 0; i < 300; i++) rope += 'abcdefghij'; rope");
    size_t length;
    const char *text = JS_ToCStringLen(ctx, &length, rope);
    JS_RunGC(rt);
    CHECK(JS_IsString(rope) && length == 3000 && !strcmp(text + 2990, "abcdefghij"));
    CHECK_TEXT(JS_GetPropertyStr(ctx, rope, "length"), "3000");
    JS_FreeCString(ctx, text);
    JS_FreeValue(ctx, rope);
}

TEST(equal_keys_are_one_atom)
{
    JSValue symbol = eval("Symbol('tag')");
    JSAtom name = JS_NewAtom(ctx, "unusual"), tag = JS_ValueToAtom(ctx, symbol);
    JS_FreeValue(ctx, symbol);
    JS_RunGC(rt);
    JSAtom again = JS_NewAtomLen(ctx, "unusually", 7), seven = JS_NewAtom(ctx, "7");
    JSAtom huge = JS_NewAtomUInt32(ctx, 3000000000u), spelt = JS_NewAtom(ctx, "3000000000");
    CHECK(name == again && seven == JS_NewAtomUInt32(ctx, 7) && huge == spelt);
    CHECK_TEXT(JS_AtomToValue(ctx, huge), "3000000000");
    CHECK_TEXT(JS_AtomToString(ctx, tag), "tag");
    JS_FreeAtom(ctx, again);
    CHECK_TEXT(JS_AtomToString(ctx, name), "unusual");
    JS_FreeAtoms(ctx, name, tag, seven, huge, spelt);
}

TEST(many_names_come_and_go)
{
    JSValue object = JS_NewObject(ctx);
    JSAtom kept = JS_NewAtom(ctx, "name0");
    char name[32];
    for (int index = 0; index < 1400; index++) {
        snprintf(name, sizeof name, index % 700 % 3 ? "a rather long name %d" : "name%d", index % 700);
        JSAtom atom = JS_NewAtom(ctx, name);
        CHECK((atom == kept) == (index % 700 == 0));
        if (index < 700)
            JS_SetProperty(ctx, object, atom, JS_NewInt32(ctx, index));
        CHECK(JS_VALUE_GET_INT(JS_GetPropertyStr(ctx, object, name)) == index % 700);
        JS_FreeAtom(ctx, atom);
    }
    JS_FreeAtom(ctx, kept);
    JS_FreeValue(ctx, object);
}

TEST(names_that_differ_in_one_byte_or_in_length_are_told_apart)
{
    JSValue echo = eval("new Proxy({}, { get: (_, name) => name })");
    for (int length = 0; length < 19; length++) {
        for (int changed = 0; changed <= length; changed++) {
            char name[] = "aaaaaaaaaaaaaaaaaaa";
            name[changed] = 'b';
            name[length] = 0;
            CHECK_TEXT(JS_GetPropertyStr(ctx, echo, name), name);
        }
    }
    JS_FreeValue(ctx, echo);
}

TEST(what_c_holds_survives_collections)
{
    JSValue held[100];
    for (int index = 0; index < COUNT(held); index++) {
        held[index] = JS_NewObject(ctx);
        JS_SetPropertyStr(ctx, held[index], "name", JS_NewString(ctx, "kept"));
        JS_FreeValue(ctx, JS_DupValue(ctx, held[index / 2]));
    }
    run("for (let i = 0; i < 300; i++) new Array(1000).fill(i)");
    for (int index = 0; index < COUNT(held); index += 2)
        JS_FreeValue(ctx, held[index]);
    JS_RunGC(rt);
    run("for (let i = 0; i < 300; i++) ({ name: 'new' + i })");
    for (int index = 1; index < COUNT(held); index += 2) {
        CHECK_TEXT(JS_GetPropertyStr(ctx, held[index], "name"), "kept");
        JS_FreeValue(ctx, held[index]);
    }
}

TEST(a_failure_passes_through_the_next_call)
{
    CHECK_THROWS(JS_GetPropertyStr(ctx, eval("throw 'first'"), "x"), "first");
    CHECK(!JS_ToCString(ctx, eval("throw 'second'")));
    CHECK_THROWS(JS_EXCEPTION, "second");
}

TEST(objects_are_told_apart)
{
    const struct { const char *source; bool (*test)(JSValueConst); } cases[] = {
        {"[]", JS_IsArray}, {"new ArrayBuffer(1)", JS_IsArrayBuffer}, {"(async () => {})", JS_IsAsyncFunction},
        {"new DataView(new ArrayBuffer(1))", JS_IsDataView}, {"new Date", JS_IsDate}, {"new TypeError", JS_IsError},
        {"new Map", JS_IsMap}, {"Promise.resolve()", JS_IsPromise}, {"new Proxy([], {})", JS_IsProxy}, {"/a/", JS_IsRegExp},
        {"new Set", JS_IsSet}, {"new WeakMap", JS_IsWeakMap}, {"new WeakRef({})", JS_IsWeakRef}, {"new WeakSet", JS_IsWeakSet},
    };
    for (int index = 0; index < COUNT(cases); index++) {
        JSValue value = eval(cases[index].source);
        for (int other = 0; other < COUNT(cases); other++)
            CHECK(cases[other].test(value) == (other == index));
        JS_FreeValue(ctx, value);
    }
}

TEST(json_ignores_what_scripts_have_replaced)
{
    run("JSON.parse = JSON.stringify = null");
    JSValue value = JS_ParseJSON(ctx, "{\"a\": [1]}", 10, "data.json");
    CHECK_TEXT(JS_JSONStringify(ctx, value, JS_UNDEFINED, JS_UNDEFINED), "{\"a\":[1]}");
    CHECK_THROWS(JS_ParseJSON(ctx, "{", 1, "data.json"), "SyntaxError");
    JS_FreeValue(ctx, value);
}

TEST(the_web_globals_are_there)
{
    CHECK_EVAL("btoa('a\\xFFc!') + atob(' YQ= =') + atob('YR')", "Yf9jIQ==aa");
    CHECK_THROWS(eval("atob('YQ=')"), "InvalidCharacterError");
    CHECK_THROWS(eval("btoa('\\u0100')"), "InvalidCharacterError");
    CHECK_EVAL("class E extends DOMException {}; var e = new E('m', 'AbortError'); [e instanceof E, e.code, e.ABORT_ERR, e]",
               "true,20,20,AbortError: m");
    CHECK_THROWS(JS_ThrowDOMException(ctx, "SyntaxError", "at %d", 3), "SyntaxError: at 3");
    CHECK_EVAL("performance.now() >= 0", "true");
}
