"""Programs that use the shared library."""

from harness import BUILD, IS_SANITIZED, run, succeeds


def build_on_library(source, include, program):
    """Compiles a user's program against the header in `include`, and the shared library."""
    flags = ["-fsanitize=address,undefined"] if IS_SANITIZED else []
    flags += [f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lhotstack"]
    succeeds(run("cc", "-Werror", f"-I{include}", "-o", program, source, *flags))
    return program
