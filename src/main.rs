fn main() -> std::process::ExitCode {
    augur::main()
}
