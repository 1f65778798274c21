fn main() -> std::process::ExitCode {
    omnipath_exporter::app::run()
}
