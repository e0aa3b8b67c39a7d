/* CasADi's generated function, inlined into the harness's signature. */
#define CASADI_SYMBOL_EXPORT static inline
#include "equations.c"

void *setup(const double *parameters) { return (void *)parameters; }

__attribute__((flatten)) void rhs(void *parameters, const double *x, double *rates) {
    const double *arguments[] = {x, parameters};
    double *results[] = {rates};
    equations(arguments, results, 0, 0, 0);
}
