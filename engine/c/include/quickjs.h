/*
 * The C interface of quickjs-ng 0.18, on the cairn JavaScript engine. cairn's docs/c.md lists what is absent from it, and what
 * behaves otherwise.
 *
 * Ownership. A parameter of type JSValue is consumed, even if the call fails. One of type JSValueConst is only borrowed. A
 * JSValue that is returned is the caller's, to pass on or to give to JS_FreeValue.
 *
 * Failure. Unless its comment says otherwise, a function that fails returns JS_EXCEPTION, -1, NULL or JS_ATOM_NULL, and leaves
 * an exception for JS_GetException.
 *
 * Text is UTF-8. A runtime, with its contexts and values, may be used by one thread at a time. Neither longjmp nor a C++
 * exception may pass through the engine.
 *
 * A name that starts with cairn_, Cairn or CAIRN_ only serves this header, and may change.
 */
#ifndef QUICKJS_H
#define QUICKJS_H

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define QUICKJS_NG 1
/* Tells this header from quickjs-ng's own. */
#define QUICKJS_CAIRN 1
#define QJS_VERSION_MAJOR 0
#define QJS_VERSION_MINOR 18
#define QJS_VERSION_PATCH 0
#define QJS_VERSION_SUFFIX ""

#define JS_EXTERN
#define JS_LIBC_EXTERN
#define JS_PRINTF_FORMAT

/* JS_MODULE_EXTERN marks the js_init_module of a module that is a shared library. */
#ifdef __GNUC__
#define JS_MODULE_EXTERN __attribute__((visibility("default")))
#define JS_PRINTF_FORMAT_ATTR(format_index, rest_index) __attribute__((format(printf, format_index, rest_index)))
#else
#define JS_MODULE_EXTERN
#define JS_PRINTF_FORMAT_ATTR(format_index, rest_index)
#endif

typedef struct JSRuntime JSRuntime;
typedef struct JSContext JSContext;
typedef struct JSModuleDef JSModuleDef;
typedef struct JSObject JSObject;
typedef struct JSGCObjectHeader JSGCObjectHeader;
typedef uint32_t JSAtom;
typedef uint32_t JSClassID;

/* The version of quickjs-ng that this follows. */
const char *JS_GetVersion(void);

/* ---- Values ---- */

/* A value whose tag is negative has a count. The engine never makes a rope, a short BigInt or a catch offset. */
enum {
    JS_TAG_FIRST = -9,
    JS_TAG_BIG_INT = -9,
    JS_TAG_SYMBOL = -8,
    JS_TAG_STRING = -7,
    JS_TAG_STRING_ROPE = -6,
    JS_TAG_MODULE = -3,
    JS_TAG_FUNCTION_BYTECODE = -2,
    JS_TAG_OBJECT = -1,
    JS_TAG_INT = 0,
    JS_TAG_BOOL = 1,
    JS_TAG_NULL = 2,
    JS_TAG_UNDEFINED = 3,
    JS_TAG_UNINITIALIZED = 4,
    JS_TAG_CATCH_OFFSET = 5,
    JS_TAG_EXCEPTION = 6,
    JS_TAG_SHORT_BIG_INT = 7,
    JS_TAG_FLOAT64 = 8
};

typedef union JSValueUnion {
    uint64_t uint64;
    double float64;
    void *ptr;
} JSValueUnion;

typedef struct JSValue {
    JSValueUnion u;
    int64_t tag;
} JSValue;

#define JSValueConst JSValue

#ifdef __cplusplus
#define CAIRN_VALUE(tag, bits) (JSValue{{(uint64_t)(bits)}, (tag)})
#else
#define CAIRN_VALUE(tag, bits) ((JSValue){{(uint64_t)(bits)}, (tag)})
#endif

#define JS_MKVAL(tag, int32) CAIRN_VALUE(tag, (uint32_t)(int32))
#define JS_MKPTR(tag, pointer) CAIRN_VALUE(tag, (uintptr_t)(pointer))

#define JS_UNDEFINED JS_MKVAL(JS_TAG_UNDEFINED, 0)
#define JS_NULL JS_MKVAL(JS_TAG_NULL, 0)
#define JS_TRUE JS_MKVAL(JS_TAG_BOOL, 1)
#define JS_FALSE JS_MKVAL(JS_TAG_BOOL, 0)
#define JS_NAN CAIRN_VALUE(JS_TAG_FLOAT64, UINT64_C(0x7FF8000000000000))
#define JS_EXCEPTION JS_MKVAL(JS_TAG_EXCEPTION, 0)
#define JS_UNINITIALIZED JS_MKVAL(JS_TAG_UNINITIALIZED, 0)

#define JS_VALUE_GET_TAG(value) ((int32_t)(value).tag)
#define JS_VALUE_GET_NORM_TAG(value) JS_VALUE_GET_TAG(value)
#define JS_VALUE_GET_INT(value) ((int)(value).u.uint64)
#define JS_VALUE_GET_BOOL(value) JS_VALUE_GET_INT(value)
#define JS_VALUE_GET_SHORT_BIG_INT(value) JS_VALUE_GET_INT(value)
#define JS_VALUE_GET_FLOAT64(value) ((value).u.float64)
/* It is the same for one object for as long as that lives. For a module it is the JSModuleDef. */
#define JS_VALUE_GET_PTR(value) ((value).u.ptr)

#define JS_TAG_IS_FLOAT64(tag) ((int)(tag) == JS_TAG_FLOAT64)
#define JS_VALUE_HAS_REF_COUNT(value) (JS_VALUE_GET_TAG(value) < 0)
#define JS_VALUE_IS_BOTH_INT(a, b) (JS_VALUE_GET_TAG(a) == JS_TAG_INT && JS_VALUE_GET_TAG(b) == JS_TAG_INT)
#define JS_VALUE_IS_BOTH_FLOAT(a, b) (JS_TAG_IS_FLOAT64((a).tag) && JS_TAG_IS_FLOAT64((b).tag))

static inline bool JS_IsUndefined(JSValueConst value) { return value.tag == JS_TAG_UNDEFINED; }
static inline bool JS_IsNull(JSValueConst value) { return value.tag == JS_TAG_NULL; }
static inline bool JS_IsBool(JSValueConst value) { return value.tag == JS_TAG_BOOL; }
static inline bool JS_IsNumber(JSValueConst value) { return value.tag == JS_TAG_INT || value.tag == JS_TAG_FLOAT64; }
static inline bool JS_IsBigInt(JSValueConst value) { return value.tag == JS_TAG_BIG_INT; }
static inline bool JS_IsString(JSValueConst value) { return value.tag == JS_TAG_STRING; }
static inline bool JS_IsSymbol(JSValueConst value) { return value.tag == JS_TAG_SYMBOL; }
static inline bool JS_IsObject(JSValueConst value) { return value.tag == JS_TAG_OBJECT; }
static inline bool JS_IsModule(JSValueConst value) { return value.tag == JS_TAG_MODULE; }
static inline bool JS_IsException(JSValueConst value) { return value.tag == JS_TAG_EXCEPTION; }
static inline bool JS_IsUninitialized(JSValueConst value) { return value.tag == JS_TAG_UNINITIALIZED; }

static inline bool JS_VALUE_IS_NAN(JSValueConst value)
{
    /* By its bits, so that it holds under -ffast-math too. */
    return value.tag == JS_TAG_FLOAT64 && value.u.uint64 << 1 > UINT64_C(0x7FF) << 53;
}

JSValue JS_DupValue(JSContext *ctx, JSValueConst value);
JSValue JS_DupValueRT(JSRuntime *rt, JSValueConst value);
/* What this lets go of is freed, and finalised, at a later collection. */
void JS_FreeValue(JSContext *ctx, JSValue value);
void JS_FreeValueRT(JSRuntime *rt, JSValue value);

