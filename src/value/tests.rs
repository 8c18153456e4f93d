//! Values keep their meaning on the wire and in the notation.

use proptest::prelude::*;

use super::*;
use crate::syntax::TypeName;

const TYPED: Leniency = Leniency { sequences: true, numbers: false, keys: false, notation: true };

fn named(text: &str) -> Type {
    Type::named(&TypeName::parse(text).unwrap()).unwrap()
}

fn read(text: &str) -> Value {
    Cursor::new(text).value().unwrap()
}

#[test]
fn every_kind_survives_the_wire_and_the_notation() {
    for (declared, text) in [
        ("tuple<int, float, bool, char>", "(-1, 2.5e-9, True, '\\'')"),
        ("long", "123456789012345678901234567890123456789012345"),
        ("map<string, option<set<int>>>", r#"{'': None, '"\\\n\x00\u202e中': set(), 'a': {1, 2}}"#),
        ("record<name: string, marks: tuple<int, ...>>", "{'name': 'x', 'marks': (1,)}"),
        ("list<linked_list<int>>", "[[], [1 -> -2 -> 3]]"),
        ("binary_tree<int>", "(1, None, (2, None, None))"),
    ] {
        let declared = named(declared);
        assert_eq!(named(&declared.to_string()), declared);
        let value = declared.conform(&read(text), TYPED).unwrap();
        assert_eq!(value.show(Some(&declared), PYTHON_WORDS), text);
        assert_eq!(
            serde_json::from_str::<Value>(&serde_json::to_string(&value).unwrap()).unwrap(),
            value
        );
    }
}

#[test]
fn a_language_that_tells_types_apart_is_held_to_them() {
    for (declared, text) in [
        ("int", "True"),
        ("int", "2.0"),
        ("bool", "1"),
        ("list<int>", "(1, 2)"),
        ("set<int>", "[1]"),
        ("string", "None"),
        ("tuple<int, int>", "(1,)"),
    ] {
        assert_eq!(named(declared).conform(&read(text), Leniency::default()), None, "{text}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn any_text_is_read_or_refused_at_a_real_place(text in r#"[-\[\](){}:,>'"\\ 0-9a-fuxzsé^?]{0,12}"#) {
        if let Err(mistake) = Cursor::new(&text).value() {
            prop_assert!(text.get(mistake.span).is_some());
        }
        if let Some(value) = Tokens::new(&text).value() {
            prop_assert!(!value.show(None, PYTHON_WORDS).contains(char::is_control));
        }
    }
}
