//! TeX as plain text, for lines that are too small to be worth the maths renderer's download.
//!
//! A formula is spelled out only if all of it is understood. Any other stays TeX, which at least says the same.

/// Commands and their signs, in pairs.
const SIGNS: &str = "alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι \
    kappa κ lambda λ mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω Gamma Γ \
    Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω ell ℓ hbar ℏ cdot · times × div ÷ pm ± mp ∓ ast ∗ \
    circ ∘ oplus ⊕ otimes ⊗ le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ ll ≪ gg ≫ lt < gt > approx ≈ sim ∼ equiv ≡ propto ∝ \
    to → rightarrow → leftarrow ← gets ← mapsto ↦ Rightarrow ⇒ implies ⇒ iff ⇔ infty ∞ sum ∑ prod ∏ int ∫ oint ∮ \
    partial ∂ nabla ∇ in ∈ notin ∉ subset ⊂ subseteq ⊆ cup ∪ cap ∩ emptyset ∅ forall ∀ exists ∃ neg ¬ land ∧ \
    wedge ∧ lor ∨ vee ∨ top ⊤ perp ⊥ dagger † prime ′ mid | vert | lvert | rvert | Vert ‖ lVert ‖ rVert ‖ langle ⟨ \
    rangle ⟩ lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ ldots … dots … cdots ⋯ vdots ⋮ ddots ⋱";
const ACCENTS: &str = "dot \u{307} ddot \u{308} hat \u{302} bar \u{304} overline \u{304} tilde \u{303} vec \u{20d7}";
const FUNCTIONS: &str = "sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh exp ln log lim max min sup inf \
    arg det dim gcd deg ker Pr";
/// They set only a size.
const SIZES: &str = "left right big Big bigg Bigg bigl bigr Bigl Bigr displaystyle textstyle limits";
const WORDS: &str = "text textrm textit texttt mathrm mathit operatorname";
/// Environments, each with what opens it, parts its columns and closes it.
const ENVIRONMENTS: [(&str, [&str; 3]); 8] = [
    ("bmatrix", ["[", ", ", "]"]),
    ("pmatrix", ["(", ", ", ")"]),
    ("vmatrix", ["|", ", ", "|"]),
    ("cases", ["{", ", ", "}"]),
    ("align", ["", " ", ""]),
    ("aligned", ["", " ", ""]),
    ("equation", ["", " ", ""]),
    ("gather", ["", " ", ""]),
];
const MAX_DEPTH: usize = 24;

/// `\frac{a}{b + c}` as `a/(b + c)`.
pub fn plain(tex: &str) -> String {
    let mut speller = Speller { rest: tex, depth: 0, column: " " };
    match speller.sequence().filter(|_| speller.rest.is_empty()) {
        Some(text) => text.replace(" ,", ",").replace(" ;", ";"),
        None => tex.to_owned(),
    }
}

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

fn look_up(pairs: &'static str, name: &str) -> Option<&'static str> {
    pairs.split(' ').skip_while(|&word| word != name).nth(1)
}

/// Whether `text` is one number, or one sign with its accents.
fn is_single(text: &str) -> bool {
    let signs = text.chars().filter(|c| !matches!(c, '\u{300}'..='\u{36f}' | '\u{20d7}'));
    signs.count() == 1 || text.chars().all(|c| c.is_ascii_digit() || c == '.')
}

/// An operand, in brackets unless it is single, with or without a subscript.
fn operand(text: &str) -> String {
    let (base, subscript) = text.split_once('_').unwrap_or((text, ""));
    if is_single(base) && subscript.chars().all(char::is_alphanumeric) { text.into() } else { format!("({text})") }
}

/// A letter in another of Unicode's mathematical alphabets, since a bold `v` is not the same quantity as a plain one.
fn styled(style: &str, letter: char) -> Option<char> {
    let from = |first: char, start: u32| char::from_u32(start + letter as u32 - first as u32);
    match (style, letter) {
        ("mathbb", _) => "CHNPQRZ".chars().zip("ℂℍℕℙℚℝℤ".chars()).find(|it| it.0 == letter).map(|it| it.1),
        ("mathcal", 'A'..='Z') => from('A', 0x1d4d0),
        ("mathcal", _) => None,
        (_, 'A'..='Z') => from('A', 0x1d400),
        (_, 'a'..='z') => from('a', 0x1d41a),
        (_, 'Α'..='Ω') => from('Α', 0x1d6a8),
        (_, 'α'..='ω') => from('α', 0x1d6c2),
        (_, '0'..='9') => from('0', 0x1d7ce),
        _ => Some(letter).filter(|it| !it.is_alphabetic()),
    }
}

struct Speller<'t> {
    rest: &'t str,
    depth: usize,
    /// What an `&` stands for here.
    column: &'static str,
}

