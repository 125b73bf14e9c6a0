/* `splift cc` links one of these, by its name, to start a back end before the program's own constructors. */
#include "runtime/splift.h"

__attribute__((constructor(102))) void STARTER(void);

void STARTER(void)
{
    __splift_start(OPENER);
}