#define CAIRN_FREE_EACH(Type, release, owner, ...)                                       \
    do {                                                                                 \
        const Type cairn_items[] = {__VA_ARGS__};                                        \
        for (size_t cairn_i = 0; cairn_i < sizeof cairn_items / sizeof(Type); cairn_i++) \
            release(owner, cairn_items[cairn_i]);                                        \
    } while (0)
#define JS_FreeValues(ctx, ...) CAIRN_FREE_EACH(JSValue, JS_FreeValue, ctx, __VA_ARGS__)
#define JS_FreeValuesRT(rt, ...) CAIRN_FREE_EACH(JSValue, JS_FreeValueRT, rt, __VA_ARGS__)

/* ==, ===, Object.is, and the test of a Map's keys. */
int JS_IsEqual(JSContext *ctx, JSValueConst a, JSValueConst b);
bool JS_IsStrictEqual(JSContext *ctx, JSValueConst a, JSValueConst b);
bool JS_IsSameValue(JSContext *ctx, JSValueConst a, JSValueConst b);
bool JS_IsSameValueZero(JSContext *ctx, JSValueConst a, JSValueConst b);

/* ---- Runtimes ---- */

/* They serve js_malloc and its kin. The engine's own heap does not come from them, and the last is not called. */
typedef struct JSMallocFunctions {
    void *(*js_calloc)(void *opaque, size_t count, size_t size);
    void *(*js_malloc)(void *opaque, size_t size);
    void (*js_free)(void *opaque, void *block);
    void *(*js_realloc)(void *opaque, void *block, size_t size);
    size_t (*js_malloc_usable_size)(const void *block);
} JSMallocFunctions;

/* Fills the bytes and returns 0. It is called for the runtime and for each context, whose Math.random they then decide. */
typedef int JSRandomBytesFunc(void *opaque, uint8_t *bytes, size_t length);

#define JS_RUNTIME_OPTIONS_VERSION 1

/* Any pointer may be NULL. */
typedef struct JSRuntimeOptions {
    int version;
    const JSMallocFunctions *malloc_functions;
    void *malloc_opaque;
    JSRandomBytesFunc *random_bytes;
    void *random_opaque;
} JSRuntimeOptions;

JSRuntime *JS_NewRuntime(void);
JSRuntime *JS_NewRuntime2(const JSMallocFunctions *functions, void *opaque);
JSRuntime *JS_NewRuntime3(const JSRuntimeOptions *options);
/* Runs every finaliser that has not run. */
void JS_FreeRuntime(JSRuntime *rt);

/* They run last of all in JS_FreeRuntime, the newest first. */
typedef void JSRuntimeFinalizer(JSRuntime *rt, void *opaque);
int JS_AddRuntimeFinalizer(JSRuntime *rt, JSRuntimeFinalizer *finalizer, void *opaque);

void *JS_GetRuntimeOpaque(JSRuntime *rt);
void JS_SetRuntimeOpaque(JSRuntime *rt, void *opaque);
/* A name for JS_DumpMemoryUsage to show. It is not copied. */
void JS_SetRuntimeInfo(JSRuntime *rt, const char *info);

/* What JS_FreeRuntime writes to stderr: how many values or atoms were never freed, and the memory in use. */
#define JS_DUMP_LEAKS 0x4000
#define JS_DUMP_ATOM_LEAKS 0x8000
#define JS_DUMP_MEM 0x10000
#define JS_ABORT_ON_LEAKS (0x100000 | JS_DUMP_LEAKS | JS_DUMP_ATOM_LEAKS)
void JS_SetDumpFlags(JSRuntime *rt, uint64_t flags);
uint64_t JS_GetDumpFlags(JSRuntime *rt);

/* ---- Limits and memory ---- */

/* 0 is no limit. Passing it throws an InternalError that no script can catch. */
void JS_SetMemoryLimit(JSRuntime *rt, size_t bytes);
/* The budget for recursion, which need not fit in the thread's stack. 0 is the default. */
#define JS_DEFAULT_STACK_SIZE (256 * 1024 * 1024)
void JS_SetMaxStackSize(JSRuntime *rt, size_t bytes);
/* Call it when the runtime has moved to another thread. */
void JS_UpdateStackTop(JSRuntime *rt);
/* Whether Atomics.wait may block the thread. At first it may not. */
void JS_SetCanBlock(JSRuntime *rt, bool can_block);

/* Called now and then while a script runs. Unless it returns 0, the script ends with an InternalError that it cannot catch. It
   may do only what a finaliser may. */
typedef int JSInterruptHandler(JSContext *ctx, void *opaque);
void JS_SetInterruptHandler(JSRuntime *rt, JSInterruptHandler *handler, void *opaque);

void JS_RunGC(JSRuntime *rt);
/* The size of the heap at which the next full collection starts. That collection sets it anew. */
size_t JS_GetGCThreshold(JSRuntime *rt);
void JS_SetGCThreshold(JSRuntime *rt, size_t bytes);

typedef struct JSMemoryUsage {
    int64_t malloc_limit;
    /* All that counts toward the limit. */
    int64_t malloc_count, malloc_size;
    /* The engine's heap alone. */
    int64_t memory_used_count, memory_used_size;
    int64_t str_count, str_size;
    int64_t obj_count, obj_size;
    int64_t shape_count, shape_size;
    int64_t js_func_count, js_func_size;
    int64_t binary_object_count, binary_object_size;
    /* Those that C holds. */
    int64_t atom_count;
    int64_t c_func_count;
    int64_t array_count;
} JSMemoryUsage;

/* It collects first. */
void JS_ComputeMemoryUsage(JSRuntime *rt, JSMemoryUsage *usage);
void JS_DumpMemoryUsage(FILE *file, const JSMemoryUsage *usage, JSRuntime *rt);

/* Memory that counts toward the limit. Only js_free and js_free_rt can free it. Those that take a runtime throw nothing. */
void *js_malloc(JSContext *ctx, size_t size);
void *js_mallocz(JSContext *ctx, size_t size);
void *js_calloc(JSContext *ctx, size_t count, size_t size);
void *js_realloc(JSContext *ctx, void *block, size_t size);
void js_free(JSContext *ctx, void *block);
size_t js_malloc_usable_size(JSContext *ctx, const void *block);
char *js_strdup(JSContext *ctx, const char *text);
char *js_strndup(JSContext *ctx, const char *text, size_t length);
void *js_malloc_rt(JSRuntime *rt, size_t size);
void *js_mallocz_rt(JSRuntime *rt, size_t size);
void *js_calloc_rt(JSRuntime *rt, size_t count, size_t size);
void *js_realloc_rt(JSRuntime *rt, void *block, size_t size);
void js_free_rt(JSRuntime *rt, void *block);
size_t js_malloc_usable_size_rt(JSRuntime *rt, const void *block);

/* ---- Contexts ---- */

/* A context is a global object with its own built-ins and modules. Values pass freely between those of one runtime. */
JSContext *JS_NewContext(JSRuntime *rt);
JSContext *JS_DupContext(JSContext *ctx);
void JS_FreeContext(JSContext *ctx);
JSRuntime *JS_GetRuntime(JSContext *ctx);
JSValue JS_GetGlobalObject(JSContext *ctx);
void *JS_GetContextOpaque(JSContext *ctx);
void JS_SetContextOpaque(JSContext *ctx, void *opaque);

/* A context with no globals, which compiles no source text. The functions after it add to that. */
JSContext *JS_NewContextRaw(JSRuntime *rt);
int JS_AddIntrinsicBaseObjects(JSContext *ctx);
int JS_AddIntrinsicAToB(JSContext *ctx);
int JS_AddIntrinsicBigInt(JSContext *ctx);
int JS_AddIntrinsicDate(JSContext *ctx);
int JS_AddIntrinsicDOMException(JSContext *ctx);
int JS_AddIntrinsicEval(JSContext *ctx);
int JS_AddIntrinsicJSON(JSContext *ctx);
int JS_AddIntrinsicMapSet(JSContext *ctx);
int JS_AddIntrinsicPromise(JSContext *ctx);
int JS_AddIntrinsicProxy(JSContext *ctx);
int JS_AddIntrinsicRegExp(JSContext *ctx);
int JS_AddIntrinsicTypedArrays(JSContext *ctx);
int JS_AddIntrinsicWeakRef(JSContext *ctx);
int JS_AddPerformance(JSContext *ctx);
/* Every context can compile the literals of regular expressions already. */
static inline void JS_AddIntrinsicRegExpCompiler(JSContext *ctx) { (void)ctx; }

