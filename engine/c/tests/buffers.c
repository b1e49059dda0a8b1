#include "check.h"

static int frees;

static void *reallocate(JSRuntime *rt, void *opaque, void *block, size_t size)
{
    frees += size == 0;
    return js_realloc_rt(rt, block, size);
}

TEST(a_buffer_uses_the_memory_of_c_in_place)
{
    uint8_t *bytes = js_mallocz(ctx, 8);
    frees = 0;
    set_global("array", JS_NewUint8Array(ctx, bytes, 8, reallocate, NULL, false));
    bytes[0] = 7;
    CHECK_EVAL("array[1] = 9; array[0]", "7");
    CHECK(bytes[1] == 9);
    run("array = new Uint8Array(array.buffer.transfer()); 0");
    JS_RunGC(rt);
    CHECK(frees == 0);
    run("array = null");
    JS_RunGC(rt);
    CHECK(frees == 1);
}

TEST(a_resizable_buffer_grows_with_zeros)
{
    uint8_t *bytes = memset(js_malloc(ctx, 2), 5, 2);
    JSValue buffer = JS_NewArrayBuffer(ctx, bytes, 2, 64, reallocate, NULL, false);
    size_t length;
    set_global("buffer", JS_DupValue(ctx, buffer));
    CHECK_EVAL("buffer.resize(4); new Uint8Array(buffer)", "5,5,0,0");
    CHECK(JS_GetArrayBuffer(ctx, &length, buffer)[1] == 5 && length == 4);
    JS_DetachArrayBuffer(ctx, buffer);
    CHECK(!JS_GetArrayBuffer(ctx, &length, buffer) && length == 0);
    CHECK_THROWS(JS_EXCEPTION, "detached");
    JS_FreeValue(ctx, buffer);
}

TEST(a_typed_array_tells_what_it_views)
{
    JSValue arguments[] = {JS_NewArrayBufferCopy(ctx, (const uint8_t *)"0123456789ab", 12), JS_NewInt32(ctx, 4), JS_NewInt32(ctx, 2)};
    JSValue array = JS_NewTypedArray(ctx, 3, arguments, JS_TYPED_ARRAY_FLOAT32);
    size_t offset, length, size;
    JSValue buffer = JS_GetTypedArrayBuffer(ctx, array, &offset, &length, &size);
    CHECK(JS_IsStrictEqual(ctx, buffer, arguments[0]) && offset == 4 && length == 8 && size == 4);
    CHECK(JS_GetTypedArrayType(array) == JS_TYPED_ARRAY_FLOAT32 && JS_GetTypedArrayType(buffer) == -1);
    JS_FreeValues(ctx, array, buffer, arguments[0]);
}

TEST(nothing_writes_to_an_immutable_buffer)
{
    /* A write to these would fault. */
    static const uint64_t constant[2] = {0x0102030405060708, 9};
    JSValue buffer = JS_NewArrayBuffer(ctx, (uint8_t *)constant, 16, 0, NULL, NULL, false);
    CHECK(JS_SetImmutableArrayBuffer(buffer, true) == 0);
    set_global("buffer", buffer);
    CHECK_EVAL("var a = new Uint8Array(buffer), before = a.join();"
               "for (const write of [() => { for (let i = 0; i < 100; i++) a[i & 7] = 0 }, () => a.fill(1), () => a.set([1]),"
               "  () => a.set(new Uint8Array(3)), () => a.set(new Int16Array(3)), () => a.sort(), () => a.sort((x, y) => x - y),"
               "  () => a.reverse(), () => a.copyWithin(0, 4), () => a.setFromHex('00'), () => Atomics.add(a, 0, 1),"
               "  () => Atomics.store(a, 0, 1), () => Atomics.compareExchange(a, 0, 0, 1), () => Object.defineProperty(a, 0, { value: 1 }),"
               "  () => new DataView(buffer).setInt32(0, 1), () => new Uint8Array(buffer.transfer()).fill(0)])"
               "  try { write() } catch {}"
               "a.join() === before",
               "true");
}

static int shared_references;

static void *allocate_shared(void *opaque, size_t size)
{
    shared_references = 1;
    return malloc(size);
}

static void duplicate_shared(void *opaque, void *block) { shared_references++; }

static void free_shared(void *opaque, void *block)
{
    if (--shared_references == 0)
        free(block);
}

TEST(runtimes_share_memory)
{
    JSSharedArrayBufferFunctions functions = {allocate_shared, free_shared, duplicate_shared};
    JSRuntime *other_runtime = JS_NewRuntime();
    JSContext *other = JS_NewContext(other_runtime);
    JS_SetSharedArrayBufferFunctions(rt, &functions);
    JS_SetSharedArrayBufferFunctions(other_runtime, &functions);
    JSValue array = eval("var array = new Int32Array(new SharedArrayBuffer(8)); array");
    size_t length;
    JSSABTab table;
    CHECK(!JS_WriteObject(ctx, &length, array, 0));
    CHECK_THROWS(JS_EXCEPTION, "Error");
    uint8_t *bytes = JS_WriteObject2(ctx, &length, array, JS_WRITE_OBJ_SAB, &table);
    CHECK_THROWS(JS_ReadObject(ctx, bytes, length, 0), "SyntaxError");
    JSValue copy = JS_ReadObject(other, bytes, length, JS_READ_OBJ_SAB);
    CHECK(table.len == 1 && shared_references == 2 && JS_SetPropertyUint32(other, copy, 1, JS_NewInt32(other, 42)) == 1);
    JS_FreeValue(other, copy);
    JS_FreeContext(other);
    JS_FreeRuntime(other_runtime);
    CHECK_EVAL("array", "0,42");
    js_free(ctx, bytes);
    js_free(ctx, table.tab);
    JS_FreeValue(ctx, array);
    finish();
    CHECK(shared_references == 0);
}

#ifdef QUICKJS_CAIRN
TEST(memory_that_is_not_aligned_has_only_views_of_bytes)
{
    static uint64_t words[2];
    set_global("buffer", JS_NewArrayBuffer(ctx, (uint8_t *)words + 1, 8, 0, NULL, NULL, false));
    CHECK_EVAL("new DataView(buffer).setUint32(0, 0x01020304); new Uint8Array(buffer).slice(0, 4)", "1,2,3,4");
    CHECK_THROWS(eval("new Int32Array(buffer)"), "not aligned");
}
#endif
