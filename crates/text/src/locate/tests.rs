use proptest::prelude::*;

use super::*;

/// A page with groups of tabs, written as `<label=text¦label=text>`. A tab without `=` is not drawn, and `§` is the anchor.
fn page(markup: &str) -> PageText {
    let (mut page, mut tabs) = (PageText::default(), 0);
    for (number, part) in markup.split(['<', '>']).enumerate() {
        if number % 2 == 0 {
            let (before, after) = part.split_once('§').map_or((part, None), |(before, after)| (before, Some(after)));
            page.push(before);
            if let Some(after) = after {
                page.anchor = page.folded.len();
                page.push(after);
            }
            continue;
        }
        page.add_tabs(part.split('¦').map(|tab| tab.split('=').next().unwrap().to_owned()));
        for tab in part.split('¦') {
            if let Some((label, text)) = tab.split_once('=') {
                let start = page.folded.len();
                for piece in [label, text] {
                    page.push_break();
                    page.push(piece);
                }
                page.end_tab(tabs, start);
            }
            tabs += 1;
        }
    }
    page
}

/// The sentence is what stands in `«»` in the passage. The result has it so in the page, and the passage in `[]`.
fn marked(markup: &str, passage: &str) -> String {
    let (page, plain) = (page(markup), passage.replace(['«', '»'], ""));
    let sentence = passage.find('«').zip(passage.find('»')).map_or(0..0, |(start, end)| start..end - '«'.len_utf8());
    let Outcome { location, tab_to_press } = locate(&page, &plain, sentence);
    let (None, Some(Location { passage, sentence, .. })) = (tab_to_press, location) else {
        return tab_to_press.map_or("nowhere".into(), |tab| format!("press {tab}"));
    };
    let marks = |stretches: Vec<Range<usize>>, [open, close]: [(u8, char); 2]| {
        stretches.into_iter().flat_map(move |at| [(at.start, open), (at.end, close)])
    };
    let mut marks: Vec<_> = marks(passage, [(2, '['), (1, ']')]).chain(marks(sentence, [(3, '«'), (0, '»')])).collect();
    marks.sort();
    let mut text = page.folded;
    marks.into_iter().rev().for_each(|(at, (_, mark))| text.insert(at, mark));
    text.replace('\n', " ")
}

#[track_caller]
fn check(markup: &str, passage: &str, expected: &str) {
    assert_eq!(marked(markup, passage), expected);
}

#[test]
fn looks_past_markup_and_formulas() {
    check(
        "Intro 1. Gains# The error is \"scaled\". Then it is summed. run(x) Copy",
        "## Gains\n\n1. The error $e_k$ is “scaled”.\n2. «Then it is summed.»\n\n```python\nrun(x)\n```",
        "Intro1[GainsTheerrorisscaled«Thenitissummed»runx]Copy",
    );
}

#[test]
fn survives_an_edit_but_not_a_rewrite() {
    let passage = "A lidar measures range by light. «It is costly.» Its returns form a cloud of points.";
    check(
        "A lidar measures range by light. It is now cheap. Its returns form a cloud of points.",
        passage,
        "[Alidarmeasuresrangebylight]Itisnowcheap[Itsreturnsformacloudofpoints]",
    );
    check("Radar is different. It is costly.", passage, "nowhere");
}

#[test]
fn a_repeated_passage_is_taken_under_its_heading() {
    check("One: run it. §Two: run it. Three: run it.", "run it.", "OnerunitTwo[runit]Threerunit");
}

#[test]
fn a_name_that_recurs_is_taken_where_the_passage_has_it() {
    check(
        "x: f64. Call f64::sin_cos once. a.sin_cos(); b.sin_cos();",
        "x: f64.\n\nCall `«f64»::sin_cos` once.\n\n```\na.sin_cos();\nb.sin_cos();\n```",
        "[xf64«Callf64sincosonce»asincosbsincos]",
    );
    check(
        "Ziegler P 0.5 Ziegler PI 0.45",
        "| Ziegler | P | 0.5 |\n| «Ziegler» | PI | 0.45 |",
        "[ZieglerP05«Ziegler»PI045]",
    );
}

