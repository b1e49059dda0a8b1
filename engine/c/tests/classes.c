#include "check.h"

/* A box holds one value. */
typedef struct { JSValue content; int number; } Box;

static JSClassID box_class;
static int boxes_made, boxes_finalized, last_finalized;

static void finalize_box(JSRuntime *rt, JSValueConst object)
{
    Box *box = JS_GetOpaque(object, box_class);
    boxes_finalized++;
    last_finalized = box->number;
    JS_FreeValueRT(rt, box->content);
    js_free_rt(rt, box);
}

static void mark_box(JSRuntime *rt, JSValueConst object, JS_MarkFunc *mark)
{
    Box *box = JS_GetOpaque(object, box_class);
    if (box)
        JS_MarkValue(rt, box->content, mark);
}

static JSValue new_box(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    JSValue object = JS_NewObjectClass(ctx, box_class);
    Box *box = js_malloc(ctx, sizeof *box);
    *box = (Box){JS_DupValue(ctx, argv[0]), ++boxes_made};
    CHECK(JS_SetOpaque(object, box) == 0);
    return object;
}

static JSValue get_content(JSContext *ctx, JSValueConst receiver)
{
    Box *box = JS_GetOpaque2(ctx, receiver, box_class);
    return box ? JS_DupValue(ctx, box->content) : JS_EXCEPTION;
}

static JSValue set_content(JSContext *ctx, JSValueConst receiver, JSValueConst value)
{
    Box *box = JS_GetOpaque(receiver, box_class);
    JSValue old = box->content;
    box->content = JS_DupValue(ctx, value);
    JS_FreeValue(ctx, old);
    return JS_UNDEFINED;
}

static void define_box(JSClassGCMark *mark)
{
    static const JSCFunctionListEntry members[] = {JS_CGETSET_DEF("content", get_content, set_content)};
    JSClassDef definition = {"Box", finalize_box, mark};
    box_class = boxes_made = boxes_finalized = 0;
    CHECK(JS_NewClass(rt, JS_NewClassID(rt, &box_class), &definition) == 0 && JS_NewClass(rt, box_class, &definition) == -1);
    JSValue prototype = JS_NewObject(ctx);
    JS_SetPropertyFunctionList(ctx, prototype, members, 1);
    JS_SetClassProto(ctx, box_class, prototype);
    set_function("box", new_box, 1);
}

TEST(an_instance_has_its_pointer_and_class)
{
    define_box(mark_box);
    JSValue box = eval("box('inside')"), plain = JS_NewObject(ctx);
    JSClassID id;
    CHECK(JS_GetAnyOpaque(box, &id) == JS_GetOpaque(box, box_class) && id == box_class && JS_GetClassID(box) == id);
    CHECK(!JS_GetOpaque(box, box_class + 1) && !JS_GetOpaque(plain, box_class) && JS_SetOpaque(plain, &id) == -1);
    CHECK_TEXT(JS_GetPropertyStr(ctx, box, "content"), "inside");
    CHECK_THROWS(eval("Object.create(box()).content"), "Box object expected");
    JS_FreeValues(ctx, box, plain);
}

TEST(a_cycle_through_c_is_freed)
{
    define_box(mark_box);
    run("{ const a = box(), b = box({ a }); a.content = () => b } var kept = box(); kept.content = [box('deep'), kept]; 0");
    JS_RunGC(rt);
    CHECK(boxes_finalized == 2);
    CHECK_EVAL("kept.content[0].content", "deep");
    finish();
    CHECK(boxes_finalized == 4);
}

TEST(a_reported_value_that_c_also_holds_is_a_root)
{
    define_box(mark_box);
    JSValue shared = eval("(() => { const shared = { name: 'shared' }; box(shared); return shared })()");
    JS_RunGC(rt);
    JS_RunGC(rt);
    CHECK(boxes_finalized == 1);
    CHECK_TEXT(JS_GetPropertyStr(ctx, shared, "name"), "shared");
    JS_FreeValue(ctx, shared);
}

TEST(an_old_instance_keeps_a_young_value)
{
    define_box(mark_box);
    run("var old = box()");
    JS_RunGC(rt);
    CHECK_EVAL("let sum = 0; for (let i = 0; i < 200; i++) { old.content = [i]; new Array(5000).fill(0); sum += old.content[0] } sum",
               "19900");
}

