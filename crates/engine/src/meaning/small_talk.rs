//! Knows greetings, thanks and "What can you do?".

use askbook_core::{is_among, plain_words};
use askbook_protocol::StockReply;

const GREETINGS: &str = "hi hii hello hey heya hiya howdy greetings yo morning afternoon evening hola buenos buenas \
    bonjour salut hallo guten ciao olá namaste salam salaam assalam assalamu assalamualaikum привет здравствуйте مرحبا \
    سلام السلام नमस्ते 你好 您好 こんにちは 안녕하세요 สวัสดี";
const THANKS: &str = "thanks thank thx thanx ty cheers appreciate appreciated great perfect awesome excellent \
    brilliant cool nice helpful helps helped understood sense got ok okay alright bye goodbye gracias merci danke grazie \
    obrigado obrigada bedankt shukriya спасибо شكرا شکریہ धन्यवाद 谢谢 多谢 ありがとう ありがとうございます 감사합니다 ขอบคุณ";
/// Words that may come with either. None of them asks for anything.
const COURTESIES: &str = "a again all and are assistant answer bot doing clear everyone for good help i is it lot \
    makes many mate me much now oh really s so that the there this very was wow you your explanation how going today \
    bunch beaucoup días tardes muchas vielen dank tag schön mille alaikum o علیکم عليكم بہت большое";
/// A question to the assistant itself is made of these.
const ABOUT_ITSELF: &str = "a able ai an are ask assist be bot can capabilities capable could do exactly for help here \
    how human i kind kinds may me need of please questions real sort things to use what which who with you your";

/// The reply that `question` calls for, if it is nothing but small talk.
pub(super) fn reply_to(question: &str) -> Option<StockReply> {
    // In backticks, `Ok` is code.
    let plain = Some(plain_words(question) + " ").filter(|_| !question.contains('`'))?;
    let has = |list: &str| plain.split_whitespace().any(|word| is_listed(list, word));
    let is_made_of = |lists: &[&str]| plain.split_whitespace().all(|word| lists.iter().any(|it| is_listed(it, word)));
    let is_courteous = is_made_of(&[GREETINGS, THANKS, COURTESIES]);
    // "Is it ok?" and "Ok, how?" go on with the conversation.
    let asks = question.contains('?') || has("how");
    let is_to_itself =
        [" you ", " your ", " i ask "].iter().any(|it| plain.contains(it)) || plain.starts_with(" help ");
    if is_courteous && (plain.contains(" how are you ") || plain.contains(" how s it going ")) {
        Some(StockReply::Greeting)
    } else if is_courteous && has(THANKS) && !asks {
        Some(StockReply::Thanks)
    } else if is_courteous && has(GREETINGS) {
        Some(StockReply::Greeting)
    } else {
        (is_to_itself && is_made_of(&[GREETINGS, ABOUT_ITSELF])).then_some(StockReply::Abilities)
    }
}

fn is_listed(list: &str, word: &str) -> bool {
    is_among(list, word) || (!word.is_ascii() && plain_words(list).split(' ').any(|it| it == word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(questions: &str, expected: Option<StockReply>) {
        questions.split('|').for_each(|question| assert_eq!(reply_to(question), expected, "{question}"));
    }

    #[test]
    fn small_talk_is_known_in_many_wordings() {
        check(
            "hi|Hello there!|good morning|hey, how are you?|Buenos días|Olá|你好|नमस्ते|السلام علیکم",
            Some(StockReply::Greeting),
        );
        let thanks =
            "thanks|Thank you so much!|ok got it|great, that was helpful|that makes sense|bye|Muchas gracias|谢谢";
        check(thanks, Some(StockReply::Thanks));
        check(
            "What can you do?|who are you|help|hi, how can you help me?|what can I ask?",
            Some(StockReply::Abilities),
        );
    }

    #[test]
    fn a_question_is_not_small_talk() {
        check(
            "thanks, and what is a lidar?|hello world|`Ok`|What is Ok?|is it ok?|how do you do that|PID|?|👍 gears",
            None,
        );
    }
}