const INSTALL: &str =
    "npm\n\n```\nnpm add kit\n```\n\nYarn\n\n```\nyarn add kit\n```\n\npnpm\n\n```\npnpm add kit\n```";

fn citing(passage: &str, sentence: &str) -> String {
    passage.replacen(&format!("\n{sentence}\n"), &format!("\n«{sentence}»\n"), 1)
}

#[test]
fn each_command_is_found_in_its_own_tab() {
    let page = "<npm=npm add kit¦Yarn=yarn add kit¦pnpm=pnpm add kit>";
    check(page, &citing(INSTALL, "pnpm add kit"), " [npm] [npmaddkit] [Yarn] [yarnaddkit] [pnpm] [«pnpmaddkit»]");
    check(page, &citing(INSTALL, "npm add kit"), " [npm] [«npmaddkit»] [Yarn] [yarnaddkit] [pnpm] [pnpmaddkit]");
    check(page, &citing(INSTALL, "Yarn"), " [npm] [npmaddkit] [«Yarn»] [yarnaddkit] [pnpm] [pnpmaddkit]");
    check("<C=Build it.¦C++=Build it.>", "C++\n\n«Build it.»", " C Buildit [C] [«Buildit»]");
}

#[test]
fn a_tab_that_is_not_drawn_is_pressed() {
    let pnpm = citing(INSTALL, "pnpm add kit");
    check("<npm=npm add kit¦Yarn¦pnpm>", &pnpm, "press 2");
    check("<npm=npm add kit¦Yarn¦pnpm> Or pnpm add kit", &pnpm, "press 2");
    check("<npm=npm run¦Yarn¦pnpm> §Install <npm=npm add kit¦Yarn¦pnpm>", &pnpm, "press 5");
    check("<npm=npm run¦Yarn¦pnpm> <npm=npm add kit¦Yarn¦pnpm>", &pnpm, "press 5");
    check("<npm=x¦Yarn¦pnpm> <npm¦Yarn¦pnpm=pnpm add kit>", &pnpm, " npm x [pnpm] [«pnpmaddkit»]");
    check("<npm¦Yarn¦pnpm=pnpm add kit>", &citing(INSTALL, "npm add kit"), "press 0");
    check("<npm=npm add kit¦Yarn¦pnpm>", &citing(INSTALL, "Yarn"), "press 1");
    check("<Linux=Unpack it. Run the installer.¦macOS>", "macOS\n\nUnpack it. «Run the installer.»", "press 1");
}

#[test]
fn what_follows_the_tabs_presses_none() {
    let passage = format!("{INSTALL}\n\n«Then import it in each file that needs it.»");
    let expected = " [npm] [npmaddkit«Thenimportitineachfilethatneedsit»]";
    check("<npm=npm add kit¦Yarn¦pnpm> Then import it in each file that needs it.", &passage, expected);
}

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn finds_any_passage_that_is_there(before in "[x-z .]{0,40}", passage in "[a-hé語][a-hé語 .:$\n]{0,120}") {
        let page = page(&format!("{before} {passage} zzz"));
        let found = locate(&page, &passage, 0..1).location.unwrap();
        prop_assert_eq!(found.passage.into_iter().map(|at| &page.folded[at]).collect::<Vec<_>>(), [fold(&passage)]);
    }

    #[test]
    fn marks_only_text_of_the_passage(markup in "([ab. §]{0,20}<(a|é=[ab. ]{0,9})¦b=[ab ]{1,9}>){0,3}", passage in "[abé .\n]{0,60}", start in 0..70_usize) {
        let page = page(&markup);
        for at in locate(&page, &passage, start..start + 3).location.into_iter().flat_map(|found| found.sentence) {
            prop_assert!(page.folded[at].chars().all(|c| passage.contains(c) && c != '\n'));
        }
    }
}
