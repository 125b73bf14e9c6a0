/* Run by the build: prints the image of a folder of concepts as C. */
#include "recognizer/concept.h"

#include <stdio.h>

int main(G_GNUC_UNUSED int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GByteArray) image = library_prepare(argv[1], &error);
    if (!image) {
        fprintf(stderr, "%s\n", error->message);
        return 1;
    }
    fputs("const unsigned char prepared_concepts[] = {", stdout);
    for (guint i = 0; i < image->len; i++)
        printf("%s%u,", i % 32 ? "" : "\n", image->data[i]);
    return puts("\n};") < 0 || fflush(stdout) != 0;
}