/* ---- Errors ---- */

/* Makes it the runtime's pending exception, and returns JS_EXCEPTION. */
JSValue JS_Throw(JSContext *ctx, JSValue exception);
/* Takes the pending exception. It gives JS_UNINITIALIZED if there is none. */
JSValue JS_GetException(JSContext *ctx);
bool JS_HasException(JSContext *ctx);
bool JS_IsError(JSValueConst value);
JSValue JS_NewError(JSContext *ctx);
JSValue JS_ThrowOutOfMemory(JSContext *ctx);

/* When C throws an uncatchable error, no catch or finally block runs on its way to the next C caller. */
bool JS_IsUncatchableError(JSValueConst value);
void JS_SetUncatchableError(JSContext *ctx, JSValueConst error);
void JS_ClearUncatchableError(JSContext *ctx, JSValueConst error);
/* Makes the pending exception catchable. */
void JS_ResetUncatchableError(JSContext *ctx);

typedef enum CairnErrorKind {
    CAIRN_PLAIN_ERROR,
    CAIRN_RANGE_ERROR,
    CAIRN_REFERENCE_ERROR,
    CAIRN_SYNTAX_ERROR,
    CAIRN_TYPE_ERROR,
    CAIRN_INTERNAL_ERROR
} CairnErrorKind;

JSValue cairn_new_error(JSContext *ctx, CairnErrorKind kind, const char *message);
JSValue cairn_throw_dom_exception(JSContext *ctx, const char *name, const char *message);

/* Declares `message`, and formats the rest of the arguments into it. A longer one is cut short. */
#define CAIRN_FORMAT(message, format)                 \
    char message[1024];                               \
    va_list rest;                                     \
    va_start(rest, format);                           \
    vsnprintf(message, sizeof message, format, rest); \
    va_end(rest)

#define CAIRN_ERROR_FUNCTIONS(make, raise, kind)                                                     \
    static inline JS_PRINTF_FORMAT_ATTR(2, 3) JSValue make(JSContext *ctx, const char *format, ...)  \
    {                                                                                                \
        CAIRN_FORMAT(message, format);                                                               \
        return cairn_new_error(ctx, kind, message);                                                  \
    }                                                                                                \
    static inline JS_PRINTF_FORMAT_ATTR(2, 3) JSValue raise(JSContext *ctx, const char *format, ...) \
    {                                                                                                \
        CAIRN_FORMAT(message, format);                                                               \
        return JS_Throw(ctx, cairn_new_error(ctx, kind, message));                                   \
    }

/* Each takes a context, then a format and its arguments as printf does. An InternalError is uncatchable. */
CAIRN_ERROR_FUNCTIONS(JS_NewPlainError, JS_ThrowPlainError, CAIRN_PLAIN_ERROR)
CAIRN_ERROR_FUNCTIONS(JS_NewRangeError, JS_ThrowRangeError, CAIRN_RANGE_ERROR)
CAIRN_ERROR_FUNCTIONS(JS_NewReferenceError, JS_ThrowReferenceError, CAIRN_REFERENCE_ERROR)
CAIRN_ERROR_FUNCTIONS(JS_NewSyntaxError, JS_ThrowSyntaxError, CAIRN_SYNTAX_ERROR)
CAIRN_ERROR_FUNCTIONS(JS_NewTypeError, JS_ThrowTypeError, CAIRN_TYPE_ERROR)
CAIRN_ERROR_FUNCTIONS(JS_NewInternalError, JS_ThrowInternalError, CAIRN_INTERNAL_ERROR)

static inline JS_PRINTF_FORMAT_ATTR(3, 4) JSValue
JS_ThrowDOMException(JSContext *ctx, const char *name, const char *format, ...)
{
    CAIRN_FORMAT(message, format);
    return cairn_throw_dom_exception(ctx, name, message);
}

/* ---- Booleans, numbers, BigInts and symbols ---- */

static inline JSValue JS_NewBool(JSContext *ctx, bool value)
{
    (void)ctx;
    return JS_MKVAL(JS_TAG_BOOL, value);
}

static inline JSValue JS_NewInt32(JSContext *ctx, int32_t value)
{
    (void)ctx;
    return JS_MKVAL(JS_TAG_INT, value);
}

static inline JSValue __JS_NewFloat64(double number)
{
    JSValue value = JS_NAN;
    value.u.float64 = number;
    return value;
}

static inline JSValue JS_NewFloat64(JSContext *ctx, double value)
{
    (void)ctx;
    return __JS_NewFloat64(value);
}

static inline JSValue JS_NewInt64(JSContext *ctx, int64_t value)
{
    return value == (int32_t)value ? JS_NewInt32(ctx, (int32_t)value) : JS_NewFloat64(ctx, (double)value);
}

static inline JSValue JS_NewUint64(JSContext *ctx, uint64_t value)
{
    return value >> 31 ? JS_NewFloat64(ctx, (double)value) : JS_NewInt32(ctx, (int32_t)value);
}

static inline JSValue JS_NewUint32(JSContext *ctx, uint32_t value) { return JS_NewUint64(ctx, value); }

/* It has JS_TAG_INT if it can. */
JSValue JS_NewNumber(JSContext *ctx, double value);
JSValue JS_NewBigInt64(JSContext *ctx, int64_t value);
JSValue JS_NewBigUint64(JSContext *ctx, uint64_t value);
/* Symbol(description), or Symbol.for. The description may be NULL. */
JSValue JS_NewSymbol(JSContext *ctx, const char *description, bool is_global);
/* A key that no script can list, and no Proxy sees. A property under it is not inherited. */
JSValue JS_NewPrivateSymbol(JSContext *ctx, const char *description);

/* 1 or 0, or -1 for JS_EXCEPTION. */
int JS_ToBool(JSContext *ctx, JSValueConst value);
static inline JSValue JS_ToBoolean(JSContext *ctx, JSValueConst value) { return JS_NewBool(ctx, JS_ToBool(ctx, value)); }
JSValue JS_ToNumber(JSContext *ctx, JSValueConst value);

/* These return 0. An integer that does not fit wraps round. */
int JS_ToFloat64(JSContext *ctx, double *result, JSValueConst value);
int JS_ToInt32(JSContext *ctx, int32_t *result, JSValueConst value);
int JS_ToInt64(JSContext *ctx, int64_t *result, JSValueConst value);
int JS_ToBigInt64(JSContext *ctx, int64_t *result, JSValueConst value);
int JS_ToBigUint64(JSContext *ctx, uint64_t *result, JSValueConst value);
/* It takes a number or a BigInt. */
int JS_ToInt64Ext(JSContext *ctx, int64_t *result, JSValueConst value);
/* It fails unless the integer is from 0 to 2^53 - 1. */
int JS_ToIndex(JSContext *ctx, uint64_t *result, JSValueConst value);

static inline int JS_ToUint32(JSContext *ctx, uint32_t *result, JSValueConst value)
{
    return JS_ToInt32(ctx, (int32_t *)result, value);
}

/* ---- Strings ---- */

