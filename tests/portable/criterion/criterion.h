/* The part of Criterion that the library's tests use, for machines that it is not built for. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

void add_test(const char *name, void (*run)(void));
void note_result(bool holds, bool fatal, const char *file, int line);
_Noreturn void skip_test(void);

#define TestSuite(name, ...) struct name##_suite
#define Test(suite, name, ...)                                          \
    static void suite##_##name##_test(void);                            \
    __attribute__((constructor)) static void suite##_##name##_add(void) \
    {                                                                   \
        add_test(#suite "::" #name, suite##_##name##_test);             \
    }                                                                   \
    static void suite##_##name##_test(void)

#define cr_skip_test(...) skip_test()
#define cr_assert(claim, ...) note_result(claim, true, __FILE__, __LINE__)
#define cr_assert_eq(a, b, ...) cr_assert((a) == (b))
#define cr_assert_not_null(a, ...) cr_assert((a) != NULL)
#define cr_expect(claim, ...) note_result(claim, false, __FILE__, __LINE__)
#define cr_expect_not(claim, ...) cr_expect(!(claim))
#define cr_expect_eq(a, b, ...) cr_expect((a) == (b))
#define cr_expect_lt(a, b, ...) cr_expect((a) < (b))
#define cr_expect_leq(a, b, ...) cr_expect((a) <= (b))
#define cr_expect_gt(a, b, ...) cr_expect((a) > (b))
#define cr_expect_geq(a, b, ...) cr_expect((a) >= (b))
#define cr_expect_null(a, ...) cr_expect((a) == NULL)
#define cr_expect_not_null(a, ...) cr_expect((a) != NULL)