TEST(a_long_chain_is_kept_and_then_freed_at_once)
{
    define_box(mark_box);
    run("var chain; for (let i = 0; i < 1000; i++) chain = box(chain); 0");
    JS_RunGC(rt);
    CHECK(boxes_finalized == 0);
    run("chain = null");
    JS_RunGC(rt);
    CHECK(boxes_finalized == 1000);
}

TEST(without_gc_mark_the_holder_is_finalized_first)
{
    define_box(NULL);
    JSValue outer = eval("box(box(box()))");
    JS_RunGC(rt);
    JS_FreeValue(ctx, outer);
    finish();
    CHECK(boxes_finalized == 3 && last_finalized == 1);
}

TEST(what_is_garbage_is_finalized_before_its_context_is_freed)
{
    define_box(mark_box);
    run("box(); 0");
    JS_FreeContext(ctx);
    ctx = NULL;
    CHECK(boxes_finalized == 1);
}

static JSValue call_instance(JSContext *ctx, JSValueConst function, JSValueConst receiver, int argc, JSValueConst *argv, int flags)
{
    JSValue parts[] = {JS_NewString(ctx, JS_GetOpaque(function, JS_GetClassID(function))), JS_NewInt32(ctx, argc), JS_NewInt32(ctx, flags)};
    return JS_NewArrayFrom(ctx, 3, parts);
}

static JSValue instance_of(const JSClassDef *definition, JSValueConst prototype)
{
    JSClassID id = 0;
    CHECK(JS_NewClass(rt, JS_NewClassID(rt, &id), definition) == 0);
    JSValue object = JS_NewObjectProtoClass(ctx, prototype, id);
    JS_SetOpaque(object, "opaque");
    return object;
}

TEST(a_class_can_be_callable)
{
    JSValue function = instance_of(&(JSClassDef){"Callable", .call = call_instance}, JS_NULL);
    CHECK(JS_IsFunction(ctx, function) && JS_SetConstructorBit(ctx, function, true));
    set_global("f", function);
    CHECK_EVAL("[typeof f, f(1, 2), new f]", "function,opaque,2,0,opaque,0,1");
}

/* An exotic object whose properties are those of `store`. */
static JSValue store;

static int get_own(JSContext *ctx, JSPropertyDescriptor *descriptor, JSValueConst object, JSAtom name)
{
    JS_RunGC(rt);
    return JS_GetOwnProperty(ctx, descriptor, store, name);
}

static int list(JSContext *ctx, JSPropertyEnum **table, uint32_t *count, JSValueConst object)
{
    return JS_GetOwnPropertyNames(ctx, table, count, store, JS_GPN_STRING_MASK);
}

static int erase(JSContext *ctx, JSValueConst object, JSAtom name) { return JS_DeleteProperty(ctx, store, name, 0); }

static int define(JSContext *ctx, JSValueConst object, JSAtom name, JSValueConst value, JSValueConst get, JSValueConst set, int flags)
{
    if (JS_IsNull(value))
        return JS_DefineProperty(ctx, object, name, value, get, set, flags | JS_PROP_NO_EXOTIC);
    return JS_DefineProperty(ctx, store, name, value, get, set, flags);
}

TEST(an_exotic_object_is_built_from_its_own_properties)
{
    static JSClassExoticMethods methods = {get_own, list, erase, define};
    JSValue prototype = eval("({ inherited: 'up' })"), object = instance_of(&(JSClassDef){"Exotic", .exotic = &methods}, prototype);
    store = eval("var store = Object.defineProperty({ a: 1, get me() { return this } }, 'fixed', { value: 2 }); store");
    CHECK(!JS_IsProxy(object) && !strcmp(JS_GetOpaque(object, JS_GetClassID(object)), "opaque"));
    set_global("o", object);
    CHECK_EVAL("[o.a, o.me === o, o.inherited, o.missing, 'a' in o, 'inherited' in o, 'b' in o]", "1,true,up,,true,true,false");
    CHECK_EVAL("o.a = 5; o.b = 6; o.fixed = 7; [store.a, store.b, store.fixed, Object.keys(o)]", "5,6,2,a,me,b");
    CHECK_EVAL("[delete o.a, delete o.fixed, 'a' in store, Object.getOwnPropertyDescriptor(o, 'fixed').configurable]",
               "true,false,false,false");
    CHECK_EVAL("o.ordinary = null; [Object.hasOwn(o, 'ordinary'), 'ordinary' in store]", "true,false");
    JS_FreeValues(ctx, prototype, store);
}

