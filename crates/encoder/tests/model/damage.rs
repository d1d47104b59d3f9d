//! Damaged parts and model files, and any text at all, give an error or a sound vector: never a panic or a large
//! allocation.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::LazyLock;

use askbook_encoder::{DamagedPart, Part};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::support::{Folder, dot, embed, load};

static PARTS: LazyLock<Vec<Part>> = LazyLock::new(|| Folder::tiny().model().query_parts([]));

/// Needs every shard, and every class of character.
const QUESTION: &str = "w0 w190 w299 Ünï 한 中 [MASK] \u{200b} abc";

thread_local!(static LARGEST: Cell<usize> = const { Cell::new(0) });

/// Records each thread's largest allocation.
struct Watched;

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST.set(LARGEST.get().max(layout.size()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watched = Watched;

/// How many bytes from the start or the end to choose among, where in those, and what to write there.
type Edit = (isize, Index, Vec<u8>);

/// Most edits land near an end, where the sizes and ids are.
fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let reach = prop::sample::select(&[40, 1000, isize::MAX, -700, -2500][..]);
    vec((reach, any::<Index>(), vec(prop_oneof![Just(0), Just(0x7f), Just(0xff), any::<u8>()], 1..5)), 1..4)
}

fn damage(bytes: &mut [u8], edits: &[Edit]) {
    for (reach, place, replacement) in edits {
        let offset = place.index(reach.unsigned_abs().min(bytes.len()));
        let start = if *reach > 0 { offset } else { bytes.len() - 1 - offset };
        bytes[start..].iter_mut().zip(replacement).for_each(|(byte, new)| *byte = *new);
    }
}

fn ask(parts: &[Part], text: &str) -> Result<Vec<f32>, DamagedPart> {
    embed(&mut load(parts)?, parts, text)
}

fn is_unit(vector: &[f32]) -> bool {
    (dot(vector, vector) - 1.0).abs() < 1e-4
}

fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(cases(4000))]

    #[test]
    fn overwritten_parts(part in any::<Index>(), edits in edits()) {
        let mut parts = PARTS.clone();
        damage(&mut part.get_mut(&mut parts).bytes, &edits);
        LARGEST.set(0);
        if let Ok(vector) = ask(&parts, QUESTION) {
            prop_assert!(is_unit(&vector));
        }
        prop_assert!(LARGEST.get() < 1 << 20, "allocated {} bytes", LARGEST.get());
    }
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn parts_of_the_wrong_length_are_named(part in any::<Index>(), length in any::<Index>(), grow: bool) {
        let mut parts = PARTS.clone();
        let Part { name, bytes, .. } = part.get_mut(&mut parts);
        bytes.resize(length.index(bytes.len()) + if grow { bytes.len() + 1 } else { 0 }, 0);
        let name = name.clone();
        prop_assert!(matches!(ask(&parts, QUESTION), Err(part) if part.name == name));
    }

    #[test]
    fn any_text_has_a_unit_vector(text in any::<String>()) {
        prop_assert!(is_unit(&ask(&PARTS, &text).unwrap()));
    }
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn overwritten_model_files(file in any::<Index>(), edits in edits()) {
        let mut folder = Folder::tiny();
        let file = file.index(folder.0.len());
        damage(folder.0.values_mut().nth(file).unwrap(), &edits);
        if let Ok(model) = folder.open() {
            prop_assert!(is_unit(&model.passage_encoder().embed(QUESTION)));
            prop_assert!(is_unit(&ask(&model.query_parts([QUESTION]), QUESTION).unwrap()));
        }
    }
}

#[test]
fn parts_from_a_later_format_are_refused() {
    let mut parts = PARTS.clone();
    parts[0].bytes[0] = 2;
    assert!(ask(&parts, "").unwrap_err().to_string().contains("another version of Askbook"));
}
