"""SymForce: SymEngine's algebra, then generated C++."""

from pathlib import Path

from ..build import EIGEN, NATIVE, cached, compile_c
from ..workloads import Workload
from . import symbolic

ADAPTER = """#include "generated.h"
static void equations(const double *x, const double *p, double *mass, double *forces) {{
    using Mass = Eigen::Matrix<double, NQ * (NQ + 1) / 2, 1>;
    using Forces = Eigen::Matrix<double, NQ, 1>;
    Mass m;
    Forces f;
    sym::Generated<double>({arguments}, &m, &f);
    Mass::Map(mass) = m;
    Forces::Map(forces) = f;
}}
"""


def library(workload: Workload) -> Path:
    sources = [Path(__file__), Path(symbolic.__file__), NATIVE / "solve.cpp"]
    return cached(f"symforce {workload.name}", sources, lambda folder: make(workload, folder))


def make(workload: Workload, folder: Path) -> None:
    # Importing it takes seconds, which a run with everything built need not spend.
    import symforce.symbolic as sf
    from symforce.codegen import Codegen, CppConfig
    from symforce.codegen.codegen_config import ZeroEpsilonBehavior
    from symforce.values import Values

    s = symbolic.symbols(sf, workload)
    mass, forces = symbolic.equations(s, workload)
    inputs = Values(**{str(name): name for name in [*s.q, *s.v, *s.p]})
    outputs = Values(mass=sf.Matrix(mass), forces=sf.Matrix(forces))
    # Nothing here is singular, so there is no need of an epsilon.
    config = CppConfig(zero_epsilon_behavior=ZeroEpsilonBehavior.ALLOW)
    code = Codegen(inputs, outputs, config, name="generated")
    code.generate_function(folder, skip_directory_nesting=True)
    arguments = [f"x[{i}]" for i in range(2 * workload.size)] + [f"p[{i}]" for i in range(len(s.p))]
    (folder / "equations.h").write_text(ADAPTER.format(arguments=", ".join(arguments)))
    compile_c(NATIVE / "solve.cpp", folder, f"-DNQ={workload.size}", f"-I{EIGEN}")
