#include "playground/engine/mistake.h"

#include "playground/engine/export.h"

mistake_place *EXPORT(last_mistake)(void)
{
    static mistake_place place;
    return &place;
}
