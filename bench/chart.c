#include "chart.h"

#include <glib.h>

enum { WIDTH = 640, LEFT = 90, RIGHT = 170, TOP = 36, BAR = 16, PAIR = 44 };

static void draw_bar(GString *svg, int y, double length, const char *colour, double value, const char *label)
{
    g_string_append_printf(svg, "<rect x='%d' y='%d' width='%.0f' height='%d' fill='%s'/>", LEFT, y, length,
                           BAR - 1, colour);
    g_string_append_printf(svg, "<text x='%.0f' y='%d'>%.1fx %s</text>\n", LEFT + length + 6, y + BAR - 4,
                           value, label);
}

bool chart_write(const char *path, const Bars *bars, int count)
{
    double longest = 1;
    for (int i = 0; i < count; i++)
        longest = MAX(longest, MAX(bars[i].ours, bars[i].peer));
    double scale = (WIDTH - LEFT - RIGHT) / longest;
    g_autoptr(GString) svg = g_string_new("");
    g_string_append_printf(
        svg,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' "
        "font-size='13'>\n<rect width='100%%' height='100%%' fill='white'/>\n"
        "<text x='%d' y='22' font-weight='bold'>Speed-up over the serial loop</text>\n",
        WIDTH, TOP + count * PAIR, LEFT);
    for (int i = 0, y = TOP; i < count; i++, y += PAIR) {
        g_string_append_printf(svg, "<text x='%d' y='%d' text-anchor='end'>%s</text>\n", LEFT - 8,
                               y + BAR + 4, bars[i].name);
        draw_bar(svg, y, scale * bars[i].ours, "#1f6fb2", bars[i].ours, i ? "" : "splift");
        draw_bar(svg, y + BAR, scale * bars[i].peer, "#b5b5b5", bars[i].peer, i ? "" : "the fastest peer");
    }
    g_string_append(svg, "</svg>\n");
    return g_file_set_contents(path, svg->str, -1, NULL);
}
