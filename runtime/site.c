#include "runtime/splift.h"
int __splift_version = 1;
