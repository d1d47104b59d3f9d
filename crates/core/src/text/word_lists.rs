//! The small words of each language. Indexes leave the stop words out, so those lists are part of the format.

use std::collections::BTreeSet;

use super::normalize::fold;

pub(crate) struct WordLists {
    pub language: &'static str,
    /// Words that say nothing of the subject. Question words belong here: rare in a book, they would weigh much.
    pub stop_words: &'static str,
}

const fn lists(language: &'static str, stop_words: &'static str) -> WordLists {
    WordLists { language, stop_words }
}

pub(crate) static WORD_LISTS: [WordLists; 27] = [
    lists(
        "en",
        "a about actually also am an and any are as at be because been being but by can cannot could did do does \
         doing for from had has have having he her here him his how i if in into is it its itself just may me might \
         must my not of on or our please really shall she should so some such than that the their them then there \
         these they this those to us very was we were what when where whether which who whom whose why will with \
         would you your aren't can't couldn't didn't doesn't don't i'd i'll i'm i've isn't it's let's shouldn't \
         that's there's they're wasn't we'll we're we've what's won't wouldn't you'll you're you've",
    ),
    lists(
        "de",
        "aber als am an auch auf aus bei das dass dem den der des die ein eine einem einen einer eines er es für hat \
         hatte ich im in ist kann man mit nach nicht oder sich sie sind um und vom von wann war waren warum was welche \
         welchem welchen welcher welches wem wen wer werden wie wird wo wurde wurden zu zum zur",
    ),
    lists(
        "es",
        "a al como con cuál cuáles cuándo cuánta cuántas cuánto cuántos cómo de del dónde el en era es esta este fue \
         ha la las lo los no o para por puedo que quién quiénes qué se son su sus un una y",
    ),
    lists(
        "fr",
        "au aux avec c ce ces cette combien comment d dans de des du elle en est et il j je l la le les n ne on ou où \
         par pas pour pourquoi qu quand que quel quelle quelles quels qui quoi s se sont sur un une à",
    ),
    lists(
        "it",
        "a al alla che chi come con cosa da dei del dell della delle di dove e gli i il in l la le lo nel nella non \
         per perché qual quale quali quando quanti quanto si sono un una è",
    ),
    lists(
        "pt",
        "a ao as com como da das de do dos e em foi na no não o onde os ou para por quais qual quando quantos que \
         quem se são um uma é",
    ),
    lists(
        "nl",
        "aan als bij dat de die dit een en er het hoe ik in is je kan met niet of om op te van voor waar waarom \
         wanneer wat welke wie worden wordt zijn",
    ),
    lists("sv", "att av de den det en ett för har hur i inte jag med när och om på som till vad var varför vem är"),
    lists("da", "af at de den det en er et for har hvad hvem hvor hvordan i ikke jeg med nogle og på som til"),
    lists("no", "at av de den det en er et for har hva hvem hvor hvordan i ikke jeg med noen og på som til å"),
    lists("fi", "ei että ja joka jos kuin kuka kun miksi mikä milloin missä miten mitä oli on ovat se sekä tai"),
    lists("hu", "a az egy hogy hogyan hol is ki mi mikor miért meg melyik nem vagy van volt és"),
    lists("ro", "care ce cine cu cum când de din este la nu o pe pentru se sunt un unde în și"),
    lists("tr", "bir bu da de hangi ile için kim mi mı nasıl ne neden nedir nerede olarak ve veya"),
    lists("pl", "co czy dla dlaczego do gdzie i jak jest kiedy kto który na nie się są to w z że"),
    lists("id", "adalah apa bagaimana dalam dan dari dengan di ini itu ke mengapa pada siapa tidak untuk yang"),
    lists(
        "ru",
        "а был была были было в во где для до за и из или к как какая какие каких какого какое какой каком какую \
         когда кто ли на не о от по почему при с сколько у чем что это я",
    ),
    lists("uk", "в від де для до з за коли на не та хто це чи чому що як який які є і"),
    lists("el", "από για δεν είναι η και με να ο οι ποιος πού πώς σε στο τα την της τι το του των"),
    lists("ar", "أن أو أي أين إلى التي الذي تم على عن في كان كانت كم كيف لا لماذا ما ماذا متى مع من هذا هذه هل هو هي و"),
    lists("ur", "اور اس ایک پر تھا تھی سے کا کب کس کو کون کہ کہاں کی کیا کیسے کیوں کے میں نہیں نے ہوتا ہے ہیں یہ"),
    lists("fa", "از است این با برای به در را چرا چه چگونه چیست که کجا می های و"),
    lists(
        "hi",
        "और एक कब कहाँ का कि कितनी कितने किया किस किसने की के को कैसे कौन क्या क्यों गया था थी थे ने पर में यह लिए \
         से है हैं",
    ),
    lists("zh", ""),
    lists("ja", ""),
    lists("ko", ""),
    lists("th", ""),
];

/// Words in the form that [`fold`] gives.
#[derive(Clone, Debug)]
pub(crate) struct WordSet(BTreeSet<String>);

impl WordSet {
    /// From words parted by spaces.
    pub(crate) fn new(words: &str) -> Self {
        Self(fold(words).split_whitespace().map(str::to_owned).collect())
    }

    pub(crate) fn contains(&self, word: &str) -> bool {
        self.0.contains(word)
    }
}
