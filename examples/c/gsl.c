/*
 * eulagrange generate models/groove.mech --target c --out groove.c
 * cc gsl.c groove.c -lgsl -lgslcblas -lm
 */

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <stdio.h>

#include "groove.h"

/* The groove has no inputs, so u is NULL. */
static int rhs(double t, const double x[], double rates[], void *model)
{
    groove_rhs(model, t, x, NULL, rates);
    return GSL_SUCCESS;
}

static int jacobian(double t, const double x[], double *by_state, double by_time[], void *model)
{
    groove_state_jacobian(model, t, x, NULL, by_state);
    for (int i = 0; i < GROOVE_NX; i++) by_time[i] = 0;
    return GSL_SUCCESS;
}

int main(void)
{
    groove_params params = groove_default_params();
    params.k = 100;
    groove_model model;
    groove_init(&model, &params);

    double t = GROOVE_START_TIME, x[GROOVE_NX];
    groove_initial_state(&model, x);

    gsl_odeiv2_system system = {rhs, jacobian, GROOVE_NX, &model};
    gsl_odeiv2_driver *driver =
        gsl_odeiv2_driver_alloc_y_new(&system, gsl_odeiv2_step_bsimp, 1e-3, 1e-12, 1e-12);
    const int status = gsl_odeiv2_driver_apply(driver, &t, 10, x);
    gsl_odeiv2_driver_free(driver);

    printf("%s(%g) = %.9f\n", groove_state_names[0], t, x[0]);
    return status != GSL_SUCCESS;
}
