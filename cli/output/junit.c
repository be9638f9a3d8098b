#include "cli/output/junit.h"

#include <string.h>
#include <sys/stat.h>

#include "cli/base/files.h"
#include "cli/base/text.h"

enum { MOST_BYTES = 100000000 };

static const char *suite_name(const char *command)
{
    return text_of("name=\"stepbench %s\"", command);
}

buffer junit_xml(const char *command, const junit_case *cases, size_t count)
{
    size_t failures = 0;
    size_t skipped = 0;
    for (size_t i = 0; i < count; i++) {
        failures += cases[i].failure != NULL;
        skipped += !cases[i].failure && cases[i].skipped;
    }
    buffer xml;
    FILE *out = open_buffer(&xml);
    const char *totals =
        text_of("%s tests=\"%zu\" failures=\"%zu\" errors=\"0\"", suite_name(command), count, failures);
    fprintf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n  <testsuite %s%s>\n", totals, totals,
            skipped > 0 ? text_of(" skipped=\"%zu\"", skipped) : "");
    for (size_t i = 0; i < count; i++) {
        const junit_case *each = &cases[i];
        fprintf(out, "    <testcase classname=\"%s\" name=\"%s\"", markup_escaped(each->group),
                markup_escaped(each->name));
        if (each->failure)
            fprintf(out, ">\n      <failure message=\"%s\">%s</failure>\n    </testcase>\n",
                    markup_escaped(each->failure), markup_escaped(each->detail));
        else if (each->skipped)
            fprintf(out, ">\n      <skipped message=\"%s\"/>\n    </testcase>\n", markup_escaped(each->skipped));
        else
            fputs("/>\n", out);
    }
    fputs("  </testsuite>\n</testsuites>\n", out);
    close_buffer(out);
    return xml;
}

void prepare_junit(const char *command, const char *path)
{
    check_writable(path);
    struct stat file;
    buffer old;
    if (stat(path, &file) == 0 && S_ISREG(file.st_mode) && read_file(path, MOST_BYTES, &old) == 0 &&
        strstr(old.data, suite_name(command)))
        remove(path);
}
