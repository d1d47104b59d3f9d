//! The words by which a question's meaning is told. A list may hold a word or its stem.

use askbook_core::{plain_words, primary_language};

/// They ask for more, or for the same in another form, without saying of what.
pub const GENERAL: &str = "again ah ahead also anoth anyth bit brief briefli bullet carri clarifi clear clearer code command \
    concis confus continu deeper defin definit describ detail didnt dont easier elabor eli5 els exact exampl expand explain follow \
    formula further get give go happen hm hmm huh instanc keep know littl longer lost mean more much next no now oh ok \
    okay other plain pls plz possibl quit repeat rephras reword said say sens shorten shorter show simpl simpler simpli \
    simplifi someth sorri still summar summari summaris sure teach tell thank thing tl tldr u um understand wait want way \
    well whats work yeah yes más ejemplo explica mehr beispiel erkläre exemple explique davantage mais exemplo ancora \
    esempio подробнее пример ещё еще مزید مثال المزيد उदाहरण 详细 继续 例子 更多 詳し 자세";
/// They ask about one side of a subject, and so need one.
pub const ASPECTS: &str = "advantag altern avoid bad benefit best better catch caus caveat cheaper choos compar \
    comparison con cost danger differ disadvantag downsid drawback expens faster fastest fix good gotcha harder import \
    issu limit matter mistak overhead pick pitfal point prefer prevent problem pros purpos reason recommend risk safer \
    slower strength trade-offs tradeoff upsid use weak workaround wors worth desventajas ventajas nachteile vorteile \
    inconvénients avantages";

pub const FORMULA: &str =
    "formula formulas formulae equation equations mathematically formel gleichung ecuacion formule equacao формула";
/// These ask for code only in the company of one of the next list.
pub const CODE: &str = "code example examples script snippet sample command syntax";
pub const SHOWING: &str = "show give see example snippet sample syntax command please pls any which first last";

/// The small words that may stand around a term in a question on what it is.
pub const DEFINING: &str = "what s is are a an the and also about how do does me please can you";

/// As a request's verb, these need a model.
pub const TASKS: &str = "quiz translate solve rewrite rephrase reword simplify paraphrase shorten prove derive calculate \
    flashcards traduce traduis übersetze переведи ترجمہ";
pub const POLITE: &str = "can could would will you please pls help me now ok and";

const ENGLISH_PRONOUNS: &str =
    "it its itself they them their this that these those he she him his her one ones latter former";
const PRONOUNS: [(&str, &str); 26] = [
    ("de", "es er sie ihn ihm dies diese dieser dieses damit dafür davon dabei"),
    ("es", "eso esto ello ese esa esos esas él ella ellos ellas"),
    ("fr", "ça cela ceci celui celle ceux"),
    ("it", "esso essa questo questa quello quella ciò"),
    ("pt", "isso isto ele ela eles elas disso"),
    ("nl", "dit deze daarmee daarvan ze"),
    ("sv", "den detta"),
    ("da", "dette"),
    ("no", "dette"),
    ("fi", "se sitä ne"),
    ("hu", "ez ezt azt"),
    ("ro", "acesta aceasta asta"),
    ("tr", "bu bunu onu"),
    ("pl", "tego go ich"),
    ("id", "itu"),
    ("ru", "он она оно они его её их это этот эта этого этим"),
    ("uk", "він вона вони його це"),
    ("el", "αυτό αυτά"),
    ("ar", "هذا هذه ذلك تلك"),
    ("ur", "یہ وہ اس اسے"),
    ("fa", "آن این"),
    ("hi", "यह वह इसे इसका इसकी इसके उसका"),
    ("zh", "它 这 這 那 他 她 该 該"),
    ("ja", "それ その これ この"),
    ("ko", "그것 그거 이것 이거"),
    ("th", "มัน นี้"),
];

/// The words that point back to something said before. Many who read another language ask in English.
pub fn pronouns(language: &str) -> String {
    let language = primary_language(language);
    let own = PRONOUNS.iter().find(|(code, _)| *code == language).map_or("", |(_, words)| words);
    ENGLISH_PRONOUNS.to_owned() + &plain_words(own)
}