static int has_any(JSContext *ctx, JSValueConst object, JSAtom name) { return 1; }

static JSValue get_name(JSContext *ctx, JSValueConst object, JSAtom name, JSValueConst receiver) { return JS_AtomToString(ctx, name); }

static int refuse(JSContext *ctx, JSValueConst object, JSAtom name, JSValueConst value, JSValueConst receiver, int flags)
{
    JS_Throw(ctx, JS_DupValue(ctx, value));
    return -1;
}

TEST(an_exotic_object_can_answer_for_every_key)
{
    static JSClassExoticMethods methods = {.has_property = has_any, .get_property = get_name, .set_property = refuse};
    JSValue object = instance_of(&(JSClassDef){"Echo", .call = call_instance, .exotic = &methods}, JS_NULL);
    CHECK(JS_DefinePropertyValueStr(ctx, object, "own", JS_NewInt32(ctx, 1), JS_PROP_C_W_E) == 1);
    set_global("o", object);
    CHECK_EVAL("o.own++; [o.anything, o[3], 'x' in o, o.own, Object.create(o).far, o()]", "anything,3,true,2,far,opaque,0,0");
    CHECK_THROWS(eval("o.x = 'refused'"), "refused");
}

/* Reads many other keys of the object before it looks at its own atom. */
static JSValue get_after_others(JSContext *ctx, JSValueConst object, JSAtom name, JSValueConst receiver)
{
    static bool is_nested;
    if (!is_nested) {
        is_nested = true;
        JS_FreeValue(ctx, eval("for (let i = 0; i < 100; i++) o['other' + i], o.near"));
        JS_RunGC(rt);
        is_nested = false;
    }
    return JS_AtomToString(ctx, name);
}

TEST(an_exotic_method_keeps_its_atom_through_nested_reads)
{
    static JSClassExoticMethods methods = {.get_property = get_after_others};
    set_global("o", instance_of(&(JSClassDef){"Nested", .exotic = &methods}, JS_NULL));
    CHECK_EVAL("[1, 2].map(i => [o.near, o['made' + i], o[i]])", "near,made1,1,near,made2,2");
}

#ifdef QUICKJS_CAIRN
static int decline(JSContext *ctx, JSValueConst object, JSAtom name) { return 0; }

static int decline_store(JSContext *ctx, JSValueConst object, JSAtom name, JSValueConst value, JSValueConst receiver, int flags)
{
    return 0;
}

TEST(what_an_exotic_method_declines_throws_in_strict_code_alone)
{
    static JSClassExoticMethods methods = {.delete_property = decline, .set_property = decline_store};
    set_global("o", instance_of(&(JSClassDef){"Stubborn", .exotic = &methods}, JS_NULL));
    CHECK_EVAL("o.x = 1; [delete o.x, Reflect.set(o, 'x', 1), Reflect.deleteProperty(o, 0)]", "false,false,false");
    CHECK_THROWS(eval("'use strict'; o.x = 1"), "TypeError: Cannot assign to property 'x'");
    CHECK_THROWS(eval("'use strict'; delete o[0]"), "TypeError: Cannot delete property '0'");
}

static bool has_failed_cleanly;

static void reach_into_engine(JSRuntime *rt, JSValueConst object)
{
    JS_RunGC(rt);
    has_failed_cleanly = JS_IsException(eval("1")) && !JS_NewContext(rt) && !JS_IsLiveObject(rt, object);
}

TEST(a_finalizer_cannot_run_scripts)
{
    JS_FreeValue(ctx, instance_of(&(JSClassDef){"Meddler", reach_into_engine}, JS_NULL));
    JS_RunGC(rt);
    CHECK(has_failed_cleanly);
}
#endif
