//! Finds the number that a label or a heading starts with.

/// Words for a division of a book or a course. After any other, as in "Python 3", a number is part of a name.
const DIVISIONS: &str = "annex appendix book ch chap chapter day exercise lab lecture lesson module part section step \
                         unit week abschnitt anhang kapitel lektion teil annexe chapitre leçon partie anexo apéndice \
                         apêndice capítulo lección módulo parte sección unidad appendice capitolo bijlage hoofdstuk \
                         rozdział bab bölüm глава приложение раздел урок часть باب الفصل سبق ماڈیول अध्याय पाठ भाग";
/// What stands between a number and the name.
const SEPARATORS: [char; 11] = ['.', ':', ')', '-', '–', '—', '|', '·', '：', '、', '．'];

/// The number and the name after it: `2.2` and `Walking` of "2.2 Walking", or `A` and nothing of "Appendix A".
pub fn split_number(label: &str) -> Option<(&str, &str)> {
    // Sidebars like to start a label with an emoji, and statutes with `§`.
    let label = label.trim_start_matches(|c: char| !c.is_alphanumeric() && !c.is_ascii_graphic());
    let (number, rest) = after_division(label).or_else(|| between_characters(label)).or_else(|| bare(label))?;
    // A mark that a word follows at once may be part of it, as in ".NET".
    let name = rest.trim_start().strip_prefix(SEPARATORS);
    let name = name.filter(|name| !rest.starts_with(' ') || !name.starts_with(char::is_alphanumeric));
    Some((number, name.unwrap_or(rest).trim_start()))
}

/// "Chapter 3: Sensors", "Appendix A", "Part II".
fn after_division(label: &str) -> Option<(&str, &str)> {
    let (word, rest) = label.split_once(char::is_whitespace)?;
    let word = crate::lowercase(word.trim_end_matches('.'));
    let (number, rest) = leading_token(rest.trim_start());
    let is_roman = !number.is_empty() && number.chars().all(|c| "IVX".contains(c));
    let is_number = is_roman || is_letter(number) || is_figure(number, 3);
    (is_number && DIVISIONS.split(' ').any(|division| division == word)).then_some((number, rest))
}

/// "第3章 传感器", "第三章", "제3장".
fn between_characters(label: &str) -> Option<(&str, &str)> {
    let (number, rest) =
        label.strip_prefix(['第', '제'])?.split_once(['章', '节', '節', '课', '課', '部', '장', '절'])?;
    let is_digit = |c: char| c.is_numeric() || "零一二三四五六七八九十百".contains(c);
    let number = number.trim();
    (!number.is_empty() && number.chars().all(is_digit)).then(|| (number, rest.strip_prefix('分').unwrap_or(rest)))
}

/// "2.2 Walking", "3. Sensors", "A.1 Proofs". Not "3D printing", "404 errors", "10 tips" or a version on its own.
fn bare(label: &str) -> Option<(&str, &str)> {
    let (number, rest) = leading_token(label);
    let name = rest.trim_start_matches(SEPARATORS);
    let is_marked = name.len() < rest.len();
    let is_apart = name.starts_with(char::is_whitespace) || !rest.starts_with(|c: char| c.is_ascii());
    let is_count = !is_marked && !number.contains('.') && name.trim_start().starts_with(char::is_lowercase);
    let is_number = is_figure(number, if is_marked { 3 } else { 2 });
    (is_number && is_apart && !is_count && name.contains(char::is_alphabetic)).then_some((number, rest))
}

/// The letters, digits and inner full stops that `text` starts with, and the rest.
fn leading_token(text: &str) -> (&str, &str) {
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '.').unwrap_or(text.len());
    text.split_at(text[..end].trim_end_matches('.').len())
}

fn is_letter(text: &str) -> bool {
    text.chars().count() == 1 && text.starts_with(char::is_uppercase)
}

/// `2`, `2.10` or `A.1`, with at most `digits` in a row.
fn is_figure(text: &str, digits: usize) -> bool {
    let figures = text.split_once('.').filter(|(first, _)| is_letter(first)).map_or(text, |(_, rest)| rest);
    figures.split('.').all(|part| (1..=digits).contains(&part.chars().count()) && part.chars().all(char::is_numeric))
}

#[cfg(test)]
mod tests {
    use super::split_number;

    #[test]
    fn numbers_are_split_off() {
        for (label, number, name) in [
            ("2.2 Bipedal Locomotion", "2.2", "Bipedal Locomotion"),
            ("2.10. rclpy basics", "2.10", "rclpy basics"),
            ("3) sensors", "3", "sensors"),
            ("01 - Intro", "01", "Intro"),
            ("7 Habits", "7", "Habits"),
            ("101. Endings", "101", "Endings"),
            ("A.1 Proofs", "A.1", "Proofs"),
            ("Chapter 3: Sensors", "3", "Sensors"),
            ("🤖 MODULE\u{a0}1 — ROS 2", "1", "ROS 2"),
            ("Ch. 4.1 .NET", "4.1", ".NET"),
            ("Appendix A", "A", ""),
            ("Part II. Motion", "II", "Motion"),
            ("Capítulo 5: Ruedas", "5", "Ruedas"),
            ("باب ۲: روبوٹ", "۲", "روبوٹ"),
            ("第三章 传感器", "三", "传感器"),
            ("第 2 部分：运动", "2", "运动"),
            ("1、简介", "1", "简介"),
        ] {
            assert_eq!(split_number(label), Some((number, name)), "{label}");
        }
    }

    #[test]
    fn other_figures_stay_in_the_name() {
        let labels = "3D printing|404 errors|2024 Roadmap|10 tips|2.4.1|2.4.1 (2025-01-01)|802.11 Networks|8-bit Mode|\
                      Python 3: News|A tour|Part numbers|Module API|Step by step|第一次部署|50% Off|";
        for label in labels.split('|') {
            assert_eq!(split_number(label), None, "{label}");
        }
    }
}
