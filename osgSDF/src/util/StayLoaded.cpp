// OSG closes its plugins at exit, while nodes and per-context objects of ours can still be alive. So the library must
// not go with the plugin that brought it in. On Linux, a linker option sees to that.

#if defined(OSGSDF_STATIC) || defined(__linux__)
#elif defined(_WIN32)
#include <windows.h>

namespace {

HMODULE pinned = nullptr;
[[maybe_unused]] const BOOL isPinned =
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                       reinterpret_cast<LPCWSTR>(&pinned), &pinned);

}
#else
#include <dlfcn.h>

namespace {

Dl_info library{};
[[maybe_unused]] const bool isPinned =
    dladdr(&library, &library) != 0 && dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);

}
#endif
