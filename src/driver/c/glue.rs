//! Writes the file that calls one C program's functions.

use super::fit::{self, Layout, Plan, Receiver, Returning, spell};
use super::{destructor, include_start};
use crate::calls::Unit;
use crate::driver::{Binding, LeftOut};
use crate::value::Type;

/// The items of an array that a function fills with its result.
const BUFFER_ITEMS: usize = 1 << 21;
const OBJECT: &str = "leastcase_objects[leastcase_object]";

pub fn write(binding: &Binding, left_out: LeftOut) -> String {
    let (mut writer, mut cases) = (Writer::default(), String::new());
    for unit in &binding.interface.units {
        for member in 0..unit.members.len() {
            let is_left_out = left_out(unit.index, member);
            let body = match (binding.signature(unit, member), Plan::new(binding, unit, member)) {
                (Some(signature), Some(plan)) if !is_left_out => {
                    writer.call(&signature.name, unit, member, &plan)
                }
                (Some(_), _) => "leastcase_require(0);".to_owned(),
                // With no constructor, an object starts as zeros.
                (None, _)
                    if unit.is_constructor(member)
                        && unit.members[0].parameters().is_empty()
                        && !is_left_out
                        && let Some(own) = fit::object_type(binding, unit) =>
                {
                    format!(
                        "{OBJECT} = leastcase_allocate_object(sizeof({}));\nleastcase_start_line(\"r z\");",
                        spell(&own)
                    )
                }
                (None, _) => "leastcase_start_line(\"m\");".to_owned(),
            };
            let destroying = if unit.is_constructor(member) && !is_left_out {
                writer.destroying(binding, unit)
            } else {
                String::new()
            };
            cases += &format!(
                "case {}: {{\n{destroying}{body}\nbreak;\n}}\n",
                1000 * unit.index + member
            );
        }
    }
    // Old C lets these pass, and a call that has one would go wrong unseen.
    let strict: String = ["implicit-function-declaration", "int-conversion"]
        .map(|warning| format!("#pragma GCC diagnostic error \"-W{warning}\"\n"))
        .concat();
    format!(
        "{}#undef int\n#include \"leastcase-runtime.h\"\n{strict}{}\
         void leastcase_call(int leastcase_member, int leastcase_object, const leastcase_value *leastcase_given) {{\n\
         switch (leastcase_member) {{\n{cases}}}\n}}\n",
        include_start(&binding.start),
        writer.functions
    )
}

#[derive(Default)]
struct Writer {
    /// Those that trees need, since they recurse, and those that destroy objects.
    functions: String,
    names: usize,
}

impl Writer {
    fn new_name(&mut self) -> String {
        self.names += 1;
        format!("leastcase_{}", self.names)
    }

    /// The code that tells the runtime how to destroy the class's objects.
    fn destroying(&mut self, binding: &Binding, unit: &Unit) -> String {
        let Some(call) = destructor::call(binding, unit, "leastcase_object") else {
            return String::new();
        };
        let name = self.new_name();
        self.functions += &format!(
            "#ifdef LEASTCASE_CHECKED\nstatic void {name}(void *leastcase_object) {{ {call}; }}\n#endif\n"
        );
        format!("#ifdef LEASTCASE_CHECKED\nleastcase_destroy = {name};\n#endif\n")
    }

