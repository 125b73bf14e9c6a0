# Installed and then moved, it serves make, CMake and pkg-config from its own files.
DESTDIR="$PWD/stage" meson install -C "$BUILD" --no-rebuild --quiet
mv "$(dirname "$(dirname "$(find stage -name splift-cc)")")" prefix
export PATH="$PWD/prefix/bin:$PATH"
splift explain MXFV >out
has out "$PWD/prefix/"
splift report --format=html product.c >out
has out MXFV
build_plain

make main CC=splift-cc -f - <<<'main: main.o product.o'
runs_fast_as ./main ./plain

splift rewrite product.c -o rewritten.c
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(solver C)
find_package(splift 0.1 REQUIRED)
add_executable(wrapped main.c product.c)
splift_accelerate(wrapped)
add_library(rewritten OBJECT main.c rewritten.c)
target_include_directories(rewritten PRIVATE $<TARGET_PROPERTY:splift::splift,INTERFACE_INCLUDE_DIRECTORIES>)
add_executable(shared $<TARGET_OBJECTS:rewritten>)
target_link_libraries(shared splift::splift)
add_executable(static $<TARGET_OBJECTS:rewritten>)
target_link_libraries(static splift::static)
END
cmake -B cmake -DCMAKE_PREFIX_PATH="$PWD/prefix"
cmake --build cmake
for program in wrapped shared static; do runs_fast_as cmake/$program ./plain; done

export PKG_CONFIG_PATH=$(dirname "$(find "$PWD/prefix" -name splift.pc)")
cc main.c rewritten.c $(pkg-config --define-variable=prefix="$PWD/prefix" --cflags --libs splift) \
    -Wl,-rpath,"$PKG_CONFIG_PATH/.." -o configured
runs_fast_as ./configured ./plain

# The manual and the completion know every option.
. prefix/share/bash-completion/completions/splift
for command in report rewrite; do
    COMP_WORDS=(splift $command --) COMP_CWORD=2
    _splift splift
    [ ${#COMPREPLY[@]} -gt 5 ]
    for option in "${COMPREPLY[@]}"; do
        [ "$option" = --help ] || has prefix/share/man/man1/splift.1 "${option//-/\\-}"
    done
done
