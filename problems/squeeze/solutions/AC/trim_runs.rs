//! Trims one run at a time from the front of the word.

pub fn squeeze(mut word: &str) -> String {
    let mut result = String::new();
    while let Some(letter) = word.chars().next() {
        let rest = word.trim_start_matches(letter);
        let length = word.len() - rest.len();
        result.push(letter);
        if length > 1 {
            result += &length.to_string();
        }
        word = rest;
    }
    result
}