    fn call(&mut self, function: &str, unit: &Unit, index: usize, plan: &Plan) -> String {
        let member = &unit.members[index];
        let (mut code, mut afterwards, mut passed) =
            (String::new(), String::new(), vec![String::new(); plan.types.len()]);
        for (place, group) in plan.arguments.iter().enumerate() {
            let mut slots = Vec::new();
            for slot in &group.slots {
                let (name, own) = (self.new_name(), slot.map(|slot| &plan.types[slot]));
                // Each pointer is held as one to the first of what it leads to.
                let held = match (&group.layout, own) {
                    (Layout::Grid { cell_type, stride: Some(_), .. }, _) if slots.is_empty() => {
                        format!("{cell_type} *")
                    }
                    (_, own) => own.map_or("int".to_owned(), spell),
                };
                code += &format!("{held} {name} = {{0}};\n");
                if let (Some(slot), Some(own)) = (slot, own) {
                    passed[*slot] = if own.pointee().is_some() {
                        format!("(void *){name}")
                    } else {
                        name.clone()
                    };
                }
                slots.push(name);
            }
            code += &self.read(&group.layout, &slots, &format!("leastcase_given[{place}]"));
            afterwards += &if member.watches(place) {
                self.write(&group.layout, &slots)
            } else {
                "leastcase_put_word(\"-\");\n".to_owned()
            };
        }
        match plan.receiver {
            Receiver::Pointer => OBJECT.clone_into(&mut passed[0]),
            Receiver::PointerToPointer => passed[0] = format!("(void *)&{OBJECT}"),
            Receiver::Copy => passed[0] = format!("*({} *){OBJECT}", spell(&plan.types[0])),
            _ => {}
        }
        if index == 0 && plan.receiver == Receiver::Pointer {
            code += &format!(
                "{OBJECT} = leastcase_allocate_object(sizeof({}));\n",
                spell(&plan.types[0].arguments[0])
            );
        }
        let result = self.result(plan, &mut code, &mut passed);
        let made = format!("{function}({})", passed.join(", "));
        let made = match (plan.receiver, spell(&plan.returns)) {
            (Receiver::ReturnedPointer, _) => format!("{OBJECT} = {made};"),
            (Receiver::ReturnedCopy, own) => {
                format!("*({own} *)({OBJECT} = leastcase_allocate_object(sizeof({own}))) = {made};")
            }
            (_, own) if own == "void" => format!("{made};"),
            _ => {
                format!("__auto_type leastcase_result = {made};\nLEASTCASE_KEEP(leastcase_result);")
            }
        };
        format!(
            "{code}if (!leastcase_all_fit()) break;\n{made}\nleastcase_start_line(\"r\");\n{result}{afterwards}"
        )
    }

    /// Adds the places for the result to `code` and to `passed`, and returns the code that reports it.
    fn result(&mut self, plan: &Plan, code: &mut String, passed: &mut [String]) -> String {
        let (layout, first, is_checked) = match &plan.result {
            Returning::Nothing => return "leastcase_put_word(\"z\");\n".to_owned(),
            Returning::Slots { layout, first } => (layout, *first, false),
            Returning::Beside { layout, first, is_checked }
            | Returning::Buffer { layout, first, is_checked } => (layout, *first, *is_checked),
        };
        let (mut slots, mut keeping) = (Vec::new(), String::new());
        if let Returning::Buffer { .. } = plan.result {
            let (name, item) = (self.new_name(), spell(&plan.types[first].arguments[0]));
            *code += &format!(
                "static {item} *{name};\nif (!{name}) {name} = leastcase_allocate({BUFFER_ITEMS} * sizeof *{name});\n{name}[0] = ({item}){{0}};\n"
            );
            passed[first..].fill(BUFFER_ITEMS.to_string());
            passed[first].clone_from(&name);
            slots.extend([name, "leastcase_result".to_owned()]);
        } else {
            if matches!(plan.result, Returning::Slots { .. }) && plan.returns.name != "void" {
                slots.push("leastcase_result".to_owned());
            }
            for (own, passed) in plan.types.iter().zip(passed).skip(first) {
                let name = self.new_name();
                *code += &format!("{} {name} = {{0}};\n", spell(&own.arguments[0]));
                *passed = format!("(void *)&{name}");
                keeping += &format!("LEASTCASE_KEEP({name});\n");
                slots.push(name);
            }
        }
        let written = self.write(layout, &slots);
        if is_checked {
            format!(
                "{keeping}if (leastcase_result) {{\n{written}}} else leastcase_put_word(\"z\");\n"
            )
        } else {
            keeping + &written
        }
    }

