fn main() -> std::process::ExitCode {
    leastcase::main()
}
