#pragma once

#include <type_traits>

// For the linter alone. OpenVDB includes this header of Boost's, which in Debian 12 is not valid to a recent Clang.

namespace boost::numeric {

template <class A, class B>
struct conversion_traits
{
    using supertype =
        typename std::conditional_t<std::is_class_v<A>, std::common_type<A>, std::common_type<A, B>>::type;
};

}
