/* The arm of JOINTS joints by only those stages of mj_forward that a frictionless tree needs. */
#include <mujoco/mujoco.h>
#include <stdlib.h>
#include <string.h>

#include "arm.h"

typedef struct {
    mjModel *model;
    mjData *data;
} Arm;

void *setup(const double *parameters) {
    (void)parameters; /* They are in the XML, which MuJoCo reads at run time. */
    Arm *arm = malloc(sizeof *arm);
    arm->model = mj_compile(mj_parseXMLString(XML, NULL, NULL, 0), NULL);
    arm->data = mj_makeData(arm->model);
    return arm;
}

void rhs(Arm *arm, const double *x, double *rates) {
    const mjModel *m = arm->model;
    mjData *d = arm->data;
    double bias[JOINTS];
    memcpy(d->qpos, x, sizeof bias);
    memcpy(d->qvel, x + JOINTS, sizeof bias);
    mj_kinematics(m, d);
    mj_comPos(m, d);
    mj_makeM(m, d);
    mj_factorM(m, d);
    mj_comVel(m, d);
    mj_rne(m, d, 0, bias);
    for (int i = 0; i < JOINTS; i++) bias[i] = -bias[i];
    memcpy(rates, x + JOINTS, sizeof bias);
    mj_solveM(m, d, rates + JOINTS, bias, 1);
}
