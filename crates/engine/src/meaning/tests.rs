use super::*;

#[track_caller]
fn check<T: PartialEq + std::fmt::Debug>(questions: &str, read: impl Fn(Meaning) -> T, expected: T) {
    for question in questions.split('|') {
        assert_eq!(read(Meaning::of(question, true, "en")), expected, "{question}");
    }
}

#[test]
fn a_follow_up_has_no_subject_or_points_back() {
    let following = "Why?|Can you show me an example?|Tell me more!|I’m confused|What are the downsides?|pros and cons?|\
                     Is it waterproof?|can I switch off that?";
    check(following, |it| it.is_follow_up(), true);
    let standing = "What is a lidar?|Show an example of odometry|explain `as`|what does else mean|the continue keyword|\
                    What are the downsides of sonar?";
    check(standing, |it| it.is_follow_up(), false);
    assert!(
        is_follow_up("它防水吗？", "zh")
            && is_follow_up("Ist es wasserdicht?", "de")
            && !is_follow_up("激光雷达", "zh")
    );
}

#[test]
fn a_task_is_asked_for_and_not_asked_about() {
    check("quiz me|Can you translate this into Urdu?|please solve exercise 2|make a quiz", |it| it.needs_model, true);
    check("How do I translate a page?|What does a solver do?|summarise this page", |it| it.needs_model, false);
}

#[test]
fn a_question_may_say_what_to_show() {
    check("What is a closure?|backlash|Tell me about gears", |it| it.wanted, Wanted::Definition);
    check("How do I tune it?|how to install", |it| it.wanted, Wanted::Method);
    check("show me PID code|code?", |it| it.wanted, Wanted::Code);
    check("go on|anything else?", |it| it.wanted, Wanted::More);
    check("Why does my code overheat the motor?", |it| it.wanted, Wanted::Anything);
}
