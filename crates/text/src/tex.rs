//! TeX as plain text, for places that are too small to be worth the maths renderer's download.

/// Commands and their signs, in pairs.
const SIGNS: &str = "alpha α beta β gamma γ delta δ Delta Δ epsilon ε varepsilon ε theta θ lambda λ mu μ pi π rho ρ \
    sigma σ Sigma Σ tau τ phi φ psi ψ omega ω Omega Ω cdot · times × pm ± le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ approx ≈ \
    to → infty ∞ sum ∑ int ∫ sqrt √ partial ∂ nabla ∇ in ∈ top ⊤ ldots … dots …";

/// `\frac{a}{b + c}` as `a/(b + c)`.
pub fn plain(tex: &str) -> String {
    let (mut text, mut rest) = (String::new(), tex);
    while let Some(at) = rest.find(['\\', '{', '}', '&']) {
        text += &rest[..at];
        let (sign, after) = rest[at..].split_at(1);
        let name_length = after.bytes().take_while(u8::is_ascii_alphabetic).count();
        rest = match (sign, after.split_at(name_length)) {
            ("{", _) if text.ends_with(['^', '_', '/', '√']) => operand(&mut text, &rest[at..]),
            ("\\", ("", _)) => {
                text += if after.starts_with(['{', '}', '%', '|']) { &after[..1] } else { " " };
                &after[super::byte_offset(after, 1)..]
            }
            ("\\", ("frac" | "dfrac" | "tfrac", after)) => {
                let after = operand(&mut text, after);
                text.push('/');
                after
            }
            ("\\", ("begin" | "end", after)) => after.split_once('}').unwrap_or_default().1,
            ("\\", (name, after)) => {
                let sign = SIGNS.split(' ').skip_while(|&word| word != name).nth(1);
                // What has an argument mostly sets its style, and what has none is mostly a function, such as `\sin`.
                let is_silent = after.starts_with('{') || ["left", "right", "quad", "qquad"].contains(&name);
                text += sign.unwrap_or(if is_silent { "" } else { name });
                after
            }
            _ => after,
        };
    }
    text + rest
}

/// Adds the group in braces that opens `tex`, in brackets if it is compound, and gives what follows it.
fn operand<'t>(text: &mut String, tex: &'t str) -> &'t str {
    let mut depth = 0;
    let close = tex.bytes().take(200).position(|b| {
        depth += i32::from(b == b'{') - i32::from(b == b'}');
        depth <= 0
    });
    let Some(close) = close.filter(|&close| close > 0) else { return tex.trim_start_matches('{') };
    let inside = plain(&tex[1..close]);
    let is_compound = inside.trim().contains([' ', '+', '/']) || inside.rfind('-').is_some_and(|at| at > 0);
    text.extend(if is_compound { ["(", &inside, ")"] } else { ["", &inside, ""] });
    &tex[close + 1..]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::plain;

    #[test]
    fn formulas_read_as_people_type_them() {
        assert_eq!(plain(r"\frac{N_2}{a + b} \cdot \sqrt{x^{-1}}"), "N_2/(a + b) · √(x^-1)");
        assert_eq!(plain(r"\sin\left(\theta_{\text{max}}\right)"), "sin(θ_max)");
        assert_eq!(plain(r"\begin{bmatrix}a & b\end{bmatrix}"), "a  b");
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn no_command_is_left(tex in r"(\\frac|\\pi|\\begin|[aé{}^\\ ]){0,30}") {
            prop_assert!(!plain(&tex).contains('\\'));
        }
    }
}
