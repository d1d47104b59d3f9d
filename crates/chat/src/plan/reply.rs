//! Reads a plan as models really write it: JSON that may be fenced, cut short or badly quoted, or plain lines.

use askbook_core::{is_among, parse_json};
use askbook_protocol::{Intent, Plan, preview};

const MOST_QUERIES: usize = 3;
const MOST_QUERY_CHARS: usize = 200;
/// A plan is far shorter. It comes last, after any reasoning that was not marked as such.
const MOST_BYTES_READ: usize = 4000;

/// The plan in a model's reply, if there is one.
pub fn read_plan(reply: &str) -> Option<Plan> {
    let start = (reply.len().saturating_sub(MOST_BYTES_READ)..).find(|&at| reply.is_char_boundary(at))?;
    let reply = &reply[start..];
    let intent = value_of("intent", reply).and_then(|value| {
        let word = value.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty())?;
        let intents = [("book", Intent::Book), ("page", Intent::Page), ("chat", Intent::Chat)];
        intents.into_iter().find(|(name, _)| is_among(name, word)).map(|(_, intent)| intent)
    });
    let queries = ["queries", "searches"].iter().find_map(|key| value_of(key, reply)).map_or_else(Vec::new, list);
    let plan = sanitize_plan(Plan { intent: intent.unwrap_or_default(), queries });
    (intent.is_some() || !plan.queries.is_empty()).then_some(plan)
}

/// Bounds a plan from any source: a few distinct queries, each on one short line.
pub fn sanitize_plan(Plan { intent, queries: given }: Plan) -> Plan {
    let mut queries = Vec::new();
    for query in given.iter().map(|query| preview(query, MOST_QUERY_CHARS)) {
        if queries.len() < MOST_QUERIES && query.contains(char::is_alphanumeric) && !queries.contains(&query) {
            queries.push(query);
        }
    }
    Plan { intent, queries }
}

/// All that follows the last `key:`, however the key is quoted or stressed.
fn value_of<'a>(key: &str, reply: &'a str) -> Option<&'a str> {
    let lower = reply.to_ascii_lowercase();
    let mut after_keys = lower.rmatch_indices(key).map(|(at, _)| &reply[at + key.len()..]);
    after_keys.find_map(|rest| rest.trim_start_matches(['"', '\'', '”', '*', ' ']).strip_prefix(':'))
}

fn list(value: &str) -> Vec<String> {
    let value = value.trim_start_matches(|c: char| c == '*' || c.is_whitespace());
    let Some(items) = value.strip_prefix('[') else {
        let lines = value.lines().take_while(|line| !line.trim().is_empty() && value_of("intent", line).is_none());
        let bare = |line: &str| {
            let item = &line[askbook_core::bullet_length(line).unwrap_or(0)..];
            item.trim_matches(|c: char| c.is_whitespace() || "\"`,{}".contains(c)).to_owned()
        };
        return lines.map(bare).filter(|item| item != "null").collect();
    };
    if let Some(strings) = value.match_indices(']').find_map(|(end, _)| parse_json(&value[..=end]).ok()) {
        return strings;
    }
    let items = items.split(']').next().unwrap_or_default();
    let marks: &[char] = if items.contains(['"', '“']) { &['"', '“', '”'] } else { &['\''] };
    // What follows the last mark was cut short.
    let closed = &items[..items.rfind(marks).unwrap_or(0)];
    closed.split(marks).skip(1).step_by(2).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{seeded, text_of};

    #[test]
    fn a_plan_is_read_however_it_is_written() {
        let expected = Plan { intent: Intent::Page, queries: vec!["gear ratio".into(), "backlash".into()] };
        for reply in [
            r#"{"intent": "page", "queries": ["gear ratio", "backlash"]}"#,
            "Sure!\n```json\n{\n \"queries\": [\n \"gear ratio\",\n \"backlash\",\n ],\n \"intent\": \"Page\"\n}\n```",
            "{'intent': 'page', 'queries': ['gear ratio', 'backlash']}",
            r#"{intent: page, queries: [“gear ratio”, “backlash”, "cut sh"#,
            "**Intent:** page\n**Queries:**\n1. gear ratio\n2. \"backlash\"\n\nHope that helps.",
            r#"Is the intent: book? No. {"intent":"page","queries":["gear  ratio","...","gear ratio","backlash"]}"#,
        ] {
            assert_eq!(read_plan(reply).as_ref(), Some(&expected), "{reply}");
        }
        assert_eq!(read_plan(r#"{"queries": ["v[0] is \"odd\""]}"#).unwrap().queries, ["v[0] is \"odd\""]);
        assert!(read_plan(r#"{"intent": "chat", "queries": null}"#).unwrap().queries.is_empty());
    }

    #[test]
    fn anything_else_is_no_plan() {
        for reply in ["", "A gear ratio is a ratio [1].", "{}", r#"{"intent": "dance", "queries": [1, 2]}"#] {
            assert_eq!(read_plan(reply), None, "{reply}");
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn every_plan_is_bounded(reply in text_of("queries|intent|:|\"|'|“|[|]|,|\n|- |1. |é|语|word |book|\u{0}", 400)) {
            let queries = read_plan(&reply).unwrap_or_default().queries;
            prop_assert!(queries.len() <= MOST_QUERIES);
            prop_assert!(queries.iter().all(|it| it.chars().count() <= MOST_QUERY_CHARS && !it.contains('\n')));
        }
    }
}
