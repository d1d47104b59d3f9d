use super::*;

/// The keys of a TOML block, and what is wrong with it.
fn read(block: &str) -> (FrontMatter, Option<String>) {
    let source = format!("+++\n{block}\n+++\nText");
    let SplitPage { front_matter, body, warning } = split(&source);
    assert_eq!(body, "Text");
    (front_matter, warning)
}

#[track_caller]
fn valid(block: &str) -> FrontMatter {
    let (front_matter, warning) = read(block);
    assert_eq!(warning, None);
    front_matter
}

fn metadata(block: &str) -> Vec<String> {
    let named = ["a", "b", "c", "d", "by", "extra", "links", "taxonomies"].map(String::from);
    valid(block).metadata(&named).map(|(key, value)| format!("{key}={value}")).collect()
}

#[test]
fn toml_strings_are_read_whole() {
    let check = |block, title| assert_eq!(valid(block).get("title"), Some(title));
    check(r#"title = "Issue #42" # open"#, "Issue #42");
    check(r#"title = "Say \"caf\u00e9\"""#, "Say \"café\"");
    check(r"title = '[WIP] C:\new, old'", r"[WIP] C:\new, old");
    check("title = '''\nOne\n...\ndraft = true'''", "One\n...\ndraft = true");
}

#[test]
fn toml_tags_may_span_lines_or_stand_among_the_taxonomies() {
    for block in ["tags = [\n  \"a\", # first\n  'c#',\n]", "[taxonomies]\ntags = ['a', 'c#']"] {
        assert_eq!(valid(block).tags(), ["a", "c#"]);
        assert!(metadata(block).is_empty());
    }
}

#[test]
fn a_key_in_a_toml_table_is_not_one_of_the_page() {
    let page = valid("[extra]\ndraft = true\ntitle = 'Other'\n[[menu.main]]\nslug = 'other'");
    assert_eq!((page.hidden().is_some(), page.get("title"), page.get("slug")), (false, None, None));
    assert_eq!(
        metadata("by = { name = 'Ada' }\n[extra]\ndraft = true\n[[links]]\nto = 'a'\n[[links]]\nto = 'b'"),
        ["by.name=Ada", "extra.draft=true", "links.to=a, b"]
    );
}

#[test]
fn our_own_keys_count_in_the_tables_for_custom_keys() {
    assert!(valid("[extra]\naskbook = false").hidden().is_some());
    assert_eq!(valid("[params]\nchapter = 'Arms'").get("chapter"), Some("Arms"));
}

#[test]
fn toml_numbers_and_dates_stay_as_written() {
    assert_eq!(
        metadata("a = 1.10\nb = 1_000 # many\nc = 2024-05-01\nd = 2024-05-01 10:00:00+02:00"),
        ["a=1.10", "b=1_000", "c=2024-05-01", "d=2024-05-01 10:00:00+02:00"]
    );
}

#[test]
fn broken_toml_is_read_line_by_line_with_a_warning() {
    let (page, warning) = read("title = \"Issue #42\"\nby = Ada Lovelace\n[extra] # ours\ndraft = true");
    assert_eq!(
        (page.get("title"), page.get("by"), page.hidden().is_some()),
        (Some("Issue #42"), Some("Ada Lovelace"), false)
    );
    assert!(warning.unwrap().starts_with("its front matter is not valid TOML (line 3: "));
    for block in ["tags = [\ndraft = true", "draft: true", "draft = True", "[extra]\na = b c\naskbook = false"] {
        let (page, warning) = read(block);
        assert!(page.hidden().is_some() && warning.is_some(), "{block}");
    }
}

#[test]
fn toml_that_nests_without_end_is_broken() {
    for nested in ["[".repeat(100_000), "[".repeat(40) + &"]".repeat(40), "{a.a.a=".repeat(20) + "1" + &"}".repeat(20)]
    {
        let (page, warning) = read(&format!("draft = true\na = {nested}"));
        assert!(page.hidden().is_some() && warning.is_some());
    }
}

#[test]
fn a_password_hides_a_page_however_it_is_written() {
    for source in [
        "---\nPassword: 0\n---\nText",
        "---\nparams:\n  PASSWORD: [a, b]\n---\nText",
        "---\nword: &word a\npassword: *word\n---\nText",
        "---\nnote to self: a: b\npassword: a\n---\nText",
        "---\ntags:\n- a\npassword: a\n\nText",
        "+++\n[extra.encrypt]\npassword = 'a'\n+++\nText",
        "---toml\npassword = 'a'\n---\nText",
        "{\n\t\"password\": \"a\"\n}\nText",
        "title: Staff\npassword: a\n\nText",
    ] {
        assert_eq!(split(source).hidden(), Some(Reason::Password), "{source}");
    }
    for source in [
        "---\npassword: ''\n---\nText",
        "---\npassword: false\n---\nText",
        "---\ntitle: password\npassword_rules: long\n---\nText",
        "---\nhide_title: true\napi: {method: post, path: /login, example: {password: a}}\n---\nText",
        "# Log in\n\npassword: a",
    ] {
        assert_eq!(split(source).hidden(), None, "{source}");
    }
}
