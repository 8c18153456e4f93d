#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| leastcase::fuzz::layout(text));