impl<'t> Speller<'t> {
    /// Reads up to the end of the group or the environment.
    fn sequence(&mut self) -> Option<String> {
        let mut text = String::new();
        while !(self.rest.is_empty() || self.rest.starts_with('}') || self.rest.starts_with("\\end{")) {
            let piece = self.piece(&text)?;
            text += if text.is_empty() || text.ends_with(' ') { piece.trim_start() } else { &piece };
        }
        Some(text.trim_end().into())
    }

    fn argument(&mut self) -> Option<String> {
        self.rest = self.rest.trim_start();
        Some(self.piece("")?.trim().into())
    }

    /// Reads one sign, group or command, which follows the text `before`.
    fn piece(&mut self, before: &str) -> Option<String> {
        let sign = self.take().filter(|_| self.depth < MAX_DEPTH)?;
        self.depth += 1;
        let text = match sign {
            '{' => {
                let inside = self.sequence()?;
                self.rest = self.rest.strip_prefix('}')?;
                inside
            }
            '^' | '_' => {
                let script = self.argument()?;
                let is_bare = is_single(&script) || (sign == '_' && script.chars().all(char::is_alphanumeric));
                if is_bare { format!("{sign}{script}{}", self.gap()) } else { format!("{sign}({script})") }
            }
            '\\' => self.command(before)?,
            '&' => self.column.into(),
            '}' | '%' => return None,
            _ if sign == '~' || sign.is_whitespace() => " ".into(),
            _ => sign.into(),
        };
        self.depth -= 1;
        Some(text)
    }

