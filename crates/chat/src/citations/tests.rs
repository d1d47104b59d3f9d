use askbook_protocol::PromptOptions;
use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::testing::{PASSAGES, hits, prompt, prompt_with, seeded, slice, text_of};
use crate::{Answer, AnswerWriter, Ask, Ending, Event, Prompt, build_prompt};

/// Also checks that the events add up to the answer.
fn write<'a>(prompt: &Prompt, pieces: impl IntoIterator<Item = &'a str>) -> Answer {
    let mut shown = String::new();
    let mut on_event = |event: Event| match event {
        Event::Text { piece: "", text: "" } => shown.clear(),
        Event::Text { piece, text } => {
            shown.push_str(piece);
            assert_eq!(shown, text);
        }
        Event::Thinking => {}
    };
    let mut writer = AnswerWriter::new(prompt);
    pieces.into_iter().for_each(|piece| writer.push(piece, &mut on_event));
    let answer = writer.finish(Ending::Complete, &mut on_event);
    assert_eq!(shown, answer.text);
    answer
}

/// The answer, which must be the same however the text is split.
fn answer_to(prompt: &Prompt, raw: &str) -> Answer {
    let whole = write(prompt, [raw]);
    assert_eq!(write(prompt, raw.split_inclusive(|_| true)), whole, "{raw:?} a character at a time");
    for (at, _) in raw.char_indices() {
        assert_eq!(write(prompt, [&raw[..at], &raw[at..]]), whole, "{raw:?} split at {at}");
    }
    for claim in &whole.claims {
        assert_eq!(slice(&whole.text, claim.marker), format!("[{}]", claim.number));
        assert!(!slice(&prompt.sources[claim.number - 1].text, claim.support).is_empty());
    }
    whole
}

fn numbers(claims: &[Claim]) -> Vec<usize> {
    claims.iter().map(|claim| claim.number).collect()
}

#[track_caller]
fn check_with(prompt: &Prompt, raw: &str, text: &str, cited: &[usize]) {
    let answer = answer_to(prompt, raw);
    assert_eq!((answer.text.as_str(), numbers(&answer.claims).as_slice()), (text, cited), "{raw:?}");
}

#[track_caller]
fn check(raw: &str, text: &str, cited: &[usize]) {
    let prompt = prompt();
    check_with(&prompt, raw, text, cited);
    assert_eq!(numbers(&find_claims(text, &prompt.sources, "en")), cited, "{text:?} read again");
}

#[test]
fn every_style_becomes_plain_brackets() {
    let single = "[2]|[^2]|[^2^]|[[2]]|[ 2 ]|[#2]|\\[2\\]|【2】|【2†L1-L4】|【10:2†source】|［２］|[٢]|[۲]|[Source 2]|[source: 2]|\
                  (Source 2)|[doc2]|[ref. 2]|[S2]|[cite: 2]|[citation:2]|<sup>2</sup>|<sup>[2]</sup>|\
                  [2](https://invented.example/a)|[[2]](#note)";
    for style in single.split('|') {
        check(&format!("Gears help {style}."), "Gears help [2].", &[2]);
    }
    let several = "[1][2][3]|[1, 2, 3]|[1,2;3]|[1-3]|[1–2, 3]|[^1][^2][^3]|[Sources 1, 2 and 3]|(sources 1-3)|\
                   【1、2，3】|[Source 1, Source 2][3]";
    for style in several.split('|') {
        check(&format!("All agree {style}."), "All agree [1][2][3].", &[1, 2, 3]);
    }
}

#[test]
fn a_citation_may_touch_what_it_follows() {
    check("It works.[1] It does!(yes)[2]", "It works.[1] It does!(yes) [2]", &[1, 2]);
    check("齿轮箱增大扭矩[2]。", "齿轮箱增大扭矩[2]。", &[2]);
    check("Use `gears`[2] or a[^1] in 2020[3].", "Use `gears`[2] or a [1] in 2020 [3].", &[2, 1, 3]);
    check("It multiplies torque[2][1].", "It multiplies torque [2][1].", &[2, 1]);
    check("Yes [1](see above).", "Yes [1](see above).", &[1]);
}

