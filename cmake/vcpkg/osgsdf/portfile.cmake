# An overlay port of the checkout that it is in.
get_filename_component(SOURCE_PATH "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

# vcpkg has no port of the font. A triplet may name a copy, and its licence.
if(NOT DEFINED OSGSDF_DEFAULT_FONT)
    vcpkg_download_distfile(archive
        URLS https://github.com/dejavu-fonts/dejavu-fonts/releases/download/version_2_37/dejavu-fonts-ttf-2.37.tar.bz2
        FILENAME dejavu-fonts-ttf-2.37.tar.bz2
        SHA512 bafa39321021097432777f0825d700190c23f917d754a4504722cd8946716c22c083836294dab7f3ae7cf20af63c4d0944f3423bf4aa25dbca562d1f30e00654)
    vcpkg_extract_source_archive(fonts ARCHIVE "${archive}")
    set(OSGSDF_DEFAULT_FONT "${fonts}/ttf/DejaVuSans.ttf")
    set(OSGSDF_FONT_LICENSE "${fonts}/LICENSE")
endif()

vcpkg_add_to_path("${CURRENT_HOST_INSTALLED_DIR}/tools/pkgconf")
find_program(pkgconf pkgconf REQUIRED)
vcpkg_cmake_configure(SOURCE_PATH "${SOURCE_PATH}"
    OPTIONS -DOSGSDF_BUILD_PROGRAMS=OFF "-DOSGSDF_DEFAULT_FONT=${OSGSDF_DEFAULT_FONT}"
            "-DPKG_CONFIG_EXECUTABLE=${pkgconf}" -DOSGSDF_PLUGIN_PARENT=plugins)
vcpkg_cmake_install()
vcpkg_cmake_config_fixup(PACKAGE_NAME osgSDF CONFIG_PATH lib/cmake/osgSDF)
vcpkg_fixup_pkgconfig()
vcpkg_copy_pdbs()
file(REMOVE_RECURSE "${CURRENT_PACKAGES_DIR}/debug/include" "${CURRENT_PACKAGES_DIR}/debug/share")
vcpkg_install_copyright(FILE_LIST "${SOURCE_PATH}/LICENSE" "${OSGSDF_FONT_LICENSE}")
