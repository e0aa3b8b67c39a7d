// The arm of JOINTS joints by Pinocchio's articulated-body algorithm, compiled for this processor.
#include <pinocchio/algorithm/aba.hpp>

using Joints = Eigen::Matrix<double, JOINTS, 1>;

struct Arm {
    pinocchio::Model model;
    pinocchio::Data data;
};

extern "C" Arm *setup(const double *parameters) {
    pinocchio::Model model;
    model.gravity.linear() << 0, 0, -parameters[0];
    for (int i = 0; i < JOINTS; i++) {
        const double *body = parameters + 1 + 10 * i;
        const Eigen::Vector3d offset(body + 1), com(body + 4), moments(body + 7);
        const pinocchio::SE3 placement(Eigen::Matrix3d::Identity(), offset);
        const auto joint = i % 2 == 0 ? pinocchio::JointModel(pinocchio::JointModelRZ())
                                      : pinocchio::JointModel(pinocchio::JointModelRY());
        const auto index = model.addJoint(i, joint, placement, "joint" + std::to_string(i));
        const Eigen::Matrix3d inertia = moments.asDiagonal();
        model.appendBodyToJoint(index, pinocchio::Inertia(body[0], com, inertia));
    }
    return new Arm{model, pinocchio::Data(model)};
}

extern "C" void rhs(Arm *arm, const double *x, double *rates) {
    const Joints q(x), v(x + JOINTS), torques = Joints::Zero();
    Joints::Map(rates) = v;
    Joints::Map(rates + JOINTS) = pinocchio::aba(arm->model, arm->data, q, v, torques);
}
