//! The NumPy module whose routines are the C target's, which it calls through `ctypes`.

use std::env::consts::DLL_EXTENSION;
use std::io;

use eulagrange_program::{Extent, Program, Role, Source, Use};

use super::dialect::NUMPY;
use super::interface::{escape, sources};
use super::numpy::{Backend, module};
use crate::targets::listing::{Printer, join, lines};
use crate::targets::{c, native, solvers};

const AT_ONE_POINT: &str = r#"        if isinstance(t, (float, int)):
            state = np.asarray(x, float)
            inputs = None if u is None else np.asarray(u, float)
            if state.shape == (NX,) and (inputs is None or inputs.shape == (NU,)):
                # Of all ways to hand `ctypes` an array, bytes are the quickest.
                out, held = _State(), None if inputs is None else inputs.tobytes()
                _rhs_at_one_point(self._c_bytes, ctypes.c_double(t), state.tobytes(), held, out)
                return np.frombuffer(out)
"#;

const CALL: &str = r#"        given = [time[None], *arrays]
        if axes:
            # The library takes one point after another.
            moved = [np.broadcast_to(np.moveaxis(a, 0, -1), (*axes, len(a))) for a in given]
            given = [np.ascontiguousarray(array) for array in moved]
        rows = np.empty((math.prod(axes), math.prod(shape)))
        code(self._c_bytes, ctypes.c_size_t(len(rows)), *[a.tobytes() for a in given], rows.ctypes)
        out = rows.T.reshape(shape + axes)
"#;

const LOAD: &str = r#"
_PATH = Path(__file__).resolve().with_name("@FILE@")
_LIBRARY = ctypes.CDLL(str(_PATH))
_LIBRARY.token.restype = ctypes.c_char_p
if _LIBRARY.token() != b"@TOKEN@":
    raise ImportError(
        f"{_PATH} was not generated with this module. If it has been generated again since this "
        "process loaded it, restart Python."
    )
"#;

const GLUE: &str = r#"#include "model.h"
#include <stddef.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

EXPORT void setup(const double *p, model_model *out) { model_init_from_array(out, p); }
"#;

const RHS_AT_ONE_POINT: &str = "
EXPORT void rhs_at_one_point(const model_model *model, double t, const double *x, const double *u, double *out) {
    double stated[MODEL_NU + 1];
    if (!u) model_default_inputs(model, t, x, stated);
    model_rhs(model, t, x, u ? u : stated, out);
}
";

/// A module, and the sources of the shared library that goes beside it.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// The source of the module. It needs Python 3.10 and NumPy.
    pub module: String,
    model: c::Files,
    glue: String,
}

impl Compiled {
    /// The file of the library beside `name.py`. Python would import `name.so` in the module's place.
    pub fn library_file(name: &str) -> String {
        format!("{name}.compiled.{DLL_EXTENSION}")
    }

    /// The module `name.py` for `program`.
    pub fn new(program: &Program, name: &str) -> Self {
        let mut private = solvers::roles(program);
        let printer = Printer::new(program, &NUMPY, &[], &private);
        private.extend(printer.roles.iter().filter(|&&role| role == Role::Beginning));
        let is_run = |role: &Role| role.serves(Use::Public) || private.contains(role);
        let roles = Vec::from_iter(printer.roles.iter().copied().filter(is_run));
        let model = c::files(program, "model", "model", &private);

        let mut glue = GLUE.to_string();
        glue.extend(roles.iter().map(|&role| at_each_point(program, role)));
        let mut bound = Vec::from_iter(
            roles.iter().map(|role| format!("_{name} = _LIBRARY.each_{name}", name = role.name())),
        );
        if roles.contains(&Role::Rhs) {
            glue += RHS_AT_ONE_POINT;
            bound.push("_rhs_at_one_point = _LIBRARY.rhs_at_one_point".into());
            bound.push("_State = ctypes.c_double * NX".into());
        }
        let token = native::token(&[model.source.as_bytes(), glue.as_bytes()]);
        glue += &format!("\nEXPORT const char *token(void) {{ return \"{token}\"; }}\n");

        let load = LOAD.replace("@TOKEN@", &token);
        let load = load.replace("@FILE@", &escape(&Self::library_file(name)));
        let setup =
            ["_LIBRARY.setup(p.tobytes(), self._c.ctypes)", "self._c_bytes = self._c.tobytes()"];
        let backend = Backend {
            imports: &["import ctypes", "import math", "from pathlib import Path"],
            first: String::new(),
            last: format!("\n{load}{}", lines("", bound)),
            setup: lines("        ", setup),
            shortcut: AT_ONE_POINT,
            call: CALL,
        };
        Self { module: module(&printer, &backend), model, glue }
    }

    /// The content of the library. `compiler` is a command that takes GCC's options, such as `cc`, and
    /// any options of its own, with spaces between them.
    ///
    /// # Errors
    /// [`io::ErrorKind::NotFound`] if there is no such command; else the compiler's messages.
    pub fn library(&self, compiler: &str) -> io::Result<Vec<u8>> {
        let files = [
            ("model.h", &self.model.header),
            ("model.c", &self.model.source),
            ("glue.c", &self.glue),
        ];
        let files = files.map(|(name, text)| (name, text.as_bytes()));
        native::shared_library(compiler, files, &["model.c", "glue.c"], "model")
    }
}

/// The C function that runs a routine on points that follow each other in its arrays.
fn at_each_point(program: &Program, role: Role) -> String {
    let (name, results) = (role.name(), program.results(role));
    let declared = sources(role).into_iter().map(|it| format!("const double *{}", it.name()));
    let mut body = Vec::new();
    let passed = role.arguments().iter().map(|&source| {
        let (name, length) = (source.name(), program.count(source.extent(role)));
        match source {
            Source::Time => "t[i]".into(),
            Source::Free => {
                body.push(format!("int flags[{length}];"));
                body.push(format!(
                    "for (int k = 0; k < {length}; k++) flags[k] = free[i * {length} + k] != 0;"
                ));
                "flags".into()
            }
            _ => format!("{name} + i * {length}"),
        }
    });
    let passed = join(["model".to_string()].into_iter().chain(passed));
    body.push(match role.result() {
        Extent::Scalar => format!("out[i] = model_{name}({passed});"),
        _ => format!("model_{name}({passed}, out + i * {results});"),
    });
    format!(
        "\nEXPORT void each_{name}(const model_model *model, size_t points, {}, double *out) {{
    (void)t;
    for (size_t i = 0; i < points; i++) {{\n{}    }}\n}}\n",
        join(declared),
        lines("        ", body)
    )
}
