//! Tells what a page would cost to interpret. The interpreter cannot be stopped once it has started, and forms that
//! each draw the next one twice double its work at every level.

use std::collections::HashMap;

use hayro_interpret::hayro_syntax::content::TypedIter;
use hayro_interpret::hayro_syntax::content::ops::TypedInstruction;
use hayro_interpret::hayro_syntax::object::{Array, Dict, ObjectIdentifier, Stream};
use hayro_interpret::hayro_syntax::page::{Page, Resources};

use super::objects::has_name;

/// The bytes of drawing instructions that one page may run.
pub const MAX_PAGE_COST: u64 = 50_000_000;
/// The same for all the pages of a file.
pub const MAX_FILE_COST: u64 = 500_000_000;
/// Starting a form takes about as long as this many bytes.
const FORM_COST: u64 = 100;
const MAX_FORM_DEPTH: usize = 50;
const ENDLESS: u64 = u64::MAX;

/// The bytes of drawing instructions that the page runs, with each form counted as often as it is drawn.
pub fn of_page(page: &Page<'_>, meter: &mut Meter) -> u64 {
    meter.forms.clear();
    let mut cost = meter.instructions(page.page_stream().unwrap_or_default(), page.resources(), None, 0);
    for annotation in page.raw().get::<Array<'_>>("Annots").unwrap_or_default().iter::<Dict<'_>>() {
        let appearance = annotation.get::<Dict<'_>>("AP").unwrap_or_default();
        let states = appearance.get::<Dict<'_>>("N").unwrap_or_default();
        let forms = states.keys().filter_map(|state| states.get::<Stream<'_>>(state));
        for form in forms.chain(appearance.get::<Stream<'_>>("N")) {
            cost = cost.saturating_add(meter.form(&form, page.resources(), None, 0));
        }
    }
    cost
}

/// The form whose resources are in use, or `None` for the page's.
type Owner = Option<ObjectIdentifier>;

#[derive(Default)]
pub struct Meter {
    /// The costs that are known on this page.
    forms: HashMap<(ObjectIdentifier, Owner), u64>,
    /// The bytes that were unpacked to measure this file.
    pub bytes_read: u64,
}

impl Meter {
    fn instructions(&mut self, bytes: &[u8], resources: &Resources<'_>, owner: Owner, depth: usize) -> u64 {
        let mut cost = bytes.len() as u64;
        self.bytes_read += cost;
        let mut instructions = TypedIter::new(if resources.x_objects.is_empty() { &[] } else { bytes });
        while cost <= MAX_PAGE_COST
            && let Some(instruction) = instructions.next()
        {
            if let TypedInstruction::XObject(name) = instruction
                && let Some(form) = resources.get_x_object(name.0)
                && has_name(form.dict(), "Subtype", "Form")
            {
                cost = cost.saturating_add(self.form(&form, resources, owner, depth + 1));
            }
        }
        cost
    }

    fn form(&mut self, form: &Stream<'_>, inherited: &Resources<'_>, owner: Owner, depth: usize) -> u64 {
        let owner = if form.dict().get::<Dict<'_>>("Resources").is_some() { Some(form.obj_id()) } else { owner };
        let key = (form.obj_id(), owner);
        if let Some(&cost) = self.forms.get(&key) {
            return cost;
        }
        if depth > MAX_FORM_DEPTH || self.bytes_read > MAX_FILE_COST {
            return ENDLESS;
        }
        // This is what a form finds if it draws itself.
        self.forms.insert(key, ENDLESS);
        let own = form.dict().get::<Dict<'_>>("Resources").map(Resources::new);
        let bytes = form.decoded_data().unwrap_or_default();
        let cost = self.instructions(&bytes, own.as_ref().unwrap_or(inherited), owner, depth).saturating_add(FORM_COST);
        self.forms.insert(key, cost);
        cost
    }
}