    /// The code that fills `slots` from the `leastcase_value` named `given`.
    fn read(&mut self, layout: &Layout, slots: &[String], given: &str) -> String {
        let (first, own, index) = (&slots[0], self.new_name(), self.new_name());
        let each = format!("for (int {index} = 0; {index} < {given}.count; {index}++)");
        match layout {
            Layout::Scalar(_, true) => format!("{first} = {given}.decimal;\n"),
            Layout::Scalar(Type::Char, _) => format!(
                "{first} = {given}.integer;\nleastcase_require({given}.integer < 128 || sizeof({first}) > 1);\n"
            ),
            Layout::Scalar(..) => format!("LEASTCASE_SET_INTEGER({first}, {given});\n"),
            Layout::Text { has_length: false } => {
                format!("{first} = (void *)leastcase_string(&{given});\n")
            }
            Layout::Text { has_length: true } => format!(
                "{first} = (void *)leastcase_string(&{given});\n{} = {given}.count;\n",
                slots[1]
            ),
            Layout::Letters(room) => {
                format!("leastcase_copy_string((char *){first}, {room}, &{given});\n")
            }
            Layout::Array { item, item_type, .. } => {
                let item = self.read(
                    item,
                    &[format!("{own}[{index}]")],
                    &format!("{given}.items[{index}]"),
                );
                format!(
                    "{item_type} *{own} = leastcase_allocate({given}.count * sizeof *{own});\n{each} {{\n{item}}}\n{first} = (void *){own};\n{} = {given}.count;\n",
                    slots[1]
                )
            }
            Layout::Grid { cell, cell_type, stride: None } => {
                let row =
                    Layout::Array { item: cell.clone(), item_type: cell_type.clone(), tag: '[' };
                let row = self.read(
                    &row,
                    &[format!("{own}[{index}]"), slots[2].clone()],
                    &format!("{given}.items[{index}]"),
                );
                format!(
                    "{cell_type} **{own} = leastcase_allocate({given}.count * sizeof *{own});\n{each} {{\n{row}leastcase_require({given}.items[{index}].count == {given}.items[0].count);\n}}\n{first} = (void *){own};\n{} = {given}.count;\n",
                    slots[1]
                )
            }
            Layout::Grid { cell, cell_type, stride: Some(stride) } => {
                let (rows, columns, column) = (&slots[1], &slots[2], self.new_name());
                let stride = if stride.is_empty() { columns } else { stride };
                let cell = self.read(
                    cell,
                    &[format!("{own}[{index} * ({stride}) + {column}]")],
                    &format!("{given}.items[{index}].items[{column}]"),
                );
                format!(
                    "{rows} = {given}.count;\n{columns} = {rows} ? {given}.items[0].count : 0;\n\
                     {cell_type} *{own} = leastcase_allocate(sizeof *{own} * {rows} * ({stride}));\n\
                     {each} {{\nleastcase_require({given}.items[{index}].count == {columns} && {columns} <= ({stride}));\n\
                     for (int {column} = 0; leastcase_all_fit() && {column} < {columns}; {column}++) {{\n{cell}}}\n}}\n{first} = (void *){own};\n"
                )
            }
            Layout::Spread(parts) => parts
                .iter()
                .zip(slots)
                .enumerate()
                .map(|(at, (part, slot))| {
                    self.read(part, std::slice::from_ref(slot), &format!("{given}.items[{at}]"))
                })
                .collect(),
            Layout::Structure { fields, parts, wraps, .. } => {
                let read_part = |(at, part): (usize, &fit::Group)| {
                    let given =
                        if *wraps { given.to_owned() } else { format!("{given}.items[{at}]") };
                    self.read(&part.layout, &fields_of(first, fields, part), &given)
                };
                parts.iter().enumerate().map(read_part).collect()
            }
            Layout::Pointer { pointee, inner } => {
                let inner = self.read(inner, &[format!("(*{own})")], given);
                format!(
                    "{pointee} *{own} = leastcase_allocate(sizeof *{own});\n{inner}{first} = (void *){own};\n"
                )
            }
            Layout::Optional(inner) => {
                format!("if ({given}.tag != 'z') {{\n{}}}\n", self.read(inner, slots, given))
            }
            Layout::Nodes { name, fields, item } if fields.len() == 2 => {
                let item = self.read(
                    item,
                    &[format!("{own}->{}", fields[0])],
                    &format!("{given}.items[{given}.count - 1 - {index}]"),
                );
                format!(
                    "{each} {{\n{name} *{own} = leastcase_allocate(sizeof *{own});\n{item}{own}->{} = (void *){first};\n{first} = (void *){own};\n}}\n",
                    fields[1]
                )
            }
            Layout::Nodes { name, fields, item } => {
                let item = self.read(
                    item,
                    &[format!("{index}->{}", fields[0])],
                    "leastcase_tree->items[0]",
                );
                let links: String = (1..3)
                    .map(|at| {
                        format!("{index}->{} = {own}(&leastcase_tree->items[{at}]);\n", fields[at])
                    })
                    .collect();
                self.functions += &format!(
                    "static void *{own}(const leastcase_value *leastcase_tree) {{\nif (leastcase_tree->tag == 'z') return 0;\n\
                     {name} *{index} = leastcase_allocate(sizeof *{index});\n{item}{links}return {index};\n}}\n"
                );
                format!("{first} = {own}(&{given});\n")
            }
        }
    }

