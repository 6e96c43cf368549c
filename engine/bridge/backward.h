/* The rules' `backward`: a second setup, whose moves undo those of the first. */
#ifndef BRIDGE_BACKWARD_H
#define BRIDGE_BACKWARD_H

#include "bridge/setup.h"

backward_rules backward_rules_of(setup *setup);

#endif