#[test]
fn a_citation_may_touch_a_word_of_any_language() {
    check("它通过USB[1]连接，也用 HDMI[2]。", "它通过USB [1]连接，也用 HDMI [2]。", &[1, 2]);
    check("Es hält acht Stunden[1]. Größe[2] zählt.", "Es hält acht Stunden [1]. Größe [2] zählt.", &[1, 2]);
    check("It lasts hours[1], or days[2][3]; no more.", "It lasts hours [1], or days [2][3]; no more.", &[1, 2, 3]);
    check("It multiplies torque[2] a lot.", "It multiplies torque [2] a lot.", &[2]);
    for label in ["来源2", "来源：2", "出典 2", "Quelle 2", "Fuentes 2", "Источник 2", "ماخذ ۲", "स्रोत 2"]
    {
        check(&format!("好 [{label}]。"), "好 [2]。", &[2]);
    }
}

#[test]
fn code_maths_and_data_are_left_alone() {
    let untouched = [
        "Read a[1] and arr[2][1], then items[1].",
        "Read joints[2].",
        "Here torque[2] is a float.",
        "Call f(x)[1], g([1, 2]), vec![1], &[1] or x = [1, 2].",
        "Use `x [1]` or ``a ` [2]``.",
        "```py\nprint( [1] )\n<think>\n</think>\n```",
        "- item\n  ~~~~\n  [1]\n  ~~~\n  [2]\n  ~~~~",
        "So $v \\in [1, 2]$ and \\( [1] \\) and x<sup>2</sup> and 10<sup>3</sup>.",
        "$$\nA [1]\n$$",
        "\\[\n [1, 2]\n\\]",
        "From [0, 1], [1, 100], [2, 2], [1-9], [3-1], [1.5], [1:3], [1 2], [2020], [] and [[1, 2], [2, 3]].",
        "A [link][1], a [text](https://example.org), (source code) and an open [1",
    ];
    for text in untouched {
        check(text, text, &[]);
    }
}

#[test]
fn citations_resume_after_code_and_stray_marks() {
    for text in ["```\n[2]\n```\nSo [1].", "A lone ` tick [1].", "It costs $5 [1], not $9.", "$$ oops\n\nSo [1]."] {
        check(text, text, &[1]);
    }
    check("Gears help [1], as in torque[2].", "Gears help [1], as in torque[2].", &[1]);
}

#[test]
fn a_number_outside_the_prompt_is_only_text() {
    check("Invented [9] and 【0】.", "Invented [9] and 【0】.", &[]);
    check("Half true [1, 9] [9][2].", "Half true [1][9] [9][2].", &[1, 2]);
    let off = prompt_with(Ask { no_citations: true, ..Ask::default() }, &PromptOptions::default());
    check_with(&off, "Gears help [2].", "Gears help [2].", &[]);
}

#[test]
fn a_custom_format_becomes_plain_brackets() {
    let with = |format: &str| {
        prompt_with(Ask::default(), &PromptOptions { citation_format: Some(format.into()), ..PromptOptions::default() })
    };
    let titled = with("[doc:{title}#{chunkId}]");
    check_with(&titled, "A [doc:Guide#page-2], b [doc:Gide#page-1], c [3].", "A [2], b [1], c [3].", &[2, 1, 3]);
    check_with(&titled, "No [doc:Guide#page-12].", "No [doc:Guide#page-12].", &[]);
    check_with(&with("@{chunkId}"), "A @page-1, not @page-12. @page-3", "A [1], not @page-12. [3]", &[1, 3]);
}

#[test]
fn reasoning_is_dropped() {
    check("<think>Try [3].\n```</think>\n\nGears [2].", "Gears [2].", &[2]);
    check("<thought>Try [3].</thought>Gears [2].", "Gears [2].", &[2]);
    check("Let me try [3].\n</think>\nGears [2].", "Gears [2].", &[2]);
    for text in ["It writes `</think>` at the end.", "Both <think> and </think> are tags."] {
        check(text, text, &[]);
    }
    assert_eq!(write(&prompt(), ["<thinking>never done"]).error.unwrap().code, "llm_empty_answer");
}