/* What is not valid UTF-8 becomes U+FFFD. A lone surrogate is encoded as though it were a character, in both directions. */
JSValue JS_NewStringLen(JSContext *ctx, const char *text, size_t length);
static inline JSValue JS_NewString(JSContext *ctx, const char *text) { return JS_NewStringLen(ctx, text, strlen(text)); }
JSValue JS_NewStringUTF16(JSContext *ctx, const uint16_t *units, size_t length);
/* The one string with this text that serves as a key. */
JSValue JS_NewAtomString(JSContext *ctx, const char *text);
JSValue JS_ToString(JSContext *ctx, JSValueConst value);
JSValue JS_ToPropertyKey(JSContext *ctx, JSValueConst value);

/* A copy that ends in NUL, for JS_FreeCString. `length` may be NULL. With `cesu8`, a surrogate pair takes six bytes. */
const char *JS_ToCStringLen2(JSContext *ctx, size_t *length, JSValueConst value, bool cesu8);
void JS_FreeCString(JSContext *ctx, const char *text);
void JS_FreeCStringRT(JSRuntime *rt, const char *text);

static inline const char *JS_ToCStringLen(JSContext *ctx, size_t *length, JSValueConst value)
{
    return JS_ToCStringLen2(ctx, length, value, false);
}

static inline const char *JS_ToCString(JSContext *ctx, JSValueConst value) { return JS_ToCStringLen(ctx, NULL, value); }

/* A copy of its code units, with no terminator. */
const uint16_t *JS_ToCStringLenUTF16(JSContext *ctx, size_t *length, JSValueConst value);
void JS_FreeCStringUTF16(JSContext *ctx, const uint16_t *units);
void JS_FreeCStringRT_UTF16(JSRuntime *rt, const uint16_t *units);

static inline const uint16_t *JS_ToCStringUTF16(JSContext *ctx, JSValueConst value)
{
    return JS_ToCStringLenUTF16(ctx, NULL, value);
}

/* ---- Atoms ---- */

/* An atom is the key of a property. Equal keys have the same number for as long as C holds one of them. */
#define JS_ATOM_NULL 0

JSAtom JS_NewAtom(JSContext *ctx, const char *text);
JSAtom JS_NewAtomLen(JSContext *ctx, const char *text, size_t length);
JSAtom JS_NewAtomUInt32(JSContext *ctx, uint32_t index);
JSAtom JS_ValueToAtom(JSContext *ctx, JSValueConst value);
JSAtom JS_DupAtom(JSContext *ctx, JSAtom atom);
JSAtom JS_DupAtomRT(JSRuntime *rt, JSAtom atom);
void JS_FreeAtom(JSContext *ctx, JSAtom atom);
void JS_FreeAtomRT(JSRuntime *rt, JSAtom atom);
#define JS_FreeAtoms(ctx, ...) CAIRN_FREE_EACH(JSAtom, JS_FreeAtom, ctx, __VA_ARGS__)
#define JS_FreeAtomsRT(rt, ...) CAIRN_FREE_EACH(JSAtom, JS_FreeAtomRT, rt, __VA_ARGS__)

/* A string or a symbol. The functions after it give a symbol's description. */
JSValue JS_AtomToValue(JSContext *ctx, JSAtom atom);
JSValue JS_AtomToString(JSContext *ctx, JSAtom atom);
const char *JS_AtomToCStringLen(JSContext *ctx, size_t *length, JSAtom atom);
static inline const char *JS_AtomToCString(JSContext *ctx, JSAtom atom) { return JS_AtomToCStringLen(ctx, NULL, atom); }

/* ---- Objects ---- */

JSValue JS_NewObject(JSContext *ctx);
JSValue JS_NewObjectProto(JSContext *ctx, JSValueConst prototype);
JSValue JS_NewArray(JSContext *ctx);
/* These three consume the values. */
JSValue JS_NewObjectFrom(JSContext *ctx, int count, const JSAtom *names, const JSValue *values);
JSValue JS_NewObjectFromStr(JSContext *ctx, int count, const char **names, const JSValue *values);
JSValue JS_NewArrayFrom(JSContext *ctx, int count, const JSValue *values);
JSValue JS_NewDate(JSContext *ctx, double milliseconds);
JSValue JS_NewProxy(JSContext *ctx, JSValueConst target, JSValueConst handler);
JSValue JS_GetProxyTarget(JSContext *ctx, JSValueConst proxy);
JSValue JS_GetProxyHandler(JSContext *ctx, JSValueConst proxy);
JSValue JS_ToObject(JSContext *ctx, JSValueConst value);
/* Object.prototype.toString. */
JSValue JS_ToObjectString(JSContext *ctx, JSValueConst value);

/* These go by internal slots. None looks through a Proxy. */
bool JS_IsArray(JSValueConst value);
bool JS_IsDataView(JSValueConst value);
bool JS_IsDate(JSValueConst value);
bool JS_IsMap(JSValueConst value);
bool JS_IsProxy(JSValueConst value);
bool JS_IsRegExp(JSValueConst value);
bool JS_IsSet(JSValueConst value);
bool JS_IsWeakMap(JSValueConst value);
bool JS_IsWeakRef(JSValueConst value);
bool JS_IsWeakSet(JSValueConst value);

JSValue JS_GetPrototype(JSContext *ctx, JSValueConst value);
/* These return 1 or 0. */
int JS_SetPrototype(JSContext *ctx, JSValueConst object, JSValueConst prototype);
int JS_IsInstanceOf(JSContext *ctx, JSValueConst value, JSValueConst constructor);
int JS_IsExtensible(JSContext *ctx, JSValueConst object);
int JS_PreventExtensions(JSContext *ctx, JSValueConst object);
int JS_SealObject(JSContext *ctx, JSValueConst object);
int JS_FreezeObject(JSContext *ctx, JSValueConst object);

/* An error gives the position in the text, and not the file. */
JSValue JS_ParseJSON(JSContext *ctx, const char *text, size_t length, const char *file);
JSValue JS_JSONStringify(JSContext *ctx, JSValueConst value, JSValueConst replacer, JSValueConst space);

/* ---- Properties ---- */

#define JS_PROP_CONFIGURABLE 0x1
#define JS_PROP_WRITABLE 0x2
#define JS_PROP_ENUMERABLE 0x4
#define JS_PROP_C_W_E (JS_PROP_CONFIGURABLE | JS_PROP_WRITABLE | JS_PROP_ENUMERABLE)
/* These bits of a descriptor's flags say what kind of property it is. */
#define JS_PROP_TMASK 0x30
#define JS_PROP_NORMAL 0x00
#define JS_PROP_GETSET 0x10
/* Which fields JS_DefineProperty is given. */
#define JS_PROP_HAS_SHIFT 8
#define JS_PROP_HAS_CONFIGURABLE (JS_PROP_CONFIGURABLE << JS_PROP_HAS_SHIFT)
#define JS_PROP_HAS_WRITABLE (JS_PROP_WRITABLE << JS_PROP_HAS_SHIFT)
#define JS_PROP_HAS_ENUMERABLE (JS_PROP_ENUMERABLE << JS_PROP_HAS_SHIFT)
#define JS_PROP_HAS_GET 0x800
#define JS_PROP_HAS_SET 0x1000
#define JS_PROP_HAS_VALUE 0x2000
/* A change that is refused throws, where it would return 0. C is never strict code, so the second does not. */
#define JS_PROP_THROW 0x4000
#define JS_PROP_THROW_STRICT 0x8000
/* The property is defined as on an ordinary object, without asking an exotic class. */
#define JS_PROP_NO_EXOTIC 0x20000

JSValue JS_GetProperty(JSContext *ctx, JSValueConst object, JSAtom name);
JSValue JS_GetPropertyStr(JSContext *ctx, JSValueConst object, const char *name);
JSValue JS_GetPropertyUint32(JSContext *ctx, JSValueConst object, uint32_t index);
JSValue JS_GetPropertyInt64(JSContext *ctx, JSValueConst object, int64_t index);
JSValue JS_GetPropertyValue(JSContext *ctx, JSValueConst object, JSValue name);
int JS_GetLength(JSContext *ctx, JSValueConst object, int64_t *length);

