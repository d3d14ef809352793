//! The reader of SCI views.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = gplc::assets::sprites::load("view.000".as_ref(), bytes, &gplc::tools::decoders::RuntimeDecoders, &mut Vec::new());
});