    fn command(&mut self, before: &str) -> Option<String> {
        let name;
        (name, self.rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_alphabetic).count());
        Some(match name {
            "" => match self.take()? {
                '\\' if !self.rest.starts_with('[') => "; ".into(),
                '|' => "‖".into(),
                ',' | ';' | ':' | '!' | ' ' => " ".into(),
                sign => "{}%$&#".contains(sign).then_some(sign)?.into(),
            },
            "quad" | "qquad" => " ".into(),
            "frac" | "dfrac" | "tfrac" => {
                let fraction = format!("{}/{}", operand(&self.argument()?), operand(&self.argument()?));
                let (before, after) = (before.trim_end(), self.rest.trim_start());
                let stands_apart = (before.is_empty() || before.ends_with(['=', '+', '-', '(', '≈', '<', '>']))
                    && (after.is_empty() || after.starts_with(['=', '+', '-', ')', '}', ',', '<', '>']));
                if stands_apart { fraction } else { format!("({fraction})") }
            }
            "sqrt" if !self.rest.trim_start().starts_with('[') => {
                format!("√{}{}", operand(&self.argument()?), self.gap())
            }
            "mathbf" | "boldsymbol" | "bm" | "mathbb" | "mathcal" => {
                self.argument()?.chars().map(|letter| styled(name, letter)).collect::<Option<_>>()?
            }
            "begin" => self.environment()?,
            _ if lists(WORDS, name) => self.braced()?.into(),
            _ if lists(SIZES, name) => {
                self.rest = self.rest.strip_prefix('.').unwrap_or(self.rest);
                String::new()
            }
            _ if lists(FUNCTIONS, name) => {
                let lead = if before.ends_with(char::is_alphanumeric) { " " } else { "" };
                format!("{lead}{name}{}", self.gap())
            }
            _ => match look_up(ACCENTS, name) {
                Some(accent) => Some(self.argument()?).filter(|base| base.chars().count() == 1)? + accent,
                None => look_up(SIGNS, name)?.into(),
            },
        })
    }

    fn environment(&mut self) -> Option<String> {
        let name = self.braced()?;
        let (_, [open, column, close]) = ENVIRONMENTS.into_iter().find(|it| it.0 == name.trim_end_matches('*'))?;
        let outer = std::mem::replace(&mut self.column, column);
        let inside = self.sequence()?;
        self.column = outer;
        self.rest = self.rest.strip_prefix("\\end")?;
        (self.braced()? == name).then(|| format!("{open}{inside}{close}"))
    }

    /// Words in braces, with no TeX among them.
    fn braced(&mut self) -> Option<&'t str> {
        let inside;
        (inside, self.rest) = self.rest.trim_start().strip_prefix('{')?.split_once('}')?;
        (!inside.contains(['\\', '{', '$'])).then_some(inside)
    }

    fn take(&mut self) -> Option<char> {
        let sign = self.rest.chars().next()?;
        self.rest = &self.rest[sign.len_utf8()..];
        Some(sign)
    }

    /// A space, if what comes next would otherwise read as more of the same word or script.
    fn gap(&self) -> &'static str {
        let is_bracket = self.rest.starts_with("\\left") || self.rest.starts_with("\\right");
        let joins = self.rest.starts_with(|c: char| c.is_alphanumeric() || c == '\\' || c == '{');
        if joins && !is_bracket { " " } else { "" }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::plain;

    #[test]
    fn formulas_read_as_people_type_them() {
        for (tex, text) in [
            (r"\frac{N_2}{a + b} = \sqrt{x^{-1}}", "N_2/(a + b) = √(x^(-1))"),
            (r"\sin\left(\theta_{\text{max}}\right)", "sin(θ_max)"),
            (r"\dot{x} = J(\theta)\dot\theta", "x\u{307} = J(θ)θ\u{307}"),
            (r"\frac{1}{2}mv^2 + \frac{1}{2a}", "(1/2)mv^2 + 1/(2a)"),
            (r"\frac12 + \frac{a}{b}^2", "1/2 + (a/b)^2"),
            (r"e^{2x}y + x^23 + a_{i}b + \sqrt{2}x", "e^(2x)y + x^2 3 + a_i b + √2 x"),
            (r"v = \|\mathbf{v}\| \in \mathbb{R}", "v = ‖𝐯‖ ∈ ℝ"),
            (r"a\cos\phi", "a cos ϕ"),
            (r"\begin{bmatrix}a & -b \\ c & d\end{bmatrix}", "[a, -b; c, d]"),
        ] {
            assert_eq!(plain(tex), text);
        }
    }

    #[test]
    fn what_is_not_understood_stays_tex() {
        for tex in
            [r"\binom{n}{k}", r"\sqrt[3]{x}", r"\overline{a + b}", r"a \not= b", r"{a \over b}", r"\frac{a", "a}"]
        {
            assert_eq!(plain(tex), tex);
        }
        assert_eq!(plain(&"{".repeat(9999)).len(), 9999);
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn a_formula_is_spelled_whole_or_not_at_all(tex in r"(\\frac|\\pi |\\dot|\\begin\{cases\}|\\end\{cases\}|[7é{}^\\ ]){0,12}") {
            let text = plain(&tex);
            prop_assert!(text == tex || !text.contains('\\'));
            prop_assert_eq!(text.matches(['7', 'é']).count(), tex.matches(['7', 'é']).count());
        }
    }
}
