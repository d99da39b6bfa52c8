//! The `harness-lint` command.

#[global_allocator]
static ALLOCATOR: harness_lint::CountingAllocator = harness_lint::CountingAllocator;

fn main() -> std::process::ExitCode {
    harness_lint::run_command_line()
}
