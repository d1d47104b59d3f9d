//! The names, tags and directions of languages.

use askbook_core::{plain_words, primary_language, unaccented};
use askbook_protocol::Direction;

/// Each one's tag, its English name, and its other names.
const LANGUAGES: &str = "af:Afrikaans|am:Amharic:አማርኛ|ar:Arabic:العربية:عربي|az:Azerbaijani:azərbaycanca|\
    bg:Bulgarian:български|bn:Bengali:Bangla:বাংলা|ca:Catalan:català|ckb:Sorani Kurdish:Sorani:کوردی|cs:Czech:čeština|\
    da:Danish:dansk|de:German:Deutsch|dv:Dhivehi|el:Greek:ελληνικά|en:English|es:Spanish:español:castellano|\
    et:Estonian:eesti|fa:Persian:Farsi:فارسی|fi:Finnish:suomi|fil:Filipino:Tagalog|fr:French:français|\
    gu:Gujarati:ગુજરાતી|ha:Hausa|he:Hebrew:עברית|hi:Hindi:हिन्दी:हिंदी|hr:Croatian:hrvatski|hu:Hungarian:magyar|\
    hy:Armenian:հայերեն|id:Indonesian:Bahasa Indonesia:Indonesia|ig:Igbo|it:Italian:italiano|ja:Japanese:日本語|\
    ka:Georgian:ქართული|kk:Kazakh:қазақша|km:Khmer:ខ្មែរ|kn:Kannada:ಕನ್ನಡ|ko:Korean:한국어|lt:Lithuanian:lietuvių|\
    lv:Latvian:latviešu|ml:Malayalam:മലയാളം|mr:Marathi:मराठी|ms:Malay:Bahasa Melayu|my:Burmese:မြန်မာ|ne:Nepali:नेपाली|\
    nl:Dutch:Nederlands|no:Norwegian:norsk|pa:Punjabi:ਪੰਜਾਬੀ|pl:Polish:polski|ps:Pashto:پښتو|pt:Portuguese:português|\
    pt-BR:Brazilian Portuguese|pt-PT:European Portuguese|ro:Romanian:română|ru:Russian:русский|sd:Sindhi:سنڌي|\
    si:Sinhala:සිංහල|sk:Slovak:slovenčina|sl:Slovenian:slovenščina|so:Somali|sq:Albanian:shqip|sr:Serbian:српски|\
    sv:Swedish:svenska|sw:Swahili:Kiswahili|ta:Tamil:தமிழ்|te:Telugu:తెలుగు|th:Thai:ไทย|tr:Turkish:Türkçe|\
    ug:Uyghur:ئۇيغۇرچە|uk:Ukrainian:українська|ur:Urdu:اردو|ur-Latn:Roman Urdu|uz:Uzbek|vi:Vietnamese:Tiếng Việt|\
    yi:Yiddish:ייִדיש|yo:Yoruba|zh:Chinese:Simplified Chinese:Mandarin:中文:简体中文|\
    zh-Hant:Traditional Chinese:繁體中文|zu:Zulu";
const RIGHT_TO_LEFT: [&str; 10] = ["ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"];

/// A language that is known by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language {
    /// Such as `ur`.
    pub tag: &'static str,
    /// In English.
    pub name: &'static str,
}

impl Language {
    /// The one with this name, in English or in itself.
    pub fn named(name: &str) -> Option<Self> {
        let plain = |name: &str| plain_words(&unaccented(name));
        let name = plain(name);
        Self::find(|entry| entry.split(':').skip(1).any(|known| plain(known) == name))
    }

    /// The one with this tag. A region counts only where it is written differently.
    pub fn tagged(tag: &str) -> Option<Self> {
        let with =
            |tag: &str| Self::find(|entry| entry.split(':').next().is_some_and(|it| it.eq_ignore_ascii_case(tag)));
        let primary = primary_language(tag);
        let second = tag.trim().split(['-', '_']).nth(1).unwrap_or_default().to_ascii_lowercase();
        match (primary.as_str(), second.as_str()) {
            ("zh", "tw" | "hk" | "mo") => with("zh-Hant"),
            ("zh", "hans") => with("zh"),
            // Another script may run the other way.
            (_, script) if script.len() == 4 => with(&format!("{primary}-{script}")),
            (_, region) => with(&format!("{primary}-{region}")).or_else(|| with(&primary)),
        }
    }

    /// Which way it is written.
    pub fn direction(self) -> Direction {
        if RIGHT_TO_LEFT.contains(&self.tag) { Direction::Rtl } else { Direction::Ltr }
    }

    fn find(is_wanted: impl Fn(&str) -> bool) -> Option<Self> {
        let mut fields = LANGUAGES.split('|').find(|entry| is_wanted(entry))?.split(':');
        Some(Self { tag: fields.next()?, name: fields.next()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_tags_lead_to_one_language() {
        let tag = |text: &str| Language::named(text).or_else(|| Language::tagged(text)).map_or("", |it| it.tag);
        for (texts, expected) in [
            ("Urdu| urdu |اردو|ur|UR_pk", "ur"),
            ("Espanol|es-419", "es"),
            ("pt-br|Brazilian Portuguese", "pt-BR"),
            ("zh-TW|zh-Hant-HK|繁體中文", "zh-Hant"),
            ("zh-CN|zh-Hans", "zh"),
            ("|Klingon|pa-Arab|und|?", ""),
        ] {
            texts.split('|').for_each(|text| assert_eq!(tag(text), expected, "{text}"));
        }
    }

    #[test]
    fn each_is_found_again_by_its_name_and_its_tag() {
        for entry in LANGUAGES.split('|') {
            let language = Language::find(|it| it == entry);
            let Language { tag, name } = language.unwrap();
            assert_eq!([Language::named(name), Language::tagged(tag)], [language; 2]);
        }
        assert_eq!(
            ["ur", "ur-Latn"].map(|tag| Language::tagged(tag).unwrap().direction()),
            [Direction::Rtl, Direction::Ltr]
        );
    }
}
