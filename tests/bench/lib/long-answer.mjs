/** Answers of any length, with the markup that models write. */

const SECTION = `### A part of the answer

Values have **one owner** at a time, and \`drop\` runs when it leaves scope [1]. A borrow does not move it [2].

- Shared references can be copied freely.
- A mutable reference stands alone [1].

| Kind | Reads | Writes |
| --- | --- | --- |
| shared | yes | no |
| mutable | yes | yes |

\`\`\`rust
fn longest<'a>(left: &'a str, right: &'a str) -> &'a str {
    if left.len() > right.len() { left } else { right } // Ties go right.
}
\`\`\`

`;

export const answerOf = (characters) => SECTION.repeat(Math.round(characters / SECTION.length));
