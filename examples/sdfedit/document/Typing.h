#pragma once

#include <osgSDF/ParameterOwner>

// What the user types where a number is wanted.

namespace sdfedit {

/** `owner` gives the parameters, and may be null. Throws Refusal. */
double evaluate(const osgSDF::ParameterOwner* owner, const std::string& text);

/** Whether it reads a parameter or the time. */
bool readsNames(const std::string& text);

/** By its index among all the numbers. Throws std::out_of_range. */
double& numberAt(osgSDF::PropertyValues& values, std::size_t index);

/** With the fewest digits that read back exactly. */
std::string digitsOf(double number);

}
