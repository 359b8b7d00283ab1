//! The `methuselah` command.

/// Threads free what others have made, which the system's allocator does slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // The shells of Windows leave wildcards to the program.
    methuselah_cli::main(wild::args_os()).into()
}
