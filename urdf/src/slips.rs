//! Tags and attributes that were meant to bear on the motion, but are misspelt or repeated.
//!
//! Simulators add names of their own anywhere, so an unknown name counts only if it is near one
//! that is read.

use crate::element::Element;
use crate::message::Message;

/// The tags and the attributes that are read in an element.
fn vocabulary(tag: &str) -> (&'static [&'static str], &'static [&'static str]) {
    match tag {
        "robot" => (&["link", "joint"], &["version"]),
        "link" => (&["inertial"], &[]),
        "inertial" => (&["origin", "mass", "inertia"], &[]),
        "joint" => (&["parent", "child", "origin", "axis", "limit", "dynamics", "mimic"], &[]),
        "origin" => (&[], &["xyz", "rpy", "quat_xyzw"]),
        "inertia" => (&[], &["ixx", "iyy", "izz", "ixy", "ixz", "iyz"]),
        "limit" => (&[], &["lower", "upper"]),
        "dynamics" => (&[], &["damping", "friction"]),
        "mimic" => (&[], &["multiplier", "offset"]),
        // What the others hold is required, so a slip there is an error.
        _ => (&[], &[]),
    }
}

/// Warns of the slips in an element, and in all that is read within it.
pub fn check(element: Element, warnings: &mut Vec<Message>) {
    let (tags, attributes) = vocabulary(element.tag());
    for attribute in element.attributes() {
        let name = attribute.name();
        if let Some(near) = meant(name, attributes, |it| element.attribute(it).is_some()) {
            let fault = element.fault(&format!("has `{name}`, which is unknown, and is left out"));
            let fault = Message { place: attribute.range(), ..fault };
            warnings.push(fault.help(format!("did you mean `{near}`?")));
        }
    }
    for child in element.all_children() {
        let tag = child.tag();
        if let Some(near) = meant(tag, tags, |it| element.child(it).is_some()) {
            let fault = element.fault(&format!("has `<{tag}>`, which is unknown, and is left out"));
            let fault = Message { place: child.place(), ..fault };
            warnings.push(fault.help(format!("did you mean `<{near}>`?")));
        } else if tags.contains(&tag) {
            if element.tag() == "robot" || element.child(tag).is_some_and(|it| it.0 == child.0) {
                check(child, warnings);
            } else {
                let fault = child.fault("is repeated, and only the first is read");
                warnings.push(fault.help("merge them, or remove one"));
            }
        }
    }
}

/// The known name that an unknown one is near to, and by preference one that is not given too.
fn meant<'a>(name: &str, known: &[&'a str], is_given: impl Fn(&'a str) -> bool) -> Option<&'a str> {
    let near =
        known.iter().copied().filter(|it| strsim::osa_distance(&name.to_lowercase(), it) <= 1);
    near.min_by_key(|it| is_given(it)).filter(|_| !known.contains(&name))
}
