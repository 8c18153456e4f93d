#![no_main]

libfuzzer_sys::fuzz_target!(|data: (u8, &[u8], &[u8])| {
    leastcase::fuzz::compare(data.0, data.1, data.2)
});
