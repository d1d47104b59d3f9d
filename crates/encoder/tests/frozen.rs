//! Parts in format 1, made once from a tiny random model, must keep loading. The test runs natively and as wasm, so
//! it also shows that the whole forward pass gives the same bits on both.

use askbook_encoder::QueryEncoder;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

macro_rules! fixture {
    ($name:literal) => {
        &include_bytes!(concat!("../../../tests/fixtures/encoder-v1/", $name, ".bin"))[..]
    };
}

/// Two windows, a rare token, and every class of character.
const QUESTION: &str = "W0 w299 Ünï 한 中 [MASK] \u{200b} the quick brown fox";

fn part(name: &str) -> &'static [u8] {
    match name {
        "model" => fixture!("model"),
        "layer-0" => fixture!("layer-0"),
        "book-tokens" => fixture!("book-tokens"),
        "tokens-0" => fixture!("tokens-0"),
        "tokens-2" => fixture!("tokens-2"),
        _ => panic!("no {name}"),
    }
}

#[test]
fn format_1_gives_the_recorded_vector() {
    let mut encoder = QueryEncoder::default();
    while let Some(name) = encoder.missing_parts(QUESTION).pop() {
        encoder.add_part(&name, part(&name)).unwrap();
    }
    let vector = encoder.embed(QUESTION).unwrap();
    assert_eq!(vector.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>(), fixture!("vector"));
}