/* These return 1 or 0. Those without flags act as with JS_PROP_THROW. */
int JS_SetProperty(JSContext *ctx, JSValueConst object, JSAtom name, JSValue value);
int JS_SetPropertyStr(JSContext *ctx, JSValueConst object, const char *name, JSValue value);
int JS_SetPropertyUint32(JSContext *ctx, JSValueConst object, uint32_t index, JSValue value);
int JS_SetPropertyInt64(JSContext *ctx, JSValueConst object, int64_t index, JSValue value);
int JS_SetPropertyValue(JSContext *ctx, JSValueConst object, JSValue name, JSValue value, int flags);
int JS_SetLength(JSContext *ctx, JSValueConst object, int64_t length);
int JS_HasProperty(JSContext *ctx, JSValueConst object, JSAtom name);
int JS_DeleteProperty(JSContext *ctx, JSValueConst object, JSAtom name, int flags);
int JS_DefineProperty(JSContext *ctx, JSValueConst object, JSAtom name, JSValueConst value, JSValueConst getter,
                      JSValueConst setter, int flags);
int JS_DefinePropertyValue(JSContext *ctx, JSValueConst object, JSAtom name, JSValue value, int flags);
int JS_DefinePropertyValueStr(JSContext *ctx, JSValueConst object, const char *name, JSValue value, int flags);
int JS_DefinePropertyValueUint32(JSContext *ctx, JSValueConst object, uint32_t index, JSValue value, int flags);
int JS_DefinePropertyGetSet(JSContext *ctx, JSValueConst object, JSAtom name, JSValue getter, JSValue setter, int flags);

typedef struct JSPropertyDescriptor {
    int flags;
    JSValue value;
    JSValue getter;
    JSValue setter;
} JSPropertyDescriptor;

/* If it returns 1, it has filled in `descriptor` unless that is NULL. Free all three values. */
int JS_GetOwnProperty(JSContext *ctx, JSPropertyDescriptor *descriptor, JSValueConst object, JSAtom name);

typedef struct JSPropertyEnum {
    bool is_enumerable;
    JSAtom atom;
} JSPropertyEnum;

/* Which keys are listed. The private ones are those of JS_NewPrivateSymbol. The last flag fills in is_enumerable. */
#define JS_GPN_STRING_MASK 0x1
#define JS_GPN_SYMBOL_MASK 0x2
#define JS_GPN_PRIVATE_MASK 0x4
#define JS_GPN_ENUM_ONLY 0x10
#define JS_GPN_SET_ENUM 0x20

int JS_GetOwnPropertyNames(JSContext *ctx, JSPropertyEnum **table, uint32_t *count, JSValueConst object, int flags);
void JS_FreePropertyEnum(JSContext *ctx, JSPropertyEnum *table, uint32_t count);

/* ---- Functions ---- */

bool JS_IsFunction(JSContext *ctx, JSValueConst value);
bool JS_IsAsyncFunction(JSValueConst value);
bool JS_IsConstructor(JSContext *ctx, JSValueConst value);
JSValue JS_GetFunctionProto(JSContext *ctx);

JSValue JS_Call(JSContext *ctx, JSValueConst function, JSValueConst receiver, int argc, JSValueConst *argv);
JSValue JS_Invoke(JSContext *ctx, JSValueConst receiver, JSAtom method, int argc, JSValueConst *argv);
JSValue JS_CallConstructor(JSContext *ctx, JSValueConst constructor, int argc, JSValueConst *argv);
JSValue JS_CallConstructor2(JSContext *ctx, JSValueConst constructor, JSValueConst new_target, int argc, JSValueConst *argv);

/* `argv` is padded with undefined to the function's length, or to 255. Under `new`, the receiver is the new target, and the
   result must be an object. */
typedef JSValue JSCFunction(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv);
typedef JSValue JSCFunctionMagic(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv, int magic);
typedef JSValue JSCFunctionData(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv, int magic,
                                JSValueConst *data);
typedef JSValue JSCClosure(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv, int magic, void *opaque);
typedef void JSCClosureFinalizerFunc(void *opaque);

/* Which field of a JSCFunctionType is meant. */
typedef enum JSCFunctionEnum {
    JS_CFUNC_generic,
    JS_CFUNC_generic_magic,
    JS_CFUNC_constructor,
    JS_CFUNC_constructor_magic,
    JS_CFUNC_constructor_or_func,
    JS_CFUNC_constructor_or_func_magic,
    JS_CFUNC_f_f,
    JS_CFUNC_f_f_f,
    JS_CFUNC_getter,
    JS_CFUNC_setter,
    JS_CFUNC_getter_magic,
    JS_CFUNC_setter_magic,
    JS_CFUNC_iterator_next
} JSCFunctionEnum;

typedef union JSCFunctionType {
    JSCFunction *generic, *constructor, *constructor_or_func;
    JSCFunctionMagic *generic_magic, *constructor_magic, *constructor_or_func_magic;
    double (*f_f)(double);
    double (*f_f_f)(double, double);
    JSValue (*getter)(JSContext *ctx, JSValueConst receiver);
    JSValue (*getter_magic)(JSContext *ctx, JSValueConst receiver, int magic);
    JSValue (*setter)(JSContext *ctx, JSValueConst receiver, JSValueConst value);
    JSValue (*setter_magic)(JSContext *ctx, JSValueConst receiver, JSValueConst value, int magic);
    /* It returns the next value and sets `done` to 0 or 1, or returns the whole result object and sets that to 2. */
    JSValue (*iterator_next)(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv, int *done, int magic);
} JSCFunctionType;

JSValue JS_NewCFunction2(JSContext *ctx, JSCFunction *function, const char *name, int length, JSCFunctionEnum kind, int magic);
/* The last argument is only a hint. */
JSValue JS_NewCFunction3(JSContext *ctx, JSCFunction *function, const char *name, int length, JSCFunctionEnum kind, int magic,
                         JSValueConst prototype, int expected_properties);
JSValue JS_NewCFunctionData(JSContext *ctx, JSCFunctionData *function, int length, int magic, int count, JSValueConst *data);
JSValue JS_NewCFunctionData2(JSContext *ctx, JSCFunctionData *function, const char *name, int length, int magic, int count,
                             JSValueConst *data);
JSValue JS_NewCClosure(JSContext *ctx, JSCClosure *function, const char *name, JSCClosureFinalizerFunc *finalizer, int length,
                       int magic, void *opaque);

static inline JSValue JS_NewCFunction(JSContext *ctx, JSCFunction *function, const char *name, int length)
{
    return JS_NewCFunction2(ctx, function, name, length, JS_CFUNC_generic, 0);
}

static inline JSValue JS_NewCFunctionMagic(JSContext *ctx, JSCFunctionMagic *function, const char *name, int length,
                                           JSCFunctionEnum kind, int magic)
{
    /* A compiler lets any function be cast through this type. */
    return JS_NewCFunction2(ctx, (JSCFunction *)(void (*)(void))function, name, length, kind, magic);
}

/* Defines the constructor's `prototype`, and that object's `constructor`. */
int JS_SetConstructor(JSContext *ctx, JSValueConst constructor, JSValueConst prototype);
/* Sets whether `new` takes a function of C's that is not exotic. For any other it can only confirm what is so already. */
bool JS_SetConstructorBit(JSContext *ctx, JSValueConst function, bool is_constructor);

/* ---- Tables of properties ---- */

#define JS_DEF_CFUNC 0
#define JS_DEF_CGETSET 1
#define JS_DEF_CGETSET_MAGIC 2
#define JS_DEF_PROP_STRING 3
#define JS_DEF_PROP_INT32 4
#define JS_DEF_PROP_INT64 5
#define JS_DEF_PROP_DOUBLE 6
#define JS_DEF_PROP_UNDEFINED 7
#define JS_DEF_OBJECT 8
#define JS_DEF_ALIAS 9
#define JS_DEF_PROP_SYMBOL 10
#define JS_DEF_PROP_BOOL 11

