//! The `gibbscheck` command.

fn main() -> std::process::ExitCode {
    gibbscheck::cli::run(std::env::args_os()).into()
}
