/* What the tests share. Each gets a new runtime and context, and fails if it leaks a value, an atom or a string. */
#include <quickjs.h>
#include <stdlib.h>

#define COUNT(array) (int)(sizeof(array) / sizeof *(array))

extern JSRuntime *rt;
extern JSContext *ctx;

void add_test(const char *name, void (*run)(void));
void fail(const char *file, int line, const char *what, const char *found);

#define TEST(name)                                            \
    static void name(void);                                   \
    __attribute__((constructor)) static void add_##name(void) \
    {                                                         \
        add_test(#name, name);                                \
    }                                                         \
    static void name(void)

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition, "false"))

/* These consume the value. The first compares it as a string, and the second looks for the text in what has been thrown. */
#define CHECK_TEXT(value, expected) check_text(__FILE__, __LINE__, value, expected)
#define CHECK_THROWS(value, expected) check_throws(__FILE__, __LINE__, value, expected)
#define CHECK_EVAL(source, expected) CHECK_TEXT(eval(source), expected)
void check_text(const char *file, int line, JSValue value, const char *expected);
void check_throws(const char *file, int line, JSValue value, const char *expected);

JSValue eval(const char *source);
JSValue eval_as(const char *source, const char *file, int flags);
void run(const char *source);
void run_jobs(void);
/* It consumes the promise, runs the jobs, and gives its value or throws its reason. */
JSValue settle(JSValue promise);
void set_global(const char *name, JSValue value);
void set_function(const char *name, JSCFunction *function, int length);
/* Frees the context and the runtime now, so that a test can look at what that did. */
void finish(void);