/* Make one with the macros below. A name such as "[Symbol.iterator]" stands for that symbol. */
typedef struct JSCFunctionListEntry {
    const char *name;
    uint8_t prop_flags;
    uint8_t def_type;
    int16_t magic;
    union {
        struct { uint8_t length, cproto; JSCFunctionType cfunc; } func;
        struct { JSCFunctionType get, set; } getset;
        struct { const char *name; int base; } alias;
        struct { const struct JSCFunctionListEntry *tab; int len; } prop_list;
        const char *str;
        int32_t i32;
        int64_t i64;
        uint64_t u64;
        double f64;
    } u;
} JSCFunctionListEntry;

#define CAIRN_HIDDEN (JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE)
#define CAIRN_ENTRY(name, flags, type, magic, field, ...) {name, flags, type, magic, {.field = __VA_ARGS__}}
#define CAIRN_METHOD(name, flags, magic, length, kind, function) \
    CAIRN_ENTRY(name, flags, JS_DEF_CFUNC, magic, func, {length, JS_CFUNC_##kind, {.kind = function}})

#define JS_CFUNC_DEF(name, length, function) JS_CFUNC_DEF2(name, length, function, CAIRN_HIDDEN)
#define JS_CFUNC_DEF2(name, length, function, flags) CAIRN_METHOD(name, flags, 0, length, generic, function)
#define JS_CFUNC_MAGIC_DEF(name, length, function, magic) \
    CAIRN_METHOD(name, CAIRN_HIDDEN, magic, length, generic_magic, function)
#define JS_CFUNC_SPECIAL_DEF(name, length, kind, function) CAIRN_METHOD(name, CAIRN_HIDDEN, 0, length, kind, function)
#define JS_ITERATOR_NEXT_DEF(name, length, function, magic) \
    CAIRN_METHOD(name, CAIRN_HIDDEN, magic, length, iterator_next, function)

/* Either function may be NULL. */
#define JS_CGETSET_DEF(name, read, write) JS_CGETSET_DEF2(name, read, write, JS_PROP_CONFIGURABLE)
#define JS_CGETSET_DEF2(name, read, write, flags) \
    CAIRN_ENTRY(name, flags, JS_DEF_CGETSET, 0, getset, {{.getter = read}, {.setter = write}})
#define JS_CGETSET_MAGIC_DEF(name, read, write, magic) JS_CGETSET_MAGIC_DEF2(name, read, write, magic, JS_PROP_CONFIGURABLE)
#define JS_CGETSET_MAGIC_DEF2(name, read, write, magic, flags) \
    CAIRN_ENTRY(name, flags, JS_DEF_CGETSET_MAGIC, magic, getset, {{.getter_magic = read}, {.setter_magic = write}})

#define JS_PROP_STRING_DEF(name, text, flags) CAIRN_ENTRY(name, flags, JS_DEF_PROP_STRING, 0, str, text)
#define JS_PROP_INT32_DEF(name, value, flags) CAIRN_ENTRY(name, flags, JS_DEF_PROP_INT32, 0, i32, value)
#define JS_PROP_INT64_DEF(name, value, flags) CAIRN_ENTRY(name, flags, JS_DEF_PROP_INT64, 0, i64, value)
#define JS_PROP_DOUBLE_DEF(name, value, flags) CAIRN_ENTRY(name, flags, JS_DEF_PROP_DOUBLE, 0, f64, value)
/* A double, by its bits. */
#define JS_PROP_U2D_DEF(name, bits, flags) CAIRN_ENTRY(name, flags, JS_DEF_PROP_DOUBLE, 0, u64, bits)
#define JS_PROP_BOOL_DEF(name, value, flags) CAIRN_ENTRY(name, flags, JS_DEF_PROP_BOOL, 0, i32, value)
#define JS_PROP_SYMBOL_DEF(name, atom, flags) CAIRN_ENTRY(name, flags, JS_DEF_PROP_SYMBOL, 0, i32, atom)
#define JS_PROP_UNDEFINED_DEF(name, flags) CAIRN_ENTRY(name, flags, JS_DEF_PROP_UNDEFINED, 0, i32, 0)
#define JS_OBJECT_DEF(name, entries, count, flags) CAIRN_ENTRY(name, flags, JS_DEF_OBJECT, 0, prop_list, {entries, count})

/* The value of another property: of the same object if `base` is -1, the global object if 0, or Array.prototype if 1. */
#define JS_ALIAS_BASE_DEF(name, other, base) CAIRN_ENTRY(name, CAIRN_HIDDEN, JS_DEF_ALIAS, 0, alias, {other, base})
#define JS_ALIAS_DEF(name, other) JS_ALIAS_BASE_DEF(name, other, -1)

int JS_SetPropertyFunctionList(JSContext *ctx, JSValueConst object, const JSCFunctionListEntry *entries, int count);

/* ---- Classes ---- */

/* It runs inside a collection, or in JS_FreeRuntime. So it may free values, atoms, strings and memory, and read opaque pointers.
   Whatever else needs the engine fails there, without an exception. */
typedef void JSClassFinalizer(JSRuntime *rt, JSValueConst object);

/* It calls JS_MarkValue once for each reference that the object holds, so that a cycle through those can be freed. */
typedef void JS_MarkFunc(JSRuntime *rt, JSGCObjectHeader *header);
typedef void JSClassGCMark(JSRuntime *rt, JSValueConst object, JS_MarkFunc *mark);
void JS_MarkValue(JSRuntime *rt, JSValueConst value, JS_MarkFunc *mark);
/* In a finaliser, whether an object that C holds will outlive this collection. */
bool JS_IsLiveObject(JSRuntime *rt, JSValueConst object);

#define JS_CALL_FLAG_CONSTRUCTOR 0x1
typedef JSValue JSClassCall(JSContext *ctx, JSValueConst function, JSValueConst receiver, int argc, JSValueConst *argv,
                            int flags);

/* They are asked about whatever the object does not have as an ordinary property. Any may be NULL. Those with an int return 1, 0
   or -1, and strict code throws on a 0 itself. The last three take the place of the prototype chain too. */
typedef struct JSClassExoticMethods {
    int (*get_own_property)(JSContext *ctx, JSPropertyDescriptor *descriptor, JSValueConst object, JSAtom name);
    /* It gives a table from js_malloc, and returns 0. */
    int (*get_own_property_names)(JSContext *ctx, JSPropertyEnum **table, uint32_t *count, JSValueConst object);
    int (*delete_property)(JSContext *ctx, JSValueConst object, JSAtom name);
    int (*define_own_property)(JSContext *ctx, JSValueConst object, JSAtom name, JSValueConst value, JSValueConst getter,
                               JSValueConst setter, int flags);
    int (*has_property)(JSContext *ctx, JSValueConst object, JSAtom name);
    JSValue (*get_property)(JSContext *ctx, JSValueConst object, JSAtom name, JSValueConst receiver);
    int (*set_property)(JSContext *ctx, JSValueConst object, JSAtom name, JSValueConst value, JSValueConst receiver, int flags);
} JSClassExoticMethods;

/* All but the name may be NULL. With `call`, its objects are functions. `exotic` is not copied. */
typedef struct JSClassDef {
    const char *class_name;
    JSClassFinalizer *finalizer;
    JSClassGCMark *gc_mark;
    JSClassCall *call;
    JSClassExoticMethods *exotic;
} JSClassDef;

#define JS_INVALID_CLASS_ID 0

/* Stores a new id if `id` has none yet. */
JSClassID JS_NewClassID(JSRuntime *rt, JSClassID *id);
/* It returns -1, with no exception, if the id is in use. */
int JS_NewClass(JSRuntime *rt, JSClassID id, const JSClassDef *definition);
bool JS_IsRegisteredClass(JSRuntime *rt, JSClassID id);
JSAtom JS_GetClassName(JSRuntime *rt, JSClassID id);
JSClassID JS_GetClassID(JSValueConst value);

/* A context's prototype for one of C's classes. It is null at first. */
void JS_SetClassProto(JSContext *ctx, JSClassID id, JSValue prototype);
JSValue JS_GetClassProto(JSContext *ctx, JSClassID id);
/* Of the built-in classes, these can make an Object, an Array or an Error. */
JSValue JS_NewObjectClass(JSContext *ctx, JSClassID id);
JSValue JS_NewObjectProtoClass(JSContext *ctx, JSValueConst prototype, JSClassID id);

/* Only an object of one of C's classes has an opaque pointer. Of these, only JS_GetOpaque2 throws. */
int JS_SetOpaque(JSValueConst object, void *opaque);
void *JS_GetOpaque(JSValueConst object, JSClassID id);
void *JS_GetOpaque2(JSContext *ctx, JSValueConst object, JSClassID id);
void *JS_GetAnyOpaque(JSValueConst object, JSClassID *id);

/* ---- Buffers ---- */

/* Like realloc. A size of 0 frees the block, under the rules for a finaliser. */
typedef void *JSReallocArrayBufferDataFunc(JSRuntime *rt, void *opaque, void *block, size_t size);

/* A buffer over C's own memory, which `reallocate` frees unless that is NULL. With a `maximum` other than 0 it is resizable. If
   it is not shared, its memory is then reallocated to that size at once, and JS_GetArrayBuffer gives the new address. */
JSValue JS_NewArrayBuffer(JSContext *ctx, uint8_t *bytes, size_t length, size_t maximum,
                          JSReallocArrayBufferDataFunc *reallocate, void *opaque, bool is_shared);
JSValue JS_NewArrayBufferCopy(JSContext *ctx, const uint8_t *bytes, size_t length);
JSValue JS_NewUint8Array(JSContext *ctx, uint8_t *bytes, size_t length, JSReallocArrayBufferDataFunc *reallocate, void *opaque,
                         bool is_shared);
JSValue JS_NewUint8ArrayCopy(JSContext *ctx, const uint8_t *bytes, size_t length);

bool JS_IsArrayBuffer(JSValueConst value);
/* The address holds until the buffer is detached or freed. */
uint8_t *JS_GetArrayBuffer(JSContext *ctx, size_t *length, JSValueConst buffer);
uint8_t *JS_GetUint8Array(JSContext *ctx, size_t *length, JSValueConst array);
void JS_DetachArrayBuffer(JSContext *ctx, JSValueConst buffer);

/* What scripts store in an immutable buffer is ignored. Both return -1, with no exception, for what is no ArrayBuffer. Making
   one immutable can fail too once it has several typed arrays. */
int JS_IsImmutableArrayBuffer(JSValueConst buffer);
int JS_SetImmutableArrayBuffer(JSValueConst buffer, bool is_immutable);

typedef enum JSTypedArrayEnum {
    JS_TYPED_ARRAY_UINT8C,
    JS_TYPED_ARRAY_INT8,
    JS_TYPED_ARRAY_UINT8,
    JS_TYPED_ARRAY_INT16,
    JS_TYPED_ARRAY_UINT16,
    JS_TYPED_ARRAY_INT32,
    JS_TYPED_ARRAY_UINT32,
    JS_TYPED_ARRAY_BIG_INT64,
    JS_TYPED_ARRAY_BIG_UINT64,
    JS_TYPED_ARRAY_FLOAT16,
    JS_TYPED_ARRAY_FLOAT32,
    JS_TYPED_ARRAY_FLOAT64
} JSTypedArrayEnum;

/* It takes the arguments of that constructor. */
JSValue JS_NewTypedArray(JSContext *ctx, int argc, JSValueConst *argv, JSTypedArrayEnum kind);
/* A JSTypedArrayEnum, or -1 with no exception. */
int JS_GetTypedArrayType(JSValueConst value);
/* The three sizes are in bytes. Any of the pointers may be NULL. */
JSValue JS_GetTypedArrayBuffer(JSContext *ctx, JSValueConst array, size_t *offset, size_t *length, size_t *element_size);

/* Counted memory for each SharedArrayBuffer, so that runtimes can share it. Set them before any is made. */
typedef struct {
    void *(*sab_alloc)(void *opaque, size_t size);
    void (*sab_free)(void *opaque, void *block);
    void (*sab_dup)(void *opaque, void *block);
    void *sab_opaque;
} JSSharedArrayBufferFunctions;

void JS_SetSharedArrayBufferFunctions(JSRuntime *rt, const JSSharedArrayBufferFunctions *functions);

/* ---- Promises and jobs ---- */

typedef enum JSPromiseStateEnum {
    JS_PROMISE_NOT_A_PROMISE = -1,
    JS_PROMISE_PENDING,
    JS_PROMISE_FULFILLED,
    JS_PROMISE_REJECTED
} JSPromiseStateEnum;

bool JS_IsPromise(JSValueConst value);
/* It also stores two functions, which resolve and reject the promise. */
JSValue JS_NewPromiseCapability(JSContext *ctx, JSValue *settlers);
JSValue JS_NewSettledPromise(JSContext *ctx, bool is_rejected, JSValueConst value);
/* It looks up neither `then` nor the species. */
JSValue JS_PromiseThen(JSContext *ctx, JSValueConst promise, JSValueConst on_fulfilled, JSValueConst on_rejected);
JSPromiseStateEnum JS_PromiseState(JSContext *ctx, JSValueConst promise);
JSValue JS_PromiseResult(JSContext *ctx, JSValueConst promise);
void JS_PromiseMarkAsHandled(JSContext *ctx, JSValueConst promise);

/* The tracker hears of a rejection without a handler, and again if the promise gets one. The hook hears of a promise that is made
   or fulfilled. Both are called in order, but only when the next function of this interface returns. BEFORE and AFTER surround
   the job that calls a thenable's `then`. */
typedef void JSHostPromiseRejectionTracker(JSContext *ctx, JSValueConst promise, JSValueConst reason, bool is_handled,
                                           void *opaque);
void JS_SetHostPromiseRejectionTracker(JSRuntime *rt, JSHostPromiseRejectionTracker *tracker, void *opaque);

typedef enum JSPromiseHookType {
    JS_PROMISE_HOOK_INIT,
    JS_PROMISE_HOOK_BEFORE,
    JS_PROMISE_HOOK_AFTER,
    JS_PROMISE_HOOK_RESOLVE
} JSPromiseHookType;

/* For INIT, `parent` is the promise whose `then` has made it, if any. */
typedef void JSPromiseHook(JSContext *ctx, JSPromiseHookType type, JSValueConst promise, JSValueConst parent, void *opaque);
void JS_SetPromiseHook(JSRuntime *rt, JSPromiseHook *hook, void *opaque);

typedef JSValue JSJobFunc(JSContext *ctx, int argc, JSValueConst *argv);
int JS_EnqueueJob(JSContext *ctx, JSJobFunc *job, int argc, JSValueConst *argv);
bool JS_IsJobPending(JSRuntime *rt);
JSContext *JS_GetPendingJobContext(JSRuntime *rt);
/* Nothing else runs a job. It returns 1 if it has run one, or 0 if there was none. It stores the job's context, or NULL. */
int JS_ExecutePendingJob(JSRuntime *rt, JSContext **ctx);

/* ---- Running source text ---- */

#define JS_EVAL_TYPE_GLOBAL 0x0
/* Running a module gives a promise. */
#define JS_EVAL_TYPE_MODULE 0x1
#define JS_EVAL_TYPE_MASK 0x3
#define JS_EVAL_FLAG_STRICT 0x8
/* Gives the code, for JS_EvalFunction or JS_WriteObject. */
#define JS_EVAL_FLAG_COMPILE_ONLY 0x20
/* Traces leave out the callers. */
#define JS_EVAL_FLAG_BACKTRACE_BARRIER 0x40
/* A global script may await, and gives a promise of { value }. */
#define JS_EVAL_FLAG_ASYNC 0x80

#define JS_EVAL_OPTIONS_VERSION 1

typedef struct JSEvalOptions {
    int version;
    int eval_flags;
    const char *filename;
    int line_num;
} JSEvalOptions;

JSValue JS_Eval(JSContext *ctx, const char *source, size_t length, const char *file, int flags);
JSValue JS_Eval2(JSContext *ctx, const char *source, size_t length, JSEvalOptions *options);
JSValue JS_EvalThis(JSContext *ctx, JSValueConst receiver, const char *source, size_t length, const char *file, int flags);
JSValue JS_EvalThis2(JSContext *ctx, JSValueConst receiver, const char *source, size_t length, JSEvalOptions *options);
JSValue JS_EvalFunction(JSContext *ctx, JSValue code);
/* Whether it parses as a module, which many a script does too. */
bool JS_DetectModule(const char *source, size_t length);
/* The file of the function that is so many calls up. If that is no script's, it gives JS_ATOM_NULL with no exception. */
JSAtom JS_GetScriptOrModuleName(JSContext *ctx, int levels);

/* ---- Modules ---- */

/* It turns a specifier into the name of a module, in memory from js_malloc. By default, one that starts with a dot is taken from
   the folder of `base`. */
typedef char *JSModuleNormalizeFunc(JSContext *ctx, const char *base, const char *specifier, void *opaque);
typedef char *JSModuleNormalizeFunc2(JSContext *ctx, const char *base, const char *specifier, JSValueConst attributes,
                                     void *opaque);
/* It is asked for a module that the context does not have. It returns one from JS_NewCModule, or the JS_VALUE_GET_PTR of one that
   it has compiled. That lives as long as the context. `attributes` is undefined if there are none. */
typedef JSModuleDef *JSModuleLoaderFunc(JSContext *ctx, const char *name, void *opaque);
typedef JSModuleDef *JSModuleLoaderFunc2(JSContext *ctx, const char *name, void *opaque, JSValueConst attributes);
typedef int JSModuleCheckSupportedImportAttributes(JSContext *ctx, void *opaque, JSValueConst attributes);

void JS_SetModuleLoaderFunc(JSRuntime *rt, JSModuleNormalizeFunc *normalize, JSModuleLoaderFunc *load, void *opaque);
void JS_SetModuleLoaderFunc2(JSRuntime *rt, JSModuleNormalizeFunc *normalize, JSModuleLoaderFunc2 *load,
                             JSModuleCheckSupportedImportAttributes *check, void *opaque);
/* Call it after one of those. */
void JS_SetModuleNormalizeFunc2(JSRuntime *rt, JSModuleNormalizeFunc2 *normalize);

/* It takes over each import(). At any later time, it must pass the token to JS_FinishDynamicImport: with a promise from
   JS_LoadModule and undefined, or with JS_EXCEPTION and the reason. */
typedef void JSDynamicImportFunc(JSContext *ctx, const char *base, const char *specifier, JSValue token,
                                 JSValueConst attributes, void *opaque);
void JS_SetDynamicImportFunc(JSRuntime *rt, JSDynamicImportFunc *function, void *opaque);
int JS_FinishDynamicImport(JSContext *ctx, JSValue token, JSValue promise, JSValue exception);

/* Loads and runs a module, and gives a promise of its namespace. */
JSValue JS_LoadModule(JSContext *ctx, const char *base, const char *specifier, JSValueConst attributes);
/* Loads what a module imports. */
int JS_ResolveModule(JSContext *ctx, JSValueConst module);

JSAtom JS_GetModuleName(JSContext *ctx, JSModuleDef *module);
JSValue JS_GetModuleNamespace(JSContext *ctx, JSModuleDef *module);
JSValue JS_GetImportMeta(JSContext *ctx, JSModuleDef *module);
int JS_SetModulePrivateValue(JSContext *ctx, JSModuleDef *module, JSValue value);
JSValue JS_GetModulePrivateValue(JSContext *ctx, JSModuleDef *module);

/* A module of C's. Declare its exports at once. `init` gives them their values when it is first imported, and returns 0. */
typedef int JSModuleInitFunc(JSContext *ctx, JSModuleDef *module);
JSModuleDef *JS_NewCModule(JSContext *ctx, const char *name, JSModuleInitFunc *init);
int JS_AddModuleExport(JSContext *ctx, JSModuleDef *module, const char *name);
int JS_AddModuleExportList(JSContext *ctx, JSModuleDef *module, const JSCFunctionListEntry *entries, int count);
int JS_SetModuleExport(JSContext *ctx, JSModuleDef *module, const char *name, JSValue value);
int JS_SetModuleExportList(JSContext *ctx, JSModuleDef *module, const JSCFunctionListEntry *entries, int count);

/* ---- Values and code as bytes ---- */

/* What may be written besides plain data: compiled code, the address of a SharedArrayBuffer, and shared objects and cycles. */
#define JS_WRITE_OBJ_BYTECODE 0x1
#define JS_WRITE_OBJ_SAB 0x4
#define JS_WRITE_OBJ_REFERENCE 0x8
/* Either leaves out the source text. Traces keep their names and lines. */
#define JS_WRITE_OBJ_STRIP_SOURCE 0x10
#define JS_WRITE_OBJ_STRIP_DEBUG 0x20
#define JS_WRITE_OBJ_BSWAP 0

/* With either of the first two, the bytes are trusted as an executable is. */
#define JS_READ_OBJ_BYTECODE JS_WRITE_OBJ_BYTECODE
#define JS_READ_OBJ_SAB JS_WRITE_OBJ_SAB
#define JS_READ_OBJ_REFERENCE JS_WRITE_OBJ_REFERENCE
#define JS_READ_OBJ_ROM_DATA 0

/* The memory of each SharedArrayBuffer that was written or read. `tab` is for js_free. */
typedef struct JSSABTab {
    uint8_t **tab;
    size_t len;
} JSSABTab;

/* The bytes are for js_free. */
uint8_t *JS_WriteObject(JSContext *ctx, size_t *length, JSValueConst value, int flags);
uint8_t *JS_WriteObject2(JSContext *ctx, size_t *length, JSValueConst value, int flags, JSSABTab *shared);
JSValue JS_ReadObject(JSContext *ctx, const uint8_t *bytes, size_t length, int flags);
JSValue JS_ReadObject2(JSContext *ctx, const uint8_t *bytes, size_t length, int flags, JSSABTab *shared);

/* ---- For quickjs-libc.c alone ---- */

void **cairn_libc_opaque(JSRuntime *rt);
uintptr_t cairn_interrupt_handler(JSRuntime *rt, bool wants_opaque);

/* A command that it does not know gives -1. */
static inline uintptr_t js_std_cmd(int command, ...)
{
    enum { GET_STATE = 0, SET_STATE = 1, TRACE_OF_THROW = 2, GET_HANDLER = 5, GET_HANDLER_OPAQUE = 6 };
    uintptr_t answer = 0;
    va_list rest;
    va_start(rest, command);
    if (command == GET_STATE || command == SET_STATE) {
        void **state = cairn_libc_opaque(va_arg(rest, JSRuntime *));
        if (command == SET_STATE)
            *state = va_arg(rest, void *);
        else
            answer = (uintptr_t)*state;
    } else if (command == TRACE_OF_THROW) {
        /* Only an error has a trace, and this is asked about other values. */
        (void)va_arg(rest, JSContext *);
        *va_arg(rest, JSValue *) = JS_UNDEFINED;
    } else if (command == GET_HANDLER || command == GET_HANDLER_OPAQUE) {
        answer = cairn_interrupt_handler(va_arg(rest, JSRuntime *), command == GET_HANDLER_OPAQUE);
    } else {
        answer = (uintptr_t)-1;
    }
    va_end(rest);
    return answer;
}

#ifdef __cplusplus
}
#endif

#endif
