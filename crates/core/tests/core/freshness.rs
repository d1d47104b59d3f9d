//! What becomes of a cited passage when the book is edited.

use crate::support::*;
use askbook_protocol::*;

#[test]
fn an_old_passage_is_unchanged_changed_or_gone() {
    let old = pollster::block_on(open(robot_book()).all_passages()).unwrap();
    let mut book = robot_book();
    let news = "# Lidar\n\nThis paragraph is new, and long enough to be a passage of its own, which moves the later ones \
                down by one place.\n\n## Basics";
    book[0].content = book[0].content.replace("# Lidar", news).replace("cheap", "affordable");
    book.pop();
    let index = open(book);
    let status = |id: &str| {
        let passage = old.iter().find(|passage| passage.id == id).unwrap();
        pollster::block_on(index.find_passage(id, &passage.text, "")).unwrap().0
    };
    assert_eq!(status("sensors/gyroscope.md:0001"), ReferenceStatus::Unchanged);
    assert_eq!(status("sensors/lidar.md:0000"), ReferenceStatus::Unchanged);
    assert_eq!(status("sensors/lidar.md:0001"), ReferenceStatus::Changed);
    assert_eq!(status("power.md:0000"), ReferenceStatus::Gone);
}

/// What an index of `book` says of the gyroscope's price, as it was cited from the unedited book.
fn price_in(book: Vec<Document>) -> (ReferenceStatus, Option<String>) {
    let old = pollster::block_on(open(robot_book()).all_passages()).unwrap();
    let cited = old.iter().find(|passage| passage.id == "sensors/gyroscope.md:0001").unwrap();
    pollster::block_on(open(book).find_passage(&cited.id, &cited.text, &cited.section)).unwrap()
}

#[test]
fn a_passage_is_followed_to_its_renamed_page() {
    let mut book = robot_book();
    book[1] = page("sensors/04-gyro.md", &book[1].content);
    let link = Some("/docs/sensors/04-gyro#price".to_owned());
    assert_eq!(price_in(book.clone()), (ReferenceStatus::Unchanged, link.clone()));

    book[1].content = book[1].content.replace("costs little", "is easy to find");
    assert_eq!(price_in(book), (ReferenceStatus::Changed, link));
}

#[test]
fn a_deleted_section_is_gone_though_another_page_has_its_heading() {
    let mut book = robot_book();
    let heading = book[1].content.find("## Price").unwrap();
    book[1].content.truncate(heading);
    assert_eq!(price_in(book), (ReferenceStatus::Gone, None));
}