#[test]
fn every_form_of_reasoning_is_dropped_with_or_without_its_opening() {
    let harmony = "<|end|><|start|>assistant<|channel|>final<|message|>";
    let forms = [
        ("[THINK]", "[/THINK]", ""),
        ("<reasoning>\n", "\n</reasoning>\n\n", ""),
        ("<think> ", " </think> ", ""),
        ("<seed:think>", "</seed:think>", ""),
        ("◁think▷", "◁/think▷", ""),
        ("<|channel>thought\n", "<channel|>", ""),
        ("<|channel|>analysis<|message|>", harmony, ""),
        ("<|start|>assistant<|channel|>analysis<|message|>", harmony, "<|return|>"),
        ("analysis<|message|>", "<|channel|>final<|message|>", "<|end|>"),
        ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>", "<|END_RESPONSE|>"),
        ("<|START_THINKING|>", "<|END_THINKING|><|START_TEXT|>", "<|END_TEXT|>"),
        ("<|begin_of_thought|>", "<|end_of_thought|>\n<|begin_of_solution|>\n", "<|end_of_solution|>"),
    ];
    let json = prompt_with(Ask { json: Some(&json!(true)), ..Ask::default() }, &PromptOptions::default());
    for (open, close, end) in forms {
        for open in [open, ""] {
            check(&format!("{open}Try [3].{close}Gears [2].{end}"), "Gears [2].", &[2]);
            check_with(&json, &format!("{open}Try [3].{close}[\"Gears [2].\"]{end}"), "[\"Gears [2].\"]", &[2]);
        }
    }
    check("<|channel|>final<|message|>Gears [2].", "Gears [2].", &[2]);
    check_with(&json, "<|channel|>final <|constrain|>JSON<|message|>{}", "{}", &[]);
}

#[test]
fn talk_about_a_tag_stays() {
    let untouched = [
        "Mistral ends its reasoning with [/THINK] and then answers.",
        "It stops at \"</reasoning>\", or at <|end|>.",
        "<reasoning> is a tag.\n[THINK], too.",
        "[Think](https://example.org) first.",
        "Write `<|channel|>final<|message|>` or `<cite index=\"1-1\">a</cite>` or `[1, p. 3]`.",
        "```\n[THINK]a[/THINK]<|end|><cite>[1]</cite>\u{e200}cite\u{e202}1\u{e201}\n```",
        "The <cite> tag marks a title.\nBoth <cite> and </cite> are needed, unlike <citeable>1</cite>.",
    ];
    for text in untouched {
        check(text, text, &[]);
    }
    let text = "Write <cite>Hamlet</cite> there.";
    check_with(&prompt_over(&["The <cite> element marks a title."]), text, text, &[]);
}

fn prompt_over(passages: &[&str]) -> Prompt {
    let ask = Ask { question: "How?", hits: &hits(passages), language: "en", ..Ask::default() };
    build_prompt(&ask, &PromptOptions::default()).unwrap()
}