    /// The code that reports what `slots` hold.
    fn write(&mut self, layout: &Layout, slots: &[String]) -> String {
        let (first, own, index) = (&slots[0], self.new_name(), self.new_name());
        let list = |tag: char, items: String| {
            let count = &slots[1];
            format!(
                "if ((long long){count} < 0 || ({count} && !{first})) leastcase_put_word(\"z\");\nelse {{\nleastcase_put_count('{tag}', {count});\n\
                 for (long long {index} = 0; {index} < (long long){count}; {index}++) {{\n{items}}}\n}}\n"
            )
        };
        match layout {
            Layout::Scalar(_, true) => format!("leastcase_put_decimal({first});\n"),
            Layout::Scalar(Type::Bool, _) => format!("leastcase_put_count('b', !!{first});\n"),
            Layout::Scalar(Type::Char, _) => format!(
                "leastcase_put_count('c', sizeof({first}) > 1 ? {first} : (unsigned char){first});\n"
            ),
            Layout::Scalar(..) => format!("leastcase_put_integer({first} < 0, {first});\n"),
            Layout::Text { .. } | Layout::Letters(_) => {
                format!("leastcase_put_string('s', (const char *){first});\n")
            }
            // The entries of a map go without the word of their pair.
            Layout::Array { item, tag: ':', .. } => list(
                ':',
                self.write(item, &[format!("{first}[{index}]")]).replacen(
                    "leastcase_put_count('(', 2);\n",
                    "",
                    1,
                ),
            ),
            Layout::Array { item, tag, .. } => {
                list(*tag, self.write(item, &[format!("{first}[{index}]")]))
            }
            Layout::Grid { cell, cell_type, stride } => {
                let row = match stride.as_deref() {
                    None => format!("{first}[{index}]"),
                    Some(stride) => format!(
                        "(({cell_type} *){first} + {index} * ({}))",
                        if stride.is_empty() { &slots[2] } else { stride }
                    ),
                };
                list(
                    '[',
                    self.write(
                        &Layout::Array {
                            item: cell.clone(),
                            item_type: cell_type.clone(),
                            tag: '[',
                        },
                        &[row, slots[2].clone()],
                    ),
                )
            }
            Layout::Spread(parts) => {
                let written: String = parts
                    .iter()
                    .zip(slots)
                    .map(|(part, slot)| self.write(part, std::slice::from_ref(slot)))
                    .collect();
                format!("leastcase_put_count('(', {});\n{written}", parts.len())
            }
            Layout::Structure { fields, parts, wraps, .. } => {
                let written: String = parts
                    .iter()
                    .map(|part| self.write(&part.layout, &fields_of(first, fields, part)))
                    .collect();
                if *wraps {
                    written
                } else {
                    format!("leastcase_put_count('(', {});\n{written}", parts.len())
                }
            }
            Layout::Pointer { inner, .. } => format!(
                "if ({first}) {{\n{}}} else leastcase_put_word(\"z\");\n",
                self.write(inner, &[format!("(*{first})")])
            ),
            Layout::Optional(inner) => format!(
                "if ({first}) {{\n{}}} else leastcase_put_word(\"z\");\n",
                self.write(inner, slots)
            ),
            Layout::Nodes { name, fields, item } if fields.len() == 2 => {
                let item = self.write(item, &[format!("{own}->{}", fields[0])]);
                format!(
                    "long long {index} = 0;\nfor (const {name} *{own} = {first}; {own} && leastcase_may_follow({index}++); {own} = {own}->{}) {{\n\
                     leastcase_put_word(\">\");\n{item}}}\nleastcase_put_word(\"z\");\n",
                    fields[1]
                )
            }
            Layout::Nodes { name, fields, item } => {
                let item = self.write(item, &[format!("{index}->{}", fields[0])]);
                let links: String = (1..3)
                    .map(|at| format!("{own}({index}->{}, leastcase_depth + 1);\n", fields[at]))
                    .collect();
                self.functions += &format!(
                    "static void {own}(const {name} *{index}, int leastcase_depth) {{\nleastcase_put_word({index} ? \"^\" : \"z\");\n\
                     if (!{index} || !leastcase_may_nest(leastcase_depth)) return;\n{item}{links}}}\n"
                );
                format!("{own}({first}, 0);\n")
            }
        }
    }
}

fn fields_of(structure: &str, fields: &[String], part: &fit::Group) -> Vec<String> {
    part.slots.iter().flatten().map(|&slot| format!("{structure}.{}", fields[slot])).collect()
}
