//! The words that a Mermaid diagram shows, without its syntax.

/// Words that start a statement, and that the diagram does not show.
const KEYWORDS: &str = "activate actor alt and autonumber class deactivate direction else end loop note opt par \
                        participant section state subgraph title";

/// The labels of the diagram whose source this is. A whole one starts with its fence and its kind.
pub fn labels(source: &str) -> String {
    let lines = source.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_whole = source.starts_with("```");
    let statements = lines.skip(if is_whole { 2 } else { 0 }).filter(|line| !line.starts_with("```"));
    let (mut labels, mut ids) = (Vec::new(), Vec::new());
    for statement in statements {
        let (first, after) = statement.split_once(' ').unwrap_or((statement, ""));
        let mut rest = if KEYWORDS.split(' ').any(|word| first.eq_ignore_ascii_case(word)) { after } else { statement };
        while !rest.is_empty() {
            let (piece, after) = rest.split_at(syntax_start(rest));
            let piece = piece.trim();
            // A node's id stands against the bracket of its label.
            if after.starts_with(['[', '(', '{']) && rest.starts_with(&format!("{piece}{}", &after[..1])) {
                ids.push(piece);
            } else if piece.contains(char::is_alphanumeric) && !ids.contains(&piece) && !labels.contains(&piece) {
                labels.push(piece);
            }
            rest = after.strip_prefix("<br").unwrap_or(after).trim_start_matches(|c: char| !c.is_alphanumeric());
        }
    }
    labels.join(" · ")
}

/// Where the first bracket, quote, colon or arrow is. A single hyphen or full stop belongs to a word.
fn syntax_start(text: &str) -> usize {
    let is_syntax = |&(at, c): &(usize, char)| {
        "[](){}<>|\":;&".contains(c) || ["--", "->", "-.", "==", ".."].iter().any(|arrow| text[at..].starts_with(arrow))
    };
    text.char_indices().find(is_syntax).map_or(text.len(), |(at, _)| at)
}

#[cfg(test)]
mod tests {
    use super::labels;

    #[test]
    fn gives_labels_and_bare_names_once() {
        let flow = "flowchart TD\n  A[Parcel arrives] --> B{Seal broken?}\n  B -->|Yes| C([\"Re-pack<br/>it\"])\n  B -.-> Shelf";
        assert_eq!(
            labels(&format!("```mermaid\n{flow}\n```")),
            "Parcel arrives · Seal broken? · Yes · Re-pack · it · Shelf"
        );
        let talk = "sequenceDiagram\nparticipant Hub\nloop Each hour\nHub->>Pump: Are you well?\nend";
        assert_eq!(labels(&format!("```mermaid\n{talk}\n```")), "Hub · Each hour · Pump · Are you well?");
    }
}