#[test]
fn a_cite_tag_becomes_a_citation_if_it_names_a_source() {
    let styles = [
        "<cite index=\"2-1\">Gears help</cite>.",
        "<cite index='2-1:3,2-7,9-1'>Gears help</cite>.",
        "<cite index=\"2-1\">Gears help [2]</cite>.",
        "<cite index=\"2-1\">Gears help</cite> [2].",
        "<cite>Gears help</cite> [2].",
        "Gears help <cite>[2]</cite>.",
        "Gears help<cite>Source 2, p. 4</cite>.",
        "Gears help <cite id=\"2\"/>.",
    ];
    for raw in styles {
        check(raw, "Gears help [2].", &[2]);
    }
    check("<cite index=\"1-1,3-2\">Both\ndo</cite> <cite>[1][2]</cite>.", "Both\ndo [1][3] [1][2].", &[1, 3, 1, 2]);
    check("<cite index=\"0-1\">See</cite> <cite>The Guide</cite> <cite>[9]</cite>.", "See The Guide [9].", &[]);
    let json = prompt_with(Ask { json: Some(&json!(true)), ..Ask::default() }, &PromptOptions::default());
    check_with(&json, r#"["<cite index=\"2-1\">Gears</cite>"]"#, r#"["Gears [2]"]"#, &[2]);
    check_with(&json, r#"["<cite id='1", "'>"]"#, r#"["<cite id='1", "'>"]"#, &[]);
}

#[test]
fn a_private_use_sequence_cites_only_a_source_that_is_plain() {
    let invented = "Gears help.\u{e200}cite\u{e202}turn0search0\u{e202}turn0search1\u{e201}";
    check(invented, "Gears help.", &[]);
    check_with(&prompt_over(&["Gears help."]), invented, "Gears help.[1]", &[1]);
    check("Gears help \u{e200}cite\u{e202}2\u{e202}Source 3\u{e201}.", "Gears help [2][3].", &[2, 3]);
    check("Gears help.\u{e200}filecite\u{e202}turn0file1\u{e202}L1-L3\u{e201} So [2].", "Gears help. So [2].", &[2]);
    check("Gears help.\u{e200}cite\u{e202}turn0sea", "Gears help.", &[]);
}

#[test]
fn a_place_within_a_source_is_dropped() {
    let styles = "[2, p. 3]|[2 p.3]|[2, pp. 1-3]|[2:12]|[2:12-14]|[2, §1]|[2, § 1.3]|[2, lines 1–3]|[2:L1-L3]|[2, S. 3]|\
                  [2, ch. 1, p. 3]|[Source 2, page 3]|(Source 2, Section 3)|【2:1】";
    for style in styles.split('|') {
        check(&format!("Gears help {style}."), "Gears help [2].", &[2]);
    }
    check("Both [1, p. 3; 2, p. 1] do. [3:4] So [S1, S2].", "Both [1][2] do. [3] So [1][2].", &[1, 2, 3, 1, 2]);
    for text in ["The slice [1:3] is short, as is name[1:3].", "[1:12] Welcome", "See [9, p. 3] and x = [1, p2]."] {
        check(text, text, &[]);
    }
    let book = prompt_over(&["Smith [1, p. 3] slices with `s[:2]`."]);
    let text = "Smith [1, p. 3] would use [1:3].";
    check_with(&book, text, text, &[]);
    assert_eq!(escape_citations(text), text);
}

#[test]
fn plain_words_are_not_held_back() {
    let (prompt, mut shown) = (prompt(), String::new());
    AnswerWriter::new(&prompt).push("Gears (mostly) help [2]", &mut |event| shown = format!("{event:?}"));
    assert!(shown.contains("help [2]"), "{shown}");
}

#[test]
fn json_keeps_its_arrays_and_cites_inside_its_strings() {
    let prompt = prompt_with(Ask { json: Some(&json!(true)), ..Ask::default() }, &PromptOptions::default());
    let raw = "```json\n{\"answer\": \"A \\\"gear\\\" 【2】.\\n[1, 3]\", \"ids\": [1, 2], \"confidence\": 0.5}\n```";
    let answer = answer_to(&prompt, raw);
    assert_eq!(answer.structured, Some(json!({"answer": "A \"gear\" [2].\n[1][3]", "ids": [1, 2], "confidence": 0.5})));
    assert_eq!((numbers(&answer.claims), answer.confidence), (vec![2, 1, 3], Some(0.5)));
    assert_eq!(answer_to(&prompt, "{\"confidence\": 80}").confidence, None);
    let prose = answer_to(&prompt, "Sorry, no [1].");
    assert_eq!((prose.text.as_str(), prose.error.unwrap().code.as_str()), ("Sorry, no [1].", "llm_invalid_json"));
}

#[track_caller]
fn check_support(text: &str, expected: &[(&str, bool)]) {
    let claims = find_claims(text, &prompt().sources, "en");
    let found: Vec<_> = claims.iter().map(|it| (slice(PASSAGES[it.number - 1], it.support), it.weak)).collect();
    assert_eq!(found.iter().map(|(text, weak)| (text.as_str(), *weak)).collect::<Vec<_>>(), expected);
}

#[test]
fn each_claim_finds_its_own_sentence() {
    let timing = "A lidar measures distance by timing pulses of light.";
    check_support("Hello. Lidars time light pulses. [1]", &[(timing, false)]);
    check_support("According to [1], lidars time light pulses.", &[(timing, false)]);
    check_support("[1] Lidars time light pulses.", &[(timing, false)]);
    check_support(
        "Gearboxes multiply torque [2] but add backlash [2].",
        &[("A gearbox multiplies torque.", false), ("It also adds backlash.", false)],
    );
}

#[test]
fn an_invented_claim_or_figure_is_weak() {
    check_support("Penguins migrate in winter [1].", &[("Robots need sensors.", true)]);
    check_support("Its range is 120.0 metres [1].", &[("Its range is 120 metres.", false)]);
    check_support("Its range is 300 metres [1].", &[("Its range is 120 metres.", true)]);
    check_support("Windup follows saturation [3][1].", &[(PASSAGES[2], false), ("Robots need sensors.", true)]);
}

#[test]
fn an_answer_in_another_language_is_weak_only_by_its_figures() {
    let weak = |text| find_claims(text, &prompt().sources, "en")[0].weak;
    assert!(!weak("El alcance del aparato es de 120 metros [1].") && !weak("它的量程是120米[1]。"));
    assert!(weak("El alcance del aparato es de 300 metros [1]."));
}

#[test]
fn spans_count_characters_in_any_script() {
    let source = Source {
        text: "机器人需要传感器。激光雷达通过光脉冲测量距离。".into(), ..Source::default()
    }
    .numbered(1);
    let text = "😀激光雷达用来测量距离[1]。";
    let claim = &find_claims(text, std::slice::from_ref(&source), "zh")[0];
    assert_eq!((slice(text, claim.marker).as_str(), claim.weak), ("[1]", false));
    assert_eq!(slice(&source.text, claim.support), "激光雷达通过光脉冲测量距离。");
}

const FRAGMENTS: &str = "[|]|[1]|[2]|[9]|1|2|, |-|^|†|【|】|(|)|(source |/x|`|```|~~~|$|$$|\\|\"|\n|\n\n| | |.|a|torque|é|语|\
                         <think>|</think>|[THINK]|[/THINK]|◁|<cite>|<cite index=\"1-1\">|<cite |>|</cite>|:|, p. |\
                         \u{e200}cite\u{e202}|\u{e201}|<sup>|</sup>|<|{|}|[doc:Guide#page-1]";

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_split_changes_an_answer(raw in text_of(FRAGMENTS, 20), json: bool, custom: bool) {
        let options = PromptOptions { citation_format: custom.then(|| "[doc:{title}#{chunkId}]".into()), ..PromptOptions::default() };
        answer_to(&prompt_with(Ask { json: Some(&json!(json)), ..Ask::default() }, &options), &raw);
    }

    #[test]
    fn valid_json_stays_valid(answer in text_of(FRAGMENTS, 20), other in text_of(FRAGMENTS, 8)) {
        let prompt = prompt_with(Ask { json: Some(&json!(true)), ..Ask::default() }, &PromptOptions::default());
        let raw = json!({"answer": answer, "ids": [1, 2], "other": other}).to_string();
        prop_assert_eq!(&write(&prompt, [raw.as_str()]).structured.unwrap_or_default()["ids"], &json!([1, 2]));
    }

    #[test]
    fn scanning_loses_no_text(text in text_of(FRAGMENTS, 40)) {
        prop_assert_eq!(rewrite(&text, &|kept, written, _| kept.push_str(written)), text);
    }
}
